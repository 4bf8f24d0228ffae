"""The options that commands share. Each section is declared once, and makes one record."""
