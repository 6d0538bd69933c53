"""Whether the corpora of a study are labelled alike. If they are not, its scores mean little."""

from collections import Counter
from collections.abc import Callable, Sequence

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import split_label
from chunkstudio.corpus.statistics import tally
from chunkstudio.experiments.conditions import Corpora

# A type that only the test corpus has can never be found. Other rare labels that one side lacks
# are usual even between two samples of one corpus.
_NOTABLE_TYPE_SHARE = 0.01
_NOTABLE_TAG_SHARE = 0.1
_MOST_NAMED = 5


def label_warning(corpora: Corpora) -> str:
    """Names the chunk types and POS tags that only one side has, or else is empty."""
    training, test = [each for each in corpora[:2] if each is not None], [corpora.test]
    faults = [
        _only_in(test, training, "Types", _type_counts, 0),
        _only_in(training, test, "Types", _type_counts, _NOTABLE_TYPE_SHARE),
    ]
    if all(corpus.pos is not None for corpus in (*training, *test)):
        faults.append(_only_in(test, training, "POS tags", _tag_counts, _NOTABLE_TAG_SHARE))
    return " ".join(["The label sets differ.", *filter(None, faults)]) if any(faults) else ""


def _only_in(
    having: Sequence[Corpus],
    lacking: Sequence[Corpus],
    what: str,
    count: Callable[[Corpus], Counter[str]],
    notable_share: float,
) -> str:
    ours, theirs = (sum(map(count, side), Counter()) for side in (having, lacking))
    only = [name for name, _ in ours.most_common() if name not in theirs]
    if sum(ours[name] for name in only) <= notable_share * ours.total():
        return ""
    more = f" and {len(only) - _MOST_NAMED:,} more" if len(only) > _MOST_NAMED else ""
    names = ", ".join(only[:_MOST_NAMED]) + more
    return f"{what} only in {' or '.join(corpus.name for corpus in having)}: {names}."


def _type_counts(corpus: Corpus) -> Counter[str]:
    """How many tokens are in a chunk of each type."""
    counts: Counter[str] = Counter()
    for label, count in tally(corpus.column("chunk")).items():
        prefix, chunk_type = split_label(label)
        if prefix in "BI":
            counts[chunk_type or "(no type)"] += count
    return counts


def _tag_counts(corpus: Corpus) -> Counter[str]:
    return Counter(tally(corpus.column("pos")))
