"""Lays out a figure's title, panels, labels and legend on a matplotlib sheet, in points."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.figures.description.figure import Figure
from chunkstudio.figures.description.palette import PUBLISHED_LOOK
from chunkstudio.figures.render.strokes import draw_panel, scale_y_axis, stroke
from chunkstudio.figures.render.styles import POINTS_PER_CM, POINTS_PER_INCH, Style
from chunkstudio.figures.render.typeface import Typeface

# In multiples of the font size.
_Y_TICKS_WIDTH = 2.0
_X_AXIS_HEIGHT = 2.0
_LOWEST_PANEL = 5.0
# If the user asks for it.
_SMALLEST_PANEL = 2.5
_SAMPLE_LENGTH = 2.5
_SAMPLE_GAP = 0.4
_COLUMN_GAP = 0.8


def draw_figure(figure: Figure, style: Style, sheet: Sheet, typeface: Typeface) -> None:
    em = typeface.size
    panels = [panel for panel in figure.panels if any(map(figure.shows, panel.curves))]
    if figure.title and len(panels) == 1:
        panels = [replace(panels[0], title="")]  # One title is enough.
    rows = math.ceil(len(panels) / (figure.columns or style.columns))
    columns = min(figure.columns, len(panels)) or math.ceil(len(panels) / rows)
    wanted = figure.height * POINTS_PER_CM
    height = max(wanted / rows - 5 * em, 3 * em) if wanted else _panel_height(style, rows, columns)
    y_label = sheet.text(0, 0, typeface.wrapped(figure.y_label, rows * height), rotation=90)
    left = y_label.get_window_extent().width + em / 2.5
    width = (style.width - left - _Y_TICKS_WIDTH * em) / columns - (em if columns > 1 else 0)
    if width < _SMALLEST_PANEL * em:
        raise ChunkStudioError(f"{columns} panels do not fit side by side in {style.title}.")
    cells = list(sheet.subplots(rows, columns, sharey=True, squeeze=False).flat)
    grid = cells[: len(panels)]
    for spare in cells[len(panels) :]:
        spare.remove()
    for axes, panel in zip(grid, panels, strict=True):
        draw_panel(axes, panel, figure, typeface, width)

    title = sheet.text(0.5, 1, typeface.wrapped(figure.title, style.width - em), ha="center")
    x_label = sheet.text(0, 0, typeface.wrapped(figure.x_label, width * columns), ha="center")
    legend = _add_legend(sheet, grid[0], figure, typeface, width)
    outside = legend if figure.legend != "inside" else None
    title_height, label_height, legend_height = (_height(e, em) for e in (title, x_label, outside))
    row_trim = _X_AXIS_HEIGHT * em + max(_height(axes.title, em) for axes in grid)
    trim = title_height + label_height + legend_height + rows * row_trim
    if wanted:
        if (height := (wanted - trim) / rows) < _SMALLEST_PANEL * em:
            least = math.ceil(10 * (trim + rows * _SMALLEST_PANEL * em) / POINTS_PER_CM) / 10
            raise ChunkStudioError(f"This figure needs a height of {least:g} cm or more.")
    elif style.height is not None:
        height = max((style.height - trim) / rows, _LOWEST_PANEL * em)
    total = trim + rows * height
    sheet.set_figheight(total / POINTS_PER_INCH)
    scale_y_axis(grid[0], figure, em, height)

    above = figure.legend == "above"
    foot, head = (0, title_height + legend_height) if above else (legend_height, title_height)
    band = (left, foot + label_height, style.width - left, total - head - foot - label_height)
    centre, middle = _fit_panels(sheet, grid, band, em)
    if title.get_window_extent().width < 2 * (1 - centre) * style.width:
        title.set(x=centre)
    title.set(y=1 - em / 6 / total, va="top")
    x_label.set(x=centre, y=(foot + em / 4) / total, va="bottom")
    y_label.set(x=em / 8 / style.width, y=middle, ha="left", va="center", ma="center")
    if outside is not None:
        outside.set_bbox_to_anchor((0.5, ((total - head) * above + em / 5) / total))


def _panel_height(style: Style, rows: int, columns: int) -> float:
    """Narrow panels stand upright and wide ones lie flat. Several rows are each a little lower."""
    height = 0.42 * style.width / columns + (5.5 if rows == 1 else 3.5) * style.font_size
    return min(height, style.panel_height / (rows if style.height else 1))


def _height(part: Text | Legend | None, em: float) -> float:
    """The room that a part takes up, with the space around it."""
    if part is None or (isinstance(part, Text) and not part.get_text()):
        return 0.0
    return float(part.get_window_extent().height + em / 2.5)


def _fit_panels(
    sheet: Sheet, grid: list[Axes], band: tuple[float, float, float, float], em: float
) -> tuple[float, float]:
    """Fill a band (left, bottom, width, height), and give the panels' centre in sheet fractions."""
    left, bottom, width, height = np.divide(band, np.tile(sheet.bbox.size, 2))
    pad = em / 6 / POINTS_PER_INCH
    ConstrainedLayoutEngine(
        w_pad=pad, h_pad=pad, wspace=0.04, hspace=0.04, rect=(left, bottom, width, height)
    ).execute(sheet)
    corners = np.vstack([axes.get_position().get_points() for axes in grid])
    centre, middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return centre, middle


def _add_legend(
    sheet: Sheet, first: Axes, figure: Figure, typeface: Typeface, panel_width: float
) -> Legend | None:
    if figure.legend == "none":
        return None
    em = typeface.size
    samples = _samples(figure, em)
    room = (panel_width if figure.legend == "inside" else sheet.bbox.width) - em / 2
    sample_width = (_SAMPLE_LENGTH + _SAMPLE_GAP) * em
    names = [typeface.wrapped(figure.worded(name), room - sample_width) for name in samples]
    options: dict[str, Any] = {
        "handles": list(samples.values()),
        "labels": names,
        "handlelength": _SAMPLE_LENGTH,
        "handletextpad": _SAMPLE_GAP,
        "columnspacing": _COLUMN_GAP,
        "labelspacing": 0.25,
    }
    if figure.legend == "inside":
        legend = first.legend(loc="best", edgecolor="none", **options)
    else:
        widths = [sample_width + max(map(typeface.drawn_width, name.split("\n"))) for name in names]
        columns = _legend_columns(widths, room, _COLUMN_GAP * em)
        options |= {"ncols": columns, "frameon": False, "borderpad": 0, "borderaxespad": 0}
        legend = sheet.legend(loc="lower center", **options)
    legend.set_in_layout(False)
    return legend


def _samples(figure: Figure, em: float) -> dict[str, Line2D]:
    shown = list(filter(figure.shows, figure.curves))
    ours = {curve.name for curve in shown if not curve.published}
    strokes = {
        name: stroke(look, em, published=name not in ours)
        for name, look in figure.looks().items()
        if any(curve.name == name for curve in shown)
    }
    if any(curve.published for curve in shown):
        strokes[figure.published_name] = stroke(PUBLISHED_LOOK, em, published=True)
    return {name: Line2D([], [], **each) for name, each in strokes.items()}


def _legend_columns(widths: list[float], room: float, gap: float) -> int:
    """The fewest columns that give the fewest rows, as matplotlib deals entries into columns."""
    for rows in range(1, len(widths)):
        columns = math.ceil(len(widths) / rows)
        dealt = np.array_split(widths, columns)
        if sum(column.max() + gap for column in dealt) - gap <= room:
            return columns
    return 1
