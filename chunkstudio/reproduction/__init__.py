"""Every table and figure of both papers, ours beside the published."""
