"""How well predicted labels match gold ones."""
