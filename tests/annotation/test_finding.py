import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import average_precision_score

from chunkstudio.annotation.suspects.consistency import find_precedents
from chunkstudio.base.errors import Cancelled, ChunkStudioError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.spans import ill_formed, sentence_spans
from chunkstudio.noise.registry import apply_noise
from chunkstudio.tasks.reviewing import find_errors
from tests.support import bracketed, corpora

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_slips_come_first_and_their_suggestions_put_them_right(news):
    noisy = apply_noise(news, "annotator", 5, 1).corpus
    wrong = ~noisy.chunks.matches(news.chunks)
    review = find_errors(noisy)
    assert average_precision_score(wrong, review.scores) > 0.8
    top = review.suggestions[:40]
    assert sum(list(s.suggested) == news.chunks.strings(s.start, s.stop) for s in top) >= 36
    assert review.confusions.error_rate == pytest.approx(100 * wrong.mean(), rel=0.5)


def test_wrong_tags_come_first(news):
    wrong = np.arange(news.token_count) % 37 == 0
    swapped = news.pos.take(np.flatnonzero(wrong) + 1).strings()
    noisy = news.without_layer("chunk").with_column("pos", news.pos.with_strings(wrong, swapped))
    review = find_errors(noisy)
    assert review.layer == "pos"
    assert average_precision_score(~noisy.pos.matches(news.pos), review.scores) > 0.7
    assert {len(each.words) for each in review.suggestions} == {1}


def test_a_missed_entity_is_found_with_its_precedents(news):
    filler = news.with_column("chunk", news.chunks.map(lambda _: "O"))
    verbs = ("saw", "left", "like", "miss")
    mentions = [f"We/X {verb}/X [LOC Port/X Vila/X] ./X" for verb in verbs]
    entities = bracketed(*mentions * 2, "They/X left/X Port/X Vila/X early/X")
    review = find_errors(Corpus.concatenate([filler, entities]).without_layer("pos"))
    first = review.suggestions[0]
    assert (first.error_type, first.written(first.suggested)) == ("Missed chunk", "[LOC Port Vila]")
    assert "In “Port Vila” elsewhere it is 8 times" in first.reason


def test_part_of_a_longer_chunk_is_no_precedent():
    corpus = bracketed("[LOC New/X York/X]", "[PER York/X] won/X", "York/X", "[PER York/X]")
    labels = Vocabulary(["B-LOC", "I-LOC", "B-PER", "O"])
    votes = find_precedents(corpus, "chunk", labels, SILENT).votes
    assert votes[[1, 2, 4]].tolist() == [[0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 2, 0]]


@given(corpora(), corpora())
def test_suggestions_are_whole_chunks_that_disturb_no_other(first, second):
    corpus = Corpus.concatenate([first, second, first, second, first])
    review = find_errors(corpus)
    assert ((review.scores >= 0) & (review.scores <= 1)).all()
    mended, end = corpus.chunks, 0
    for each in sorted(review.suggestions, key=lambda each: each.start):
        assert end <= each.start
        assert corpus.sentence_of(each.start) == corpus.sentence_of(each.stop - 1)
        end, tokens = each.stop, np.arange(each.start, each.stop)
        mended = mended.with_strings(tokens, each.suggested)
        alone = corpus.chunks.with_strings(tokens, each.suggested).strings(each.start)
        stop = corpus.bounds(corpus.sentence_of(each.start))[1] - each.start
        inside = [span for span in sentence_spans(alone[:stop]) if span.start < len(tokens)]
        assert inside == sentence_spans(each.suggested)
    assert not ill_formed(mended, corpus.offsets).any()


def test_a_single_label_leaves_nothing_to_doubt():
    review = find_errors(bracketed(*["a/X b/X"] * 5))
    assert (review.suggestions, review.scores.max(), list(review.rows())) == ([], 0, [])
    assert str(review.confusions) == "Estimated error rate: 0.0% of labels."


def test_the_longest_sentence_is_reviewed(news):
    tokens = np.arange(MAX_SENTENCE_TOKENS) % news.token_count
    long = news.take_tokens(tokens, np.array([0, len(tokens)], dtype=np.int32))
    scores = find_errors(Corpus.concatenate([news, long])).scores
    assert np.isfinite(scores).all()
    assert scores[-1_000:].mean() < 0.05


def test_too_little_to_review_is_named(news):
    with pytest.raises(ChunkStudioError, match="needs at least 5"):
        find_errors(news.select([0]))
    with pytest.raises(ChunkStudioError, match="no POS layer"):
        find_errors(news.without_layer("pos"), "pos")


def test_progress_only_rises_and_cancel_stops_it(news):
    fractions = []
    find_errors(news.select(range(20)), progress=Progress(lambda done, _: fractions.append(done)))
    assert np.diff(fractions).min() > -1e-9
    progress = Progress(lambda done, _: done > 0.5 and progress.cancel())
    with pytest.raises(Cancelled):
        find_errors(news, progress=progress)
