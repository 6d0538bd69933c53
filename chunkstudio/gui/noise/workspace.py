"""Clean and noisy sentences, aligned, following a slider."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QShowEvent

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.figures.description.tiers import Mark, Tier, marked
from chunkstudio.gui.actions import Command
from chunkstudio.gui.noise.fields import NoiseFields
from chunkstudio.gui.noise.key import MarkKey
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
from chunkstudio.tasks.adding_noise import Corruption, NoisePreview
from chunkstudio.tasks.comparing_versions import Stack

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
        reroll, keep, export, figure = self.add_commands(
            [
                Command("Reroll the seed", fields.reroll, "Ctrl+R", "dice-multiple-outline"),
                Command("Keep as corpus", self._keep),
                Command("Export noisy copy…", self._export),
                Command("Export sentence as figure…", self.view.export_figure),
            ]
        )
        self._seed_row = row(fields.seed, action_button(reroll), grow=fields.seed)
        self._form = form(
            ("Corpus", fields.corpus),
            ("Layer", fields.layer),
            ("Against", fields.against),
            ("Noise", fields.model),
            ("", fields.summary),
            ("From", fields.other.corpus),
            ("Its layer", fields.other.layer),
            ("Seed", self._seed_row),
            ("Rate", fields.rate),
        )
        self._heading = heading("")
        self._fillers = Collapsible("Fillers and function words", fields.settings)
        self._keeping = [keep, export]
        self._buttons = holder(
            column(
                button(keep.text(), keep.trigger, role="primary"),
                button(export.text(), export.trigger),
            )
        )
        panel = side_panel(
            *(self._form, fields.slider, self.only_changed),
            *(self._heading, self.counts, self._fillers),
            footer=column(self._buttons, button(figure.text(), figure.trigger)),
        )
        preview = holder(column(self.view, self.key, gap=0, grow=self.view))
        self.setLayout(column(split("panel", panel, preview, sizes=[PANEL_WIDTH, 1])))
        fields.changed.connect(self._outdate)
        self.only_changed.toggled.connect(self._outdate)
        self.remember(fields.against, "Noise against")
        self.remember(fields.model, "Noise model")
        self.remember(fields.rate, "Noise rate")
        self.remember(fields.seed, "Noise seed")

    def command_line(self) -> Sequence[str | Corpus]:
        if not self.fields.adds_noise:
            raise ChunkStudioError("No command shows two layers side by side.")
        return self.fields.corruption().command()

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
        self._show_fields()
        fields = self.fields
        try:
            chosen = fields.corruption() if fields.adds_noise else fields.stack()
        except ChunkStudioError as error:
            self._fail(error)
            return
        self.studio.jobs.start(
            _JOB,
            "Adding noise",
            lambda _: chosen.preview(),
            partial(self._show, chosen),
            on_refused=self._fail,
            visible=False,
        )

    def _show_fields(self) -> None:
        fields, adds_noise = self.fields, self.fields.adds_noise
        for field in (fields.model, fields.summary, fields.rate):
            self._form.setRowVisible(field, adds_noise)
        self._form.setRowVisible(self._seed_row, adds_noise)
        for picker in (fields.other.corpus, fields.other.layer):
            self._form.setRowVisible(picker, fields.needs_other_labels)
        self._fillers.setVisible(fields.uses_fillers)
        for part in (fields.slider, self._buttons):
            part.setVisible(adds_noise)
        for action in self._keeping:
            action.setEnabled(adds_noise)
        self._heading.setText("What it did" if adds_noise else "How they differ")

    def _show(self, chosen: Corruption | Stack, preview: NoisePreview) -> None:
        clean, noisy = preview.clean, preview.noisy
        same_corpus = self.view.corpus is not None and self.view.corpus.name == clean.name
        if isinstance(chosen, Stack):
            titles, filler, self.view.placeholder = chosen.titles, "", "No sentence differs."
        else:
            titles, filler = ("clean", "noisy"), chosen.settings.filler
            self.view.placeholder = "No sentence is changed. Raise the rate."
        dropped = None if preview.dropped is None else marked(preview.dropped, Mark.DROPPED)
        marks = Mark(preview.changes | Mark.DROPPED * (dropped is not None))
        self.key.describe(clean.layer(preview.layer), filler, marks)
        self.view.show_tiers(
            [
                Tier(clean, titles[0], dropped, layer=preview.layer),
                Tier(noisy.corpus, titles[1], noisy.changes, preview.alignment, noisy.layer),
            ],
            preview.changed_sentences if self.only_changed.isChecked() else None,
            keep_place=same_corpus,
        )
        self.counts.setText("\n\n".join(each.replace(": ", "\n") for each in preview.findings))
        self._refresh()

    def _fail(self, error: ChunkStudioError) -> None:
        self.view.placeholder = error.plain_message
        self.view.show_corpus(None)
        self.counts.clear()
        self._refresh()

    def _keep(self) -> None:
        self._with_copy(self.studio.keep_corpus)

    def _export(self) -> None:
        self._with_copy(partial(export_corpus, self.studio))

    def _with_copy(self, use: Callable[[Corpus], object]) -> None:
        """In the background, since a plug-in may be slow, or have to wait for its turn."""
        corruption = self.fields.corruption()
        self.studio.jobs.start("noisy copy", "Adding noise", lambda _: corruption.noisy_copy(), use)
