"""What integer tags stand for: as the user says, or as Hugging Face keeps it beside a dataset."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from chunkstudio.base.errors import InputError
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.text_files import InputFile, naming, read_text

Names = Mapping[str, Sequence[str]]

# The key of names that are for whichever column has the main labels.
MAIN_COLUMN = ""
NAMES_OPTION = "--label-names O,B-PER,I-PER"

_CARD = "README.md"
# In the order in which they are believed. The last is T-NER's.
_NAMING_FILES = ("dataset_info.json", _CARD, "dataset_infos.json", "label.json")
# Files that describe a dataset, and have none of its records.
METADATA_FILES = frozenset({*_NAMING_FILES, "dataset_dict.json", "state.json"})

# A dataset's own folder is two above data/train/0000.parquet.
_FOLDERS_SEARCHED = 3
_COLUMN = r"\s*(\w[\w.-]*)\s*="
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)


def label_names(file: InputFile, options: ReadOptions) -> Names:
    """Each column's names in the order of their numbers, by the column's key in lower case."""
    data = file.path.absolute() if file.path else None
    if options.label_names.strip():
        return _given(options.label_names.strip(), data)
    for folder in data.parents[:_FOLDERS_SEARCHED] if data else ():
        for path in (folder / name for name in _NAMING_FILES):
            if _is_file(path) and (names := _in_file(path, data)):
                return names
    return {}


def feature_names(features: object) -> Names:
    """The names that a dataset's features give to its lists of integers."""
    if isinstance(features, list):
        features = {_first(each, "name"): each for each in features if _has_name(each)}
    found = {}
    for key, feature in features.items() if isinstance(features, dict) else ():
        names = _listed(label["names"]) if (label := _class_label(feature)) else []
        if not are_numbers(names):
            found[key.lower()] = names
    return found


def are_numbers(names: Sequence[object]) -> bool:
    """A ClassLabel that was given only its size is named by its numbers, which says nothing."""
    return list(names) == [str(number) for number in range(len(names))]


def _class_label(feature: object) -> dict[str, Any] | None:
    """The part that has the names, of a list of ClassLabel as JSON or a dataset card spells it."""
    if isinstance(feature, list) and len(feature) == 1:
        item = feature[0]
    else:
        item = _first(feature, "feature", "list", "sequence", "large_list")
    item = _first(item, "dtype") or item
    item = _first(item, "class_label") or item
    return item if isinstance(_first(item, "names"), list | dict) else None


def _given(text: str, data: Path | None) -> Names:
    if _is_file(text) or not re.match(_COLUMN, text):
        return _given_once(text, data)
    _, *parts = re.split(f"(?:^|;){_COLUMN}", text.removesuffix(";"))
    names = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        found = _given_once(value.strip(), data)
        if not (chosen := found.get(key.lower()) or found.get(MAIN_COLUMN)):
            raise InputError(f"it has no names for {key}.", value.strip())
        names[key.lower()] = chosen
    return names


def _given_once(text: str, data: Path | None) -> Names:
    if _is_json(text):
        names = _in_json(text, data)
    elif "," in text and not _is_file(text):
        names = {MAIN_COLUMN: _listed(text.removesuffix(",").split(","))}
    elif _is_file(text):
        names = _in_file(Path(text), data)
    else:
        cause = f"{text!r} is neither a list of label names nor a file. List them from 0."
        raise InputError(cause, option=NAMES_OPTION)
    if not names:
        raise InputError(f"{text!r} has no label names. List them from 0.", option=NAMES_OPTION)
    return names


def _in_file(path: Path, data: Path | None) -> Names:
    with naming(path):
        text = read_text(path)
        if path.suffix.lower() == ".md":
            return _agreed(dict(_card_configurations(text)), data)
        if path.suffix.lower() == ".json" or _is_json(text):
            return _in_json(text, data)
        return {MAIN_COLUMN: _listed(text.strip().split("\n"))}


def _in_json(text: str, data: Path | None) -> Names:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the label names are not valid JSON ({error}).") from None
    if not isinstance(value, dict):
        return {MAIN_COLUMN: names} if (names := _listed(value)) else {}
    if "features" in value:
        return feature_names(value["features"])
    if configurations := {key: x["features"] for key, x in value.items() if _first(x, "features")}:
        return _agreed(configurations, data)
    table = _first(value, "id2label", "label2id") or value
    return {MAIN_COLUMN: _listed(table)} if _numbered(table) else {}


def _card_configurations(card: str) -> Iterator[tuple[str, object]]:
    matter = _FRONT_MATTER.match(card)
    if not (matter and "class_label" in matter[1]):
        return
    import yaml

    try:
        # This loader leaves every value a string: the tag NO is not false.
        found = _first(yaml.load(matter[1], yaml.BaseLoader), "dataset_info")
    except (yaml.YAMLError, RecursionError):
        cause = "the YAML that names the labels cannot be read. Correct it, or list them from 0."
        raise InputError(cause, option=NAMES_OPTION) from None
    for each in found if isinstance(found, list) else [found]:
        name = _first(each, "config_name")
        yield name if isinstance(name, str) else "default", _first(each, "features")


def _agreed(configurations: Mapping[str, object], data: Path | None) -> Names:
    """The names of the configuration in whose folder the data lies, or else those of them all."""
    folders = [each.name for each in data.parents[: _FOLDERS_SEARCHED - 1]] if data else []
    own = [name for name in folders if name in configurations][:1]
    found: dict[str, tuple[str, Sequence[str]]] = {}
    for configuration in own or configurations:
        for key, names in feature_names(configurations[configuration]).items():
            rival, known = found.setdefault(key, (configuration, names))
            if known != names:
                raise InputError(
                    f"the configurations {rival} and {configuration} give {key} different names. "
                    "Put the data in a folder that is named as its configuration, or list them.",
                    option=NAMES_OPTION,
                )
    return {key: names for key, (_, names) in found.items()}


def _listed(names: object) -> list[str]:
    """From a list, or a table of names by number or of numbers by name."""
    if by_number := _numbered(names):
        if gap := set(range(len(by_number))) - by_number.keys():
            raise InputError(f"no label name has the number {min(gap)}.")
        names = [by_number[number] for number in range(len(by_number))]
    if not (isinstance(names, list) and all(isinstance(name, str | int) for name in names)):
        raise InputError("the label names are neither a list nor a table with their numbers.")
    listed = [str(name).strip() for name in names]
    if "" in listed:
        raise InputError(f"the label name for the number {listed.index('')} is empty.")
    return listed


def _numbered(table: object) -> dict[int, object]:
    """Negative numbers mark padding, and name no label."""
    if not isinstance(table, dict):
        return {}
    for pairs in (list(table.items()), [(number, name) for name, number in table.items()]):
        if all(re.fullmatch(r"-?[0-9]{1,9}", str(number)) for number, _ in pairs):
            return {int(number): name for number, name in pairs if int(number) >= 0}
    return {}


def _first(table: object, *keys: str) -> Any:
    return next((table[x] for x in keys if x in table), None) if isinstance(table, dict) else None


def _has_name(feature: object) -> bool:
    return isinstance(_first(feature, "name"), str)


def _is_json(text: str) -> bool:
    """A list of names may start with [PAD]."""
    return re.match(r'\s*[\[{]\s*"', text) is not None


def _is_file(path: Path | str) -> bool:
    # Unlike pathlib's, this test takes a name that is too long for a file's.
    return os.path.isfile(path)  # noqa: PTH113
