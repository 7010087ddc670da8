"""A folder for each command: its library call, report, view, JSON, command line and logic."""
