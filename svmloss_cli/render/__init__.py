"""How a document, or a row of data, looks in each format. Users' text is escaped here."""
