"""Runs Kübler and Baucom's studies, keeping the rows of each so that it is not repeated."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import agreement_study
from chunkstudio.adaptation.domains import Domains, Mappings, has_tags
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.adaptation.simulation import WITH_TRIGRAMS, simulate
from chunkstudio.base.files import write_bytes
from chunkstudio.base.progress import Progress
from chunkstudio.base.version import VERSION
from chunkstudio.corpus.corpus import Corpus

Stored = TypeVar("Stored", AgreementRow, AskRow)

PAPERS_ANSWERS = 74
ANSWER_COUNTS = (0, 10, 25, PAPERS_ANSWERS, 200)

# The one respelling that the paper names.
_MAPTASK_SPELLINGS = Mappings(spellings={"mmhmm": "mhm"})


class TaggingRuns:
    """The taggers are trained once, and only if some study is not in `folder` yet."""

    def __init__(self, domains: Domains, folder: Path, progress: Progress) -> None:
        self._domains = domains
        self._folder = folder
        self._progress = progress
        self._adapter = cache(lambda: Adapter(domains, progress.part(0, 0.1)))

    def agreement(self) -> list[AgreementRow]:
        def run() -> list[AgreementRow]:
            return agreement_study(self._adapter(), self._progress.part(0.1, 0.8))

        return self._stored("agreement", self._domains.pool, run, AgreementRow)

    def maptask_agreement(self, maptask: Corpus) -> list[AgreementRow]:
        def run() -> list[AgreementRow]:
            domains = replace(self._domains, pool=_MAPTASK_SPELLINGS.apply(maptask))
            adapter = Adapter(domains, self._progress.quiet(), self._adapter().taggers)
            return agreement_study(adapter, self._progress.part(0.8, 0.9), taggers=["tnt"])

        return self._stored("agreement-maptask", maptask, run, AgreementRow)

    def questions(self) -> list[AskRow]:
        """The paper's protocol, and each strategy asked on the pool if that has gold tags."""
        ways = [("suffix", True), (WITH_TRIGRAMS, True)]
        if has_tags(self._domains.pool):
            ways += [("suffix", False), ("frequent", False), ("impact", False)]

        def run() -> list[AskRow]:
            adapter, quiet = self._adapter(), self._progress.quiet()
            self._progress.update(0.9, "Simulating a user's answers")
            return [
                row
                for strategy, on_test in self._progress.part(0.9, 1).each(ways)
                for row, _ in simulate(adapter, strategy, ANSWER_COUNTS, quiet, ask_on_test=on_test)
            ]

        return self._stored("questions", self._domains.pool, run, AskRow)

    def _stored(
        self,
        name: str,
        pool: Corpus,
        run: Callable[[], Sequence[Stored]],
        row_type: type[Stored],
    ) -> list[Stored]:
        path = self._folder / f"{name}.json"
        corpora: list[Corpus | None] = [self._domains.source, pool, self._domains.test]
        recipe = [VERSION, *(corpus.fingerprint for corpus in corpora if corpus is not None)]
        # A file that is absent or unreadable only means doing the study again.
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept = json.loads(path.read_bytes())
            if kept["recipe"] == recipe:
                return [row_type.from_record(record) for record in kept["rows"]]
        rows = list(run())
        records = [row.record() for row in rows]
        write_bytes(path, json.dumps({"recipe": recipe, "rows": records}).encode())
        return rows
