"""A figure as data, and the figure of each kind of study."""
