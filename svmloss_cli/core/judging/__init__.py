"""Judging a user's numbers: library conventions, slips, the initial loss and gradients."""
