"""Files in which another model says how likely each label is at each token."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chunkstudio.base.arrays import Floats
from chunkstudio.base.errors import ChunkStudioError, InputError, at_line
from chunkstudio.formats.bundles import members
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.records.json_file import records
from chunkstudio.formats.records.record import Record
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.standoff.record_documents import has_lone_surrogate
from chunkstudio.formats.suffixes import plain_suffix
from chunkstudio.formats.tables.cells import parse_number
from chunkstudio.formats.tables.delimited import FaultyRow
from chunkstudio.formats.tables.records import check_distinct, find_table
from chunkstudio.formats.text_files import InputFile, load_file, naming

_WORDS = ("word", "words", "form", "text", "token", "tokens")
_CHOICES = ("prediction", "predicted", "predictedlabel", "pred", "label", "tag")
_CONFIDENCES = ("probability", "prob", "confidence", "score")
_KEYS = ("probabilities", "probs", "pred_probs")
_NAME_KEYS = ("label_names", "classes")
_NO_LABELS = re.compile(
    r"((sent|sentence|token|word|doc|document)(id)?|id|index|start|end|unnamed\d*)"
)
_PREFIXED = re.compile(r"(?:p|prob|probability)(?:[_: ](.+)|\((.+)\))", re.IGNORECASE)
_NUMBER = re.compile(r"-?[\d.,]+(e[-+]?\d+)?%?", re.IGNORECASE)
_ROWS_JUDGED = 50
_SLACK = 0.05


class Scored(NamedTuple):
    # None if the file has numbers alone.
    words: list[str] | None
    labels: list[str]
    # (tokens, labels). A row sums to less than 1 where the file leaves labels out.
    shares: Floats


def read_probabilities(path: Path | str, options: ReadOptions) -> Scored | None:
    """None for a file that holds no probabilities, and may be a corpus."""
    suffix, names = plain_suffix(path), [x.strip() for x in options.label_names.split(",") if x]
    if Path(path).is_dir() or suffix in (".parquet", ".spacy"):
        return None
    with naming(path):
        file = load_file(path, options.encoding)
        if suffix in (".npy", ".npz"):
            return _of_arrays(file, names)
        return _of_records(file, names) if suffix in (".json", ".jsonl") else _of_table(file)


def _of_table(file: InputFile) -> Scored | None:
    """A column for each label, or one for the label and one for its probability."""
    sheet = find_table(file, lambda row: len(row) > 2 and any(plain_name(x) in _WORDS for x in row))
    rows = [(line, cells) for line, cells in sheet.rows if cells] if sheet else []
    if sheet is None or not rows:
        return None
    names = list(map(plain_name, sheet.header))
    word, choice, confidence = (
        next((names.index(each) for each in wanted if each in names), None)
        for wanted in (_WORDS, _CHOICES, _CONFIDENCES)
    )
    labels = {
        place: next(filter(None, match.groups())) if (match := _PREFIXED.fullmatch(x)) else x
        for place, x in enumerate(sheet.header)
        if x and place not in (word, choice, confidence) and not _NO_LABELS.fullmatch(names[place])
        if any(_NUMBER.fullmatch(cells[place]) for _, cells in rows[:_ROWS_JUDGED])
    }
    if word is None or (len(labels) < 2 and (choice is None or confidence is None)):
        return None
    check_distinct(list(labels.values()), labels.values())
    tokens = []
    for line, cells in rows:
        if isinstance(cells, FaultyRow):
            raise cells.fault
        with at_line(file.path or "", line):
            if len(labels) < 2 and choice is not None and confidence is not None:
                shares = {cells[choice]: _share(sheet.header[confidence], cells[confidence])}
            else:
                shares = {label: _share(label, cells[place]) for place, label in labels.items()}
            tokens.append(_checked(shares, is_whole=len(labels) > 1))
    return _assembled([cells[word] for _, cells in rows], tokens)


def _of_records(file: InputFile, names: list[str]) -> Scored | None:
    words: list[str] = []
    tokens: list[Mapping[str, float]] = []
    for record in records(file):
        if isinstance(record, InputError):
            raise record
        key = next((each for each in _KEYS if each in record.values), "")
        if not key and not tokens:
            return None
        with at_line(file.path or "", record.line):
            own, rows = (
                record.values.get("tokens", record.values.get("words")),
                record.values.get(key),
            )
            if not isinstance(own, list) or not isinstance(rows, list) or len(own) != len(rows):
                raise ChunkStudioError("tokens and probabilities must be lists of one length.")
            words += map(str, own)
            tokens += (_checked(_named(row, record, names), is_whole=False) for row in rows)
    return _assembled(words, tokens) if tokens else None


def _named(row: object, record: Record, names: list[str]) -> dict[str, float]:
    if isinstance(row, list):
        names = next((record.values[key] for key in _NAME_KEYS if key in record.values), names)
        _check_names(names, len(row))
        row = dict(zip(map(str, names), row, strict=True))
    if not isinstance(row, dict):
        raise ChunkStudioError('a token\'s probabilities are written as {"O": 0.9, "B-PER": 0.1}.')
    return {label: _share(label, str(share)) for label, share in row.items()}


def _of_arrays(file: InputFile, names: list[str]) -> Scored:
    """One array for the corpus, or as for cleanlab one for each sentence."""
    parts = [each.content for each in members(file).values()] or [file.content]
    try:
        with np.errstate(all="ignore"):
            arrays = [np.lib.format.read_array(io.BytesIO(each)) for each in parts]
            shares = np.vstack(arrays).astype(np.float32)
    except Exception:  # NumPy lets through whatever parsing a header raises.
        raise InputError("it must hold arrays of numbers, with a column for each label.") from None
    if not (shares.ndim == 2 and shares.size and _are_shares(shares)):
        raise InputError("each row must hold a token's probabilities, which sum to 1.")
    _check_names(names, shares.shape[1])
    return Scored(None, names, shares)


def _are_shares(rows: Floats) -> bool:
    is_in_range = rows.min() >= 0 and rows.max() <= 1 + _SLACK
    return bool(is_in_range and np.allclose(rows.sum(axis=1), 1, atol=_SLACK))


def _check_names(names: object, count: int) -> None:
    if not isinstance(names, list) or len(names) != count:
        raise InputError(
            f"its {count} probabilities for each token do not say which labels they are for. "
            "Save them with the labels' names, or name them in order",
            option="--label-names O,B-PER,I-PER",
        )


def _share(label: str, text: str) -> float:
    return parse_number(label, text, is_percentage=False) / (100 if text.endswith("%") else 1)


def _checked(shares: dict[str, float], *, is_whole: bool) -> dict[str, float]:
    if not all(map(str.strip, shares)) or any(map(has_lone_surrogate, shares)):
        raise ChunkStudioError("a probability has no label, or one that is no text.")
    total = sum(shares.values())
    if total > 1 + _SLACK or total < (1 - _SLACK) * is_whole:
        raise ChunkStudioError(
            f"a token's probabilities must sum to 1, and these sum to {total:g}."
        )
    return shares


def _assembled(words: list[str], tokens: Sequence[Mapping[str, float]]) -> Scored:
    labels = list(dict.fromkeys(label for token in tokens for label in token))
    shares = np.array([[token.get(x, 0) for x in labels] for token in tokens], dtype=np.float32)
    return Scored(words, labels, shares)
