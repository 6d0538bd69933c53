"""Splitting a corpus into a file for each person."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import Remark, hint, number, titled_choice
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ask_folder
from chunkstudio.gui.widgets.layout import MARGIN, column, form
from chunkstudio.gui.widgets.table import DataTable
from chunkstudio.tasks.merging.handing_out import WORK_FORMATS, HandOut, people_named

_PREVIEW_JOB = "hand-out preview"
_ADVICE = (
    "Each file has ids. When the files come back, Merge joins them by those, in the old order."
)


class HandOutDialog(TaskDialog):
    def __init__(self, studio: Studio, corpus: Corpus) -> None:
        super().__init__(studio, f"Hand out {corpus.name}", "Write the files…", self._write)
        self._corpus = corpus
        self.people = QLineEdit("3", placeholderText="Names between commas, or how many")
        self.people.selectAll()
        self.overlap = number(int(HandOut.overlap), 0, 100, suffix="% of the text")
        self.copies = number(HandOut.copies, 2, 99, suffix=" people")
        self.layer = titled_choice({x: x for x in corpus.layers}, "None, just the words")
        self.format_choice, self.seed = (
            titled_choice(WORK_FORMATS),
            number(HandOut.seed, 0, 999_999),
        )
        self.shares, self.problem = DataTable("Shares"), Remark("error")
        fields = form(
            ("People (names, or how many)", self.people),
            ("Overlap", self.overlap),
            ("Which goes to", self.copies),
            ("Labels to start from", self.layer),
            ("Format", self.format_choice),
            ("Seed", self.seed),
        )
        parts = fields, self.shares, self.problem, hint(_ADVICE), self.button_row()
        self.setLayout(column(*parts, margin=MARGIN, grow=self.shares))
        self.people.textChanged.connect(self._preview)
        for box in (self.overlap, self.copies, self.seed):
            box.valueChanged.connect(self._preview)
        for picker in (self.layer, self.format_choice):
            picker.currentIndexChanged.connect(self._preview)
        self.finished.connect(lambda: studio.jobs.cancel(_PREVIEW_JOB))
        self.resize(520, 460)
        self._preview()

    def _plan(self) -> HandOut:
        return HandOut(
            people_named(self.people.text()),
            self.overlap.value(),
            self.copies.value(),
            list(filter(None, [self.layer.currentData()])),
            self.format_choice.currentData(),
            self.seed.value(),
        )

    def _preview(self) -> None:
        self.studio.jobs.cancel(_PREVIEW_JOB)
        try:
            parts = partial(self._plan().parts, self._corpus)
        except ChunkStudioError as error:
            self._refuse(error)
        else:
            self.studio.jobs.start(
                _PREVIEW_JOB,
                "",
                lambda _: parts(),
                self._show,
                on_refused=self._refuse,
                visible=False,
            )

    def _show(self, parts: dict[str, Corpus]) -> None:
        rows = [(name, len(part), part.token_count) for name, part in parts.items()]
        self.shares.show_rows(("Person", "Sentences", "Tokens"), rows)
        self.problem.say()
        self.go_ahead.setEnabled(True)

    def _refuse(self, error: ChunkStudioError) -> None:
        self.shares.show_rows((), ())
        self.problem.say(error.plain_message)
        self.go_ahead.setEnabled(False)

    def _write(self) -> None:
        plan, studio = self._plan(), self.studio
        if folder := ask_folder(self, "Choose a folder for the files"):
            write = partial(plan.write, self._corpus, folder)
            self.accept()
            studio.export(
                folder, write, lambda x: studio.inform(f"Wrote {len(x):,} files into {folder}.")
            )
