"""Corpora into and out of the window: import, export and download."""
