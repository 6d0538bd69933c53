"""CoNLL-U, the format of Universal Dependencies. Chunk labels go in MISC, as ``Chunk=B-NP``."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.corpus import Sentence
from chunkstudio.formats.columns.splicing import OldToken, is_blank, whole_sentences
from chunkstudio.formats.draft import Draft
from chunkstudio.formats.grid import Grid, Row, collect, quoted
from chunkstudio.formats.options import ReadOptions
from chunkstudio.formats.text_files import BLANKS, Document, split_blanks

FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(FIELDS))
EMPTY = "_"
# A word, a range such as 2-3, or an empty node such as 5.1.
ID_PATTERN = re.compile(r"[0-9]+([-.][0-9]+)?")

_CHUNK = "Chunk="
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"}
    | {"PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
_UNWRITABLE = re.compile(r"[\t\f\v\r\n\0]|^ | $|^$")
_NODES = "multiword tokens and empty nodes"
_EXTRAS = {LEMMA: "lemmas", FEATS: "features", HEAD: "dependencies"}


def read(document: Document, options: ReadOptions, progress: Progress) -> Grid:
    # The two cells that `_rows` appends: XPOS or else UPOS, and the chunk label.
    defaults = {"word": FORM, "pos": len(FIELDS), "chunk": len(FIELDS) + 1}
    extras: set[str] = set()
    grid = collect(_rows(document, progress, extras), options.place_columns(defaults, FIELDS))
    columns = {
        role: column
        for role, column in grid.columns.items()
        if role == "word" or column.vocabulary != (EMPTY,)
    }
    chosen = {"columns": options.columns} if options.columns else {}
    return replace(grid, columns=columns, options=chosen, extras=tuple(sorted(extras)))


def column_names(_: Document) -> list[str]:
    return list(FIELDS)


def write(draft: Draft) -> str:
    draft.refuse(_UNWRITABLE.search, "it would be read as a break between fields or lines")
    corpus = draft.spelled
    universal = corpus.pos is not None and corpus.pos.where(UNIVERSAL_TAGS.__contains__).all()
    tag_field = UPOS if universal else XPOS
    if draft.source is not None:
        chosen = draft.source[1].place_columns({"word": FORM}, FIELDS)
        return draft.splice(read, is_blank, partial(_sentence_lines, chosen, tag_field))
    blocks = []
    for number in draft.progress.each(range(len(corpus))):
        sentence = corpus[number]
        lines = _sentence_lines({"word": FORM}, tag_field, sentence, [None] * len(sentence.words))
        comments = [f"# sent_id = {number + 1}", f"# text = {' '.join(sentence.words)}"]
        blocks.append("\n".join([*comments, *lines, "\n"]))
    return "".join(blocks)


def losses(draft: Draft) -> list[str]:
    if draft.source is None:
        return []
    grid = read(*draft.source, draft.progress)
    reshaped = int((~whole_sentences(draft.corpus, grid.offsets)).sum())
    if not reshaped or not {_EXTRAS[HEAD], _NODES}.intersection(grid.extras):
        return []
    return [
        "empty nodes, enhanced dependencies and heads that are gone, in sentences that "
        f"gained or lost words ({reshaped:,})"
    ]


def _rows(document: Document, progress: Progress, extras: set[str]) -> Iterator[Row]:
    unseen = dict(_EXTRAS)
    last_id, gap = "", None
    for number, line in document.lines(progress):
        text = line.strip(BLANKS)
        if not text:
            gap = number
            yield number, ()
            continue
        if text[0] == "#":
            extras.add("comments")
            continue
        cells = _cells(text)
        if len(cells) != len(FIELDS) or "" in cells or not ID_PATTERN.fullmatch(cells[ID]):
            raise _malformed(number, text, cells)
        if not cells[ID].isdigit():
            extras.add(_NODES)
            continue
        if cells[ID] == "1":
            yield number, ()  # A sentence starts here, even if the empty line is missing.
        elif gap and _follows(cells[ID], last_id):
            raise InputError(
                f"this empty line stands between words {last_id} and {cells[ID]} of a sentence. "
                "Remove it, or number the second sentence from 1.",
                line=gap,
            )
        last_id, gap = cells[ID], None
        for place in [place for place in unseen if cells[place] != EMPTY]:
            extras.add(unseen.pop(place))
        chunk, others = _split_misc(cells[MISC])
        if others:
            extras.add("the MISC field")
        if EMPTY not in (cells[UPOS], cells[XPOS]):
            extras.add("the second column of tags")
        yield number, [*cells, cells[UPOS] if cells[XPOS] == EMPTY else cells[XPOS], chunk]


def _follows(word_id: str, last_id: str) -> bool:
    return 0 < len(last_id) < 10 and word_id == str(int(last_id) + 1)


def _cells(line: str) -> list[str]:
    if "\t" not in line:
        return split_blanks(line, len(FIELDS))
    return [cell.strip(" ") for cell in line.strip(BLANKS).split("\t", len(FIELDS))]


def _malformed(number: int, line: str, cells: list[str]) -> InputError:
    if len(cells) != len(FIELDS):
        cause = f"{quoted(line)} does not have CoNLL-U's {len(FIELDS)} tab-separated fields."
    elif "" in cells:
        cause = f"the field {FIELDS[cells.index('')]} is empty. CoNLL-U writes {EMPTY} for that."
    else:
        cause = f"{quoted(cells[ID])} is not a word's number, a range or an empty node."
    return InputError(cause, line=number)


def _split_misc(misc: str) -> tuple[str, list[str]]:
    """The chunk label, and the other entries."""
    entries = [] if misc == EMPTY else misc.split("|")
    labels = [entry.removeprefix(_CHUNK) for entry in entries if entry.startswith(_CHUNK)]
    return labels[0] if labels else EMPTY, [e for e in entries if not e.startswith(_CHUNK)]


def _sentence_lines(
    chosen: Mapping[str, int], tag_field: int, sentence: Sentence, old: list[OldToken | None]
) -> list[str]:
    rows = [_cells(token.line) if token else [EMPTY] * len(FIELDS) for token in old]
    # Each of the file's words, by its sentence and ID there, has this ID now.
    ids = {(t.sentence, rows[at][ID]): str(at + 1) for at, t in enumerate(old) if t}
    same_words = all(
        token and token.sentence_length == len(old) and rows[at][ID] == str(at + 1)
        for at, token in enumerate(old)
    )
    lines = []
    for position, (token, cells) in enumerate(zip(old, rows, strict=True)):
        before = list(cells)
        _fill(cells, chosen, tag_field, sentence, position)
        if token is None:
            lines.append("\t".join(cells))
        elif same_words:
            lines += [*token.above, token.line if cells == before else "\t".join(cells)]
            lines += token.below
        else:
            if cells[HEAD] != "0":
                cells[HEAD] = ids.get((token.sentence, cells[HEAD]), EMPTY)
            cells[DEPS] = EMPTY
            lines += [*_renumbered_ranges(token, ids), "\t".join(cells)]
    return lines


def _fill(
    cells: list[str], chosen: Mapping[str, int], tag_field: int, sentence: Sentence, position: int
) -> None:
    """Put a token's values in the fields that they were read from."""
    cells[ID], cells[chosen["word"]] = str(position + 1), sentence.words[position]
    if sentence.pos is not None:
        tag = sentence.pos[position]
        in_upos = cells[XPOS] == EMPTY and (tag_field == UPOS or cells[UPOS] == tag)
        cells[chosen.get("pos", UPOS if in_upos else XPOS)] = tag
    label = EMPTY if sentence.chunks is None else sentence.chunks[position]
    old_label, others = _split_misc(cells[MISC])
    if "chunk" in chosen:
        cells[chosen["chunk"]] = label
    elif label != old_label:
        cells[MISC] = "|".join(others if label == EMPTY else [_CHUNK + label, *others]) or EMPTY


def _renumbered_ranges(token: OldToken, ids: Mapping[tuple[int, str], str]) -> Iterator[str]:
    """The multiword tokens that start at this word, if their words are all still there."""
    for line in token.above:
        if span := re.match(r"([0-9]{1,9})-([0-9]{1,9})\b", line):
            first, last = (ids.get((token.sentence, end)) for end in span.groups())
            if first and last and int(last) - int(first) == int(span[2]) - int(span[1]):
                yield f"{first}-{last}{line[span.end() :]}"
