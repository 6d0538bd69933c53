"""Likely label errors, ranked."""
