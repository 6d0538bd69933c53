"""Reads Penn Treebank trees, in brackets, as chunks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from chunkstudio.base.errors import InputError
from chunkstudio.base.limits import MAX_SENTENCE_TOKENS, MAX_TREE_DEPTH
from chunkstudio.base.progress import Progress
from chunkstudio.corpus.layer import CHUNK, POS
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.grid import (
    Grid,
    NumberedCells,
    collect,
    quoted,
    sentence_rows,
    sentence_too_long,
)
from chunkstudio.formats.layer_columns import ColumnPlan, Evidence
from chunkstudio.formats.options import WORD, ReadOptions
from chunkstudio.formats.text import slash
from chunkstudio.formats.text_files import InputFile
from chunkstudio.formats.trees.chunks import Node, chunk_tree

# A tagged word, an opening bracket with its label, a closing bracket, or stray text.
# Some parsers leave a bracket that is a word unescaped: (-LRB- ().
_PIECE = re.compile(
    r"\(\s*([^\s()]+)\s+([^\s()]+|(?<=RB- )[()])\s*\)|(\()\s*([^\s()]*)|(\))|[^\s()]+", re.ASCII
)
# Opening brackets with their labels, down to a first tagged word or to a good depth.
_TREE = re.compile(r"(\(\s*+[^\s()]*+\s*+){2,20}+(\(|[^\s()]+\s*\)|(?<=LRB- \()\))")
# Copyright banners, comments, and the tags that some treebanks put around their trees.
_NOTE = re.compile(r"\*x\*|[#;%<]")
# Traces, and the marks of turns, sentence units and editing that speech treebanks add.
_NOT_SPEECH = frozenset({"-NONE-", "CODE", "SU", "-DFL-", "ID"})


def recognise(head: Head) -> Claim | None:
    lines = islice((line for line in head.lines if not _NOTE.match(line)), 50)
    text = " ".join(line.strip()[:2_000] for line in lines)
    # Tagged text may open with brackets too, as in (/( (/( a/DT.
    if _TREE.match(text) is None or slash.is_tagged(head.file):
        return None
    return Claim(Sureness.SYNTAX, "it starts with a tree in brackets")


def read(file: InputFile, _: ReadOptions, progress: Progress) -> Grid:
    def rows() -> Iterator[NumberedCells]:
        for line, tree in _trees(file, progress):
            yield from sentence_rows(line, *chunk_tree(tree))

    plan = ColumnPlan.of(WORD, POS, CHUNK)
    layers = [replace(layer, name=layer.alias, evidence=Evidence.CHOICE) for layer in plan.layers]
    grid = collect(rows(), replace(plan, layers=layers))
    return replace(grid, options={"scheme": "iob2"}, extras=("the trees",))


def _trees(file: InputFile, progress: Progress) -> Iterator[tuple[int, Node]]:
    """Each tree with its first line. Marks are left out, and so are phrases of nothing else."""
    text = file.text
    open_nodes: list[Node] = []
    line, counted, words, note_end = 1, 0, 0, 0
    for piece in _PIECE.finditer(text):
        tag, word, opening, label, closing = piece.groups()
        if not open_nodes:
            if piece.start() < note_end:
                continue
            progress.update(piece.start() / len(text))
            if closing:
                raise _fault("there is a ) too many", line, text[counted : piece.start()])
            line, counted, words = line + text.count("\n", counted, piece.start()), piece.start(), 0
            if _NOTE.match(piece[0]):
                note_end = text.find("\n", piece.start()) % (len(text) + 1)
                continue
        if opening:
            _check_opening(open_nodes, label, line)
            open_nodes.append(_phrase(label))
            continue
        if not (tag or closing):
            cause = f"{quoted(piece[0])} is not in brackets with a tag, like (NN cat)"
            raise _fault(cause, line, text[counted : piece.start()])
        node = open_nodes.pop() if closing else Node(tag, word)
        if tag and tag not in _NOT_SPEECH and (words := words + 1) > MAX_SENTENCE_TOKENS:
            raise sentence_too_long(line)
        if _is_speech(node):
            if open_nodes:
                open_nodes[-1].children.append(node)
            else:
                yield line, node
    if open_nodes:
        raise _never_closed(line)


def _check_opening(open_nodes: list[Node], label: str, line: int) -> None:
    if len(open_nodes) >= MAX_TREE_DEPTH:
        raise InputError(f"the tree is over the limit of {MAX_TREE_DEPTH} levels.", line=line)
    # Only a whole tree is wrapped in these, so the one before it must have been left open.
    if (
        label in ("", "ROOT", "TOP")
        and open_nodes
        and (open_nodes[0].children or open_nodes[-1].children)
    ):
        raise _never_closed(line)


def _fault(cause: str, tree_line: int, before: str) -> InputError:
    """Its line is that of the piece at fault, which the tree's text `before` leads up to."""
    line = tree_line + before.count("\n")
    where = f", in the tree that starts on line {tree_line}" * (line != tree_line)
    return InputError(f"{cause}{where}.", line=line)


def _never_closed(line: int) -> InputError:
    return InputError("the tree that starts here is never closed: a ) is missing.", line=line)


def _is_speech(node: Node) -> bool:
    if node.word:
        return node.label not in _NOT_SPEECH
    return node.label != "CODE" and bool(node.children)


def _phrase(label: str) -> Node:
    """``NP-SBJ-1``, ``NP=2`` and ``NP|ADVP`` are all NP."""
    category, *functions = re.split(r"[-=|^]", label)
    return Node(category, functions=functions)


FORMAT = Format(
    "ptb",
    "Penn Treebank trees",
    (".mrg", ".ptb", ".tree", ".trees"),
    recognise,
    read,
    surest=Sureness.SYNTAX,
)
