"""Ranks labels by how likely they are to be wrong, and suggests better ones."""
