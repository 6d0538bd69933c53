"""Seeded corruption of training data."""
