"""JSON Lines: a sentence a record, as tokens with tags or as text with character spans."""

import json
import re
from collections.abc import Iterator, Mapping

from chunkstudio.corpus.layer import ALIAS_KINDS
from chunkstudio.formats.export import Export, WrittenLayer
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.layer_names import USUAL_KINDS
from chunkstudio.formats.options import DECLARATION_KEY, DEFAULT_OPTIONS, WORD, choices_text
from chunkstudio.formats.sources import is_first_release, paired, source_layers, source_roles
from chunkstudio.formats.standoff import jsonl_reader
from chunkstudio.formats.text_files import InputFile

_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_WORD_KEY = "tokens"
# JSON allows these in a string, but many readers take them for line ends.
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")


def recognise(head: Head) -> Claim | None:
    claim = Claim(Sureness.OPENING, "it starts with a JSON record")
    return claim if _OPENING.match("\n".join(head.lines[:3])) else None


def write(export: Export) -> str:
    layers = _keyed_layers(export)
    text = "".join(_lines(export, layers, {}))
    if export.is_plain and all(layer.name in USUAL_KINDS for layer in export.layers):
        return text
    sample = jsonl_reader.default_sample(InputFile(text.encode(errors="replace")))
    keys = list(sample.names)
    written = {keys.index(key.lower()): x for key, x in layers.items() if key.lower() in keys}
    if not (misread := export.misread(sample.plan(DEFAULT_OPTIONS), written)):
        return text
    choices = (layer.choice(key) for key, layer in layers.items() if layer.name in misread)
    return "".join(_lines(export, layers, {DECLARATION_KEY: choices_text(choices)}))


def losses(export: Export) -> list[str]:
    """Records are written in one shape, which the program that made the file may not read."""
    source = export.corpus.source
    if source is None or source.format != export.file_format:
        return []
    if "columns" not in source.options:
        had_no_documents = is_first_release(source)
        return ["the records' text and character offsets, which become tokens"] * had_no_documents
    roles = source_roles(source)
    origins = paired(export.corpus, source_layers(source))
    keys = {roles[WORD]: _WORD_KEY}
    for key, layer in _keyed_layers(export).items():
        if (origin := origins.get(layer.name)) and (
            old := origin.column or roles.get(origin.alias)
        ):
            keys[old] = key
    written = {key.lower() for key in _keyed_layers(export)} | {_WORD_KEY}
    renamed = {old: new for old, new in keys.items() if old not in written}
    return [f"the name {quoted(old)}, which becomes {quoted(new)}" for old, new in renamed.items()]


def _keyed_layers(export: Export) -> dict[str, WrittenLayer]:
    return {f"{title}_tags": layer for title, layer in export.titled_layers}


def _lines(
    export: Export, layers: Mapping[str, WrittenLayer], ending: Mapping[str, str]
) -> Iterator[str]:
    corpus = export.corpus
    absent = dict.fromkeys(f"{role}_tags" for role in ALIAS_KINDS)
    for number in export.progress.each(range(len(corpus))):
        bounds = corpus.bounds(number)
        labels = {
            key: layer.labels.strings(*bounds) if layer.labelled[number] else None
            for key, layer in layers.items()
        }
        record = {_WORD_KEY: corpus.words.strings(*bounds), **absent, **labels, **ending}
        yield _LINE_SEPARATOR.sub(_escaped, json.dumps(record, ensure_ascii=False)) + "\n"


def _escaped(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


FORMAT = Format(
    "jsonl",
    "JSON Lines",
    (".jsonl", ".ndjson", ".json"),
    recognise,
    jsonl_reader.read,
    write,
    surest=Sureness.OPENING,
    has_nulls=True,
    losses=losses,
    column_names=lambda file: list(jsonl_reader.default_sample(file).names),
)
