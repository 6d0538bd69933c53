"""The Review workspace: deciding likely label errors, one at a time."""
