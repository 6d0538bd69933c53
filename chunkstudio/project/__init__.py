"""What the user has open: corpora, edits, undo and the project file."""
