"""A linear-chain CRF, and one that treats its training labels as noisy."""
