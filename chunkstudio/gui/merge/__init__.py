"""The Merge workspace."""
