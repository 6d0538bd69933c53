"""The Noise workspace."""
