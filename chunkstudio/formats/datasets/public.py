"""The public corpora that the papers' experiments need, each fetched and prepared in one step."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import cache_folder
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.formats.datasets.archives import Archive
from chunkstudio.formats.reading import ReadOptions, parse_corpus, read_corpus
from chunkstudio.formats.text_files import InputFile, naming
from chunkstudio.formats.writing import write_corpus

CONLL2000 = Archive(
    "conll2000", "01e65164f268366e7caa0db92332a1955d081908c87016e2c7640c3c5279b7cd", 756_607
)
TREEBANK = Archive(
    "treebank", "9da92d76c3666cfb6cddeaed0f7e86b344cce0f0928a286d439e555f19c37399", 1_740_034
)
SWITCHBOARD = Archive(
    "switchboard", "6a1a22b659e2fe616129addab0e7967335e67c7dae6a6e63be10778dd0455d06", 791_161
)

_CONLL2000_FINGERPRINTS = ("1cc9cfc248d2ebcb", "0eb3f92b237bf343")
_BRACKET_TAGS = {"(": "-LRB-", ")": "-RRB-"}
_SWITCHBOARD_TAGS = {"BES": "VBZ", "HVS": "VBZ", "XX": "SYM"}
_POOL_CALLS = 24


@dataclass(frozen=True)
class Dataset:
    title: str
    description: str
    terms: str
    # Whether the terms restrict its use, so that the user must see them first.
    asks_consent: bool
    archives: tuple[Archive, ...]
    corpus_names: tuple[str, ...]
    build: Callable[[Mapping[str, Archive], Progress], list[Corpus]]

    @property
    def download_bytes(self) -> int:
        """How much is not yet on this computer."""
        return sum(each.size for each in self.archives if not each.is_on_this_computer)


def load_dataset(key: str, progress: Progress = SILENT) -> list[Corpus]:
    """The dataset's corpora. Each is kept as a file in the cache, for commands to name."""
    if key not in DATASETS:
        raise ChunkStudioError(f"Unknown dataset {key!r}. Choose from {', '.join(DATASETS)}.")
    dataset = DATASETS[key]
    built = dataset.build({each.name: each for each in dataset.archives}, progress.part(0, 0.7))
    progress.update(0.7, f"Preparing {dataset.title}")
    corpora = []
    for name, corpus in zip(dataset.corpus_names, built, strict=True):
        path = _cache_path(name)
        write_corpus(corpus, path, progress=progress.quiet())
        corpora.append(read_corpus(path, ReadOptions("conll"), progress.quiet()).renamed(name))
    return corpora


def is_conll2000(train: Corpus, test: Corpus) -> bool:
    """Whether these are the unedited sets on which Osborne's figures were measured."""
    return (train.fingerprint, test.fingerprint) == _CONLL2000_FINGERPRINTS


def _cache_path(name: str) -> Path:
    folder = cache_folder() / "corpora"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChunkStudioError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    return folder / f"{name.lower().replace(' ', '-')}.conll"


def _parsed(archive: Archive, pattern: str, file_format: str, progress: Progress) -> list[Corpus]:
    files = list(archive.read(pattern, progress.part(0, 0.8)).items())
    return [
        parse_corpus(file, path, ReadOptions(file_format), progress.quiet())
        for path, file in progress.part(0.8, 1).each(files)
    ]


def _conll2000(archives: Mapping[str, Archive], progress: Progress) -> list[Corpus]:
    train = _parsed(archives["conll2000"], "train.txt", "conll", progress.part(0, 0.9))
    return train + _parsed(archives["conll2000"], "test.txt", "conll", progress.part(0.9, 1))


def _wsj(archives: Mapping[str, Archive], progress: Progress) -> list[Corpus]:
    parts = _conll2000(archives, progress.part(0, 0.4))
    parts += _parsed(archives["treebank"], "combined/wsj_*.mrg", "ptb", progress.part(0.4, 1))
    whole = Corpus.concatenate(parts)
    words = whole.words.map(lambda word: re.sub(r"\\([/*])", r"\1", word))
    tags = whole.column("pos").map(lambda tag: _BRACKET_TAGS.get(tag, tag))
    return [Corpus.of(words, whole.offsets).with_column("pos", tags)]


def _switchboard(archives: Mapping[str, Archive], progress: Progress) -> list[Corpus]:
    ((path, file),) = archives["switchboard"].read("tagged", progress).items()
    with naming(path):
        calls = [list(_call_sentences(call)) for call in _calls(file)]
    return [
        Corpus.from_sentences(sentence for call in part for sentence in call)
        for part in (calls[:_POOL_CALLS], calls[_POOL_CALLS:])
    ]


def _calls(file: InputFile) -> list[str]:
    return re.split(r"\n\s*\n", file.text.strip())


def _call_sentences(call: str) -> Iterator[Sentence]:
    """A turn is a line such as ``A.1: Oh/UH ./.``, and ends a sentence."""
    for turn in call.split("\n"):
        tokens = [token.rpartition("/") for token in turn.split()[1:]]
        words = [word for word, _, _ in tokens]
        tags = _penn_tags(words, [tag for _, _, tag in tokens])
        start = 0
        for stop, word in enumerate(words, start=1):
            if word in (".", "?", "!") or stop == len(words):
                yield Sentence(words[start:stop], tags[start:stop])
                start = stop


def _penn_tags(words: list[str], tags: list[str]) -> list[str]:
    """``^`` marks a mistyped word, and ``GW`` a piece of the word that follows."""
    penn: list[str] = []
    for word, tag in zip(reversed(words), reversed(tags), strict=True):
        tag = tag.lstrip("^").partition("^")[0]
        if tag == "GW":
            tag = penn[-1] if penn else "SYM"
        penn.append(
            "TO" if (word.lower(), tag) == ("to", "IN") else _SWITCHBOARD_TAGS.get(tag, tag)
        )
    return penn[::-1]


DATASETS = {
    "conll2000": Dataset(
        "CoNLL-2000",
        "Wall Street Journal text with POS tags and chunks: 211,727 tokens to train on and 47,377 "
        "to test on.",
        "Made by Erik Tjong Kim Sang and Sabine Buchholz (2000) from the Penn Treebank.",
        False,
        (CONLL2000,),
        ("CoNLL-2000 train", "CoNLL-2000 test"),
        _conll2000,
    ),
    "wsj": Dataset(
        "WSJ source",
        "353,188 tokens of Wall Street Journal text with POS tags, to train a tagger on: "
        "CoNLL-2000, then NLTK's sample of the Penn Treebank.",
        "The Penn Treebank sample is © 1995 Linguistic Data Consortium, and is for non-commercial "
        "use only. CoNLL-2000 was made from the Penn Treebank by Erik Tjong Kim Sang and Sabine "
        "Buchholz (2000).",
        True,
        (CONLL2000, TREEBANK),
        ("WSJ source",),
        _wsj,
    ),
    "switchboard": Dataset(
        "Switchboard sample",
        "36 telephone calls with POS tags, to adapt a tagger to: a pool of 24 calls and a test set "
        "of 12. The tags are mapped to the Penn Treebank's.",
        "The transcripts are © 2000 University of Pennsylvania, and the annotations belong to "
        "their authors. They may be used under the Open Content License "
        "(http://opencontent.org/opl.shtml).",
        True,
        (SWITCHBOARD,),
        ("Switchboard pool", "Switchboard test"),
        _switchboard,
    ),
}
