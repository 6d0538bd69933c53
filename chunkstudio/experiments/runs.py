"""What identifies a run: everything that is needed to repeat it."""

import dataclasses
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from chunkstudio.corpus.corpus import Corpus

NO_NOISE = "none"

# A corpus may be renamed, so runs are told apart by its fingerprint.
_NAMES = ("train", "added", "test")


@dataclass(frozen=True, kw_only=True)
class Run:
    """One parser, trained under one condition and scored on one test corpus.

    A run from a table that does not give its recipe, such as a published one, has the defaults.
    """

    parser: str
    # Only the settings that were given, such as ``k=5``.
    settings: str = ""
    noise: str = NO_NOISE
    rate: float = 0.0
    seed: int = 1
    train: str = ""
    # In a mix, the corpus of which `share` percent joins `train`. Else `share` is of `train`.
    added: str = ""
    share: float = 100.0
    test: str = ""
    drop_interjections: bool = False
    # The percentage of the training sentences on which the settings were also tried.
    held_out: float = 0.0
    noise_settings: str = ""
    train_fingerprint: str = ""
    added_fingerprint: str = ""
    test_fingerprint: str = ""
    version: str = ""

    @property
    def model(self) -> str:
        """The parser with its settings, as ``--parser`` takes it."""
        return f"{self.parser}:{self.settings}" if self.settings else self.parser

    @cached_property
    def key(self) -> str:
        """A hash that two runs share when they must give the same result."""
        recipe = [
            getattr(self, field.name)
            for field in dataclasses.fields(Run)
            if field.name not in _NAMES
        ]
        text = "\0".join(each if isinstance(each, str) else f"{each:.17g}" for each in recipe)
        return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()

    @property
    def title(self) -> str:
        """What tells the run from the others of its sweep: ``mbl:k=5, white 25, seed 1``."""
        parts = [self.model]
        if self.noise != NO_NOISE:
            parts.append(f"{self.noise} {self.rate:g}")
        if self.added or self.share < 100:
            parts.append(f"{self.share:g}% of {self.added or self.train}")
        if self.drop_interjections:
            parts.append("no interjections")
        return ", ".join([*parts, f"seed {self.seed}"])

    def is_stale(self, corpora: Mapping[str, Corpus]) -> bool:
        """Whether a corpus of this run has since been edited, or is gone, under any name."""
        present = {corpus.fingerprint for corpus in corpora.values()}
        used = {self.train_fingerprint, self.added_fingerprint, self.test_fingerprint} - {""}
        return not used <= present
