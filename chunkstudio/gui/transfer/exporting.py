"""The dialog that exports a corpus, and says first what the chosen format would lose."""

from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.preview import preview_export
from chunkstudio.formats.registry import FORMATS, format_with_suffix
from chunkstudio.formats.text_files import plain_suffix
from chunkstudio.formats.writing import export_losses, output_format, write_corpus
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.transfer.read_form import SCHEME_TITLES
from chunkstudio.gui.widgets.controls import (
    Remark,
    check_box,
    file_view,
    heading,
    titled_choice,
)
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.file_dialogs import ANY_FILE, ask_save_path
from chunkstudio.gui.widgets.layout import MARGIN, column, form

_PREVIEW_JOB = "export preview"


def export_corpus(studio: Studio, corpus: Corpus) -> None:
    ExportDialog(studio, corpus).open()


class ExportDialog(TaskDialog):
    def __init__(self, studio: Studio, corpus: Corpus) -> None:
        super().__init__(studio, f"Export {corpus.name}", "Export…", self._export)
        self._corpus = corpus
        self._own = corpus.source.options if corpus.source else {}
        self._format = titled_choice({f.name: f.title for f in FORMATS.values() if f.write})
        self._format.setCurrentIndex(self._format.findData(output_format(corpus)))
        own_scheme = SCHEME_TITLES[self._own.get("scheme", "iob2")]
        self._scheme = titled_choice(SCHEME_TITLES, f"As it is ({own_scheme})")
        self._scheme.setEnabled(corpus.chunks is not None)
        self._utf8 = check_box(f"Write UTF-8, not the file's {self._own.get('encoding')}")
        self.held_back = Remark("error")
        self.losses = Remark("warning")
        self.assurance = Remark("hint")
        self.lines = file_view("The first lines")
        fields = form(("Format", self._format), ("Scheme", self._scheme))
        self.setLayout(
            column(
                *(fields, self._utf8, self.held_back, self.losses, self.assurance),
                *(heading("The first lines"), self.lines, self.button_row()),
                margin=MARGIN,
                grow=self.lines,
            )
        )
        self.resize(620, 480)
        for box in (self._format, self._scheme):
            box.currentIndexChanged.connect(self._refresh)
        self.finished.connect(lambda: studio.jobs.cancel(_PREVIEW_JOB))
        self._refresh()

    @property
    def _is_own_format(self) -> bool:
        source = self._corpus.source
        return source is not None and source.format == self._format.currentData()

    def _refresh(self) -> None:
        choices = (self._corpus, self._format.currentData(), self._scheme.currentData())
        self._utf8.setVisible(self._is_own_format and self._own.get("encoding", "utf-8") != "utf-8")
        self.held_back.say()
        self.go_ahead.setEnabled(False)

        def foresee(progress: Progress) -> tuple[list[str], str]:
            return export_losses(*choices), preview_export(*choices, progress)

        self.studio.jobs.start(
            _PREVIEW_JOB, "", foresee, self._show, on_failed=self._refuse, visible=False
        )

    def _show(self, foreseen: tuple[list[str], str]) -> None:
        losses, lines = foreseen
        source = self._corpus.source
        is_spliced = self._is_own_format and source is not None and bool(source.content)
        kept = " Lines that you did not edit stay as they are in the original file."
        assurance = "Nothing is lost." + kept * (is_spliced and not self._scheme.currentData())
        self.losses.say("\n•  ".join(["This loses:", *losses]) if losses else "")
        self.assurance.say("" if losses else assurance)
        self.lines.setPlainText(lines)
        self.go_ahead.setEnabled(True)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, ChunkStudioError):
            raise error
        self.losses.say(error.plain_message)
        self.assurance.say()
        self.lines.clear()

    def _export(self) -> None:
        corpus, kind = self._corpus, FORMATS[self._format.currentData()]
        patterns = " ".join(f"*{suffix}" for suffix in kind.suffixes)
        filters = f"{kind.title} ({patterns});;{ANY_FILE}"
        path = ask_save_path(self, "Export the corpus", self._suggested_name(), filters)
        if path is None:
            return
        # The extension that was typed asks for another format, whose losses must be seen first.
        named = self._format.findData(self._format_named_by(path))
        scheme = self._scheme.currentData()
        if named not in (-1, self._format.currentIndex()):
            self._format.setCurrentIndex(named)
            kind = FORMATS[self._format.currentData()]
            if export_losses(corpus, kind.name, scheme):
                self.held_back.say(f"Not written yet: the name {path.name} asks for {kind.title}.")
                return
        encoding = "utf-8" if self._utf8.isChecked() else None
        studio = self.studio

        def write(progress: Progress) -> str:
            write_corpus(corpus, path, kind.name, scheme, progress, encoding)
            return f"Exported {corpus.name} to {path}."

        self.accept()
        studio.export(path, write, studio.inform)

    def _format_named_by(self, path: Path | str) -> str:
        """A file's own extension stands for the format it was in, as .tsv may for CoNLL."""
        source, suffix = self._corpus.source, plain_suffix(path)
        chosen: str = self._format.currentData()
        if self._is_own_format and source is not None and suffix == plain_suffix(source.path):
            return chosen
        return format_with_suffix(suffix) or chosen

    def _suggested_name(self) -> str:
        name = self._corpus.name.removesuffix(".gz")
        has_extension = name.endswith(".txt") or format_with_suffix(plain_suffix(name))
        fits = self._format_named_by(name) == self._format.currentData()
        if has_extension and fits and self._is_own_format:
            return name
        stem = Path(name).stem if has_extension else name
        return stem + FORMATS[self._format.currentData()].suffixes[0]
