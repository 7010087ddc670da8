"""Findings about cards and nodes, and about the attributes that should describe them."""
