"""Figures for a slide, through Matplotlib."""
