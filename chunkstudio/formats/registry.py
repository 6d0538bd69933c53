"""The table of file formats."""

from collections.abc import Callable
from dataclasses import dataclass

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.columns import conll, conll_writer, conllu
from chunkstudio.formats.draft import Draft, Reader
from chunkstudio.formats.standoff import jsonl
from chunkstudio.formats.tables import spreadsheets as tables
from chunkstudio.formats.text import plain_text, slash
from chunkstudio.formats.text_files import Document
from chunkstudio.formats.trees import ptb as trees


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    # The first is the one that exports get.
    suffixes: tuple[str, ...]
    read: Reader
    write: Callable[[Draft], str | bytes] | None
    # Whether its writer copies from the source file, so that nothing in that is lost.
    splices: bool = False
    # How many layers it can hold, POS first, and what else its writer would lose.
    layer_count: int = 2
    losses: Callable[[Draft], list[str]] | None = None
    # The columns of a file among which the user may choose, in formats that have such.
    column_names: Callable[[Document], list[str]] | None = None


FORMATS = {
    each.name: each
    for each in (
        Format(
            "conll",
            "CoNLL columns",
            (".conll", ".iob", ".bio", ".iob2"),
            conll.read,
            conll_writer.write,
            splices=True,
            column_names=conll.column_names,
        ),
        Format(
            "conllu",
            "CoNLL-U",
            (".conllu",),
            conllu.read,
            conllu.write,
            splices=True,
            losses=conllu.losses,
            column_names=conllu.column_names,
        ),
        Format(
            "slash",
            "Tagged text (word/TAG)",
            (".pos", ".slash", ".tagged"),
            slash.read,
            slash.write,
            layer_count=1,
            losses=plain_text.losses,
        ),
        Format("ptb", "Penn Treebank trees", (".mrg", ".ptb", ".tree", ".trees"), trees.read, None),
        Format(
            "csv",
            "CSV table",
            (".csv",),
            tables.read,
            tables.write_csv,
            column_names=tables.column_names,
        ),
        Format(
            "tsv",
            "Tab-separated table",
            (".tsv", ".tab"),
            tables.read,
            tables.write_tsv,
            column_names=tables.column_names,
        ),
        Format(
            "xlsx",
            "Excel workbook",
            (".xlsx",),
            tables.read,
            tables.write_xlsx,
            column_names=tables.column_names,
        ),
        Format(
            "jsonl",
            "JSON Lines",
            (".jsonl", ".ndjson", ".json"),
            jsonl.read,
            jsonl.write,
            losses=jsonl.losses,
            column_names=jsonl.column_names,
        ),
        Format(
            "text",
            "Plain text",
            (".txt", ".text"),
            plain_text.read,
            plain_text.write,
            layer_count=0,
            losses=plain_text.losses,
        ),
    )
}


def format_named(name: str) -> Format:
    try:
        return FORMATS[name.lower()]
    except KeyError:
        choices = ", ".join(FORMATS)
        raise ChunkStudioError(f"Unknown format {name!r}. Choose from {choices}.") from None


def format_with_suffix(suffix: str) -> str | None:
    """The format that an extension stands for. ``.txt`` stands for none, as all kinds use it."""
    names = (each.name for each in FORMATS.values() if suffix in each.suffixes)
    return None if suffix == ".txt" else next(names, None)
