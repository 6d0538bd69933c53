"""Sweeps and mixes, their analysis and figures, and reproducing the papers."""
