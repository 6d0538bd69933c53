"""Corpora that are asked for by name: the bundled sample and the public ones."""
