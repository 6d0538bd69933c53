"""The Choose tab: whose layers to merge, and how."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from chunkstudio.base.plurals import counted
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Layer, Status
from chunkstudio.gui.merge.runner import Runner
from chunkstudio.gui.shell.files import FileCommands
from chunkstudio.gui.widgets.controls import button, check_box, heading, hint, titled_choice
from chunkstudio.gui.widgets.encoder_picker import EncoderPicker
from chunkstudio.gui.widgets.layout import PANEL_WIDTH, column, form, row, side_panel, split
from chunkstudio.tasks.editing.labelling import status_counts
from chunkstudio.tasks.merging.choosing import Pick, picks_among
from chunkstudio.tasks.merging.merging import METHODS, Merging
from chunkstudio.tasks.merging.recipes import likely_picks, recipe_for

_ADVICE = (
    "Tick a layer for each annotator. They may be in one corpus or in several, in any order, and "
    "overlap only in part. A folder or an export that names its annotators is ticked alone.\n\n"
    "Merging adds a new corpus. The annotators’ own never change."
)
_HEADER = ("Corpus and layer", "Sentences labelled", "Labels")
_LABELS_SHOWN = 8
_State, _Flag = Qt.CheckState, Qt.ItemFlag


class ChoosePage(QWidget):
    """Until the user ticks something, the ticks are on the likely team of the current corpus."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._studio = runner, runner.studio
        # By corpus id and layer.
        self._ticked: set[tuple[int, str]] | None = None
        self._items: list[tuple[QTreeWidgetItem, Pick]] = []
        self._listed: list[Corpus] = []
        self.layers = QTreeWidget()
        self.layers.setAccessibleName("Layers to merge")
        self.layers.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.layers.setUniformRowHeights(True)
        self.layers.setHeaderLabels(_HEADER)
        self.layers.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.method, self.encoder = titled_choice(METHODS), EncoderPicker()
        self.keeps, self.count = check_box("", checked=True), heading("")
        self.go_ahead = button("Merge", self.merge, role="primary")
        files = FileCommands(self._studio)
        opening = row(
            button("Open files…", files.open_files), button("A folder…", files.open_folder)
        )
        fields = form(("Method", self.method), ("Encoder", self.encoder))
        panel = side_panel(hint(_ADVICE), opening, self.count, fields, self.keeps, self.go_ahead)
        self.setLayout(
            column(split("choosing", self.layers, panel, sizes=[800, PANEL_WIDTH], grow=0))
        )
        self.layers.itemChanged.connect(self._note_ticks)
        self.method.currentIndexChanged.connect(self._describe)
        self._studio.project_replaced.connect(self._forget_ticks)

    @property
    def picks(self) -> list[Pick]:
        return [pick for item, pick in self._items if item.checkState(0) == _State.Checked]

    @property
    def merging(self) -> Merging:
        return Merging(self.method.currentData(), self.encoder.name * self.encoder.isEnabled())

    @property
    def kept(self) -> Pick | None:
        """The earlier merge whose settled sentences stay."""
        return self._earlier() if self.keeps.isChecked() else None

    def merge(self) -> None:
        self.refresh()
        self._runner.merge(self.picks, self.merging, self.kept)

    def tick_corpora(self, names: Sequence[str]) -> None:
        project = self._studio.project
        picks = picks_among([project.corpora[name] for name in names])
        self._ticked = {(project.id_of(corpus.name), layer) for corpus, layer in picks}
        self.refresh()

    def refresh(self) -> None:
        project, corpora = self._studio.project, list(self._studio.project.corpora.values())
        with QSignalBlocker(self.layers):
            if list(map(id, corpora)) != list(map(id, self._listed)):
                self._listed, self._items = corpora, []
                self.layers.clear()
                for corpus in corpora:
                    self._list(corpus)
            ticked = self._likely() if self._ticked is None else self._ticked
            for item, (corpus, layer) in self._items:
                is_ticked = (project.id_of(corpus.name), layer) in ticked
                item.setCheckState(0, _State.Checked if is_ticked else _State.Unchecked)
            if (first := self.layers.topLevelItem(0)) is not None:
                first.setSizeHint(len(_HEADER) - 1, QSize(0, self.fontMetrics().height() + 8))
        self._describe()

    def _list(self, corpus: Corpus) -> None:
        """A corpus with one layer takes one line."""
        layers = [layer for layer in corpus.all_layers if layer.labelled.any()]
        parent: QTreeWidget | QTreeWidgetItem = self.layers
        if len(layers) > 1:
            parent = QTreeWidgetItem(self.layers, [corpus.name])
            parent.setFlags(parent.flags() | _Flag.ItemIsAutoTristate)
            parent.setExpanded(True)
        for layer in layers:
            title = layer.name if len(layers) > 1 else f"{corpus.name}: {layer.name}"
            item = QTreeWidgetItem(parent, [title, *_facts(layer)])
            self._items.append((item, Pick(corpus, layer.name)))

    def _likely(self) -> set[tuple[int, str]]:
        studio, session = self._studio, self._runner.session
        if session is not None:
            picks = session.recipe.choice(studio.project).picks
        elif studio.current_name and (layer := studio.layer_of(studio.current_name)):
            picks = likely_picks(studio.project, studio.current_name, layer)
        else:
            picks = []
        return {(studio.project.id_of(corpus.name), layer) for corpus, layer in picks}

    def _earlier(self) -> Pick | None:
        """The merged layer on show, or else the latest of any of the ticked annotators."""
        project, session = self._studio.project, self._runner.session
        names = {corpus.name for corpus, _ in self.picks}
        recipe = session.recipe if session else recipe_for(project, *names)
        return None if recipe is None else recipe.merged(project)

    def _note_ticks(self) -> None:
        self._ticked = {(self._studio.project.id_of(x.name), layer) for x, layer in self.picks}
        self._describe()

    def _forget_ticks(self) -> None:
        self._ticked = None

    def _describe(self) -> None:
        earlier, picks = self._earlier(), self.picks
        settled = (
            status_counts(earlier.corpus.layer(earlier.layer))[Status.CHECKED] if earlier else 0
        )
        self.keeps.setText(f"Keep the {counted(settled, 'settled sentence')}")
        self.keeps.setVisible(bool(settled))
        self.encoder.setEnabled(self.method.currentData() == Merging.method)
        self.count.setText(f"{counted(len(picks), 'layer')} ticked")
        self.go_ahead.setEnabled(bool(picks))


def _facts(layer: Layer) -> list[str]:
    names = layer.label_set.names
    labels = ", ".join(names[:_LABELS_SHOWN]) + ", …" * (len(names) > _LABELS_SHOWN)
    return [f"{int(layer.labelled.sum()):,} of {len(layer.statuses):,}", labels]
