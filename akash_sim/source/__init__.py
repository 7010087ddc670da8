"""Text with positions: files, spans, the YAML tree, the masking of secrets, and edits."""
