"""The sizes that figures are printed at."""

from dataclasses import dataclass

from chunkstudio.base.errors import ChunkStudioError

POINTS_PER_INCH = 72
POINTS_PER_CM = POINTS_PER_INCH / 2.54


@dataclass(frozen=True)
class Style:
    """A figure is made at its final size, so that its text is too. Lengths are in points."""

    title: str
    width: float
    font_size: float
    # The most panels that stand side by side.
    columns: int
    # The tallest that a panel gets, however wide it is.
    panel_height: float
    # The height of the whole figure, where the medium fixes it.
    height: float | None = None


STYLES = {
    "acl": Style("ACL column (7.7 cm)", 7.7 * POINTS_PER_CM, 9, 2, 150),
    "acl-wide": Style("ACL page (16 cm)", 16 * POINTS_PER_CM, 9, 4, 190),
    "jmlr": Style("JMLR (6 in)", 6 * POINTS_PER_INCH, 10, 3, 230),
    "slides": Style("Slides (16:9)", 960, 20, 4, 360, height=540),
}


def style_named(name: str) -> Style:
    style = STYLES.get(name.strip().lower())
    if style is None:
        raise ChunkStudioError(f"Unknown style {name!r}. Choose from {', '.join(STYLES)}.")
    return style
