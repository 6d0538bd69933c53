"""Taggers that vote, and that take a user's word for the tags of hard words."""
