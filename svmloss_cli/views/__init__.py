"""What each command says about its result: a document for people, fields for programs."""
