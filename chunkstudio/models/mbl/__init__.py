"""Memory-based learning: IB1-IG, with an exact search that is fast."""
