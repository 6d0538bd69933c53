"""A first labelling from word lists and token patterns, after seeing what it would change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from chunkstudio.base.arrays import Ints, Longs, Mask
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Kind, Status
from chunkstudio.corpus.search import Query
from chunkstudio.corpus.spans import Spans, labels_from_spans
from chunkstudio.corpus.word_lists import Entry, find_entries
from chunkstudio.formats.text.tokenising import sentence_extents, treebank_token
from chunkstudio.formats.word_lists import read_word_list
from chunkstudio.project.editing.labelling import cutting_spans, typed_label
from chunkstudio.project.editing.relabelling import Effect, relabel
from chunkstudio.project.edits import Author, Relabelling
from chunkstudio.project.project import Project
from chunkstudio.project.provenance import settled_tokens
from chunkstudio.scoring.agreement import Differences


@dataclass(frozen=True, eq=False)
class ListPreview:
    edit: Relabelling
    result: Corpus
    found: int
    labelled: int
    # Those that change.
    sentences: Ints


def list_in_file(path: Path | str) -> str:
    """The file as lines to edit. Phrases with no label get the file's name."""
    label = "_".join(Path(path).stem.split())
    lines = read_word_list(path).splitlines()
    # In a list of bare phrases, one such as E=mc2 has no label.
    signs = ("\t", "=" if all("=" in line for line in lines) else " = ")
    return "".join(
        f"{x}\n" if any(map(x.__contains__, signs)) else f"{x}\t{label}\n" for x in lines
    )


def parse_list(text: str, kind: Kind, layer: str, *, match_case: bool) -> list[Entry]:
    """Each line is a phrase or a ``/search/``, then a tab or ``=``, and a label."""
    entries = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        what, label = _parted(line)
        try:
            if not what or not (label and (label := typed_label(label, kind))):
                raise ChunkStudioError("Write a phrase, = and a label, as in New York = LOC.")
        except ChunkStudioError as error:
            raise ChunkStudioError(f"Line {number:,}: {error}") from None
        if len(what) > 2 and what[0] == what[-1] == "/":
            entries.append(Entry(Query(what[1:-1], True, match_case, layer), label))
        else:
            entries += (Entry(words, label) for words in _tokenisations(what))
    return entries


def preview_list(
    corpus: Corpus,
    layer: str,
    text: str,
    settled: Mask | None = None,
    progress: Progress = SILENT,
    *,
    match_case: bool = True,
    replace_labels: bool = False,
) -> ListPreview:
    """It spares checked sentences and `settled` tokens, and other labels unless told not to."""
    target = corpus.layer(layer)
    entries = parse_list(text, target.kind, layer, match_case=match_case)
    spans = find_entries(corpus, entries, match_case=match_case, progress=progress)
    spared = np.repeat(target.statuses == Status.CHECKED, corpus.lengths)
    if settled is not None:
        spared |= settled
    if not replace_labels:
        spared |= ~target.column.where(target.kind.blank.__eq__)
    matches = Differences(spans.starts, spans.stops)
    is_taken = matches.sums(spared) == 0
    if target.kind is Kind.SPANS:
        is_taken &= ~cutting_spans(corpus, layer, spans.starts, spans.stops - spans.starts)
    matches, types = matches.take(is_taken), spans.types.take(is_taken)
    tokens = np.flatnonzero(matches.mask(corpus.token_count))
    labels = _labels(Spans(matches.starts, matches.stops, types), tokens, corpus, target.kind)
    edit = relabel(corpus, layer, tokens, labels, "Label from a word list", Effect.FILLS)
    sentences = np.unique(corpus.sentences_of(edit.tokens)).astype(np.int32)
    changed = np.zeros(corpus.token_count, dtype=bool)
    changed[edit.tokens] = True
    labelled = int(np.count_nonzero(matches.sums(changed)))
    edit = replace(edit, author=Author.LABELLER)
    return ListPreview(edit, edit.apply(corpus), len(spans), labelled, sentences)


def previewing(
    project: Project, corpus: Corpus, layer: str, text: str, **choices: bool
) -> Callable[[Progress], ListPreview]:
    """`preview_list` for any thread, which spares what the user has settled in the project."""
    edits = project.edits(corpus.name)
    return lambda progress: preview_list(
        corpus, layer, text, settled_tokens(corpus, layer, edits), progress, **choices
    )


def _labels(spans: Spans, tokens: Longs, corpus: Corpus, kind: Kind) -> Column:
    if kind is Kind.SPANS:
        return labels_from_spans(spans, corpus.token_count).take(tokens)
    return spans.types.take(np.repeat(np.arange(len(spans)), spans.stops - spans.starts))


def _parted(line: str) -> tuple[str, str]:
    what, sign, label = line.strip().rpartition("\t" if "\t" in line.strip() else "=")
    return (what.strip(), label.strip()) if sign else (label, "")


def _tokenisations(phrase: str) -> list[tuple[str, ...]]:
    """As it is typed, and as raw text is cut up, since a corpus may have either."""
    words = tuple(phrase.split())
    if "".join(words).isalnum():
        return [words]
    extents = (extent for sentence in sentence_extents(phrase) for extent in sentence)
    return [words, tuple(treebank_token(phrase, *each) for each in extents) or words]
