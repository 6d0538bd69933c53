"""Strings as arrays of code points, to be joined and compared without the GIL."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Integers, Ints, Longs
from chunkstudio.base.jit import kernel
from chunkstudio.models.features import MIXER

_CODE_POINTS = "utf-32-le", "surrogatepass"


class CodePoints(NamedTuple):
    """String s is `codes` from `starts[s]` up to `ends[s]`."""

    codes: Ints
    starts: Longs
    ends: Longs

    @classmethod
    def of(cls, strings: Sequence[str]) -> "CodePoints":
        codes = np.frombuffer("".join(strings).encode(*_CODE_POINTS), dtype="<i4").copy()
        lengths = np.fromiter(map(len, strings), dtype=np.int64, count=len(strings))
        ends = np.cumsum(lengths)
        return cls(codes, ends - lengths, ends)

    def take(self, strings: Integers) -> "CodePoints":
        return CodePoints(self.codes, self.starts[strings], self.ends[strings])

    def strings(self) -> list[str]:
        text = self.codes.tobytes().decode(*_CODE_POINTS)
        return list(map(text.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist())))

    def joined(self, parts: Ints) -> "CodePoints":
        """For each column of `parts` (part, string), the strings that it numbers, run together."""
        ends = np.cumsum((self.ends - self.starts)[parts].sum(axis=0))
        codes = np.empty(ends[-1] if len(ends) else 0, dtype=np.int32)
        _join(*self, parts, codes)
        return CodePoints(codes, np.append(0, ends)[:-1], ends)

    def hashes(self, parts: Ints | None = None) -> Longs:
        """A hash of each string, or of each that `joined` would give."""
        if parts is None:
            parts = np.arange(len(self.starts), dtype=np.int32)[np.newaxis]
        return _joined_hashes(*self, parts)


@kernel
def _join(codes: Ints, starts: Longs, ends: Longs, parts: Ints, out: Ints) -> None:
    written = 0
    for string in range(parts.shape[1]):
        for part in range(len(parts)):
            for place in range(starts[parts[part, string]], ends[parts[part, string]]):
                out[written] = codes[place]
                written += 1


@kernel
def _joined_hashes(codes: Ints, starts: Longs, ends: Longs, parts: Ints) -> Longs:
    """Code points are read as a number's digits, so a whole's hash follows from its parts'."""
    own, shifts = np.zeros(len(starts), dtype=np.int64), np.ones(len(starts), dtype=np.int64)
    for string in range(len(starts)):
        for place in range(starts[string], ends[string]):
            own[string] = (own[string] + codes[place] + 1) * MIXER
            shifts[string] *= MIXER
    hashes = np.zeros(parts.shape[1], dtype=np.int64)
    for part in parts:
        for string in range(len(hashes)):
            hashes[string] = hashes[string] * shifts[part[string]] + own[part[string]]
    return hashes
