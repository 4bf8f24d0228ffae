"""A calculator for the multiclass SVM loss. The command line is public; these modules are not."""

__version__ = "3.0.0"
