"""Clean and noisy sentences, aligned, following a slider."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.actions import Command
from chunkstudio.gui.noise.fields import NoiseFields
from chunkstudio.gui.noise.key import MarkKey
from chunkstudio.gui.sentences.tiers import Tier
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.controls import action_button, button, check_box, heading, label
from chunkstudio.gui.widgets.layout import (
    PANEL_WIDTH,
    Collapsible,
    column,
    form,
    holder,
    row,
    side_panel,
    split,
)
from chunkstudio.gui.workspace import Workspace
from chunkstudio.tasks.adding_noise import NoisePreview

_JOB = "noise preview"


class NoiseWorkspace(Workspace):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.fields = fields = NoiseFields(studio, self)
        self.view = SentenceView(studio)
        self.key = MarkKey()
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
                ("Layer", fields.layer),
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
        preview = holder(column(self.view, self.key, gap=0, grow=self.view))
        self.setLayout(column(split("panel", panel, preview, sizes=[PANEL_WIDTH, 1])))
        fields.changed.connect(self._outdate)
        self.only_changed.toggled.connect(self._outdate)

    def command_line(self) -> Sequence[str | Corpus]:
        corruption = self.fields.corruption()
        changed = corruption.settings.changed()
        return [
            *("noise", corruption.corpus, "noisy.conll", "--layer", corruption.layer),
            *("--model", corruption.model, "--rate", str(corruption.rate)),
            *("--seed", str(corruption.seed)),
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
            corruption = self.fields.corruption()
        except ChunkStudioError as error:
            self.view.placeholder = error.plain_message
            self.view.show_corpus(None)
            self.counts.clear()
            return
        self.key.describe(corruption.corpus.layer(corruption.layer), corruption.settings.filler)
        self.studio.jobs.start(
            _JOB,
            "Adding noise",
            lambda _: corruption.preview(),
            lambda preview: self._show(corruption.corpus, preview),
            visible=False,
        )

    def _show(self, clean: Corpus, preview: NoisePreview) -> None:
        noisy, changed = preview.noisy, preview.changed_sentences
        same_corpus = self.view.corpus is not None and self.view.corpus.name == clean.name
        self.view.placeholder = "No sentence is changed. Raise the rate."
        self.view.show_tiers(
            [
                Tier(clean, "clean", layer=noisy.layer),
                Tier(noisy.corpus, "noisy", noisy.changes, preview.alignment, noisy.layer),
            ],
            changed if self.only_changed.isChecked() else None,
            keep_place=same_corpus,
        )
        sentences = f"{len(changed):,} of {len(clean):,} sentences changed"
        lines = [str(each).replace(": ", "\n") for each in noisy.realised]
        self.counts.setText("\n\n".join([*lines, sentences]))
        self._refresh()

    def _keep(self) -> None:
        self.studio.keep_corpus(self.fields.corruption().noisy_copy())

    def _export(self) -> None:
        export_corpus(self.studio, self.fields.corruption().noisy_copy())
