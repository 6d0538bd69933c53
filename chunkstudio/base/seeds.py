"""Random streams that depend on what a run is, never on when or where it ran."""

import hashlib

import numpy as np


def generator(*identity: str | int | float) -> np.random.Generator:
    """The same stream for the same identity, in any process: ``generator("white", seed)``."""
    digest = hashlib.blake2b("\0".join(map(str, identity)).encode(), digest_size=16).digest()
    return np.random.default_rng(int.from_bytes(digest))
