"""The Corpus workspace, and the editor that any sentence view can have."""
