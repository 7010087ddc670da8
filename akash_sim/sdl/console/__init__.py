"""What is particular to Console's TypeScript client, and what Console adds to an order."""
