"""The change report: what differs from the file as it came, and who changed it."""

import html
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chunkstudio.annotation.suspects.suggestions import changes_in
from chunkstudio.base.files import write_bytes
from chunkstudio.base.plurals import counted
from chunkstudio.base.resources import resource_path
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.figures.tables.export import html_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.formats.tables.records import write_records
from chunkstudio.project.edits import Author, Edit
from chunkstudio.project.provenance import Provenance, trace
from chunkstudio.scoring.agreement import differing_stretches
from chunkstudio.tasks.editing.labelling import status_counts

USER, TOOL = "user", "tool"
_CONTEXT_WORDS = 6


class Changed(NamedTuple):
    """A row of the report. Sentences and tokens are counted from 1, in the corpus as it is."""

    document: str
    sentence: int
    token: int
    before: str
    after: str
    change: str
    by: str
    status: str
    context: str


@dataclass(frozen=True, eq=False)
class ChangeReport:
    corpus: Corpus
    layer: str
    # The corpus with the labels that its file had.
    as_it_came: Corpus
    rows: list[Changed]

    @classmethod
    def of(cls, corpus: Corpus, layer: str, edits: Sequence[Edit]) -> "ChangeReport":
        history = trace(corpus, layer, edits)
        original = corpus.with_layer(history.original)
        return cls(corpus, layer, original, _changes(corpus, corpus.layer(layer), history))

    @property
    def summary(self) -> str:
        authors, layer = Counter(x.by for x in self.rows), self.corpus.layer(self.layer)
        checked, sentences = status_counts(layer)[Status.CHECKED], len(layer.statuses)
        return (
            f"Since the file was opened, the user has made {counted(authors[USER], 'change')}, and "
            f"the tool {authors[TOOL]:,}. Sentences checked: {checked:,} of {sentences:,}."
        )

    def write(self, path: Path) -> None:
        """A page, if the name ends in .html, and otherwise a table."""
        if path.suffix.lower() in (".html", ".htm"):
            write_bytes(path, _page(self).encode(errors="replace"))
        else:
            write_records(path, Changed._fields, self.rows)


def _changes(corpus: Corpus, now: Layer, history: Provenance) -> list[Changed]:
    """A stretch that both have touched is the user's."""
    stretches = differing_stretches(history.original.column, now.column, corpus.offsets, now.kind)
    is_users = stretches.sums(history.authors == Author.USER) > 0
    changes = changes_in(corpus, history.original, now.column, stretches, np.zeros(len(stretches)))

    def row(start: int, stop: int, before: str, after: str, change: str, by: str) -> Changed:
        sentence = corpus.sentence_of(start)
        (first, end), document = corpus.bounds(sentence), corpus.document_of(sentence)
        near = max(start - _CONTEXT_WORDS, first), min(stop + _CONTEXT_WORDS, end)
        return Changed(
            *(document.id if document else "", sentence + 1, start - first + 1),
            *(before, after, change, by, Status(now.statuses[sentence]).word),
            " ".join(corpus.words.strings(*near)),
        )

    rows = [
        row(x.start, x.stop, x.written(x.given), x.written(x.suggested), x.change, by)
        for x, by in zip(changes, np.where(is_users, USER, TOOL).tolist(), strict=True)
    ]
    rows += (row(at, at + 1, old, new, "words edited", USER) for at, old, new in history.retypings)
    return sorted(rows, key=lambda each: (each.sentence, each.token))


def _page(report: ChangeReport) -> str:
    corpus, rows = report.corpus, report.rows
    counts = Counter((x.change, x.by) for x in rows)
    kinds = Counter(row.change for row in rows).most_common()
    summary = Table(
        ("Change", "By the user", "By the tool"),
        [(change, counts[change, USER], counts[change, TOOL]) for change, _ in kinds],
    )
    first = 0 if corpus.documents else 1
    listing = Table([x.capitalize() for x in Changed._fields[first:]], [x[first:] for x in rows])
    title = html.escape(f"Changes to {corpus.name}, layer {report.layer}")
    return (
        f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{title}</title>\n'
        f"<style>\n{resource_path('report.css').read_text('utf-8')}</style>\n<h1>{title}</h1>\n"
        f"<p>{report.summary}</p>\n"
        f"<h2>By kind</h2>\n{html_table(summary)}"
        f'<h2>Each change</h2>\n<div class="wide">\n{html_table(listing)}</div>\n'
    )
