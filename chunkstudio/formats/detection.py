"""Tells a file's format from its first lines, and from its extension where they leave doubt."""

import re
from collections.abc import Sequence
from pathlib import Path

from chunkstudio.corpus.schemes import is_label
from chunkstudio.formats.columns import conllu
from chunkstudio.formats.columns.conll import Layout
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.registry import format_with_suffix
from chunkstudio.formats.roles import (
    guess_roles,
    holds_chunks,
    is_header,
    looks_like_tags,
    named_roles,
    share,
)
from chunkstudio.formats.tables.records import find_table
from chunkstudio.formats.tables.workbooks import is_workbook
from chunkstudio.formats.tag_descriptions import tag_descriptions
from chunkstudio.formats.text import slash
from chunkstudio.formats.text_files import Document, plain_suffix, split_blanks
from chunkstudio.formats.trees import ptb as trees

_RECORD = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
# Opening brackets with their labels, down to a first tagged word or to a good depth.
_TREE = re.compile(r"(\(\s*+[^\s()]*+\s*+){2,20}+(\(|[^\s()]+\s*\)|(?<=LRB- \()\))")
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.?!。！？][\"'”’)]?$")
_CAPITAL_LABEL = re.compile(r"O$|[BIESLU][-_][A-Z]{2}")
_ENOUGH_ROWS = 10


def detect_format(document: Document, path: Path, options: ReadOptions) -> str:
    if options.file_format:
        return options.file_format
    return "xlsx" if is_workbook(document.content) else _text_format(document, path, options)


def _text_format(document: Document, path: Path, options: ReadOptions) -> str:
    named = format_with_suffix(plain_suffix(path))
    lines = [line for line in document.head[:400] if line.strip()]
    if _RECORD.match("\n".join(lines[:3])):
        return "jsonl"
    if options.tokenised:
        return "text"
    is_tagged_text = slash.tagged_share(document) > 0.6
    if _starts_with_tree(lines) and not is_tagged_text:
        return "ptb"
    if _is_conllu(lines):
        return "conllu"
    if table := find_table(document, is_header) or find_table(document, _names_both_layers):
        return "tsv" if table.separator == "\t" else "csv"
    if named in ("csv", "xlsx", "jsonl", "ptb", "text"):
        return named
    layout = Layout.of(document)
    if layout.tabs and _has_sentence_numbers(layout, document):
        return "tsv"
    if is_tagged_text:
        return "slash"
    if _has_labels(layout) and not _is_prose(layout, lines):
        return "conll"
    if _is_headless_table(lines):
        return "csv"
    if _is_columns(layout, document) or (named == "conll" and not _is_prose(layout, lines)):
        return "conll"
    return "text" if named in (None, "conll") else named


def _starts_with_tree(lines: Sequence[str]) -> bool:
    text = " ".join([line.strip()[:2_000] for line in lines if not trees.is_note(line)][:50])
    return _TREE.match(text) is not None


def _is_conllu(lines: Sequence[str]) -> bool:
    def is_row(line: str) -> bool:
        cells = line.strip().split("\t") if "\t" in line else split_blanks(line, 20)
        numbered = conllu.ID_PATTERN.fullmatch(cells[0]) is not None
        has_ten = numbered and len(cells) == len(conllu.FIELDS)
        return has_ten and (cells[conllu.HEAD].isdigit() or cells[conllu.HEAD] == conllu.EMPTY)

    return share((line for line in lines if line[0] != "#"), is_row) >= 0.5


def _names_both_layers(cells: Sequence[str]) -> bool:
    """A header, though it has no name that is known for the words."""
    return {"pos", "chunk"} <= named_roles(cells).keys() and not any(map(is_label, cells))


def _is_headless_table(lines: Sequence[str]) -> bool:
    """Rows such as ``cat,NN,B-NP``, which must not pass for prose."""
    ends = [re.split("[,;|]", line)[-1].strip('" ') for line in lines]
    return share(lines, re.compile("[,;|]").search) > 0.8 and holds_chunks(ends)


def _has_sentence_numbers(layout: Layout, document: Document) -> bool:
    """Whether a first column numbers the sentences, which no empty lines separate."""
    first = layout.sample[0]
    is_numbered = all(map(str.isdigit, first)) and 1 < len(set(first)) < len(first)
    return is_numbered and layout.width > 2 and all(map(str.strip, document.head[:-1]))


def _has_labels(layout: Layout) -> bool:
    """A few lines of prose may have "plan B" or "a U-turn" where a column of labels would be."""
    cells = {cell for place in layout.label_places for cell in layout.sample[place]}
    is_sure = layout.tabs or layout.width == 2 or any(map(_CAPITAL_LABEL.match, cells))
    return len(cells) > (0 if is_sure else 2)


def _is_columns(layout: Layout, document: Document) -> bool:
    """Whether a file with no chunk labels is a token a line, with or without a tag."""
    roles = guess_roles(layout.sample)
    words = layout.sample[roles["word"]]
    has_breaks = "." in words or "" in document.head[:-1]
    if layout.width == 1:
        # Scripts with no spaces also give one cell a line, but theirs are whole sentences.
        return layout.regularity == 1 and has_breaks and share(words, _SENTENCE_END.search) < 0.3
    is_regular = layout.regularity >= 0.7
    if "pos" not in roles:
        return is_regular and layout.tabs
    tags = layout.sample[roles["pos"]]
    if "".join(words).isupper() and len(set(tags)) == len(tags):
        return False
    if len(tags) > 1 and share(tags, _is_known_tag) > 0.5:
        return True  # Even with faulty rows, which are then refused.
    ends_sentences = share(layout.sample[-1], _SENTENCE_END.search) >= 0.5
    if not is_regular or ends_sentences or not looks_like_tags(tags):
        return False
    if layout.tabs:
        return True
    if len(words) < _ENOUGH_ROWS:
        # A few lines of prose may be equally long by chance, with a word in capitals in each.
        return len(words) > 1 and all(map(looks_like_tags, layout.sample[roles["word"] + 1 :]))
    # Lines written to a pattern draw their words from a small set, as a tagger does its tags.
    is_tokenised = "." in words or (has_breaks and layout.width == 2)
    return len(set(tags)) > 1 and (is_tokenised or share(tags, str.isupper) > 0.5)


def _is_known_tag(cell: str) -> bool:
    return cell in conllu.UNIVERSAL_TAGS or (cell.isalpha() and cell in tag_descriptions("pos"))


def _is_prose(layout: Layout, lines: Sequence[str]) -> bool:
    return not layout.tabs and layout.width > 1 and share(lines, _SENTENCE_END.search) > 0.5
