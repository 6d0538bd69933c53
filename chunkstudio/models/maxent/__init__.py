"""Ratnaparkhi's maximum entropy tagger, as Osborne used it to chunk."""
