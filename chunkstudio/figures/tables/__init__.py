"""A table as data, the table of each kind of study, and their export."""
