"""Checking a few sentences, so that the rest can be fixed or labelled."""
