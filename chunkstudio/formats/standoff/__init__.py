"""Formats that keep the text apart from its labels, and JSON records."""
