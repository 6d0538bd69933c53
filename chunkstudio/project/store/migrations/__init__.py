"""Brings a project file of an earlier format up to date, one format at a time."""
