"""Sound files of every kind that is read, for the fuzz test to damage."""

import io
import json
from typing import NamedTuple

import numpy as np
from spacy.tokens import DocBin

from chunkstudio.formats.bundles import bundled
from chunkstudio.formats.tables.workbooks import workbook_bytes
from tests.formats import test_brat, test_conllu, test_pubtator, test_webanno
from tests.formats.column_helpers import rows
from tests.formats.helpers import INPUTS
from tests.formats.mutations import parquet
from tests.formats.test_column_kinds import HEADS, INTENTS, STUDIO
from tests.formats.test_docbin import parsed
from tests.formats.test_json_round_trip import DOCCANO, NUMBERED, TASKS
from tests.formats.test_label_names import BY_NAME, CARD, FEATURES
from tests.formats.test_shared_tasks import HIPE, ROLES, ontonotes, part
from tests.formats.test_tool_json import BOTH, SEVERAL
from tests.formats.test_vertical import KORP
from tests.formats.tool_files import ADA, TEXT, lines, prodigy
from tests.formats.treebank_edits import TREEBANK
from tests.support import bracketed


class Sample(NamedTuple):
    files: dict[str, bytes]
    # The file to open, or nothing for the folder.
    entry: str = ""


def sample(files, entry=""):
    return Sample({x: y.encode() if isinstance(y, str) else y for x, y in files.items()}, entry)


def file(name, content):
    return sample({name: content}, name)


def inputs(*numbers):
    return [
        file(x.name, x.read_bytes()) for x in INPUTS if x.name[:2] in (f"{n:02}" for n in numbers)
    ]


def arrays(save, *values):
    save(content := io.BytesIO(), *map(np.array, values))
    return content.getvalue()


def docbin():
    return DocBin(docs=[parsed(), parsed()[:5].as_doc()], store_user_data=True).to_bytes()


FRESH = bracketed("[NP The/DT owls/NNS] [VP hunt/VBP] ./.", "[NP Oslo/NNP]").with_labels(
    "ner", [["O", "O", "O", "O"], ["B-LOC"]]
)
GAPS = rows("word ann bo cy", "Ada B-PER ? B-PER", "left O ? O", "", "To ? O O", "Oslo ? B-LOC O")
TABLE = [
    ["doc_id", "sentence", "word", "pos", "ner", "annotator"],
    *(["d", 1, "Ada", "NNP", "B-PER", "bo"], ["d", 1, 7.5, "CD", "O", "bo"]),
    ["e", 2, "Oslo", "NNP", "B-LOC", "cy"],
]
TOKENS = {"id": 1, "text": "To Oslo", "tokens": ["To", "Oslo"], "pos_tags": ["TO", "NNP"]}
TOKEN_RECORDS = lines(TOKENS | {"ner_tags": ["O", "B-LOC"]}, TOKENS | {"id": 2, "ner_tags": None})
RELATION = {"head": 0, "child": 3, "head_span": prodigy(TEXT, ADA)["spans"][0], "label": "to"}
DATASET = {"tokens": [["Ada", "Byron"], ["Go"]], "NER_tags": [[1, 2], [0]], "topic": [0, 1]}
SCHEMA = {"huggingface": json.dumps({"info": {"features": FEATURES}})}
BRAT = {"a.txt": test_brat.TEXT, "a.ann": test_brat.ANN}
FRAGMENTS = {"b.txt": "😀 Sheep and\r\ngoats", "b.a1": "T1\tAnimal 2 7;13 18\tSheep goats\n"}
PARALLEL = {"seq.in": "fly to oslo\nany trains\n", "seq.out": "O O B-to.city\nO O\n"}

# By format. A writer's own output is added to these.
CORPORA = {
    "conll": [
        *inputs(1, 2, 3, 4, 6, 9, 30, 31, 34, 35, 53),
        *(file("a.conll", x) for x in (GAPS, GAPS.partition("\n")[2], HEADS, INTENTS, STUDIO)),
        file("a.conll", "Here it is:\n```conll\nAda NNP B-PER\nleft VBD O\n```\n"),
        sample({"1.conll": "Ada NNP B-NP\nleft VBD B-VP\n", "b/2.conll": "It PRP S-NP O\n"}),
    ],
    "conllu": [*inputs(13, 14, 36), file("a.conllu", TREEBANK)],
    "conllup": [file("a.cupt", test_conllu.CUPT), file("a.conllup", test_conllu.ENTITIES)],
    "conll2009": [file("a.txt", ROLES)],
    "conll2012": [*inputs(42), file("a", part(0, ontonotes("(ORG*", "*)"), ontonotes("(GPE)")))],
    "vertical": [*inputs(32, 41), file("a.vrt", KORP)],
    "slash": inputs(15, 46),
    "parallel": [sample(PARALLEL, "seq.in"), sample(PARALLEL | {"seq.pos": "VB TO NNP\nDT NNS"})],
    "ptb": inputs(16),
    "csv": [*inputs(18, 19), file("a.csv", GAPS.replace("\t", ",").replace("?", ""))],
    "tsv": [*inputs(20), file("a.tsv", rows(*(" ".join(map(str, row)) for row in TABLE)))],
    "xlsx": [file("a.xlsx", workbook_bytes(TABLE))],
    "hipe": [*inputs(44), file("a.tsv", HIPE)],
    "textrows": [
        *inputs(52),
        file("a.csv", """tokens,ner_tags\n"['To', 'Oslo']",['O' 'B-LOC']\n['Go'],['O']\n"""),
    ],
    "jsonl": [
        *inputs(21, 47, 48),
        file("a.jsonl", TOKEN_RECORDS),
        file("a.json", json.dumps({"labels": ["PER"], "data": DOCCANO})),
        sample({"1.jsonl": TOKEN_RECORDS, "2.jsonl": lines(*DOCCANO)}),
    ],
    "doccano": [
        *inputs(23, 24, 37),
        *(file("a.jsonl", x) for x in (lines(*DOCCANO), lines(BOTH), SEVERAL["early doccano"])),
    ],
    "prodigy": [
        *inputs(28),
        file("a.jsonl", SEVERAL["prodigy"]),
        file("a.jsonl", lines(prodigy(TEXT, ADA, relations=[RELATION]), prodigy("Hm"))),
    ],
    "labelstudio": [
        *inputs(29, 38, 50, 51),
        *(file("a.json", SEVERAL[x]) for x in ("label studio", "its short form")),
        file("a.json", json.dumps(TASKS)),
    ],
    "parquet": [
        file("a.parquet", parquet(DATASET, SCHEMA)),
        file("a.parquet", parquet({"text": [TEXT, "Hm"], "spans": [DOCCANO[0]["entities"], []]})),
    ],
    "brat": [sample(BRAT, "a.ann"), sample(BRAT | FRAGMENTS), file("a.zip", bundled(BRAT))],
    "webanno": [*inputs(27), *(file("a.tsv", x) for x in (test_webanno.FILE, test_webanno.ACROSS))],
    "spacy": [file("a.spacy", docbin())],
    "pubtator": [*inputs(49), file("a.txt", test_pubtator.FILE)],
    "text": inputs(26, 40),
}
LABEL_NAMES = [
    sample({"en/a.jsonl": lines(NUMBERED), name: content}, "en/a.jsonl")
    for name, content in {
        "README.md": CARD,
        "dataset_info.json": json.dumps({"features": FEATURES}),
        "dataset_infos.json": json.dumps({"en": {"features": FEATURES}}),
        "label.json": json.dumps(BY_NAME),
    }.items()
]
PATTERN = [
    {"LOWER": {"IN": ["new", "old"]}, "OP": "?"},
    {"TEXT": {"REGEX": "Y.+"}},
    {"IS_TITLE": True},
]
WORD_LISTS = [
    file("a.txt", "Oslo\tLOC\nAda Lund\n/[A-Z]+/\tORG\n"),
    file("a.csv", "phrase,label\nOslo,LOC\nAda Lund,PER\n"),
    file("a.xlsx", workbook_bytes([["phrase", "label"], ["Oslo", "LOC"]])),
    file("a.jsonl", lines({"label": "LOC", "pattern": PATTERN}, {"label": "X", "pattern": "a b"})),
]
SHARES = [[0.9, 0.1], [0.25, 0.75]]
PROBABILITIES = [
    file("a.csv", "word,p_O,p_B-LOC\nTo,0.9,0.1\nOslo,25%,75%\n"),
    file("a.tsv", rows("word prediction confidence", "To O 0.9", "Oslo B-LOC 0.75")),
    file("a.jsonl", lines(TOKENS | {"probs": SHARES, "classes": ["O", "B-LOC"]})),
    file("a.jsonl", lines(TOKENS | {"probs": [{"O": 0.9}, {"O": 0.25, "B-LOC": 0.75}]})),
    file("a.npy", arrays(np.save, SHARES)),
    file("a.npz", arrays(np.savez_compressed, SHARES, SHARES[:1])),
]
PREDICTIONS = [
    file(
        "a.txt", "-DOCSTART- -X- O O\n\nTo TO O O\nOslo NNP B-LOC I-LOC\n-X- -X- O O\nGo VB O O\n"
    ),
    file("a.txt", rows("To TO TO", "Oslo NNP NN")),
]
RESULTS = [
    file("a.csv", "Results\n\nseed,f1\n1,93.5\n2,NaN\n"),
    file("a.xlsx", workbook_bytes([["seed", "f1"], [1, 93.5]])),
]
