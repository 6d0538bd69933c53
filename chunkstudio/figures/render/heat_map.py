"""Writes a heat map at its printed size."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import write_bytes
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.figures.description.heat_map import HeatMap
from chunkstudio.figures.render.files import PRINT_DPI, Rendered, figure_format, render
from chunkstudio.figures.render.styles import POINTS_PER_INCH, Style, style_named
from chunkstudio.figures.render.typeface import Typeface

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Sheet

_LONGEST_NAME = 18
# In sizes of the text.
_WIDEST_CELL, _KEY_ROOM, _LEAST_NUMBER = 4.5, 5, 0.6
_DARK = 0.6


def export_heat_map(heat_map: HeatMap, path: Path | str, style: str = "acl") -> Rendered:
    rendered = render_heat_map(heat_map, figure_format(path), style)
    write_bytes(path, rendered.content)
    return rendered


def render_heat_map(
    heat_map: HeatMap,
    file_format: str,
    style: str = "acl",
    dpi: float = PRINT_DPI,
    progress: Progress = SILENT,
) -> Rendered:
    if not heat_map.names:
        raise ChunkStudioError("No two annotators labelled the same sentence, so none can agree.")
    preset, texts = style_named(style), [heat_map.title, "…", *heat_map.names]
    recipe = {"measure": heat_map.measure, "label": heat_map.label}
    return render(
        partial(_draw, heat_map, preset), texts, preset, file_format, recipe, dpi, progress
    )


def _draw(heat_map: HeatMap, style: Style, sheet: "Sheet", typeface: Typeface) -> None:
    """Lengths are in points. Names shrink to the height of a row, if they must."""
    size, count = style.font_size, len(heat_map.names)
    names = [x if len(x) <= _LONGEST_NAME else f"{x[: _LONGEST_NAME - 1]}…" for x in heat_map.names]
    widest, pad = max(map(typeface.width, names)), size / 2
    room = min(style.width - _KEY_ROOM * size, style.height or style.width) - 2 * pad
    scale = min(1, room / (count * 1.1 * size + widest))
    cell = min((room - scale * widest) / count, _WIDEST_CELL * size)
    are_upright = scale * widest < 0.9 * cell
    side, margin = count * cell, scale * widest + pad
    bottom = 1.8 * size if are_upright else margin
    left, height = (
        margin + (style.width - _KEY_ROOM * size - margin - side) / 2,
        bottom + side + pad,
    )
    sheet.set_figheight(height / POINTS_PER_INCH)

    def place(x: float, width: float) -> tuple[float, float, float, float]:
        return x / style.width, bottom / height, width / style.width, side / height

    axes = sheet.add_axes(place(left, side))
    mesh = axes.pcolormesh(
        heat_map.values, cmap="viridis_r", vmin=heat_map.worst, vmax=heat_map.best, linewidth=0
    )
    middles, labels = np.arange(count) + 0.5, list(map(typeface.drawable, names))
    axes.set_xticks(middles, labels, rotation=0 if are_upright else 90)
    axes.set_yticks(middles, labels)
    axes.invert_yaxis()
    axes.tick_params(length=0, pad=pad / 2, labelsize=scale * size)
    axes.spines[:].set_visible(True)
    digits = min(size, 0.8 * cell * size / typeface.width(heat_map.text(heat_map.best)))
    shades = heat_map.shades
    for row, column in np.argwhere(~np.isnan(shades)) if digits >= _LEAST_NUMBER * size else ():
        colour = "white" if shades[row, column] > 1 - _DARK else "black"
        text = heat_map.text(heat_map.values[row, column])
        axes.text(
            column + 0.5, row + 0.5, text, ha="center", va="center", size=digits, color=colour
        )
    key = sheet.colorbar(mesh, cax=sheet.add_axes(place(left + side + pad, 0.7 * size)))
    key.set_label(typeface.drawable(heat_map.title), labelpad=pad / 2)
