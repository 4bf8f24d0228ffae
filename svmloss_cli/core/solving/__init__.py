"""The textbook SVM for two classes, solved exactly, in fractions."""
