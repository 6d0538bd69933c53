"""The dialog that exports a sentence, with every version that is stacked on it, as a figure."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker

from chunkstudio.base.progress import Progress
from chunkstudio.figures.description.sentence import SentenceFigure
from chunkstudio.figures.description.tiers import Tier, align
from chunkstudio.figures.render.files import Rendered
from chunkstudio.figures.render.sentence import export_sentence, render_sentence
from chunkstudio.gui.plots.preview import Drawing, PreviewDialog
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, check_box, label, number
from chunkstudio.gui.widgets.layout import row


def export_sentence_dialog(studio: Studio, tiers: Sequence[Tier], sentence: int) -> None:
    dialog = studio.window.findChild(SentenceExport) or SentenceExport(studio)
    dialog.open_for(tiers, sentence)


class SentenceExport(PreviewDialog):
    """The words and the tags are chosen to keep the figure low, until the user sets them."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Export sentence")
        self._figure = SentenceFigure(())
        # What the latest preview chose to draw. A replaced one, still running, has another list.
        self._drawn: list[SentenceFigure] = []
        self.first, self.last = number(1, 1, 1), number(1, 1, 1)
        self.first.setAccessibleName("First word")
        self.last.setAccessibleName("Last word")
        self.tags = check_box("POS tags")
        self.excerpt = Remark("hint")
        for box in (self.first, self.last):
            box.valueChanged.connect(self._choose_words)
        self.tags.clicked.connect(self._choose_pos)
        self.size_choice.setAccessibleName("Size")
        self.format_choice.setAccessibleName("Format")
        words = label("Words"), self.first, label("to"), self.last
        fields = row(self.size_choice, self.format_choice, *words, self.tags, grow=self.size_choice)
        paper = self.paper()
        paper.insertLayout(0, fields)
        paper.insertWidget(1, self.excerpt)
        self.setLayout(paper)
        self.resize(640, 640)

    def open_for(self, tiers: Sequence[Tier], sentence: int) -> None:
        display, versions = self.studio.display, align(tiers, sentence)
        shows_pos = None if display.show_pos else False
        self._figure = SentenceFigure(versions, None, shows_pos, display.raw_labels)
        self.stem = f"sentence-{sentence + 1}"
        self.tags.setEnabled(any(each.pos for each in versions))
        self._show_choices(self._figure)
        self.open_afresh()

    def drawing(self) -> Drawing:
        figure, style = self._figure, self.style_name
        drawn = self._drawn = []

        def preview(dpi: float, progress: Progress) -> Rendered:
            rendered, chosen = render_sentence(figure, "png", style, dpi, progress)
            drawn.append(chosen)
            return rendered

        return Drawing(preview, lambda path: export_sentence(figure, path, style).rendered.warning)

    def show_preview(self, rendered: Rendered) -> None:
        super().show_preview(rendered)
        self._show_choices(self._drawn[0])

    def _show_choices(self, figure: SentenceFigure) -> None:
        length = len(figure.versions[0].words)
        words = figure.words or range(length)
        if self._figure.words is None:
            for box, value in ((self.first, words.start + 1), (self.last, words.stop)):
                with QSignalBlocker(box):
                    box.setMaximum(length)
                    box.setValue(value)
        self.tags.setChecked(self.tags.isEnabled() and figure.shows_pos is not False)
        is_cut = self._figure.words is None and len(words) < length
        cut = f"To keep it low, the figure has the most changed {len(words)} of {length:,} words."
        self.excerpt.say(cut if is_cut else "")

    def _choose_words(self) -> None:
        first, last = sorted((self.first.value(), self.last.value()))
        self._figure = replace(self._figure, words=range(first - 1, last))
        self.outdate()

    def _choose_pos(self, is_checked: bool) -> None:
        self._figure = replace(self._figure, shows_pos=is_checked)
        self.outdate()
