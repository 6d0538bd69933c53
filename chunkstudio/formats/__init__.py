"""Corpora to and from files."""
