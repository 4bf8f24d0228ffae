"""What students hand in: typed answers, lists of losses, rosters and tables of answers."""
