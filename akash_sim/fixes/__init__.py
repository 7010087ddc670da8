"""From reasons to edits, each tested by deciding again."""
