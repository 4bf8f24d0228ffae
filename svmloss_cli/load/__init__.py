"""From the options, as plain records, to a problem and its batches."""
