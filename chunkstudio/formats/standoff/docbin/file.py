"""The bytes of a DocBin: a table of hashed token attributes, in msgpack, in zlib.

No spaCy ``Doc`` is built. So whatever is not edited stays as it is, and no index from a file
reaches compiled code.
"""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chunkstudio.base.arrays import Mask
from chunkstudio.base.errors import InputError
from chunkstudio.formats.libraries import library_complaint, optional_module
from chunkstudio.formats.text_files import check_size

# What spaCy stores unless it is told otherwise, in its order.
USUAL_ATTRIBUTES = (
    *("ORTH", "NORM", "LEMMA", "POS", "TAG", "DEP", "ENT_IOB", "ENT_TYPE", "HEAD", "SENT_START"),
    *("ENT_KB_ID", "MORPH", "ENT_ID"),
)
# A key that spaCy passes over: the name of each layer by its place, the main ones first.
LAYER_NAMES = "layers"

_OPENING = re.compile(rb"[\x80-\x8f](\xa7version|\xa5attrs)")
_SPAN = struct.Struct(">QQQllll")
_NO_GROUPS, _NO_USER_DATA = b"\x90", b"\x80"
_PIECE = 1 << 16


class GroupSpan(NamedTuple):
    """A span of ``doc.spans``. The first three are hashes."""

    id: int
    kb_id: int
    label: int
    start: int
    stop: int
    start_character: int
    stop_character: int


class SpanGroup(NamedTuple):
    name: str
    attributes: dict[str, Any]
    spans: list[GroupSpan]


@dataclass
class Doc:
    # A field for each attribute. Those that the file lacks are 0, which means none.
    tokens: NDArray[np.void]
    spaces: Mask
    cats: Any = field(default_factory=dict)
    flags: dict[str, Any] = field(default_factory=lambda: {"has_unknown_spaces": False})
    packed_groups: bytes = _NO_GROUPS
    packed_user_data: bytes | None = None

    @classmethod
    def blank(cls, spaces: list[bool]) -> "Doc":
        return cls(np.zeros(len(spaces), _row_type(USUAL_ATTRIBUTES)), np.array(spaces, bool))

    def signed(self, attribute: str) -> NDArray[np.int64]:
        """HEAD and SENT_START may be negative."""
        return self.tokens[attribute].view(np.int64)

    def groups(self) -> dict[str, SpanGroup]:
        if self.packed_groups in (b"", _NO_GROUPS):
            return {}
        stored = _unpacked(self.packed_groups)
        # Until spaCy 3.3 they were a list, and each one's key was its name.
        keyed = dict.fromkeys(stored) if isinstance(stored, list) else stored
        groups = {}
        for packed, keys in keyed.items():
            group = _unpacked(packed)
            spans = [GroupSpan(*_SPAN.unpack(each)) for each in group["spans"]]
            for key in keys or [group["name"]]:
                groups[str(key)] = SpanGroup(group["name"], dict(group["attrs"]), spans)
        return groups

    def set_groups(self, groups: dict[str, SpanGroup]) -> None:
        keyed: dict[bytes, list[str]] = {}
        for key, (name, attributes, spans) in groups.items():
            group = {"name": name, "attrs": attributes, "spans": [_SPAN.pack(*x) for x in spans]}
            keyed.setdefault(packed(group), []).append(key)
        self.packed_groups = packed(keyed) if keyed else _NO_GROUPS

    def user_data(self) -> dict[object, object]:
        if self.packed_user_data in (None, _NO_USER_DATA):
            return {}
        return dict(_unpacked(self.packed_user_data or b"", use_list=False))


class Strings:
    """What the hashes stand for."""

    def __init__(self, strings: Iterable[str] = ()) -> None:
        self._hash = optional_module("spacy.strings").get_string_id
        self._by_hash = {at: name for name, at in optional_module("spacy.symbols").IDS.items()}
        self.stored: dict[str, int] = {}
        for each in strings:
            self.add(str(each))

    def __getitem__(self, code: int) -> str:
        return str(self._by_hash[code])

    def add(self, string: str) -> int:
        if string not in self.stored:
            self.stored[string] = self._hash(string)
            self._by_hash[self.stored[string]] = string
        return self.stored[string]


@dataclass
class DocBin:
    docs: list[Doc] = field(default_factory=list)
    strings: Strings = field(default_factory=Strings)
    attributes: tuple[str, ...] = USUAL_ATTRIBUTES
    # The file's other keys.
    header: dict[str, Any] = field(default_factory=lambda: {"version": "0.1"})

    @classmethod
    def load(cls, content: bytes) -> "DocBin":
        if not is_docbin(content):
            raise InputError("this is no DocBin, which is what spaCy's DocBin.to_disk writes.")
        names = {number: name for name, number in optional_module("spacy.attrs").IDS.items()}
        with damage_of("the DocBin"):
            message = _unpacked(_inflated(content))
            attributes = tuple(names[number] for number in message.pop("attrs"))
            strings = Strings(message.pop("strings"))
            return cls(list(_docs(message, attributes)), strings, attributes, message)

    def to_bytes(self) -> bytes:
        tokens = np.concatenate([doc.tokens for doc in self.docs], dtype=self.docs[0].tokens.dtype)
        added = (x for x in USUAL_ATTRIBUTES if x not in self.attributes and tokens[x].any())
        attributes = [*self.attributes, *added]
        message = {
            **self.header,
            "attrs": [int(optional_module("spacy.attrs").IDS[each]) for each in attributes],
            "tokens": np.column_stack([tokens[each] for each in attributes]).tobytes(),
            "spaces": np.concatenate([doc.spaces for doc in self.docs]).tobytes(),
            "lengths": np.array([len(doc.tokens) for doc in self.docs], "<i4").tobytes(),
            "strings": sorted(self.strings.stored),
            "cats": [doc.cats for doc in self.docs],
            "flags": [doc.flags for doc in self.docs],
            "span_groups": [doc.packed_groups for doc in self.docs],
        }
        if any(doc.packed_user_data for doc in self.docs):
            message["user_data"] = [doc.packed_user_data or _NO_USER_DATA for doc in self.docs]
        # A file is known by its first key.
        return zlib.compress(packed({"version": "0.1", **message}))


def is_docbin(content: bytes) -> bool:
    try:
        return _OPENING.match(zlib.decompressobj().decompress(content[:1024], 16)) is not None
    except zlib.error:
        return False


def packed(value: object) -> bytes:
    return bytes(optional_module("srsly.msgpack").dumps(value, use_bin_type=True))


@contextmanager
def damage_of(what: str, line: int | None = None) -> Iterator[None]:
    """Whatever in a file has the wrong type, size or key raises one of these."""
    try:
        yield
    except (
        *(ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError),
        *(struct.error, zlib.error),
    ) as error:
        cause = f"{type(error).__name__}: {library_complaint(error)}"
        raise InputError(f"{what} is damaged ({cause}).", line=line) from None


def _unpacked(content: bytes, *, use_list: bool = True) -> Any:
    return optional_module("srsly.msgpack").loads(content, raw=False, use_list=use_list)


def _inflated(content: bytes) -> bytes:
    """It is measured before it is kept, so that a small file cannot fill the memory."""
    stream, size = zlib.decompressobj(), 0
    for start in range(0, len(content), _PIECE):
        if not stream.eof:
            check_size(size := size + len(stream.decompress(content[start : start + _PIECE])))
    return zlib.decompress(content, bufsize=size)


def _docs(message: dict[str, Any], attributes: tuple[str, ...]) -> Iterator[Doc]:
    """Takes what belongs to the documents out of the message."""
    stored = np.frombuffer(message.pop("tokens"), _row_type(attributes))
    check_size(len(stored) * _row_type(USUAL_ATTRIBUTES).itemsize)
    tokens = np.zeros(len(stored), _row_type(dict.fromkeys([*attributes, *USUAL_ATTRIBUTES])))
    tokens[list(attributes)] = stored
    spaces = np.frombuffer(message.pop("spaces"), np.uint8) != 0
    lengths = np.frombuffer(message.pop("lengths"), "<i4")
    if not lengths.sum() == len(tokens) == len(spaces) or (lengths < 0).any():
        raise ValueError("the documents' lengths do not add up to the tokens")
    bounds = pairwise([0, *lengths.cumsum().tolist()])
    cats, flags, groups, user_data = (
        message.pop(key, None) or [default] * len(lengths)
        for key, default in (("cats", {}), ("flags", {}), ("span_groups", b""), ("user_data", None))
    )
    for (start, stop), *rest in zip(bounds, cats, flags, groups, user_data, strict=True):
        doc = Doc(tokens[start:stop], spaces[start:stop], *rest)
        if doc.flags.get("has_unknown_spaces"):
            doc.spaces[:] = True
        yield doc


def _row_type(attributes: Iterable[str]) -> "np.dtype[np.void]":
    return np.dtype([(each, "<u8") for each in attributes])
