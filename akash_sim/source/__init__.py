"""Text with positions: files, spans, the YAML tree, and the masking of secrets."""
