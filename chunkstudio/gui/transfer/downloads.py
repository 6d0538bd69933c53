"""Getting a public corpus: its terms first, if it has any, then the download in the background."""

from functools import partial

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.datasets.public import DATASETS
from chunkstudio.gui.studio import Studio
from chunkstudio.gui.widgets.controls import heading, hint, label
from chunkstudio.gui.widgets.dialog import TaskDialog
from chunkstudio.gui.widgets.layout import MARGIN, column, holder
from chunkstudio.tasks.files import corpora

_TERMS_WIDTH = 480


def get_dataset(studio: Studio, key: str) -> None:
    if DATASETS[key].asks_consent:
        TermsDialog(studio, key).open()
    else:
        _load(studio, key)


class TermsDialog(TaskDialog):
    def __init__(self, studio: Studio, key: str) -> None:
        dataset = DATASETS[key]
        size = dataset.download_bytes
        action = "Agree and download" if size else "Agree and open"
        super().__init__(studio, f"Get {dataset.title}", action, self._agree)
        self._key = key
        self.terms = label(dataset.terms, wrap=True)
        origin = f"{size / 1e6:.1f} MB will be downloaded from NLTK's data collection."
        self.setLayout(
            column(
                label(dataset.title, "title"),
                label(dataset.description, wrap=True),
                holder(column(heading("Terms"), self.terms, margin=MARGIN), "card"),
                hint(origin if size else "It is already on this computer."),
                self.button_row(),
                margin=2 * MARGIN,
                gap=MARGIN,
            )
        )
        self.resize(_TERMS_WIDTH, self.heightForWidth(_TERMS_WIDTH))

    def _agree(self) -> None:
        self.accept()
        _load(self.studio, self._key)


def _load(studio: Studio, key: str) -> None:
    job, title = f"dataset {key}", f"Getting {DATASETS[key].title}"
    if not studio.jobs.is_running(job):
        studio.jobs.start(job, title, partial(corpora.get_dataset, key), partial(_add, studio, key))


def _add(studio: Studio, key: str, loaded: list[Corpus]) -> None:
    """A corpus that the project already has, unedited, is not added again."""
    names = [
        corpus.name
        if studio.project.corpora.get(corpus.name) == corpus
        else studio.add_corpus(corpus)
        for corpus in loaded
    ]
    studio.set_current(names[0])
    studio.show_workspace("Corpus")
    dataset = DATASETS[key]
    credit = "" if dataset.asks_consent else f" {dataset.terms}"
    workspace = "Adapt" if loaded[0].chunks is None else "Experiments"
    use = partial(studio.work_on, workspace, names)
    text = f"Opened {' and '.join(names)}.{credit}"
    studio.inform(text, f"Use in {workspace}", use, about=names[0])
