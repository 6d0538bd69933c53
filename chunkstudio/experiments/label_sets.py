"""Whether the corpora of a study are labelled alike. If they are not, its scores mean little."""

from collections import Counter
from collections.abc import Sequence

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.experiments.corpora import Corpora

# A type that only the test corpus has can never be found. Other rare labels that one side lacks
# are usual even between two samples of one corpus.
_NOTABLE_TYPE_SHARE = 0.01
_NOTABLE_TAG_SHARE = 0.1
_MOST_NAMED = 5


def label_warning(corpora: Corpora) -> str:
    """Names the labels, and the POS tags that models read, which only one side has."""
    training = [each for each in (corpora.train, corpora.added) if each is not None]
    test, layer = [corpora.test], corpora.layer
    if corpora.test.layer(layer).kind is Kind.TAGS:
        faults = [
            _only_in(test, training, "Tags", layer, _NOTABLE_TYPE_SHARE),
            _only_in(training, test, "Tags", layer, _NOTABLE_TAG_SHARE),
        ]
    else:
        faults = [
            _only_in(test, training, "Types", layer, 0),
            _only_in(training, test, "Types", layer, _NOTABLE_TYPE_SHARE),
        ]
        if all(corpus.pos is not None for corpus in (*training, *test)):
            faults.append(_only_in(test, training, "POS tags", POS, _NOTABLE_TAG_SHARE))
    return " ".join(["The label sets differ.", *filter(None, faults)]) if any(faults) else ""


def _only_in(
    having: Sequence[Corpus], lacking: Sequence[Corpus], what: str, layer: str, notable_share: float
) -> str:
    ours, theirs = (_counts(side, layer) for side in (having, lacking))
    only = [name for name, _ in ours.most_common() if name not in theirs]
    if sum(ours[name] for name in only) <= notable_share * ours.total():
        return ""
    more = f" and {len(only) - _MOST_NAMED:,} more" if len(only) > _MOST_NAMED else ""
    names = ", ".join(only[:_MOST_NAMED]) + more
    return f"{what} only in {' or '.join(corpus.name for corpus in having)}: {names}."


def _counts(corpora: Sequence[Corpus], layer: str) -> Counter[str]:
    """How many tokens have each tag, or are in a span of each type."""
    counts: Counter[str] = Counter()
    for corpus in corpora:
        kind = corpus.layer(layer).kind
        for label, count in corpus.column(layer).compact().tally().most_common():
            if kind is Kind.TAGS:
                counts[label] += count
            elif label != kind.blank:
                counts[kind.label_name(label) or "(no type)"] += count
    return counts
