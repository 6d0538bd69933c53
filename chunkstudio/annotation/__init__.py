"""Finding and mending errors in labels."""
