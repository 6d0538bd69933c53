"""Random streams that depend on what a run is, never on when or where it ran."""

import hashlib
from collections.abc import Sequence

import numpy as np

from chunkstudio.base.errors import ChunkStudioError


def generator(*identity: str | int | float) -> np.random.Generator:
    """The same stream for the same identity, in any process: ``generator("white", seed)``."""
    digest = hashlib.blake2b("\0".join(map(str, identity)).encode(), digest_size=16).digest()
    return np.random.default_rng(int.from_bytes(digest))


def seed_list(seeds: int | Sequence[int], first: int = 1) -> list[int]:
    """Those that are listed, or so many from the `first` on."""
    if not (chosen := range(first, first + seeds) if isinstance(seeds, int) else seeds):
        raise ChunkStudioError(f"There must be at least one seed, not {seeds}.")
    return list(chosen)
