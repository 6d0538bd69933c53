import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.corpus.spans import sentence_spans
from chunkstudio.scoring.spans import score_labels
from tests.support import corpora, data_path


@given(corpora(), st.integers(0, 99))
def test_counts_equal_those_of_plain_sets(gold, seed):
    shuffled = gold.chunks.take(np.random.default_rng(seed).permutation(gold.token_count))

    def chunks(corpus):
        return {(n, span) for n, each in enumerate(corpus) for span in sentence_spans(each.chunks)}

    expected, found = chunks(gold), chunks(gold.with_column("chunk", shuffled))
    scores = score_labels(gold.chunks, shuffled, gold.offsets)
    assert (scores.gold, scores.found, scores.correct) == tuple(
        map(len, (expected, found, expected & found))
    )
    assert sum(counts.correct for counts in scores.by_type.values()) == scores.correct


@pytest.mark.parametrize("name", ["chunks_light", "chunks_heavy", "hyphen_types"])
def test_the_command_prints_exactly_what_conlleval_prints(command, name):
    outcome = command("score", data_path(f"oracles/conlleval/{name}.txt"))
    assert outcome.out == data_path(f"oracles/conlleval/{name}.conlleval.out").read_text()


def test_the_command_on_a_case_worked_by_hand(command, tmp_path):
    path = tmp_path / "predicted.txt"
    path.write_text("Owls NNS B-NP B-NP\nhunt VBP B-VP I-NP\nmice NNS B-NP B-NP\n. . O O\n")
    assert command("score", path).out.splitlines() == [
        "processed 4 tokens with 3 phrases; found: 2 phrases; correct: 1.",
        "accuracy:  75.00%; precision:  50.00%; recall:  33.33%; FB1:  40.00",
        "               NP: precision:  50.00%; recall:  50.00%; FB1:  50.00  2",
        "               VP: precision:   0.00%; recall:   0.00%; FB1:   0.00  0",
    ]


def test_the_command_gives_the_accuracy_of_pos_tags(command, tmp_path):
    path = tmp_path / "tagged.txt"
    path.write_text("Owls NNS NNS\nhunt VBP NN\nmice NNS NNS\n. . .\n")
    assert "accuracy:  75.00%" in command("score", path).out
