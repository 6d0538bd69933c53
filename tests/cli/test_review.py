import csv

import pytest

from chunkstudio.formats.writing import write_corpus
from chunkstudio.noise.registry import apply_noise


@pytest.fixture
def noisy(news, tmp_path):
    corpus = apply_noise(news, "annotator", 5, 1).corpus
    write_corpus(corpus, tmp_path / "noisy.conll")
    return corpus


def review(command, folder, *options):
    outcome = command("review", folder / "noisy.conll", "--out", folder / "out.csv", *options)
    assert outcome.code == 0, outcome.err
    assert "To measure the error rate" in outcome.err
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def test_rows_are_counted_from_one_and_ranked(command, noisy, tmp_path):
    rows = review(command, tmp_path)
    assert list(rows[0])[:6] == ["sentence", "token", "word", "label", "suggestion", "score"]
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    for row in rows:
        sentence, token = noisy[int(row["sentence"]) - 1], int(row["token"]) - 1
        assert row["word"].endswith(sentence.words[token])
        assert sentence.chunks[token] == row["label"] != row["suggestion"]
        assert row["reason"]


def test_all_lists_every_token_of_either_layer(command, noisy, tmp_path):
    rows = review(command, tmp_path, "--all", "--layer", "pos")
    assert len({(row["sentence"], row["token"]) for row in rows}) == len(rows) == noisy.token_count
    assert {row["label"] for row in rows} >= {"NN", "DT"}


@pytest.mark.parametrize(
    ("text", "out", "message"),
    [
        ("The DT B-NP\ncat NN I-NP\n", "out.csv", "needs at least 5"),
        ("The DT B-NP\ncat NN I-NP\n\n" * 5, "in.conll", "one of the inputs"),
        ("The DT B-NP\ncat NN I-NP\n\n" * 5, "missing/out.csv", "no folder"),
    ],
)
def test_bad_requests_get_a_message_and_write_nothing(command, tmp_path, text, out, message):
    (tmp_path / "in.conll").write_text(text)
    outcome = command("review", tmp_path / "in.conll", "--out", tmp_path / out)
    assert outcome.code == 1
    assert message in outcome.err
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]
