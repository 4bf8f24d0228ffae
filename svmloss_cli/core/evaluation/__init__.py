"""Looking closer at a model's examples, in one pass: groups, margins, and which to show."""
