"""Sweeps over noise, settings and training data, and the analysis of their runs."""
