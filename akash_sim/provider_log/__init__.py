"""A provider's own log: what became of each order, and why."""
