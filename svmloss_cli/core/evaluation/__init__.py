"""What `loss` reports beside the total: chosen examples, columns, groups and margins."""
