import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chunkstudio as cs
from chunkstudio.annotation.merging.gathering import Trouble
from chunkstudio.corpus.spans import Span, sentence_labels, sentence_spans
from tests.merging.teams import ballots, roster, shown, written


def troubles(found):
    return [(each.annotator, each.sentence, each.trouble, each.text) for each in found.unmatched]


def conll(path, *sentences):
    """Each is an id, which may be empty, and a bracketed sentence."""
    corpus, lines = written("", *(text for _, text in sentences)), []
    for (name, _), sentence, labels in zip(sentences, corpus, corpus.labels("ner"), strict=True):
        lines += [f"# sent_id = {name}"] * bool(name)
        lines += [*map(" ".join, zip(sentence.words, labels, strict=True)), ""]
    path.write_text("\n".join(lines))
    return cs.read(path)


def test_sentences_match_by_text_in_any_order_and_the_rest_are_kept_and_listed():
    one = written("one", "[PER Ann] sang", "It rained", "[LOC Oslo] slept")
    other = written("other", "[ORG Oslo] slept", "Nobody came", "[PER Ann] sang")
    found = roster(one, other)
    assert ballots(found) == [
        {"one": "[PER Ann] sang", "other": "[PER Ann] sang"},
        {"one": "It rained"},
        {"one": "[LOC Oslo] slept", "other": "[ORG Oslo] slept"},
        {"other": "Nobody came"},
    ]
    assert troubles(found) == [
        ("one", 1, Trouble.ALONE, "It rained"),
        ("other", 1, Trouble.ALONE, "Nobody came"),
    ]


def test_repeats_pair_off_in_order_and_a_further_one_is_a_new_sentence():
    one = written("one", "[LOC Oslo] won", "So", "[ORG Oslo] won")
    other = written("other", "So", "[PER Oslo] won", "[MISC Oslo] won", "Oslo won")
    assert [list(each.values()) for each in ballots(roster(one, other))] == [
        ["[LOC Oslo] won", "[PER Oslo] won"],
        ["So", "So"],
        ["[ORG Oslo] won", "[MISC Oslo] won"],
        ["Oslo won"],
    ]


def test_a_part_finds_its_own_repeats_by_their_neighbours():
    whole = written("whole", "Yes", "Yes", "Ann sang", "Yes", "Yes", "One", "Two", "Three", "Yes")
    assert roster(whole, whole[3:].renamed("part")).team.turnout.tolist() == [1] * 3 + [2] * 6


def test_ids_tell_repeats_apart_and_join_a_corrected_sentence(tmp_path):
    one = conll(
        tmp_path / "one.conll",
        *(
            ("a", "[LOC Oslo] won"),
            ("b", "[ORG Oslo] won"),
            ("c", "Teh mayor of [LOC Bergen] left"),
        ),
    )
    other = conll(
        tmp_path / "other.conll",
        *(("c", "Then the mayor of [LOC Bergen] left"), ("b", "[PER Oslo] won"), ("d", "Oslo won")),
    )
    found = roster(one, other)
    assert ballots(found) == [
        {"one": "[LOC Oslo] won"},
        {"one": "[ORG Oslo] won", "other": "[PER Oslo] won"},
        dict.fromkeys(("one", "other"), "Teh mayor of [LOC Bergen] left"),
        {"other": "Oslo won"},
    ]
    assert [each.sentence for each in found.unmatched if each.trouble is Trouble.RETYPED] == [0]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "conllu"])
def test_the_ids_of_records_rows_and_treebanks_count(tmp_path, suffix):
    def file(name, *rows):
        if suffix == "jsonl":
            lines = [json.dumps({"id": n, "tokens": [w], "ner_tags": [x]}) for n, w, x in rows]
        elif suffix == "csv":
            lines = ["sentence_id,word,ner", *map(",".join, rows)]
        else:
            lines = [
                f"# sent_id = {n}\n1\t{w}\t_\tX\t_\t_\t0\troot\t_\tNER={x}\n" for n, w, x in rows
            ]
        (path := tmp_path / f"{name}.{suffix}").write_text("\n".join(lines) + "\n")
        return cs.read(path)

    one = file("one", ("s5", "Oslo", "B-LOC"), ("s9", "Oslo", "B-ORG"))
    other = file("other", ("s9", "Oslo", "B-ORG"), ("s5", "Oslo", "B-LOC"))
    assert not roster(one, other).team.disputed.any()


def test_ids_that_a_tool_gave_afresh_do_not_mislead(tmp_path):
    texts = ["The [LOC Oslo] team won 1", "The [LOC Oslo] team won 2", "The [LOC Oslo] team won 3"]
    one = conll(tmp_path / "one.conll", *zip("123", texts, strict=True))
    for ids in ("12", "78"):
        other = conll(tmp_path / "other.conll", *zip(ids, texts[1:], strict=True))
        found = roster(one, other)
        assert found.team.turnout.tolist() == [1, 2, 2]
        assert [each.trouble for each in found.unmatched] == [Trouble.ALONE]


def test_other_tokens_quotes_and_sentence_breaks_line_up():
    one = written(
        "one", "`` [PER Ann] 's in [LOC New York] . ''", "She ca n't stay -LRB- sadly -RRB-"
    )
    other = written("other", "“ [PER Ann]’s in [LOC New York]. ” She can’t [MISC stay] (sadly)")
    found = roster(one, other)
    assert [each["other"] for each in ballots(found)] == [
        "`` [PER Ann] 's in [LOC New York] . ''",
        "She ca n't [MISC stay] -LRB- sadly -RRB-",
    ]
    assert not found.unmatched


def test_a_word_is_cut_where_most_end_a_span_and_a_stray_edge_is_moved_and_listed():
    whole = written("whole", "An Oslo-based firm in [LOC Bergen]")
    cut = written("cut", "An [LOC Oslo] -based firm in [LOC Bergen]")
    slip = written("slip", "An [LOC Oslo] - based firm in [LOC Berge] n")
    found = roster(whole.with_labels("pos", [["DT", "JJ", "NN", "IN", "NNP"]]), cut, slip)
    assert ballots(found)[0]["slip"] == "An [LOC Oslo] -based firm in [LOC Bergen]"
    assert found.team.corpus.labels("pos") == [["DT", "JJ", "JJ", "NN", "IN", "NNP"]]
    assert troubles(found) == [("slip", 0, Trouble.MOVED, "Berge")]


def test_labels_that_cannot_be_heard_are_listed():
    one = written("one", "[PER Ann] sang loudly . Nobody listened .")
    other = written("other", "[PER Ann] sang loudly .", "?Nobody listened .")
    assert troubles(roster(one, other)) == [
        ("other", 0, Trouble.HALF_LABELLED, "Ann sang loudly .")
    ]


def test_tags_follow_their_first_letters():
    def tagged(name, words, tags):
        return cs.Corpus.from_sentences([cs.Sentence(words.split(), tags.split())], name)

    team = roster(tagged("a", "I ca n't go", "P M R V"), tagged("b", "I can't g o", "P X V Y")).team
    assert team.ballots_on(0)[1] == ["P", "X", "X", "V"]


@given(st.integers(0, 10_000))
def test_any_retokenised_shuffled_part_gives_its_spans_back(seed):
    chance = random.Random(seed)
    sentences, labels = [], []
    for number in range(8):
        words = [f"sentence{number}opens", *("".join(chance.choices("abc", k=4)) for _ in range(5))]
        start = chance.randrange(5)
        sentences.append(cs.Sentence(words))
        labels.append(sentence_labels([Span(start, start + chance.randint(1, 2), "X")], 6))
    first = cs.Corpus.from_sentences(sentences, "first").with_labels("ner", labels)

    pieces, joined = [], chance.sample(range(0, 8, 2), chance.randint(1, 4))
    for start in joined:
        words, own = [], []
        for number in (start, start + 1):
            for word, label in zip(sentences[number].words, labels[number], strict=True):
                parts = [word[:2], word[2:]] if chance.random() < 0.4 else [word]
                words += parts
                own += [label, label.replace("B-", "I-")][: len(parts)]
        inside = {at for span in sentence_spans(own) for at in range(span.start + 1, span.stop)}
        cut = chance.choice([at for at in range(len(words)) if at not in inside])
        pieces += [(words[x], own[x]) for x in (slice(cut), slice(cut, None)) if words[x]]
    second = cs.Corpus.from_sentences([cs.Sentence(words) for words, _ in pieces], "second")
    team = roster(first, second.with_labels("ner", [own for _, own in pieces])).team
    assert [each.words for each in team.corpus] == [each.words for each in first]
    assert team.turnout.tolist() == [1 + (number - number % 2 in joined) for number in range(8)]
    assert not team.disputed.any()


def label_studio_task(text, **people):
    def annotation(who, spans):
        values = [{"start": a, "end": b, "text": text[a:b], "labels": [x]} for a, b, x in spans]
        results = [{"type": "labels", "from_name": "label", "value": each} for each in values]
        return {"completed_by": int(who[1:]), "result": results}

    return {"data": {"text": text}, "annotations": [annotation(*each) for each in people.items()]}


OSLO, ANN = (0, 4, "LOC"), (0, 3, "PER")
EXPORTS = {
    "studio.json": json.dumps(
        [
            label_studio_task("Oslo slept", u4=[OSLO], u7=[], u9=[OSLO]),
            label_studio_task("Ann sang", u7=[ANN]),
        ]
    ),
    "prodigy.jsonl": "\n".join(
        json.dumps(
            {
                "text": text,
                "spans": [dict(zip(("start", "end", "label"), x, strict=True)) for x in spans],
                "answer": "accept",
                "_annotator_id": who,
            }
        )
        for who, text, spans in (
            *(("al", "Oslo slept", [OSLO]), ("bo", "Oslo slept", []), ("bo", "Ann sang", [ANN])),
            ("al2", "Oslo slept", [OSLO]),
        )
    ),
    "tokens.jsonl": "\n".join(
        json.dumps({"tokens": text.split(), "ner_tags": [first, "O"], "worker_id": who})
        for who, text, first in (
            *((1, "Oslo slept", "B-LOC"), (2, "Oslo slept", "O"), (2, "Ann sang", "B-PER")),
            (3, "Oslo slept", "B-LOC"),
        )
    ),
    "rows.csv": "sentence_id,annotator,word,label\n1,al,Oslo,B-LOC\n1,al,slept,O\n1,bo,Oslo,O\n"
    "1,Bo,slept,O\n2,BO,Ann,B-PER\n2,bo,sang,O\n1,cy,Oslo,B-LOC\n1,cy,slept,O\n",
}


@pytest.mark.filterwarnings("error", "ignore:Alone")
@pytest.mark.parametrize("name", EXPORTS)
def test_one_export_that_names_its_annotators(tmp_path, name):
    (path := tmp_path / name).write_text(EXPORTS[name])
    assert roster(cs.read(path)).team.turnout.tolist() == [3, 1]
    merged = cs.merge(path)
    assert (merged.layers, shown(merged)) == (["ner"], ["[LOC Oslo] slept", "[PER Ann] sang"])


@pytest.mark.filterwarnings("ignore:.*use Merge")
@pytest.mark.parametrize(
    ("pattern", "file_format"),
    [
        ("{who}/{text}.conll", None),
        ("{text}.txt/{who}.tsv", "webanno"),
        ("{who}/{text}.ann", "brat"),
    ],
)
def test_a_folder_names_its_annotators_by_its_paths(tmp_path, pattern, file_format):
    for who, label in (("al", "LOC"), ("bo", "ORG"), ("cy", "LOC")):
        for text in ("news", "sport"):
            (path := tmp_path / pattern.format(who=who, text=text)).parent.mkdir(exist_ok=True)
            own = written(who, f"[{label} Oslo] has {text} .", "Thanks to [PER Ann] .")
            cs.write(own, path, file_format=file_format)
    team = roster(cs.read(tmp_path)).team
    assert team.names == ["al", "bo", "cy"]
    assert (team.turnout.tolist(), team.disputed.tolist()) == ([3] * 4, [True, False] * 2)


def test_the_layer_is_found_by_name_or_else_by_kind_and_slips_are_told():
    texts = ["[LOC Oslo] slept"] * 10
    both = written("both", *texts).with_labels("chunk", [["B-NP", "B-VP"]] * 10)
    other = written("other", *texts, layer="names")
    assert roster(both, other, layer="ner").team.corpus.layers == ["chunk", "ner"]
    assert "Only other uses LOC" in " ".join(roster(both, other).remarks)
    with pytest.raises(cs.ChunkStudioError, match="has no mood layer"):
        roster(both, other, layer="mood")
    with pytest.raises(cs.ChunkStudioError, match="one annotator's labels"):
        roster(both)


def test_the_default_layer_is_one_that_all_have(tmp_path):
    (tmp_path / "a.conll").write_text("Ann B-NP B-PER\nsang B-VP O\n")
    (tmp_path / "b.conll").write_text("Ann B-PER\nsang O\n")
    for paths in (sorted(tmp_path.iterdir()), sorted(tmp_path.iterdir())[::-1]):
        assert shown(cs.merge(paths)) == ["[PER Ann] sang"]


def test_the_first_annotators_other_layers_stay_though_the_text_grows():
    tagged = written("tagged", "[LOC Oslo] won").with_labels("pos", [["NNP", "VBD"]])
    text = roster(tagged, written("bare", "Oslo won", "It rained"), layer="ner").team.corpus
    assert (text.labels("pos")[0], text.status("pos")) == (["NNP", "VBD"], ["given", "unlabelled"])


def test_a_dispute_within_a_word_of_chinese_shows_in_any_order():
    team = [written("one", "去了 [ORG 北京大学]"), written("other", "去了 [ORG 北京] 大学")]
    assert roster(*team).team.disputed.all()
    assert roster(*team[::-1]).team.disputed.all()


def test_nested_spans_are_said_to_be_left_out(tmp_path):
    for name, inner in (("al", [0, 3, "X"]), ("bo", [4, 8, "Y"])):
        record = {"text": "New York won", "label": [[0, 8, "LOC"], inner]}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
    with pytest.warns(UserWarning, match="Of bo.jsonl, these layers are not merged: ner2"):
        assert cs.merge(sorted(tmp_path.iterdir())).layers == ["ner"]


def test_an_annotators_nested_spans_are_no_further_annotator(tmp_path):
    task = label_studio_task("New York won", u1=[(0, 8, "LOC"), (4, 8, "LOC")], u2=[(0, 8, "LOC")])
    (path := tmp_path / "export.json").write_text(json.dumps([task]))
    found = roster(cs.read(path))
    assert (found.team.names, found.team.corpus.layers) == (["annotator_1", "annotator_2"], ["ner"])
    assert "not merged: annotator_1.2" in found.remarks[0]


def test_unfinished_work_and_a_file_given_twice_are_told(tmp_path):
    texts = [f"[LOC Oslo] won {at}" for at in range(30)]
    stopped = written("stopped", *texts[:5], *(f"Oslo won {at}" for at in range(5, 30)))
    assert (
        "stopped marked nothing in their last 25"
        in roster(written("all", *texts), stopped).remarks[0]
    )
    cs.write(stopped, path := tmp_path / "one.conll")
    with pytest.warns(UserWarning, match="given twice"):
        cs.merge([path, path])


def test_inceptions_own_files_are_no_annotators(tmp_path):
    (tmp_path / "news.txt").mkdir()
    for who in ("al", "bo", "CURATION_USER"):
        own = written(who, "[LOC Oslo] won")
        cs.write(own, tmp_path / "news.txt" / f"{who}.tsv", file_format="webanno")
    found = roster(cs.read(tmp_path))
    assert (found.team.names, "CURATION_USER" in found.remarks[0]) == (["al", "bo"], True)


def test_a_piece_that_reads_as_an_escape_shifts_no_later_span():
    whole = written("whole", "-LRB-Ann sang", "then [LOC Oslo] slept")
    cut = [written(name, "- LRB - [PER Ann] sang", "then [LOC Oslo] slept") for name in "ab"]
    first, second = ballots(roster(whole, *cut))
    assert first["a"] == "-LRB- [PER Ann] sang"
    assert set(second.values()) == {"then [LOC Oslo] slept"}
