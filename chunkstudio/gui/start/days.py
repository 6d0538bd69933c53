"""The five kinds of work, each with a way in for the user's own files and one for a sample."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.gui.shell.files import FileCommands
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import button, heading, hint
from chunkstudio.gui.widgets.file_dialogs import ask_folder, ask_open_paths
from chunkstudio.gui.widgets.layout import MARGIN, STRETCH, column, holder
from chunkstudio.tasks import samples


@dataclass(frozen=True)
class Day:
    title: str
    summary: str
    workspace: str
    # The title of the dialog that asks for the user's files.
    wanted: str
    sample: Callable[[], list[Corpus]]
    sample_tip: str
    takes_folder: bool = False


DAYS = (
    Day(
        "Clean up labels",
        "Check a few sentences, and let the tool fix the rest.",
        "Annotate",
        "Open the corpus whose labels you doubt",
        samples.doubtful_entities,
        "Names in invented news, model-labelled, with errors put in.",
    ),
    Day(
        "Label new text",
        "Correct suggestions that improve as you go.",
        "Annotate",
        "Open a folder of documents to label",
        samples.unlabelled_text,
        "Invented news, with labels for names to choose from.",
        takes_folder=True,
    ),
    Day(
        "Merge a team",
        "See who agrees, and settle what they dispute.",
        "Merge",
        "Open each annotator's file, or one with them all",
        samples.simulated_team,
        "Three simulated annotators: model-labelled names, with errors put in.",
    ),
    Day(
        "Adapt a tagger",
        "Answer questions about a new domain's hard words.",
        "Adapt",
        "Open the new domain's text, and a tagged corpus to learn from",
        samples.news_and_dialogue,
        "From invented news to invented dialogue, both model-labelled.",
    ),
    Day(
        "Plot for a paper",
        "Run models over noise, and export figures and tables.",
        "Experiments",
        "Open a training and a test corpus",
        samples.training_and_test,
        "Chunks in invented news, model-labelled.",
    ),
)


def day_card(studio: Studio, day: Day) -> QFrame:
    text = "Open a folder…" if day.takes_folder else "Open files…"
    own = button(text, partial(_open_own, studio, day), tip=f"{day.wanted}.")
    trial = button(
        "Try a sample", partial(_try_sample, studio, day), role="link", tip=day.sample_tip
    )
    own.setAccessibleName(f"{day.title}: open")
    trial.setAccessibleName(f"{day.title}: sample")
    items = heading(day.title), hint(day.summary), STRETCH, own, trial
    return holder(column(*items, margin=MARGIN, gap=6), "card")


def _open_own(studio: Studio, day: Day) -> None:
    opened: list[str] = []

    def arrive(name: str) -> None:
        opened[:] = [each for each in (*opened, name) if each in studio.project.corpora]
        studio.set_current(name)
        studio.work_on(day.workspace, opened)

    FileCommands(studio).open_paths(_ask_paths(studio, day), arrive)


def _ask_paths(studio: Studio, day: Day) -> list[Path]:
    if not day.takes_folder:
        return ask_open_paths(studio.window, day.wanted)
    return [folder] if (folder := ask_folder(studio.window, day.wanted)) else []


def _try_sample(studio: Studio, day: Day) -> None:
    names = samples.add_samples(studio.project, day.sample())
    studio.set_current(names[0])
    studio.work_on(day.workspace, names, begin=True)
