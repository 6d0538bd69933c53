"""Adapting a POS tagger to a new domain, by answering questions or by a study."""
