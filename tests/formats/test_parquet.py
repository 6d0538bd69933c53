"""`datasets` loads the Parquet files that we write, and we read what it writes."""

import datetime
import json
import random
import sys

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from datasets import ClassLabel, Dataset, Features, List, Value
from huggingface_hub import DatasetCardData

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.formats.reading import read_corpus
from chunkstudio.project.editing.retyping import split_sentence
from tests.formats.helpers import layers_of

NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
LABELS = [["B-PER", "I-PER", "O"], ["O", "B-LOC"]]
ROWS = {
    "id": [7, 9],
    "tokens": [["Ada", "Byron", "left"], ["To", "Oslo"]],
    "pos_tags": [[1, 1, 0], [2, 1]],
    "ner_tags": [[1, 2, 0], [0, 3]],
    "topic": [1, 0],
    "seen": [datetime.datetime(2020, 1, 2), None],
}
FEATURES = Features(
    id=Value("int16"),
    tokens=List(Value("large_string")),
    pos_tags=List(ClassLabel(names=["VBD", "NNP", "TO"])),
    ner_tags=List(ClassLabel(names=NAMES)),
    topic=ClassLabel(names=["travel", "people"]),
    seen=Value("timestamp[ns]"),
)
SPAN = {"start": Value("int32"), "end": Value("int32"), "label": ClassLabel(names=["PER", "LOC"])}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


@pytest.fixture
def saved(tmp_path):
    def save(rows=ROWS, features=FEATURES, name="in.parquet"):
        Dataset.from_dict(rows, features).to_parquet(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture
def rewritten(tmp_path):
    def write_and_load(corpus, losses=()):
        assert cs.write(corpus, tmp_path / "out.parquet") == list(losses)
        return Dataset.from_parquet(str(tmp_path / "out.parquet"), cache_dir=tmp_path / "cache")

    return write_and_load


def bare_table(path, rows, features=None):
    metadata = features and {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table(rows, metadata=metadata), path)
    return path


def named(dataset, key):
    names = dataset.features[key].feature.names
    return [row and [names[number] for number in row] for row in dataset[key]]


def test_the_schema_names_the_labels(saved):
    corpus = cs.read(saved(name="in.txt"))
    assert corpus.layers == ["pos", "ner"]
    assert (corpus.labels("ner"), corpus.labels("pos")[1]) == (LABELS, ["TO", "NNP"])


def test_the_option_comes_before_the_schema(saved):
    corpus = cs.read(saved(), label_names="O,B-A,I-A,B-B")
    assert (corpus.labels("ner")[1], corpus.labels("pos")[1]) == (["O", "B-B"], ["TO", "NNP"])


@pytest.mark.parametrize("kind", ["Sequence", "LargeList", None])
def test_older_spellings_of_the_features_are_read_and_extended(tmp_path, kind):
    label = {"num_classes": 4, "names": NAMES, "names_file": None, "_type": "ClassLabel"}
    features = {"ner_tags": {"feature": label, "_type": kind} if kind else [label]}
    rows = {key: ROWS[key] for key in ("tokens", "ner_tags")}
    corpus = cs.read(bare_table(tmp_path / "in.parquet", rows, features))
    assert corpus.labels("ner") == LABELS
    cs.write(corpus.with_labels("ner", [LABELS[0], ["O", "B-X"]]), tmp_path / "out.parquet")
    stored = json.loads(pq.read_schema(tmp_path / "out.parquet").metadata[b"huggingface"])
    assert Features.from_dict(stored["info"]["features"])["ner_tags"].feature.num_classes == 5


def test_integers_that_the_schema_does_not_name_need_the_option(tmp_path, rewritten):
    path = bare_table(tmp_path / "in.parquet", {"tokens": ROWS["tokens"], "tags": ROWS["ner_tags"]})
    with pytest.raises(InputError, match=r"in.parquet:1: .* --label-names"):
        cs.read(path)
    corpus, edited = cs.read(path, label_names=NAMES), [LABELS[0], ["O", "B-X"]]
    assert corpus.labels("ner") == LABELS
    assert named(rewritten(corpus.with_labels("ner", edited)), "tags") == edited


def test_hidden_labels_are_unlabelled_and_stay_hidden(tmp_path):
    rows = {"tokens": [["a", "b"]] * 4, "ner_tags": [None, [-100, -100], [-1, -1], [0, 3]]}
    features = {"ner_tags": FEATURES.to_dict()["ner_tags"]}
    corpus = cs.read(bare_table(tmp_path / "in.parquet", rows, features))
    assert corpus.status("ner") == ["unlabelled"] * 3 + ["given"]
    cs.write(
        corpus.with_labels("ner", [None, None, None, ["B-PER", "O"]]), tmp_path / "out.parquet"
    )
    assert pq.read_table(tmp_path / "out.parquet")["ner_tags"].to_pylist() == [
        *rows["ner_tags"][:3],
        [1, 0],
    ]

    rows["ner_tags"][1] = [1, -100]
    with pytest.raises(InputError, match=r":2: 'ner_tags' holds -100, but .* for 0 to 3"):
        cs.read(bare_table(tmp_path / "in.parquet", rows, features))


def test_an_unedited_file_is_written_byte_for_byte(tmp_path, saved):
    corpus = cs.read(path := saved())
    assert cs.write(corpus, tmp_path / "out.parquet") == []
    assert (tmp_path / "out.parquet").read_bytes() == path.read_bytes()
    assert "the key 'seen' of the original file" in cs.write(corpus, tmp_path / "out.conll")


def test_a_fix_keeps_the_rest_and_a_new_label_joins_the_names(saved, rewritten):
    dataset = rewritten(cs.read(saved()).with_labels("ner", [LABELS[0], ["O", "B-GPE"]]))
    assert dataset.features == {**FEATURES, "ner_tags": List(ClassLabel(names=[*NAMES, "B-GPE"]))}
    assert dataset.to_dict() == ROWS | {"ner_tags": [[1, 2, 0], [0, 4]]}


def test_rows_and_columns_follow_sentences_and_layers(tmp_path, saved, rewritten):
    corpus = cs.read(saved()).select([0])
    corpus = split_sentence(corpus, 2).apply(corpus)
    corpus = corpus.with_labels("mood", [["O", "B-X"], None], kind="tags")
    dataset = rewritten(corpus)
    assert dataset.column_names == [*ROWS, "mood_tags"]
    assert (dataset["id"], dataset["tokens"]) == ([7, 7], [["Ada", "Byron"], ["left"]])
    assert layers_of(cs.read(tmp_path / "out.parquet")) == layers_of(corpus)


@pytest.mark.parametrize("by_field", [False, True])
def test_texts_with_spans_are_read_and_revised(saved, rewritten, by_field):
    def rows(*spans):
        cells = [dict(zip(SPAN, each, strict=True)) for each in spans]
        stored = {key: [x[key] for x in cells] for key in SPAN} if by_field else cells
        return {"id": ["a", "b"], "text": ["Ada  left Oslo.", "Unseen"], "entities": [stored, None]}

    spans = {key: List(each) for key, each in SPAN.items()} if by_field else List(SPAN)
    features = Features(id=Value("string"), text=Value("string"), entities=spans)
    corpus = cs.read(saved(rows((0, 3, 0), (10, 14, 1)), features))
    assert corpus.labels("ner")[0] == ["B-PER", "O", "B-LOC", "O"]
    assert corpus.status("ner")[1] == "unlabelled"
    dataset = rewritten(corpus.with_labels("ner", [["B-PER", "B-ACT", "B-LOC", "O"], None]))
    assert dataset.to_dict() == rows((0, 3, 0), (10, 14, 1), (5, 9, 2))
    label = dataset.features["entities"]["label"].feature if by_field else None
    assert (label or dataset.features["entities"].feature["label"]).names == ["PER", "LOC", "ACT"]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [([], [{"start": 3, "end": 7, "label": "LOC"}]), ([["0", "2", "X"]], [["3", "7", "LOC"]])],
)
def test_spans_fit_the_type_that_their_column_has(tmp_path, rewritten, spans, expected):
    corpus = cs.read(bare_table(tmp_path / "in.parquet", {"text": ["To Oslo"], "spans": [spans]}))
    assert rewritten(corpus.with_labels("chunk", [["O", "B-LOC"]]))["spans"] == [expected]


def test_a_new_file_has_class_labels_and_nulls(tmp_path, news, rewritten):
    corpus = cs.Corpus.concatenate([news.select(range(10))] * 21)
    late = [None] * (len(corpus) - 1) + [["B-X"] * corpus.lengths[-1]]
    dataset = rewritten(corpus := corpus.with_labels("slots", late))
    assert dataset["tokens"] == [each.words for each in corpus]
    assert named(dataset, "pos_tags") == corpus.labels("pos")
    assert named(dataset, "chunk_tags") == corpus.labels("chunk")
    assert named(dataset, "slots_tags") == late
    assert dataset.features["slots_tags"].feature.names == ["O", "B-X", "I-X"]
    assert layers_of(cs.read(tmp_path / "out.parquet")) == layers_of(corpus)


def test_a_new_file_has_the_documents(tmp_path, read, rewritten):
    records = [
        {"id": "a", "text": 'Say  "hi".\nGo now. Stop.', "spans": [], "year": 1990, "by": 1},
        {"id": "b", "text": " Oslo ", "spans": [[1, 5, "LOC"]], "by": "me"},
    ]
    corpus = read("\n".join(map(json.dumps, records)), split_sentences=True)
    spacing = "the spacing between some sentences (1), which becomes a line end"
    dataset = rewritten(corpus, ["the documents' metadata under 'by'", spacing])
    assert dataset["text"] == ['Say  "hi".', "Go now.", "Stop.", " Oslo "]
    back = cs.read(tmp_path / "out.parquet")
    assert [(x.id, x.metadata) for x in back.documents] == [("a", {"year": 1990}), ("b", {})]
    assert back.extents.tolist() == corpus.extents.tolist()


def test_a_hub_folder_and_its_json_are_named_by_the_card(tmp_path):
    dataset, card = Dataset.from_dict(ROWS, FEATURES), DatasetCardData()
    datasets.info.DatasetInfosDict(default=dataset.info).to_dataset_card_data(card)
    (tmp_path / "README.md").write_text(f"---\n{card}\n---\n# People\n")
    dataset.to_parquet(tmp_path / "data" / "test-00000-of-00001.parquet")
    dataset.to_json(tmp_path / "data" / "train.jsonl")
    assert cs.read(tmp_path).labels("ner") == LABELS * 2


def test_an_arrow_file_of_save_to_disk_is_read(tmp_path, rewritten):
    dataset = Dataset.from_dict(ROWS, FEATURES)
    datasets.DatasetDict(train=dataset, test=dataset).save_to_disk(tmp_path / "saved")
    (shard,) = (tmp_path / "saved" / "train").glob("*.arrow")
    assert rewritten(cs.read(shard)).to_dict() == ROWS
    assert cs.read(tmp_path / "saved").labels("ner") == LABELS * 2


@pytest.mark.parametrize("tokens", [["a"] * 30_000, ["a" * 1_000] * 200])
def test_the_size_limit_holds_before_repeats_are_spelled_out(tmp_path, monkeypatch, tokens):
    path = bare_table(tmp_path / "in.parquet", {"tokens": [tokens]})
    monkeypatch.setattr("chunkstudio.formats.text_files.MAX_FILE_BYTES", 100_000)
    monkeypatch.delattr(pq.ParquetFile, "read")
    with pytest.raises(InputError, match="over the limit"):
        cs.read(path)


def test_a_compressed_arrow_stream_is_refused(tmp_path):
    table, options = pa.table(ROWS), pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_stream(tmp_path / "in.arrow", table.schema, options=options) as stream:
        stream.write_table(table)
    with pytest.raises(InputError, match="is compressed"):
        cs.read(tmp_path / "in.arrow")


def test_any_damage_gives_a_corpus_or_a_message(saved):
    chance, refusals = random.Random(1), 0
    content = (path := saved()).read_bytes()
    for _ in range(100):
        damaged = bytearray(content)
        damaged[chance.randrange(len(content))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            assert read_corpus(path).token_count
        except InputError:
            refusals += 1
    assert refusals


def test_what_only_looks_like_parquet(read):
    assert read("PAR1 B-GENE\nbinds O\n")[0].words == ["PAR1", "binds"]
    with pytest.raises(InputError, match="git lfs pull"):
        read("version https://git-lfs.github.com/spec/v1\nsize 12\n", "train.parquet")


def test_without_pyarrow_a_file_is_known_and_the_extra_is_named(saved, monkeypatch):
    path = saved(name="in")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ChunkStudioError, match=r'pip install "chunkstudio\[parquet\]"'):
        cs.read(path)
