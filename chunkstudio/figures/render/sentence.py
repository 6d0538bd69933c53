"""A sentence, or several aligned versions of one, as a vector figure. Lengths are in points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import write_bytes
from chunkstudio.corpus.corpus import Sentence
from chunkstudio.corpus.direction import reads_right_to_left
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.corpus.spans import Span, sentence_spans, split_label
from chunkstudio.figures.render.files import figure_format, render
from chunkstudio.figures.render.styles import POINTS_PER_INCH, Style, style_named
from chunkstudio.figures.render.typeface import Typeface

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Sheet

_MOST_WORDS = 400
_ILL_FORMED_MARK = "*"
_ILL_FORMED_NOTE = f"{_ILL_FORMED_MARK} ill-formed: I- continues no span"
# In multiples of the font size.
_ROW = 1.25
_WORD_GAP = 0.55
_TIER_GAP = 0.35
_LINE_GAP = 0.9


@dataclass(frozen=True)
class _Tier:
    name: str
    sentence: Sentence
    # For each word, the column that it stands in. All tiers share the columns.
    columns: list[int]
    # Rows that would only repeat the tier above are left out.
    shows_words: bool
    shows_pos: bool
    label_set: LabelSet

    @property
    def rows(self) -> int:
        return self.shows_words + self.shows_pos + (self.sentence.chunks is not None)

    def bands(self) -> Iterator[tuple[Span, str]]:
        """Each span with its caption, which is marked if a stray ``I-`` opens it."""
        labels = self.sentence.chunks or ()
        for span in sentence_spans(labels):
            stray = split_label(labels[span.start])[0] == "I"
            yield span, _ILL_FORMED_MARK * stray + span.type


def export_sentences(
    tiers: Sequence[tuple[str, Sentence]],
    path: Path | str,
    style: str = "acl",
    *,
    label_sets: Sequence[LabelSet] = (),
) -> str:
    """Write named versions of a sentence one above the other, aligned word by word.

    `label_sets`, one for each version, colour the spans.
    Gives a warning about characters with no font, or nothing.
    """
    preset, file_format = style_named(style), figure_format(path)
    longest = max((len(sentence.words) for _, sentence in tiers), default=0)
    if not 0 < longest <= _MOST_WORDS:
        raise ChunkStudioError(f"A figure holds 1 to {_MOST_WORDS} words, not {longest:,}.")
    texts = [text for name, layers in tiers for row in [[name], *layers] for text in row or ()]
    draw = partial(_draw, _aligned(tiers, label_sets or [LabelSet()] * len(tiers)), preset)
    rendered = render(draw, texts, preset, file_format, {"tiers": [name for name, _ in tiers]})
    write_bytes(path, rendered.content)
    return rendered.warning


def _aligned(tiers: Sequence[tuple[str, Sentence]], label_sets: Sequence[LabelSet]) -> list[_Tier]:
    """Give every word a column, with new columns for words that a tier inserts."""
    words: list[str] = []
    placed: list[list[int]] = []
    for _, sentence in tiers:
        words, moved, own = _merged(words, sentence.words)
        placed = [*([moved[column] for column in columns] for columns in placed), own]
    aligned = []
    for number, (name, sentence) in enumerate(tiers):
        above = tiers[number - 1][1] if number else Sentence(())
        new_words = list(sentence.words) != list(above.words)
        new_pos = sentence.pos is not None and (
            new_words or [*sentence.pos] != list(above.pos or ())
        )
        aligned.append(
            _Tier(name, sentence, placed[number], new_words, new_pos, label_sets[number])
        )
    return aligned


def _merged(old: list[str], new: Sequence[str]) -> tuple[list[str], list[int], list[int]]:
    """A sequence that holds both, and where in it the words of each went."""
    merged: list[str] = []
    old_places: list[int] = []
    new_places: list[int] = []
    for _, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        from_old, from_new = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        old_places += range(len(merged), len(merged) + len(from_old))
        new_places += range(len(merged), len(merged) + len(from_new))
        merged += from_old if len(from_old) >= len(from_new) else from_new
    return merged, old_places, new_places


def _column_widths(tiers: list[_Tier], typeface: Typeface) -> list[float]:
    gap = _WORD_GAP * typeface.size
    widths = [0.0] * (1 + max(tier.columns[-1] for tier in tiers))
    for tier in tiers:
        for row in (tier.sentence.words, tier.sentence.pos or ()):
            for column, text in zip(tier.columns, row, strict=False):
                widths[column] = max(widths[column], typeface.width(text) + gap)
        for span, caption in tier.bands():
            first = tier.columns[span.start]
            widths[first] = max(widths[first], typeface.width(caption) + 1.3 * gap)
    return widths


def _lines(tiers: list[_Tier], widths: list[float], room: float) -> list[range]:
    """Wrap the columns, between the first tier's spans where that leaves a line half full."""
    top = tiers[0]
    inside = {
        column
        for span, _ in top.bands()
        for column in range(top.columns[span.start] + 1, top.columns[span.stop - 1] + 1)
    }
    lines, start = [], 0
    while start < len(widths):
        stop = start + 1
        while stop < len(widths) and sum(widths[start : stop + 1]) <= room:
            stop += 1
        cuts = (c for c in range(stop, start, -1) if sum(widths[start:c]) > room / 2)
        stop = next((cut for cut in cuts if cut not in inside), stop)
        lines.append(range(start, stop))
        start = stop
    return lines


def _draw(tiers: list[_Tier], style: Style, sheet: "Sheet", typeface: Typeface) -> None:
    em = typeface.size
    margin = max(typeface.width(tier.name) for tier in tiers)
    margin += _WORD_GAP * em if margin else 0
    widths = _column_widths(tiers, typeface)
    if margin + max(widths) > style.width:
        raise ChunkStudioError(f"A word is too long for the style {style.title}.")
    axes = sheet.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
    mirrored = reads_right_to_left(tiers[0].sentence.words)
    side = "right" if mirrored else "left"
    y = 0.1 * em
    for line in _lines(tiers, widths, style.width - margin):
        edges = {c: margin + sum(widths[line.start : c]) for c in range(line.start, line.stop + 1)}
        for tier in tiers:
            axes.text(0, _baseline(y, em), typeface.drawable(tier.name), ha=side, color="#555555")
            _draw_tier(axes, tier, line, edges, y, typeface)
            y += (max(tier.rows, 1) * _ROW + _TIER_GAP) * em
        y += _LINE_GAP * em
    y -= _LINE_GAP * em
    if any(caption != span.type for tier in tiers for span, caption in tier.bands()):
        axes.text(0, _baseline(y, em), _ILL_FORMED_NOTE, ha=side, color="#555555")
        y += _ROW * em
    axes.set(xlim=(style.width, 0) if mirrored else (0, style.width), ylim=(y, 0))
    sheet.set_figheight(y / POINTS_PER_INCH)


def _draw_tier(
    axes: "Axes", tier: _Tier, line: range, edges: dict[int, float], top: float, typeface: Typeface
) -> None:
    from matplotlib.patches import Rectangle

    em = typeface.size
    rows = [(tier.sentence.words, "black")] * tier.shows_words
    rows += [(tier.sentence.pos or (), "#555555")] * tier.shows_pos
    for texts, colour in rows:
        for column, text in zip(tier.columns, texts, strict=True):
            if column in line:
                centre = (edges[column] + edges[column + 1]) / 2
                drawable = typeface.drawable(text)
                axes.text(centre, _baseline(top, em), drawable, ha="center", color=colour)
        top += _ROW * em
    for span, caption in tier.bands():
        first, stop = tier.columns[span.start], tier.columns[span.stop - 1] + 1
        if first >= line.stop or stop <= line.start:
            continue
        left = edges[max(first, line.start)] + em / 9
        right = edges[min(stop, line.stop)] - em / 9
        stray = caption != span.type
        band = Rectangle((left, top + em / 12), right - left, (_ROW - 1 / 12) * em)
        band.set(
            facecolor=(tier.label_set.colour(span.type), 0.22),
            edgecolor="black" if stray else tier.label_set.colour(span.type),
            linestyle=(0, (2, 1.5)) if stray else "-",
            linewidth=em / 15,
        )
        axes.add_patch(band)
        # A span that wraps says so on both lines.
        caption = "…" * (first < line.start) + caption + "…" * (stop > line.stop)
        caption = caption if typeface.width(caption) < right - left else "…"
        axes.text((left + right) / 2, _baseline(top, em), typeface.drawable(caption), ha="center")


def _baseline(top: float, em: float) -> float:
    return top + em
