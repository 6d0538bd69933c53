"""The small model-labelled corpora that come with the program, so that it works offline."""

from dataclasses import replace
from functools import cache

from chunkstudio.base.resources import resource_path
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.reading import ReadOptions, read_corpus

SAMPLE_NAMES = ("Sample train", "Sample test", "Sample dialogue")


def sample_corpora() -> list[Corpus]:
    """The news sample, with every fifth sentence held out as a test set, and the dialogue."""
    news, dialogue = _sample("news.conll"), _sample("dialogue.conll")
    # No file holds just one part, so a command could not name it.
    news = replace(news, source=None, origins=None)
    train = news.select([n for n in range(len(news)) if n % 5 != 4])
    test = news.select(range(4, len(news), 5))
    return list(map(Corpus.renamed, (train, test, dialogue), SAMPLE_NAMES))


def entity_sample() -> Corpus:
    """Names in news, with the kinds of errors that labellers really make."""
    return _sample("entities.conll").renamed("Sample entities")


def right_entities() -> Corpus:
    """`entity_sample` without its errors."""
    return _sample("entities.gold.conll")


@cache
def _sample(name: str) -> Corpus:
    return read_corpus(resource_path("samples", name), ReadOptions("conll"))
