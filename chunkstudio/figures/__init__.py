"""A figure or table as data, and its export."""
