"""Parse trees, read as chunks."""
