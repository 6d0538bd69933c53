"""Running text: raw, tokenised or tagged."""
