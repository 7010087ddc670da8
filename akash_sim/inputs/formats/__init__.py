"""A reader for each format that another program writes."""
