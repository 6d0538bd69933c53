"""The samples that each kind of work can be tried on. All are model-written and model-labelled."""

from collections.abc import Iterable
from dataclasses import replace

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.label_set import LabelSet
from chunkstudio.formats.datasets.samples import entity_sample, right_entities, sample_corpora
from chunkstudio.noise.registry import apply_noise
from chunkstudio.project.project import Project

_LAYER = "ner"
# The percentage of names that each simulated annotator gets wrong.
_SLIPS = {"careful": 10, "hasty": 30}


def training_and_test() -> list[Corpus]:
    return sample_corpora()[:2]


def doubtful_entities() -> list[Corpus]:
    return [entity_sample()]


def unlabelled_text() -> list[Corpus]:
    """The labels are defined, so that the first sentence can be labelled at once."""
    right = _apart_from_file(right_entities())
    blank = right.with_labels(_LAYER, [None] * len(right))
    labels = LabelSet().including(right.layer(_LAYER).label_set.names)
    return [blank.with_layer(replace(blank.layer(_LAYER), label_set=labels)).renamed("Sample text")]


def simulated_team() -> list[Corpus]:
    """Two annotators slip at random, and one makes the same mistakes again and again."""
    right = _apart_from_file(right_entities())
    slipping = [
        apply_noise(right, "annotator", rate, seed, layer=_LAYER).corpus.renamed(f"Sample {name}")
        for seed, (name, rate) in enumerate(_SLIPS.items(), 1)
    ]
    return [*slipping, entity_sample().renamed("Sample biased")]


def news_and_dialogue() -> list[Corpus]:
    return sample_corpora()[::2]


def add_samples(project: Project, samples: Iterable[Corpus]) -> list[str]:
    """Gives their names. One that the project has is left as it is, with any work done on it."""
    return [x.name if x.name in project.corpora else project.add_corpus(x) for x in samples]


def _apart_from_file(corpus: Corpus) -> Corpus:
    """Or a copied command would name the bundled file, whose labels are others."""
    return replace(corpus, source=None, origins=None)
