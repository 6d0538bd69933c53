"""What leaves the workspace: the tagged text, with or without spans, the tagger and the lexicon."""

from collections.abc import Callable
from functools import partial

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.adapt.runner import Runner
from chunkstudio.gui.adapt.spans_dialog import SpansDialog
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.file_dialogs import TABLE_FILES, ask_save_path
from chunkstudio.models.storage import MODEL_SUFFIX, save_model


def export_text(runner: Runner) -> None:
    _with_tagged(runner, partial(export_corpus, runner.studio))


def keep_text(runner: Runner) -> None:
    _with_tagged(runner, runner.studio.keep_corpus)


def label_text(runner: Runner) -> None:
    _with_tagged(runner, lambda tagged: SpansDialog(runner.studio, tagged).open())


def export_tagger(runner: Runner) -> None:
    studio, loop = runner.studio, runner.adaptation.required_loop()
    answers, filters = loop.answers, f"ChunkStudio models (*{MODEL_SUFFIX})"
    if path := ask_save_path(studio.window, "Export tagger", f"tagger{MODEL_SUFFIX}", filters):
        studio.write_file(path, lambda: save_model(loop.adapter.tagger(answers), path))


def export_lexicon(runner: Runner) -> None:
    write = runner.adaptation.exporting_answers()
    if path := ask_save_path(runner.studio.window, "Export answers", "lexicon.tsv", TABLE_FILES):
        write(path)
        runner.studio.announce_saved(path)


def _with_tagged(runner: Runner, then: Callable[[Corpus], object]) -> None:
    tagging = runner.adaptation.tagging()
    runner.studio.jobs.start("adapt: tag", "Tagging", tagging, lambda tagged: then(tagged.corpus))
