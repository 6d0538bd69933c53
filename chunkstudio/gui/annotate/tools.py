"""What the user brings to the loop, and takes away from it."""

from functools import partial

from chunkstudio.gui.actions import Command
from chunkstudio.gui.annotate.changes_dialog import ChangesDialog
from chunkstudio.gui.annotate.runner import Runner
from chunkstudio.gui.corpus.new_layer_dialog import NewLayerDialog
from chunkstudio.gui.corpus.word_list_dialog import open_word_lists
from chunkstudio.gui.transfer.exporting import export_corpus
from chunkstudio.gui.widgets.encoder_picker import may_use_encoder
from chunkstudio.gui.widgets.file_dialogs import ask_open_path, ask_save_path
from chunkstudio.models.storage import MODEL_SUFFIX
from chunkstudio.tasks.annotating import other_models


def commands(runner: Runner) -> list[Command]:
    """Those with an icon deserve a button."""
    studio = runner.studio
    return [
        Command("New layer…", lambda: NewLayerDialog(studio, studio.required_corpus()).open()),
        Command("Word lists…", partial(open_word_lists, studio), icon="format-list-bulleted"),
        Command(
            "Predictions…",
            partial(_add_predictions, runner),
            icon="robot-outline",
            tip="Add another model's labels or probabilities as a layer",
        ),
        Command("Change report…", partial(_report, runner), icon="file-compare"),
        Command("Save model…", partial(_save_model, runner), icon="content-save-outline"),
        Command("Export…", lambda: export_corpus(studio, studio.required_corpus()), icon="export"),
        Command("Simulate against gold…", partial(_simulate, runner)),
    ]


def _add_predictions(runner: Runner) -> None:
    studio, session = runner.studio, runner.required()
    name, layer = session.corpus.name, session.checks.given.name

    def add(predictions: other_models.Predictions) -> None:
        added = other_models.add_predictions(studio.project, predictions)
        studio.set_current(name)
        studio.set_layer(name, layer)
        runner.required().also_ask(added)
        runner.keep_up()
        studio.inform(f"Added the layer {added}. Sentences and Suspects now ask it too.")

    if path := ask_open_path(studio.window, "Open another model's predictions"):
        read = other_models.reading(session.corpus, layer, path)
        studio.jobs.start("predictions", f"Reading {path.name}", read, add)


def _report(runner: Runner) -> None:
    studio, report = runner.studio, runner.required().reporting()
    title, work = "Listing the changes", lambda _: report()
    studio.jobs.start("changes", title, work, lambda found: ChangesDialog(studio, found).open())


def _save_model(runner: Runner) -> None:
    studio, session = runner.studio, runner.required()
    name, files = session.checks.given.name + MODEL_SUFFIX, f"Models (*{MODEL_SUFFIX})"
    path = ask_save_path(studio.window, "Save a model", name, files)
    if path and may_use_encoder(studio.window, runner.encoder):
        save = session.learner.saving_model(path, runner.encoder)
        studio.export(path, save, lambda _: studio.announce_saved(path))


def _simulate(runner: Runner) -> None:
    # It draws with pyqtgraph, which is slow to import.
    from chunkstudio.gui.annotate.simulation_dialog import SimulationDialog

    SimulationDialog(runner.studio, runner.studio.required_corpus(), runner.encoder).open()
