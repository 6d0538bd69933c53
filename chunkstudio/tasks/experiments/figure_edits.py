"""The wording, ranges and size that a user gives a figure, kept with the project."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.figure import Figure, LegendPlace, parse_end
from chunkstudio.project.project import Project
from chunkstudio.project.store.records import CHOICES

_EDITS, _NAMES = f"figure {CHOICES}", f"figure name {CHOICES}"


@dataclass(frozen=True)
class FigureEdits:
    """Each is as it was typed, so an end of an axis may not be a number."""

    title: str
    x_label: str
    y_label: str
    style: str
    x_ends: tuple[str, str] = ("", "")
    y_ends: tuple[str, str] = ("", "")
    legend: LegendPlace = "below"
    # For the names of curves and panels.
    wording: Mapping[str, str] = field(default_factory=dict)

    def applied_to(self, figure: Figure) -> Figure:
        return replace(
            figure,
            title=self.title,
            x_label=self.x_label,
            y_label=self.y_label,
            x_limits=(parse_end(self.x_ends[0]), parse_end(self.x_ends[1])),
            y_limits=(parse_end(self.y_ends[0]), parse_end(self.y_ends[1])),
            legend=self.legend,
            wording=self.wording,
        )


def figure_edits(project: Project, figure: Figure) -> FigureEdits:
    """Edits hold for every figure with the same axes, such as one with more seeds.

    A curve's name holds in any figure.
    """
    names = project.records(_NAMES)
    shown = (name for name in figure.names() if name not in figure.hidden)
    wording = {name: names.get(name, figure.worded(name)) for name in shown}
    style = "acl" if len(figure.panels) <= 2 else "acl-wide"
    if (kept := project.records(_EDITS).get(_axes(figure))) is None:
        return FigureEdits(figure.title, figure.x_label, figure.y_label, style, wording=wording)
    return FigureEdits(
        kept["title"],
        kept["x label"],
        kept["y label"],
        kept["style"] if kept["panels"] == len(figure.panels) else style,
        (kept["x from"], kept["x to"]),
        (kept["y from"], kept["y to"]),
        kept["legend"],
        wording,
    )


def keep_figure_edits(project: Project, figure: Figure, edits: FigureEdits) -> None:
    """A project that cannot be written must not keep its figures from being exported."""
    before = figure_edits(project, figure)
    record = {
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
    }
    with suppress(ChunkStudioError):
        if edits != before:
            project.put_record(_EDITS, _axes(figure), record)
        for name, text in edits.wording.items():
            if text != before.wording.get(name):
                project.put_record(_NAMES, name, text)


def _axes(figure: Figure) -> str:
    return json.dumps([figure.title, figure.x_label, figure.y_label])
