import pytest

import chunkstudio as cs
from chunkstudio.base.resources import resource_path
from chunkstudio.formats.tables.records import read_records

NOISY, GOLD = (resource_path("samples", f"entities{each}.conll") for each in ("", ".gold"))


def rows_of(path):
    return [row for _, row in read_records(path, [])]


def test_a_simulation_is_written_and_plotted(command, entities, tmp_path):
    out = tmp_path / "rows.csv"
    how = ("--tokens", "30,0", "--strategy", "random", "Suspects", "--seeds", "2", "--out", out)
    assert command("annotate", NOISY, "--simulate", GOLD, *how).code == 0
    assert out.read_text().startswith("strategy,seed,tokens,sentences,f1,")
    rows = rows_of(out)
    assert [(x["strategy"], x["seed"], x["tokens"]) for x in rows] == [
        (strategy, seed, tokens)
        for strategy in ("random", "suspects")
        for seed in "12"
        for tokens in ("0", "30")
    ]
    as_given = cs.score(*entities[::-1], layer="ner").f1
    assert float(rows[0]["f1"]) == pytest.approx(as_given, abs=1e-4)
    assert float(rows[-1]["f1"]) > as_given
    assert all(int(x["checked_tokens"]) <= int(x["tokens"]) for x in rows)
    assert command("plot", out, tmp_path / "curves.svg").code == 0
    table = command("plot", out, "-").out.splitlines()
    assert table[0].startswith("Tokens,random,random sd,suspects")
    assert float(table[1].split(",")[1]) == pytest.approx(as_given, abs=1e-3)


def test_word_lists_label_a_corpus_that_has_no_layer(command, entities, tmp_path):
    cs.write(entities[1].without_layer("ner"), raw := tmp_path / "raw.jsonl")
    (words := tmp_path / "ORG.txt").write_text("Norvane Steel\nHelix Power\n")
    how = ("--tokens", "0", "--words", words, "--out", tmp_path / "rows.csv")
    assert command("annotate", raw, "--simulate", GOLD, *how).code == 0
    assert float(rows_of(tmp_path / "rows.csv")[0]["given_f1"]) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--tokens", "1,000"), "as 1000,3000"),
        (("--strategy", "best"), "Choose from mixed, random, suspects"),
        (("--seeds", "0"), "at least one seed"),
        (("--layer", "pos"), "no POS layer"),
        (("--simulate", resource_path("samples", "news.conll")), "not the same text"),
    ],
)
def test_bad_choices_are_named(command, tmp_path, arguments, cause):
    outcome = command(
        "annotate", NOISY, "--simulate", GOLD, "--out", tmp_path / "a.csv", *arguments
    )
    assert (outcome.code, cause in outcome.err) == (1, True)


def test_review_hears_another_models_predictions(command, entities, tmp_path):
    gold = entities[1].labels("ner")

    def right(*more):
        assert command("review", NOISY, "--out", tmp_path / "r.csv", *more).code == 0
        rows = rows_of(tmp_path / "r.csv")[:80]
        return sum(
            gold[int(x["sentence"]) - 1][int(x["token"]) - 1] == x["suggestion"] for x in rows
        )

    assert right("--predictions", GOLD) > right() + 10
