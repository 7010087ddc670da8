"""Files in, reports out: all that the command line can do."""
