import json

import numpy as np
import pytest

from chunkstudio.annotation.suspects.queue import Decision, ReviewQueue
from chunkstudio.annotation.suspects.rejections import rejection_record
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.noise.registry import apply_noise
from chunkstudio.tasks.reviewing import find_errors


@pytest.fixture(scope="module")
def review(news):
    return find_errors(apply_noise(news, "annotator", 5, 1).corpus)


def relabelled(corpus, start, labels):
    tokens = np.arange(start, start + len(labels))
    return corpus.with_column("chunk", corpus.chunks.with_strings(tokens, labels))


def without(corpus, *tokens):
    return corpus.keep_tokens(~np.isin(np.arange(corpus.token_count), tokens))


def test_the_decision_is_read_off_the_corpus(review):
    queue, first = ReviewQueue(review), review.suggestions[0]
    for labels, decision in [
        (first.suggested, Decision.ACCEPTED),
        (["B-OTHER"], Decision.EDITED),
        (first.given, Decision.OPEN),
    ]:
        queue.follow(relabelled(review.corpus, first.start, labels))
        assert queue.decision(0) == decision
        assert not queue.decisions[1:].any()


def test_a_suggestion_lapses_when_its_chunk_is_grown_or_cut_by_a_sentence_end(review):
    queue, corpus = ReviewQueue(review), review.corpus
    place, long = next(
        (place, each)
        for place, each in enumerate(review.suggestions)
        if len(each.words) > 1 and each.stop not in corpus.offsets
    )
    queue.follow(relabelled(corpus, long.stop, ["I-NP"]))
    assert queue.decision(place) == Decision.EDITED
    offsets = np.union1d(corpus.offsets, [long.start + 1]).astype(np.int32)
    queue.follow(corpus.take_tokens(np.arange(corpus.token_count), offsets))
    assert queue.decision(place) == Decision.EDITED


def test_suggestions_move_with_their_words_and_come_back_after_an_undo(review):
    queue, corpus = ReviewQueue(review), review.corpus
    queue.follow(without(corpus, *range(1_000, 1_500)))
    lost = [each.stop > 1_000 and each.start < 1_500 for each in review.suggestions]
    assert (queue.decisions == Decision.EDITED).tolist() == lost
    for place in np.flatnonzero(queue.decisions == Decision.OPEN):
        moved = queue[place]
        assert tuple(queue.corpus.words.strings(moved.start, moved.stop)) == moved.words
    queue.follow(corpus)
    assert [queue[place] for place in range(len(queue))] == review.suggestions
    assert queue.count(Decision.OPEN) == len(queue)


def test_skipped_suggestions_come_round_again(review):
    queue = ReviewQueue(review)
    queue.follow(review.corpus, rejected=[0])
    assert (queue.next_open(), queue.next_open(5), queue.next_open(len(queue) - 1)) == (1, 6, 1)


@pytest.mark.parametrize("place", range(3))
def test_a_rejection_outlives_edits_on_both_sides_and_a_new_review(review, place):
    rejected, corpus = review.suggestions[place], review.corpus
    record = json.loads(json.dumps(rejection_record(corpus, rejected)))
    edited = without(corpus, rejected.start - 2, rejected.stop + 1)
    again = find_errors(Corpus.concatenate([corpus.select([7]), edited]))
    start = rejected.start - 1 + len(corpus[7].words)
    kept = ReviewQueue(again, [record]).as_found.suggestions
    (hidden,) = [each for each in again.suggestions if each not in kept]
    assert hidden.start <= start + rejected.changed[0] < hidden.stop
