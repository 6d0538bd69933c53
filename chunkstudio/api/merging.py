"""Several annotators: merging them, how they agree, and handing out their work."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.api.arguments import Names, listed, name_of, opened, real, whole
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK
from chunkstudio.figures.tables.merging import pair_table, reliability_table, team_table
from chunkstudio.figures.tables.table import Table
from chunkstudio.tasks.files.corpora import CorpusOrPath
from chunkstudio.tasks.merging.choosing import Choice
from chunkstudio.tasks.merging.handing_out import HandOut, people_named
from chunkstudio.tasks.merging.merging import Merging, Roster
from chunkstudio.tasks.merging.outputs import HeatMapLook, check_reports, table_records, write_pairs

if TYPE_CHECKING:
    from pandas import DataFrame

Corpora = CorpusOrPath | Iterable[CorpusOrPath] | Mapping[str, CorpusOrPath]


def merge(
    corpora: Corpora,
    layer: str = CHUNK,
    *,
    method: str = Merging.method,
    encoder: str | None = None,
    checked: CorpusOrPath | None = None,
) -> Corpus:
    """One layer from a corpus for each annotator, or from one corpus with a layer for each.

    It has every sentence of theirs once. A warning lists what could not be matched.
    """
    merging = Merging(name_of(method), str(encoder or ""))
    return _roster(corpora, layer, checked).merged(merging).corpus


def reliability(
    corpora: Corpora,
    layer: str = CHUNK,
    *,
    method: str = Merging.method,
    encoder: str | None = None,
    checked: CorpusOrPath | None = None,
) -> "DataFrame":
    """The table of ``merge --report``: each annotator against what `merge` gives."""
    merging = Merging(name_of(method), str(encoder or ""))
    return _frame(reliability_table(_roster(corpora, layer, checked).merged(merging).reliabilities))


def agreement(
    corpora: Corpora,
    layer: str = CHUNK,
    *,
    pairs: bool = False,
    heat_map: Path | str | None = None,
    measure: str = HeatMapLook.measure,
    style: str = HeatMapLook.style,
) -> "DataFrame":
    """F, kappa and alpha, overall and by label: of the whole team, or of each of its `pairs`."""
    look, paths = HeatMapLook(measure, style), [Path(heat_map)] if heat_map else []
    check_reports([], paths)
    found = _roster(corpora, layer).agreement
    for warning in filter(None, (write_pairs(found, path, look) for path in paths)):
        warnings.warn(warning, stacklevel=2)
    return _frame(pair_table(found) if pairs else team_table(found))


def hand_out(
    corpus: CorpusOrPath,
    people: int | str | Iterable[str],
    folder: Path | str,
    *,
    overlap: float = HandOut.overlap,
    copies: int = HandOut.copies,
    layers: Names = None,
    file_format: str = HandOut.file_format,
    seed: int = HandOut.seed,
) -> list[Path]:
    """Write a file for each person, as ``chunkstudio hand-out`` does, and give their paths."""
    names = (
        listed(people)
        if isinstance(people, Iterable) and not isinstance(people, str)
        else people_named(str(people))
    )
    numbers = real(overlap, "overlap"), whole(copies, "copies")
    plan = HandOut(names, *numbers, listed(layers), file_format, whole(seed, "seed"))
    return list(plan.write(opened(corpus), Path(folder)))


def _roster(given: Corpora, layer: str, checked: CorpusOrPath | None = None) -> Roster:
    if isinstance(given, Mapping):
        corpora = [opened(each).renamed(str(name)) for name, each in given.items()]
    elif isinstance(given, Corpus | str) or not isinstance(given, Iterable):
        corpora = [opened(given)]
    else:
        # The same corpus may stand for two annotators.
        corpora = [(corpus := opened(each)).renamed(corpus.name) for each in given]
    roster = Roster.of(Choice.among(corpora, name_of(layer)))
    if notes := "\n".join(roster.notes()):
        warnings.warn(notes, stacklevel=3)
    return roster if checked is None else roster.with_checked(opened(checked))


def _frame(table: Table) -> "DataFrame":
    from pandas import DataFrame

    header, rows = table_records(table)
    return DataFrame(rows, columns=header)
