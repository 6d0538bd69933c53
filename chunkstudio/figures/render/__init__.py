"""Draws figures with matplotlib, as PDF, SVG or PNG files."""
