"""Choosing what to adapt from and to, and training the taggers on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Answers, Use
from chunkstudio.adaptation.domains import Domains, Mappings, foreign_tags, tagset_of
from chunkstudio.adaptation.lists import read_lexicon
from chunkstudio.adaptation.places import Places
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.corpus.sampling import split_corpus
from chunkstudio.models.ensemble.members import Taggers, fit_head
from chunkstudio.models.protocol import Training
from chunkstudio.project.adaptation import stamp

_POOL_SHARE = 2 / 3

Row = TypeVar("Row", AgreementRow, AskRow)


@dataclass(frozen=True, eq=False)
class Inputs:
    """A tagged source, a target that may be raw, and perhaps a tagged test set."""

    source: Corpus
    target: Corpus
    test: Corpus | None = None
    # Whether to test on the target's last third, if it `can_hold_out`.
    hold_out: bool = False
    mappings: Mappings = field(default_factory=Mappings)
    # The name of an encoder for one more tagger to go by, if any.
    encoder: str = ""

    @property
    def can_hold_out(self) -> bool:
        tags, third = self.target.find_layer(POS), len(self.target) // 3
        if self.test is not None or tags is None or not third:
            return False
        return bool(tags.labelled[-third:].any())

    @cached_property
    def stamp(self) -> str:
        """What stored results are found by. It must stay the same for the same inputs."""
        corpora = (self.source, self.target, self.test)
        fingerprints = [each.fingerprint if each else None for each in corpora]
        parts = [fingerprints, self._holds_out, self.mappings.record()]
        # A fingerprint does not show which sentences are left out as unlabelled.
        untagged = [_untagged_sentences(each) for each in corpora]
        return stamp(*parts, *[untagged] * any(untagged), *filter(None, [self.encoder]))

    def signed(self, rows: Iterable[Row]) -> list[Row]:
        """The rows with the corpora that gave them, for the recipe of their tables and figures."""
        roles = zip(("source", "pool", "test"), (self.source, *self.pool_and_test), strict=True)
        parts = [f"{role} {each.fingerprint}" for role, each in roles if each]
        if self.mappings != Mappings():
            parts.append(f"mappings {stamp(self.mappings.record())}")
        # It plays no part in the agreement study.
        encoder = [f"encoder {Path(self.encoder).name}"] * bool(self.encoder)
        return [
            replace(row, corpora="; ".join(parts + encoder * isinstance(row, AskRow)))
            for row in rows
        ]

    @cached_property
    def pool_and_test(self) -> tuple[Corpus, Corpus | None]:
        if not self._holds_out:
            return self.target, self.test
        pool, test = split_corpus(self.target, _POOL_SHARE, None)
        return pool.renamed(self.target.name), test.renamed(f"{self.target.name} held out")

    @cached_property
    def domains(self) -> Domains:
        return Domains.of(self.source, *self.pool_and_test, self.mappings)

    def train(self, progress: Progress = SILENT, earlier: Adapter | None = None) -> Adapter:
        """The taggers of an `earlier` adapter serve again if its source is the same."""
        training = Training(self.domains.source, POS)
        kept = earlier.taggers if earlier and earlier.domains.source == training.corpus else None
        head = None if kept is None else kept.head
        if head is not None and head.encoder.name != self.encoder:
            head = None
        # The encoder goes first, since it is what may be missing.
        if self.encoder and head is None:
            head = fit_head(self.encoder, training, progress.part(0, 0.5))
            progress = progress.part(0.5, 1)
        if kept is None:
            share = 0.3 if self.encoder else 0.92
            progress.update(0, f"Training taggers on {training.corpus.name}")
            kept, progress = Taggers.fit(training, progress.part(0, share)), progress.part(share, 1)
        return Adapter(self.domains, progress, replace(kept, head=head))

    def read_answers(self, path: Path, encoding: str = "utf-8") -> Answers:
        mappings = self.mappings.cased_for((self.source, self.target, self.test))
        return read_lexicon(path, tagset_of(mappings.apply(self.source)), encoding)

    def answers_warning(self, answers: Answers) -> str:
        """Names what in a list of answers may not do what its writer expects."""
        target, warnings = self.mappings.apply(self.target), []
        words = target.words.map(str.lower).vocabulary
        starred = [x for x in answers if isinstance(x, str) and "*" in x and x not in words]
        if starred:
            warnings.append(
                f"{starred[0]} is read as a word, which {target.name} lacks. For a pattern, "
                "write pattern in the column applies_to."
            )
        if any(isinstance(each, Use) for each in answers):
            tokens = list(Places(target, self.domains.spellings).fixed_in(answers).values())
            if absent := tokens.count(UNKNOWN):
                warnings.append(
                    f"{target.name} lacks the sentences of {absent:,} of {len(tokens):,} fixed "
                    "uses. The taggers still learn from them."
                )
        return " ".join(warnings)

    def foreign_tags(self) -> list[str]:
        """The tags of the test set and the target that the source lacks, before any mapping."""
        tagset, corpora = tagset_of(self.source), filter(None, (self.test, self.target))
        return list(dict.fromkeys(tag for each in corpora for tag in foreign_tags(each, tagset)))

    def check_tag_map(self, tags: Mapping[str, str]) -> None:
        # A tag of the source may become a new one, as the taggers then learn that.
        known = {tags.get(tag, tag) for tag in tagset_of(self.source)}
        if strays := [new for new in tags.values() if new not in known]:
            raise ChunkStudioError(f"{strays[0]} is not a tag of {self.source.name}.")

    @property
    def _holds_out(self) -> bool:
        return self.hold_out and self.can_hold_out


def _untagged_sentences(corpus: Corpus | None) -> list[int]:
    tags = None if corpus is None else corpus.find_layer(POS)
    return [] if tags is None else np.flatnonzero(~tags.labelled).tolist()
