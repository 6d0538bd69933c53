"""Merging several annotators, settling what they dispute, and handing out work."""
