"""The classes, where the labels come from, and which class each label means."""
