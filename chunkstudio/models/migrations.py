"""Brings the description in a model file of an earlier format up to date."""

from collections.abc import Callable
from typing import Any

Description = dict[str, Any]

FORMAT_VERSION = 2

# The CRF's templates as format 1 implied them. These stay as they are when today's change.
_ALWAYS = (
    "bias+0,word-2,word-1,word+0,word+1,word+2,word-1 word+0,word+0 word+1,"
    "shape+0,suffix2+0,suffix3+0,prefix3+0,"
)
_WITH_POS = (
    "pos-2,pos-1,pos+0,pos+1,pos+2,pos-2 pos-1,pos-1 pos+0,pos+0 pos+1,pos+1 pos+2,pos-1 pos+1,"
    "pos-2 pos-1 pos+0,pos-1 pos+0 pos+1,pos+0 pos+1 pos+2,"
    "word+0 pos-1,word+0 pos+0,word+0 pos+1,word-1 pos+0,word+1 pos+0,"
    "suffix3-1,suffix3+1,shape-1 shape+0 shape+1"
)
_WITHOUT_POS = (
    "cased+0,suffix1+0,suffix4+0,prefix1+0,prefix2+0,prefix4+0,"
    "shape-1,shape+1,shape-1 shape+0,shape+0 shape+1,shape-1 shape+0 shape+1,"
    "suffix2-1,suffix2+1,suffix3-1,suffix3+1,word-1 shape+0,shape+0 word+1,"
    "word-1 suffix2+0,suffix2+0 word+1,word-2 word-1,word+1 word+2"
)

# What an adapted tagger of format 1 could not have.
_NEW_FIELDS: dict[str, dict[str, object]] = {
    "ensemble.Ensemble": {"fixes": None},
    "ensemble.Taggers": {"head": None},
    "ensemble.Advice": {"patterns": [], "new_labels": [], "stand_ins": []},
}


def upgraded(description: Description) -> Description:
    for version in range(description["version"], FORMAT_VERSION):
        description = _MIGRATIONS[version](description)
    return description


def _from_format_1(description: Description) -> Description:
    """Format 2 names the kind of the layer and a CRF's templates, and has more kinds of advice."""
    kind = {"chunk": "spans", "pos": "tags"}[description["layer"]]
    return description | {"kind": kind, "model": _with_new_fields(description["model"])}


def _with_new_fields(tree: Any) -> Any:
    match tree:
        case {"class": "crf.Features", "fields": {"uses_pos": bool(uses_pos), "hashes": hashes}}:
            templates = (_ALWAYS + (_WITH_POS if uses_pos else _WITHOUT_POS)).split(",")
            return tree | {"fields": {"templates": templates, "hashes": hashes}}
        case {"class": str(name), "fields": dict(fields)} if name in _NEW_FIELDS:
            return tree | {"fields": _with_new_fields(fields) | _NEW_FIELDS[name]}
        case dict():
            return {key: _with_new_fields(branch) for key, branch in tree.items()}
    return tree


# By the format that each starts from.
_MIGRATIONS: dict[int, Callable[[Description], Description]] = {1: _from_format_1}
