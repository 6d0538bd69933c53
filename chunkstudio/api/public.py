"""Everything that is public, and nothing else. Later releases keep all of it working."""

from chunkstudio.api.adapting import adapt_agree, adapt_ask
from chunkstudio.api.annotating import annotate, annotate_simulate
from chunkstudio.api.corpora import add_noise, dataset, from_frame, read, to_frame, write
from chunkstudio.api.merging import agreement, hand_out, merge, reliability
from chunkstudio.api.models import find_label_errors, predict, score, train
from chunkstudio.api.plotting import plot, significance
from chunkstudio.api.projects import open_project
from chunkstudio.api.studies import mix, reproduce, sweep
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.models.registry import register_model
from chunkstudio.models.storage import load_model, save_model
from chunkstudio.noise.registry import register_noise
from chunkstudio.tasks.plugins import load_plugin

__all__ = [
    "ChunkStudioError",
    "Corpus",
    "InputError",
    "Sentence",
    "adapt_agree",
    "adapt_ask",
    "add_noise",
    "agreement",
    "annotate",
    "annotate_simulate",
    "dataset",
    "find_label_errors",
    "from_frame",
    "hand_out",
    "load_model",
    "load_plugin",
    "merge",
    "mix",
    "open_project",
    "plot",
    "predict",
    "read",
    "register_model",
    "register_noise",
    "reliability",
    "reproduce",
    "save_model",
    "score",
    "significance",
    "sweep",
    "to_frame",
    "train",
    "write",
]
