"""Findings about a provider that is running: its nodes, and the pods of its leases."""
