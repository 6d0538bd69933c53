"""Working on a corpus's labels: by hand, in bulk, or with a model."""
