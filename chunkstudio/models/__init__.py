"""Chunkers and taggers behind one protocol and one registry."""
