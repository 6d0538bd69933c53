"""The start page: five kinds of work and three ways to get data, above the current corpus."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLayout

from chunkstudio.base.plurals import counted
from chunkstudio.formats.datasets.public import DATASETS
from chunkstudio.gui.project_files import open_project
from chunkstudio.gui.sentences.view import SentenceView
from chunkstudio.gui.shell.files import FileCommands
from chunkstudio.gui.start.days import DAYS, day_card
from chunkstudio.gui.start.unsaved import UnsavedList
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.downloads import get_dataset
from chunkstudio.gui.widgets.controls import button, heading, hint, label
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, Item, column, holder, row, scrolling
from chunkstudio.gui.workspace import Workspace
from chunkstudio.project.recent import recent_projects

_RECENT_SHOWN = 4


class StartWorkspace(Workspace):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.view = SentenceView(studio, "Open a file, or drop one on this window.")
        self.unsaved = UnsavedList(studio)
        self._caption = heading("")
        self._recent = column(gap=0)
        days = _alike(*(day_card(studio, day) for day in DAYS))
        cards = _alike(self._own_data(), self._public_data(), self._projects())
        preview = holder(column(self.view, margin=4), "card")
        title = row(
            label("ChunkStudio", "title"),
            STRETCH,
            label("See, fix and doubt labelled text.", "hint"),
        )
        parts = title, days, cards, self.unsaved, self._caption, preview
        self.setLayout(column(scrolling(holder(column(*parts, margin=16, grow=preview)))))
        self.view.double_clicked.connect(self._edit_sentence)
        for signal in (studio.current_changed, studio.corpora_changed, studio.corpus_edited):
            signal.connect(self._show_corpus)
        studio.file_changed.connect(self._list_recent)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_corpus()
        self._list_recent()
        self.unsaved.refresh()

    def _own_data(self) -> QFrame:
        files = FileCommands(self.studio)
        return _card(
            "Browse and edit",
            hint("CoNLL, tables, JSON Lines, brat, spaCy, plain text and more. Or drop it here."),
            STRETCH,
            row(
                button(
                    "Open a file…", files.open_files, role="primary", icon="folder-open-outline"
                ),
                button("With preview…", files.import_file, tip="Check and correct the reading."),
                STRETCH,
            ),
        )

    def _public_data(self) -> QFrame:
        first, *others = DATASETS
        get = {key: partial(get_dataset, self.studio, key) for key in DATASETS}
        return _card(
            "Public corpora",
            hint("Taken from an NLTK data folder if they are there, or else downloaded."),
            STRETCH,
            row(
                *(button(DATASETS[key].title, get[key], role="link") for key in others),
                STRETCH,
                gap=14,
            ),
            row(button(f"Get {DATASETS[first].title}", get[first], icon="download"), STRETCH),
        )

    def _projects(self) -> QFrame:
        browse = button("Open a project…", partial(open_project, self.studio))
        return _card("Recent projects", self._recent, STRETCH, row(browse, STRETCH))

    def _list_recent(self) -> None:
        while (item := self._recent.takeAt(0)) is not None:
            if (old := item.widget()) is not None:
                old.hide()
                old.deleteLater()
        recent = recent_projects()[:_RECENT_SHOWN]
        for path in recent:
            reopen = partial(open_project, self.studio, path)
            self._recent.addWidget(button(path.stem[:40], reopen, role="link", tip=str(path)))
        if not recent:
            self._recent.addWidget(hint("None yet. Work is kept as you go, even before you save."))

    def _show_corpus(self) -> None:
        corpus = self.studio.current
        is_shown = corpus is self.view.corpus and self.view.layer is self.studio.current_layer
        if self.isVisible() and not is_shown:
            self._caption.setText(
                "" if corpus is None else f"{corpus.name[:40]}: {counted(len(corpus), 'sentence')}"
            )
            self.view.show_corpus(corpus, layer=self.studio.layer_of(self.studio.current_name))

    def _edit_sentence(self) -> None:
        if self.studio.current_name is not None and self.view.selection is not None:
            self.studio.show_sentence(self.studio.current_name, self.view.selection.sentence)


def _card(title: str, *items: Item) -> QFrame:
    return holder(column(heading(title), *items, margin=MARGIN, gap=6), "card")


def _alike(*cards: QFrame) -> QLayout:
    """Side by side, and equally wide."""
    layout = row(*cards)
    for place in range(len(cards)):
        layout.setStretch(place, 1)
    return layout
