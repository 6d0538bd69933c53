"""The checking loop: learning from a few checked sentences what the others should be."""
