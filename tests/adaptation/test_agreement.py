from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.adaptation.agreement import agreement_study, selection_of
from chunkstudio.adaptation.rows import published_accuracies
from chunkstudio.adaptation.selection import PAIRS, select
from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.column import Column, Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from tests.support import corpora

MARK = 2


def trigrams(tags):
    padded = [MARK, MARK, *tags, MARK]
    return [tuple(padded[i : i + 3]) for i in range(len(tags) + 1)]


@given(corpora(), st.integers(0, 1000))
def test_selections_equal_their_definitions(pool, seed):
    random = np.random.default_rng(seed)
    ids = {
        name: (random.random(pool.token_count) < 0.2).astype(np.int32)
        for name in ("tnt", "maxent", "svm")
    }
    tags = {name: Column(each, Vocabulary("AB")) for name, each in ids.items()}

    def agreed(pair):
        """Each sentence's tags, with None where the pair differs."""
        one, other = (ids[name].tolist() for name in pair.split("+"))
        merged = [a if a == b else None for a, b in zip(one, other, strict=True)]
        return [merged[slice(*pool.bounds(n))] for n in range(len(pool))]

    def found(agreement, unit):
        return Counter(map(tuple, select(pool, tags, agreement, unit).trigrams.tolist()))

    sentences = agreed("maxent+svm")
    runs = [list(run) for s in sentences for ok, run in groupby(s, lambda t: t is not None) if ok]
    whole = [each for each in sentences if None not in each]
    either = [
        [s for s in same if None not in s][:1] for same in zip(*map(agreed, PAIRS), strict=True)
    ]
    assert found("maxent+svm", "sentences") == Counter(t for s in whole for t in trigrams(s))
    assert found("maxent+svm", "ngrams") == Counter(t for run in runs for t in trigrams(run))
    assert found("maxent+svm", "trigrams") == Counter(
        t for each in sentences for t in trigrams(each) if None not in t
    )
    assert found("union", "sentences") == Counter(t for e in either for s in e for t in trigrams(s))


@pytest.fixture(scope="module")
def rows(adapter):
    return agreement_study(adapter, taggers=["tnt", "svm"])


def test_every_experiment_is_run(rows):
    assert Counter((row.tagger, row.experiment) for row in rows if row.tagger == "tnt") == {
        ("tnt", "baseline"): 1,
        ("tnt", "sentences"): 5,
        ("tnt", "transitions"): 16,
        ("tnt", "cut"): 2,
        ("tnt", "tenths"): 10,
    }
    ours = {(row.agreement, row.added) for row in rows}
    assert all(
        (row.agreement, row.added) in ours for row in published_accuracies() if not row.answers
    )


def test_a_row_equals_training_by_hand(rows, adapter):
    (row,) = [r for r in rows if (r.tagger, r.agreement, r.added) == ("svm", "union", "sentences")]
    added = selection_of(adapter, "union", "sentences").corpus
    training = Training(Corpus.concatenate([adapter.domains.source, added]), "pos")
    correct = ModelSpec("svm").fit(training).predict(adapter.test).matches(adapter.test.pos)
    assert (row.tokens_added, row.accuracy) == (
        added.token_count,
        pytest.approx(100 * correct.mean()),
    )
    assert 0 < row.p_value <= 1
    assert row.confusions[0].gold == "UH"


def test_the_source_is_cut_to_the_added_data_and_grows_by_tenths(rows, adapter):
    _, cut = [row for row in rows if (row.tagger, row.experiment) == ("tnt", "cut")]
    assert 0 <= cut.source_tokens - cut.tokens_added < adapter.domains.source.lengths.max()
    tenths = [row for row in rows if (row.tagger, row.experiment) == ("svm", "tenths")]
    whole = adapter.domains.source.token_count
    assert [round(10 * row.source_tokens / whole) for row in tenths] == list(range(1, 11))
    assert tenths[0].accuracy < tenths[-1].accuracy


def test_taggers_that_never_agree_add_nothing(adapter, adapter_for):
    first, second, _ = (adapter.baseline[name] for name in ("tnt", "maxent", "svm"))
    pool = adapter.domains.pool
    disputed = pool.select(pool.sentences_with(~first.matches(second))[:2])
    rows = agreement_study(adapter_for(disputed, adapter.test), taggers=["tnt"])
    assert (rows[1].tokens_added, rows[1].accuracy, rows[1].p_value) == (0, rows[0].accuracy, 1)


def test_cancel_ends_the_study(adapter):
    progress, seen = Progress(), []
    with pytest.raises(Cancelled):
        agreement_study(adapter, progress, on_row=lambda row: (seen.append(row), progress.cancel()))
    assert len(seen) <= 3
