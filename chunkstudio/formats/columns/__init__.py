"""Formats with a token a line: CoNLL columns and CoNLL-U."""
