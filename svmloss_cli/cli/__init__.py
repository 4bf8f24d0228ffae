"""The command line. Nothing else knows Click."""
