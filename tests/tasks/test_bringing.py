"""Word lists and another model's predictions."""

import json

import numpy as np
import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.corpus.spans import bracketed as written
from chunkstudio.formats.options import ReadOptions
from chunkstudio.tasks.editing.word_lists import list_in_file, preview_list
from chunkstudio.tasks.files.predictions import OtherModel

TEXTS = ("The New York Times left New York .", "Acme Corp. and O'Hara 's new york shop")
RAW = Corpus.from_sentences(Sentence(x.split()) for x in TEXTS).with_labels("ner", [None, None])
SMALL = Corpus.from_sentences([Sentence(["Ann", "ran"], None, ["B-PER", "O"])], "small")
EXPECTED = [{"B-PER": 0.75, "O": 0.25}, {"B-PER": 0.125, "O": 0.875}]


def labelled(text, corpus=RAW, **choices):
    result = preview_list(corpus, "ner", text, **choices).result
    return [written(x.words, row) for x, row in zip(result, result.labels("ner"), strict=True)]


def saved(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_the_longest_match_wins_however_a_phrase_is_cut_up():
    text = "New York = LOC\n\nNew York Times\tORG\nO'Hara's=B-PER\n/[A-Z].* Corp\\.?/ = ORG"
    assert labelled(text) == [
        "The [ORG New York Times] left [LOC New York] .",
        "[ORG Acme Corp.] and [PER O'Hara 's] new york shop",
    ]
    assert "[LOC new york]" in labelled(text, match_case=False)[1]


def test_checked_sentences_settled_words_and_other_labels_are_spared():
    rows = [["O", "B-A", "I-A", "I-A", "O", "B-A", "I-A", "O"], ["O"] * 8]
    corpus = RAW.with_labels("ner", rows, status=["given", "checked"])
    text, before = "New York = LOC\nAcme = ORG", labelled("", corpus)
    assert labelled(text, corpus) == before
    assert labelled(text, corpus, replace_labels=True) == [
        before[0].replace("t [A", "t [LOC"),
        before[1],
    ]
    assert labelled(text, corpus, replace_labels=True, settled=np.arange(16) == 6) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("LOC.txt", "\ufeffNew York\r\n\r\n"),
        ("places.txt", "Paris\nNew York = LOC\n"),
        ("places.tsv", "```\nphrase\tlabel\nNew York\tLOC\n```\n"),
        ("places.csv", "My places\n\nLabel;Phrase\nLOC; New  York\n;\n"),
        ("p.jsonl", '{"label": "LOC", "pattern": "New York"}'),
        (
            "p.jsonl",
            '{"label": "LOC", "pattern": [{"lower": "new", "IS_TITLE": true}, {"ORTH": "York"}]}',
        ),
        ("p.jsonl", '{"label": "LOC", "pattern": [{"TEXT": {"IN": ["New", "York"]}, "OP": "+"}]}'),
    ],
)
def test_a_list_is_read_as_people_keep_it(tmp_path, name, content):
    assert labelled(list_in_file(saved(tmp_path, name, content))) == labelled("New York = LOC")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\n", "no phrases"),
        ("a.csv", "New York,LOC\n", "needs a header"),
        ("a.csv", "phrase,label\nNew York,\n", "a.csv:2: the row needs both"),
        ("a.jsonl", '{"label": "A", "pattern": [{"LEMMA": "be"}]}', "a.jsonl:1: LEMMA"),
        ("a.txt", "x\tA\ny\ttwo words\n", "Line 2: A label cannot hold spaces"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        labelled(list_in_file(saved(tmp_path, name, content)))


def heard(path, **options):
    found = OtherModel(path, ReadOptions(**options)).probabilities(SMALL, SMALL.layer("chunk"))
    return [dict(zip(found.labels, row, strict=True)) for row in found.shares.tolist()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.csv", "sentence,token,word,B-PER,O\n1,1,Ann,.75,.25\n1,2,ran,.125,.875\n"),
        ("p.csv", "Run 4\n\nWord;p_o;p_b-per\nAnn;25%;0,75\n\nran;0,875;12,5%\n"),
        ("p.tsv", "token\tP(S-PER)\tP(B-PER)\tP(O)\nAnn\t.5\t.25\t.25\nran\t.125\t0\t.875\n"),
        ("p.csv", "word,label,prediction,confidence\nAnn,O,B-PER,0.75\nran,O,O,0.875\n"),
        ("p.jsonl", json.dumps({"tokens": ["Ann", "ran"], "probabilities": EXPECTED})),
        (
            "p.json",
            '[{"tokens": ["Ann", "ran"], "classes": ["O", "B-PER"],'
            '"probs": [[0.25, 0.75], [0.875, 0.125]]}]',
        ),
    ],
)
def test_probabilities_are_read_as_programs_write_them(tmp_path, name, content):
    assert heard(saved(tmp_path, name, content)) == EXPECTED


def test_cleanlabs_arrays_need_their_labels_named(tmp_path):
    np.savez(path := tmp_path / "p.npz", [[0.25, 0.75]], [[0.875, 0.125]])
    assert heard(path, label_names="O,B-PER") == EXPECTED
    with pytest.raises(ChunkStudioError, match="--label-names"):
        heard(path)


def test_labels_alone_are_taken_from_beside_the_gold_ones(tmp_path):
    first, second = heard(saved(tmp_path, "p.txt", "Ann NNP B-PER O\nran VBD O B-PER\n"))
    assert (max(first, key=first.get), max(second, key=second.get)) == ("O", "B-PER")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,O,B-PER\nAnn,1,0\nwalked,1,0\n", "'walked' where sentence 1 of small has 'ran'"),
        ("word,O,B-PER\nAnn,1,0\n", "it has 1 tokens, and small has 2"),
        ("word,O,B-PER\nAnn,1,0\nran,2.5,1\n", "p.csv:3: .* sum to 3.5"),
        ("word,O,B-PER\nAnn,-1.5,2\nran,1,0\n", "p.csv:2: O must be a number"),
        ("word,O,B-PER,B-LOC\nAnn,1,0,NA\nran,1,0,0\n", "p.csv:2: B-LOC must be a number"),
        ("word,O,B-NP\nAnn,1,0\nran,1,0\n", "such as NP, are none of those"),
        ("word,LABEL_0,LABEL_1\nAnn,1,0\nran,1,0\n", "'LABEL_0' is not IOB2"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(tmp_path, content, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        heard(saved(tmp_path, "p.csv", content))
