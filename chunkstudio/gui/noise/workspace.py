"""Clean and noisy sentences, aligned, following a slider."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command
from chunkstudio.gui.noise.fields import NoiseFields
from chunkstudio.gui.sentences.legend import ILL_FORMED, legend
from chunkstudio.gui.sentences.tiers import Mark, Tier
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.controls import action_button, button, check_box, heading, label
from chunkstudio.gui.widgets.layout import (
    GAP,
    PANEL_WIDTH,
    STRETCH,
    Collapsible,
    column,
    form,
    holder,
    row,
    side_panel,
    split,
)
from chunkstudio.gui.workspace import Workspace
from chunkstudio.noise.noisy import Noisy

_JOB = "noise preview"


class NoiseWorkspace(Workspace):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.fields = fields = NoiseFields(studio, self)
        self.view = SentenceView(studio)
        self.counts = label(wrap=True)
        self.only_changed = check_box("Show only changed sentences")
        self._outdated = True
        reroll, keep, export, _ = self.add_commands(
            [
                Command("Reroll the seed", fields.reroll, "Ctrl+R", "dice-multiple-outline"),
                Command("Keep as corpus", self._keep),
                Command("Export noisy copy…", self._export),
                Command("Export sentence as figure…", self.view.export_figure),
            ]
        )
        panel = side_panel(
            form(
                ("Corpus", fields.corpus),
                ("Noise", fields.model),
                ("", fields.summary),
                ("Seed", row(fields.seed, action_button(reroll), grow=fields.seed)),
                ("Rate", fields.rate),
            ),
            fields.slider,
            self.only_changed,
            heading("What it did"),
            self.counts,
            Collapsible("Fillers and function words", fields.settings),
            footer=column(
                button(keep.text(), keep.trigger, role="primary"),
                button(export.text(), export.trigger),
            ),
        )
        key = legend(
            (Mark.CHANGED, "VP", "changed label"),
            (ILL_FORMED, "I-NP?", "ill-formed"),
            (Mark.PAUSE, "uh", "inserted pause"),
            (Mark.REPEAT, "of", "repeat"),
        )
        preview = holder(column(self.view, row(key, STRETCH, margin=GAP), gap=0, grow=self.view))
        self.setLayout(column(split("panel", panel, preview, sizes=[PANEL_WIDTH, 1])))
        fields.changed.connect(self._outdate)
        self.only_changed.toggled.connect(self._outdate)

    def command_line(self) -> Sequence[str | Corpus]:
        request = self.fields.request()
        changed = request.settings.changed()
        return [
            *("noise", request.corpus, "noisy.conll", "--model", request.model),
            *("--rate", str(request.rate), "--seed", str(request.seed)),
            *(("--settings", changed) if changed else ()),
        ]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _outdate(self) -> None:
        self._outdated = True
        self._refresh()

    def _refresh(self) -> None:
        # A running preview is left to finish, so that a drag shows frames along the way.
        if not (self._outdated and self.isVisible()) or self.studio.jobs.is_running(_JOB):
            return
        self._outdated = False
        try:
            request = self.fields.request()
            if request.corpus.chunks is None:
                name = request.corpus.name
                raise ChunkStudioError(f"Noise needs a corpus with chunks, and {name} has none.")
        except ChunkStudioError as error:
            self.view.placeholder = str(error)
            self.view.show_corpus(None)
            self.counts.clear()
            return
        self.studio.jobs.start(
            _JOB,
            "Adding noise",
            lambda _: request.noisy(),
            lambda noisy: self._show(request.corpus, noisy),
            visible=False,
        )

    def _show(self, clean: Corpus, noisy: Noisy) -> None:
        changed = noisy.corpus.sentences_with(noisy.changes != 0)
        aligned = noisy.clean_tokens if noisy.corpus.token_count > clean.token_count else None
        same_corpus = self.view.corpus is not None and self.view.corpus.name == clean.name
        self.view.placeholder = "No sentence is changed. Raise the rate."
        self.view.show_tiers(
            [Tier(clean, "clean"), Tier(noisy.corpus, "noisy", noisy.changes, aligned)],
            changed if self.only_changed.isChecked() else None,
            keep_place=same_corpus,
        )
        sentences = f"{len(changed):,} of {len(clean):,} sentences changed"
        lines = [str(each).replace(": ", "\n") for each in noisy.realised]
        self.counts.setText("\n\n".join([*lines, sentences]))
        self._refresh()

    def _keep(self) -> None:
        self.studio.keep_corpus(self.fields.request().noisy_corpus())

    def _export(self) -> None:
        export_corpus(self.studio, self.fields.request().noisy_corpus())
