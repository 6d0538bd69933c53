import numpy as np
import pytest

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError
from tests.support import data_path


def answer(loop, gold, count, layer="ner"):
    answers, asked = gold.labels(layer), []
    while len(asked) < count and (sentence := loop.next()) is not None:
        loop.check(sentence, answers[sentence])
        asked.append(sentence)
    return asked


def f1(gold, corpus, sentences=None):
    if sentences is not None:
        gold, corpus = gold.select(sentences), corpus.select(sentences)
    return cs.score(gold, corpus, layer="ner").f1


def others(corpus, asked):
    return np.setdiff1d(np.arange(len(corpus)), asked)


def test_checks_fix_the_rest_and_stay_as_checked(entities, tmp_path):
    noisy, gold = entities
    loop = cs.annotate(noisy, "ner")
    assert loop.result().labels("ner") == noisy.labels("ner")
    asked = answer(loop, gold, 65)
    result, rest = loop.result(), others(gold, asked)
    assert len(set(asked)) == 65
    assert f1(gold, result, asked) == 100
    assert f1(gold, result, rest) > f1(gold, noisy, rest) + 2
    rows = zip(result.labels("ner"), noisy.labels("ner"), strict=True)
    assert result.status("ner") == [
        "checked" if number in asked else "given" if new == old else "predicted"
        for number, (new, old) in enumerate(rows)
    ]
    low, rate, high = loop.estimate()
    assert low < min(rate, 100 - cs.score(gold, noisy, layer="ner").accuracy) < high

    cs.save_model(loop.model(), tmp_path / "m.csmodel")
    predicted = cs.predict(cs.load_model(tmp_path / "m.csmodel"), gold.without_layer("ner"))
    assert f1(gold, predicted) > f1(gold, noisy) + 5


def test_a_corpus_with_no_errors_is_left_alone(entities):
    gold = entities[1]
    loop = cs.annotate(gold, "ner")
    for _ in range(2):
        answer(loop, gold, 20)
        assert loop.result().labels("ner") == gold.labels("ner")


def test_a_seed_gives_one_course_whatever_is_called_between(entities):
    noisy, gold = entities
    plain, curious = cs.annotate(noisy, "ner", seed=2), cs.annotate(noisy, "ner", seed=2)
    asked = answer(curious, gold, 3)
    curious.result(), curious.suggestion(7), curious.estimate()
    assert asked + answer(curious, gold, 6) == answer(plain, gold, 9)
    assert cs.annotate(noisy, "ner", seed=3).next() != asked[0]


def test_raw_text_is_labelled_and_a_label_may_appear_at_any_check(entities):
    gold = entities[1]
    loop = cs.annotate(gold.without_layer("ner"), "ner")
    assert set(loop.suggestion(0)) == {"O"}
    assert set(loop.result().status("ner")) == {"unlabelled"}
    asked = answer(loop, gold, 30)
    assert f1(gold, loop.result(), others(gold, asked)) > 50
    weekday = ["B-DAY" if word == "Saturday" else "O" for word in gold[9].words]
    loop.check(9, weekday)
    loop.check(asked[0], ["O"] * len(gold[asked[0]].words))
    result = loop.result()
    assert loop.suggestion(9) == result.labels("ner")[9] == weekday
    assert set(result.labels("ner")[asked[0]]) == {"O"}
    assert set(result.status("ner")) == {"checked", "predicted"}


@pytest.mark.parametrize("layer", ["pos", "classes"])
def test_tags_are_learnt_in_a_layer_that_is_missing(news, layer):
    gold = news.with_labels("classes", news.labels("pos"))
    loop = cs.annotate(news.without_layer("pos").without_layer("chunk"), layer)
    answer(loop, gold, 9, layer)
    assert cs.score(gold, loop.result(), layer=layer).accuracy > 45


def test_a_labelled_part_teaches_the_rest_and_earlier_checks_stay(entities):
    gold = entities[1]
    statuses = ["checked"] * 5 + ["given"] * (len(gold) - 5)
    rows = [row if number < 150 else None for number, row in enumerate(gold.labels("ner"))]
    rows[0] = ["B-ODD", *["O"] * (len(rows[0]) - 1)]
    result = cs.annotate(gold.with_labels("ner", rows, status=statuses), "ner").result()
    assert result.labels("ner")[:150] == rows[:150]
    assert f1(gold, result, range(150, len(gold))) > 55


def test_the_encoder_and_another_model_are_heard(entities, tiny_encoder):
    noisy, gold = (each.select(range(60)) for each in entities)
    raw = gold.without_layer("ner")
    assert f1(gold, cs.annotate(raw, "ner", predictions=gold).result()) == 100
    loop = cs.annotate(noisy, "ner", tiny_encoder)
    answer(loop, gold, 2)
    assert loop.model().encoder.name == str(tiny_encoder)
    assert f1(gold, loop.result()) >= f1(gold, noisy)


def test_it_ends_when_all_are_checked_and_then_knows_the_rate(entities):
    noisy, gold = (each.select(range(8, 12)) for each in entities)
    loop = cs.annotate(noisy, "ner")
    assert sorted(answer(loop, gold, 9)) == [0, 1, 2, 3]
    wrong = 100 - cs.score(gold, noisy, layer="ner").accuracy
    assert (loop.next(), loop.estimate()) == (None, pytest.approx([wrong] * 3))


def test_a_bad_check_is_refused_and_changes_nothing(entities):
    noisy = entities[0].select([0])
    loop, length = cs.annotate(noisy, "ner"), len(noisy[0].words)
    for sentence, labels, cause in (
        (1, [], "numbered 0 to 0"),
        (-1, [], "numbered 0 to 0"),
        (0, ["O"], f"a list of {length} labels"),
        (0, "O" * length, f"a list of {length} labels"),
        (0, ["PER"] * length, "not IOB2"),
    ):
        with pytest.raises(ChunkStudioError, match=cause):
            loop.check(sentence, labels)
    assert loop.result().status("ner") == ["given"]


def test_a_real_crowds_errors_are_fixed():
    noisy, gold = (
        cs.read(data_path(f"corpora/real_noise/{name}.conll")).select(range(1000))
        for name in ("crowd", "clean")
    )
    rows = cs.annotate_simulate(noisy, gold, tokens=[200, 900])
    assert rows.given_f1[0] <= rows.f1[0]
    assert rows.f1[1] > 76.5


def test_a_refused_check_does_not_settle_the_kind_of_a_new_layer(entities):
    gold = entities[1].select(range(4))
    loop = cs.annotate(gold.without_layer("ner"), "ner")
    with pytest.raises(ChunkStudioError, match="needs a list"):
        loop.check(0, ["PER"] * (len(gold[0].words) + 1))
    loop.check(0, gold.labels("ner")[0])
    assert loop.result().layer("ner").kind == "spans"
