"""A record of JSON, Parquet or a table of texts: values by key."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from chunkstudio.formats.documents import DOCUMENT_NAMES
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.options import DECLARATION_KEY, declared_choices
from chunkstudio.formats.roles import plain_name
from chunkstudio.formats.standoff.record_documents import has_lone_surrogate

# What the first release wrote, in this order.
RELEASED_KEYS = WORDS_KEY, POS_KEY, CHUNK_KEY = ("tokens", "pos_tags", "chunk_tags")
# Prodigy, doccano and Label Studio keep what they know of a text under these.
METADATA_KEYS = ("meta", "metadata", "data")

# Copying a value takes a few of Python's thousand frames for each level.
MAX_NESTING = 100

Values = dict[str, Any]


class Record(NamedTuple):
    line: int
    # By key in lower case.
    values: Mapping[str, Any]
    as_spelled: Mapping[str, Any]
    # Whether it is spaCy's ``[text, {"entities": …}]``, which takes no further keys.
    is_pair: bool = False

    @classmethod
    def of(cls, line: int, values: Mapping[str, Any], *, is_pair: bool = False) -> "Record":
        return cls(line, {key.lower(): value for key, value in values.items()}, values, is_pair)

    def name(self, key: str) -> str:
        """The value under a key as an id, if it can be one."""
        return str(value) if is_scalar(value := self.values.get(key)) else ""

    def metadata(self, id_key: str, text: str | None) -> Values:
        """Its plain values, and those of its ``meta``, other than its id and its text."""
        found: Values = {}
        for holder in METADATA_KEYS:
            if isinstance(nested := self.values.get(holder), dict):
                found |= {k: v for k, v in nested.items() if v is not text and is_scalar(v)}
        for key, value in self.as_spelled.items():
            if not isinstance(value, list) and value is not text and is_scalar(value):
                is_declaration = key == DECLARATION_KEY and declared_choices(value)
                found |= {} if is_declaration or key.lower() == id_key else {key: value}
        return {key: value for key, value in found.items() if not has_lone_surrogate(key)}


def spelled_key(values: Mapping[str, Any], key: str) -> str:
    """A lower-case key as the record spells it, if it has it."""
    return key if key in values else next((each for each in values if each.lower() == key), key)


def filled_keys(records: Iterable[Record]) -> list[str]:
    filled = (key for each in records for key, value in each.values.items() if value is not None)
    return list(dict.fromkeys(filled))


def unread_keys(records: Sequence[Record], used: Collection[str], *, documents: bool) -> list[str]:
    """The keys that hold something which the corpus does not, each as a title."""

    def is_held(key: str, value: object) -> bool:
        nested = value.values() if key in METADATA_KEYS and isinstance(value, dict) else [value]
        return value in (None, [], {}) or (documents and all(map(is_scalar, nested)))

    keys = (k for x in records for k, v in x.values.items() if k not in used and not is_held(k, v))
    return list(map(key_title, dict.fromkeys(keys)))


def as_number(name: str) -> int | str:
    """An id as JSON would have had it."""
    return int(name) if re.fullmatch(r"0|[1-9][0-9]{0,14}", name) else name


def key_title(key: str) -> str:
    return f"the key {quoted(key)}"


def document_key(keys: Collection[str]) -> str | None:
    """The key that says which document a record is in."""
    plain = {plain_name(key): key for key in reversed(list(keys))}
    return next((plain[name] for name in DOCUMENT_NAMES if name in plain), None)


def is_too_deep(value: object, spelled: str) -> bool:
    """Few have enough brackets in their spelling to need looking into."""
    if spelled.count("[") + spelled.count("{") <= MAX_NESTING:
        return False
    level = [value]
    for _ in range(MAX_NESTING):
        items = (each.values() if isinstance(each, dict) else items_in(each) for each in level)
        level = [x for each in items for x in each if isinstance(x, list | dict)]
    return bool(level)


def items_in(value: object) -> list[Any]:
    """Where a list belongs, anything else counts as an empty one."""
    return value if isinstance(value, list) else []


def objects_in(value: object) -> list[Values]:
    return [each for each in items_in(value) if isinstance(each, dict)]


def is_strings_or_null(value: object) -> bool:
    return value is None or (isinstance(value, list) and set(map(type, value)) <= {str})


def is_scalar(value: object) -> bool:
    """NaN is not, as no other JSON reader takes it."""
    if isinstance(value, str):
        return not has_lone_surrogate(value)
    return isinstance(value, int) or (isinstance(value, float) and value - value == 0)
