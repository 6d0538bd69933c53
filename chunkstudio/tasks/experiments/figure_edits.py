"""The edits that a user gives figures and tables, kept with the project.

Each part is kept by what it belongs to, so that it outlasts more seeds, rates or another measure.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.edits import Edits
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.description.measuring import DEFAULT_MEASURING, Measuring
from chunkstudio.figures.tables.table import Table
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES

# By a figure's subject; by a name; by its curves and panels; by a table's head; for the project.
_AXES, _NAMES, _LAYOUTS, _TABLES, _COMMON = (
    f"{kind} {CHOICES}"
    for kind in ("figure", "figure name", "figure layout", "table", "figures and tables")
)

_Records = dict[tuple[str, str], Any]


def kept_edits(project: Project, figure: Figure | None, table: Table | None = None) -> Edits:
    """A study's table shares the names, order and choice of curves of its figure."""
    names = project.records(_NAMES)
    edits = Edits(
        rename={name: names[name] for name in _names(figure, table) if name in names},
        math=project.records(_COMMON).get("math", False),
    )
    if figure is not None:
        edits = _with_layout(project, figure, edits)
    if table is None:
        return edits if figure is None else _with_axes(project, figure, edits)
    kept = project.records(_TABLES).get(_head(table))
    if kept is None:
        return edits
    return replace(
        edits,
        caption=kept["caption"],
        label=kept["label"],
        digits=kept["digits"],
        errors=kept["errors"],
    )


def keep_edits(
    project: Project, edits: Edits, figure: Figure | None, table: Table | None = None
) -> None:
    before = _records(kept_edits(project, figure, table), figure, table)
    _put(project, {at: x for at, x in _records(edits, figure, table).items() if x != before[at]})


def keep_hidden(project: Project, figure: Figure) -> None:
    """After a click on the legend, which must work in a project that cannot be written."""
    with suppress(ChunkStudioError):
        keep_edits(project, replace(kept_edits(project, figure), hide=figure.hidden), figure)


def kept_measuring(project: Project) -> Measuring:
    if (kept := project.records(_COMMON).get("measuring")) is None:
        return DEFAULT_MEASURING
    return Measuring(kept["measure"], kept["spread"], kept["correction"], kept["alpha"])


def keep_measuring(project: Project, measuring: Measuring) -> None:
    record = {
        "measure": measuring.measure,
        "spread": measuring.spread,
        "correction": measuring.correction,
        "alpha": measuring.alpha,
    }
    with suppress(ChunkStudioError):
        _put(project, {(_COMMON, "measuring"): record})


def _with_layout(project: Project, figure: Figure, edits: Edits) -> Edits:
    if (kept := project.records(_LAYOUTS).get(_parts(figure))) is None:
        return edits
    return replace(
        edits,
        order=kept["order"],
        hide=frozenset(kept["hide"]),
        panels=kept["panels"],
        columns=kept["columns"],
        height=kept["height"],
    )


def _with_axes(project: Project, figure: Figure, edits: Edits) -> Edits:
    style = "acl" if len(figure.panels) <= 2 else "acl-wide"
    records = project.records(_AXES)
    # The first release kept them by the axes alone.
    if (kept := records.get(_subject(figure)) or records.get(json.dumps(_axes(figure)))) is None:
        return replace(
            edits, style=style, title=figure.title, x_label=figure.x_label, y_label=figure.y_label
        )
    return replace(
        edits,
        title=kept["title"],
        x_label=kept["x label"],
        y_label=kept["y label"],
        style=kept["style"] if kept["panels"] == len(figure.panels) else style,
        x_ends=(kept["x from"], kept["x to"]),
        y_ends=(kept["y from"], kept["y to"]),
        legend=kept["legend"],
        errors=kept.get("errors", "bars"),
    )


def _records(edits: Edits, figure: Figure | None, table: Table | None) -> _Records:
    records: _Records = {(_NAMES, x): edits.rename.get(x, x) for x in _names(figure, table)}
    records[_COMMON, "math"] = edits.math
    if figure is not None:
        records[_LAYOUTS, _parts(figure)] = {
            "order": edits.ordered(figure.looks()),
            "hide": sorted(edits.hide),
            "panels": edits.chosen(figure.titles),
            "columns": edits.columns,
            "height": edits.height,
        }
    if table is not None:
        records[_TABLES, _head(table)] = {
            "caption": edits.caption,
            "label": edits.label,
            "digits": edits.digits,
            "errors": edits.errors,
        }
    elif figure is not None:
        records[_AXES, _subject(figure)] = {
            "title": edits.title,
            "x label": edits.x_label,
            "y label": edits.y_label,
            "style": edits.style,
            "panels": len(figure.panels),
            "x from": edits.x_ends[0],
            "x to": edits.x_ends[1],
            "y from": edits.y_ends[0],
            "y to": edits.y_ends[1],
            "legend": edits.legend,
            "errors": edits.errors,
        }
    return records


def _put(project: Project, records: _Records) -> None:
    for (kind, key), value in records.items():
        project.put_record(kind, key, value)


def _names(figure: Figure | None, table: Table | None) -> list[str]:
    return [*(figure.names() if figure else ()), *(table.header if table else ())]


def _axes(figure: Figure) -> list[str]:
    return [figure.title, figure.x_label, figure.y_label]


def _subject(figure: Figure) -> str:
    """A title or a range fits one study, however many models, rates and seeds it comes to have."""
    recipe: Mapping[str, Any] = figure.recipe
    corpora = [each["name"] for role in ("train", "test") for each in recipe.get(role, ())]
    return json.dumps([*_axes(figure), corpora, recipe.get("layer"), recipe.get("noise")])


def _parts(figure: Figure) -> str:
    return json.dumps([sorted(figure.looks()), sorted(figure.titles)])


def _head(table: Table) -> str:
    return json.dumps([table.caption.partition(". ")[0].removesuffix("."), *table.header])
