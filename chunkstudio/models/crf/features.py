"""What the CRF sees of a token, and the row of weights that each such feature has."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from chunkstudio.base.arrays import Ints, Longs
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import UNKNOWN, Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.checks import require, require_shape
from chunkstudio.models.encoding import stored
from chunkstudio.models.features import first_occurrences, joined_hashes, places_among, word_shape

# A feature that has no weights.
NO_ROW = -1

# A template joins views of words near the token: "word-1 pos+0" is the last word with this tag.
_WORD_TEMPLATES = (
    *("bias+0", "word-2", "word-1", "word+0", "word+1", "word+2", "word-1 word+0", "word+0 word+1"),
    *("shape+0", "suffix2+0", "suffix3+0", "prefix3+0"),
)
_POS_TEMPLATES = (
    *("pos-2", "pos-1", "pos+0", "pos+1", "pos+2"),
    *("pos-2 pos-1", "pos-1 pos+0", "pos+0 pos+1", "pos+1 pos+2", "pos-1 pos+1"),
    *("pos-2 pos-1 pos+0", "pos-1 pos+0 pos+1", "pos+0 pos+1 pos+2"),
    *("word+0 pos-1", "word+0 pos+0", "word+0 pos+1", "word-1 pos+0", "word+1 pos+0"),
    *("suffix3-1", "suffix3+1", "shape-1 shape+0 shape+1"),
)
# Without POS tags, spelling has to stand in for them.
_SPELLING_TEMPLATES = (
    *("cased+0", "suffix1+0", "suffix4+0", "prefix1+0", "prefix2+0", "prefix4+0"),
    *("shape-1", "shape+1", "shape-1 shape+0", "shape+0 shape+1", "shape-1 shape+0 shape+1"),
    *("suffix2-1", "suffix2+1", "suffix3-1", "suffix3+1", "word-1 shape+0", "shape+0 word+1"),
    *("word-1 suffix2+0", "suffix2+0 word+1", "word-2 word-1", "word+1 word+2"),
)

_LEAST_COUNT = 2
# Bounds the memory of a large corpus with many labels: the rarest features go first.
_MOST_WEIGHTS = 40_000_000
# The views of a vocabulary up to this size are kept, for the next fold or the next model.
_MOST_REMEMBERED_WORDS = 20_000


def _affix(part: slice) -> Callable[[str], str]:
    return lambda word: word.lower()[part]


_VIEWS: dict[str, Callable[[str], str]] = {
    "bias": lambda _: "",
    "cased": str,
    "word": str.lower,
    "shape": word_shape,
    **{f"prefix{length}": _affix(slice(length)) for length in range(1, 5)},
    **{f"suffix{length}": _affix(slice(-length, None)) for length in range(1, 5)},
}

_PART = rf"(pos|{'|'.join(_VIEWS)})[-+][0-2]"
_TEMPLATE = re.compile(rf"{_PART}( {_PART})*")


@stored("crf.Features", "templates hashes")
@dataclass(frozen=True, eq=False)
class Features:
    """The features that have weights: for each template, the hashes of its values."""

    templates: tuple[str, ...]
    hashes: tuple[Longs, ...]

    def check(self) -> None:
        require(len(self.hashes) == len(self.templates))
        require(all(map(_TEMPLATE.fullmatch, self.templates)))
        for hashes in self.hashes:
            require_shape(hashes, None)

    def __len__(self) -> int:
        return sum(map(len, self.hashes))

    def rows(self, corpus: Corpus, progress: Progress = SILENT) -> Ints:
        """(templates, tokens): each feature's row of weights, or `NO_ROW`."""
        rows = np.empty((len(self.hashes), corpus.token_count), dtype=np.int32)
        first_row = 0
        for template, hashes in enumerate(template_hashes(corpus, self.templates)):
            progress.check()
            known = self.hashes[template]
            places = places_among(known, hashes)
            rows[template] = np.where(places == UNKNOWN, NO_ROW, first_row + places)
            first_row += len(known)
        return rows


def collect_features(
    corpus: Corpus, uses_pos: bool, width: int, progress: Progress = SILENT
) -> tuple[Features, Ints]:
    """The features of a training corpus, for rows of `width` weights, and its `Features.rows`."""
    templates = default_templates(uses_pos)
    rows = np.empty((len(templates), corpus.token_count), dtype=np.int32)
    found = []
    for template, hashes in enumerate(template_hashes(corpus, templates)):
        progress.check()
        rows[template] = first_occurrences(hashes)
        counts = np.bincount(rows[template])
        firsts = np.flatnonzero(counts)
        found.append((firsts, hashes[firsts], counts[firsts]))

    tally = np.bincount(np.concatenate([counts for _, _, counts in found]))
    at_least = np.cumsum(tally[::-1])[::-1]
    least_count = max(_LEAST_COUNT, int(np.count_nonzero(at_least * width > _MOST_WEIGHTS)))

    kept_hashes: list[Longs] = []
    for template, (firsts, hashes, counts) in enumerate(found):
        kept = counts >= least_count
        row_of_first = np.full(corpus.token_count, NO_ROW, dtype=np.int32)
        row_of_first[firsts[kept]] = sum(map(len, kept_hashes)) + np.arange(kept.sum())
        rows[template] = row_of_first[rows[template]]
        kept_hashes.append(hashes[kept])
    return Features(templates, tuple(kept_hashes)), rows


def template_hashes(corpus: Corpus, templates: tuple[str, ...]) -> Iterator[Longs]:
    """For each template, a 64-bit hash of its value at each token."""
    # Two empty places between sentences keep a template from seeing into the next one.
    places = np.arange(corpus.token_count) + 2 * corpus.sentence_numbers() + 2
    # A few sentences have the vocabulary of the corpus that they came from.
    is_excerpt = corpus.token_count < len(corpus.words.vocabulary)
    words = corpus.words.compact() if is_excerpt else corpus.words
    viewed = _remembered if len(words.vocabulary) <= _MOST_REMEMBERED_WORDS else _viewed

    @cache
    def spaced(view: str) -> Longs:
        column = corpus.column(POS) if view == "pos" else words
        of_strings = column.vocabulary.hashes if view == "pos" else viewed(words.vocabulary, view)
        hashes = np.zeros(corpus.token_count + 2 * len(corpus) + 2, dtype=np.int64)
        hashes[places] = of_strings[column.ids]
        return hashes

    for template in templates:
        hashes = np.zeros(corpus.token_count, dtype=np.int64)
        for part in template.split():
            hashes = joined_hashes(hashes, spaced(part[:-2])[places + int(part[-2:])])
        yield hashes


def _viewed(words: Vocabulary, view: str) -> Longs:
    """A hash of what the view sees of each word."""
    return Column.from_strings(list(map(_VIEWS[view], words))).hashes()


_remembered = lru_cache(maxsize=4 * len(_VIEWS))(_viewed)


def default_templates(uses_pos: bool) -> tuple[str, ...]:
    return _WORD_TEMPLATES + (_POS_TEMPLATES if uses_pos else _SPELLING_TEMPLATES)
