"""The files that a corpus comes to in brat, and what they lack of it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.formats.charsets import encode
from chunkstudio.formats.export import Export
from chunkstudio.formats.format import Aspect
from chunkstudio.formats.grid import quoted
from chunkstudio.formats.line_ends import joined_lines, usual_line_end
from chunkstudio.formats.losses import document_losses, unlabelled_loss
from chunkstudio.formats.options import CHARACTERS
from chunkstudio.formats.sources import OFFSETS
from chunkstudio.formats.standoff.annotated_text import UNNAMED, AnnotatedText
from chunkstudio.formats.standoff.brat.documents import read_documents
from chunkstudio.formats.standoff.brat.edits import Edit, brat_label
from chunkstudio.formats.standoff.brat.files import (
    JOINED,
    TEXT,
    in_reading_order,
    pairs,
    split_name,
    unpaired,
    visible_members,
)
from chunkstudio.formats.standoff.brat.lines import Line
from chunkstudio.formats.standoff.offsets import Offsets, check_unit
from chunkstudio.formats.standoff.passages import passages
from chunkstudio.formats.standoff.revisions import revisions
from chunkstudio.formats.standoff.span_lists import revised_marks, sole_marks, starts_of
from chunkstudio.formats.text_files import InputFile

# What some file system cannot have in a name, and a dot that would hide it or be dropped.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[. ]|[. ]$')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|readme|licen[cs]e|copying)\b", re.IGNORECASE)
_NAME_BYTES = 200


@dataclass
class BratOutput:
    # By their names in a folder.
    files: dict[str, bytes] = field(default_factory=dict)
    # Each is worded to follow "This loses".
    losses: list[str] = field(default_factory=list)
    # The stems of the corpus's own documents that are not among the files.
    deleted: list[str] = field(default_factory=list)


def brat_output(export: Export, *, as_one_pair: bool) -> BratOutput:
    if not export.splices:
        return _afresh(export, as_one_pair)
    output = _revised(export)
    if as_one_pair and (documents := len(pairs(output.files))) > 1:
        raise ChunkStudioError(
            f"Cannot write {export.path}: {export.corpus.name} has {documents:,} documents, and "
            "an .ann file holds one. Name a folder."
        )
    return output


def _revised(export: Export) -> BratOutput:
    assert export.corpus.source is not None
    unit = export.corpus.source.options.get(OFFSETS, CHARACTERS)
    files = visible_members(export.own_file)
    documents, texts = read_documents(files, export.progress.quiet())
    output = BratOutput({name: files[name].content for name in unpaired(files)})
    edits, not_begun = [], 0
    for document, revision in zip(documents, revisions(export, texts), strict=True):
        stem, text_name, names = document.pair
        assert text_name is not None
        if revision.is_gone:
            output.deleted.append(stem)
            continue
        text_file = files[text_name]
        output.files[text_name] = _encoded(text_file.raw_text, text_file, export)
        if (marks := revised_marks(revision)) is not None:
            names = names or [stem + JOINED]
        elif export.layers:
            # Only the lack of a file says that a text is unlabelled.
            names = [] if revision.spans else names
            not_begun += bool(names)
        edits.append(edit := Edit(revision.text, marks or (), unit, list(document.all_lines)))
        for name, lines in (dict.fromkeys(names, ()) | dict(document.lines)).items():
            file = files.get(name, InputFile(b"", text_file.encoding))
            text = _edited(edit, lines, edit.added if [name] == names[:1] else (), file.raw_text)
            if name in names:
                output.files[name] = _encoded(text, file, export)
    output.losses += _edit_losses(edits)
    if not_begun:
        output.losses.append(
            f"that texts with an empty .ann file are unlabelled ({not_begun:,}), "
            "which will seem to have no spans"
        )
    return output


def _edited(edit: Edit, lines: Sequence[Line], added: Sequence[str], original: str) -> str:
    usual = usual_line_end(original)
    revised = [(edit.revised(line), line.ending or usual) for line in lines]
    ended = [*revised, *((line, usual) for line in added)]
    return joined_lines((line + ending for line, ending in ended if line is not None), original)


def _encoded(text: str, original: InputFile, export: Export) -> bytes:
    if export.options.encoding:
        return encode(text, export.options.encoding, original.has_mark or None)
    if text == original.raw_text:
        return original.content
    return encode(text, original.encoding, original.has_mark)


def _edit_losses(edits: Sequence[Edit]) -> Iterator[str]:
    dropped: Counter[str] = Counter()
    for edit in edits:
        dropped.update(edit.dropped)
    for kind, number in dropped.items():
        yield f"the {kind} that pointed at deleted spans ({number:,})"
    if labels := sorted({label for edit in edits for label in edit.respelled}):
        change = f"{quoted(labels[0])} becomes {quoted(brat_label(labels[0]))}"
        yield f"the spaces in labels ({len(labels):,}), as {change}"


def _afresh(export: Export, as_one_pair: bool) -> BratOutput:
    output, texts = BratOutput(), list(passages(export, whole_documents=True))
    if export.corpus.extents is None:
        texts = [replace(text, text=f"{text.text}\n") for text in texts]
    if as_one_pair:
        texts, stems = [_as_one(texts)], [split_name(export.path.name)[0]]
        output.losses += _one_pair_losses(export)
    else:
        nameless = _safe(Path(export.corpus.name).stem) or "corpus"
        stems = list(_free_stems(_safe(text.id.removesuffix(TEXT)) or nameless for text in texts))
        output.losses += _folder_losses(export, texts, stems)
    unit, encoding = check_unit(export.options.offsets or CHARACTERS), export.options.encoding
    edits = []
    for stem, text in zip(stems, texts, strict=True):
        marks = list(map(Offsets(text.text, unit).written, sole_marks(text) or ()))
        edits.append(edit := Edit(replace(text, spans={}), marks, unit))
        output.files[stem + TEXT] = encode(text.text, encoding or "utf-8")
        if text.spans or not export.layers:
            lines = "".join(f"{line}\n" for line in edit.added)
            output.files[stem + JOINED] = encode(lines, encoding or "utf-8")
    output.losses += _edit_losses(edits)
    return output


def _as_one(texts: Sequence[AnnotatedText]) -> AnnotatedText:
    """Beside texts that are labelled, any other would seem to have no spans, and is left out."""
    texts = [text for text in texts if text.spans] or texts
    pieces = [text.text for text in texts]
    marks = [
        mark._replace(start=mark.start + shift, stop=mark.stop + shift)
        for text, shift in zip(texts, starts_of(pieces), strict=True)
        for mark in sole_marks(text) or ()
    ]
    return AnnotatedText(0, "\n".join(pieces), {UNNAMED: marks})


def _one_pair_losses(export: Export) -> Iterator[str]:
    corpus = export.corpus
    if layers := corpus.all_layers:
        labelled = np.logical_or.reduce([layer.labelled for layer in layers])
        if not labelled.all():
            yield unlabelled_loss(layers[:1], int((~labelled).sum()))
    if len(np.unique(corpus.info.documents)) > 1:
        yield from document_losses(corpus, (Aspect.METADATA, Aspect.TEXT))


def _folder_losses(
    export: Export, texts: Sequence[AnnotatedText], stems: Sequence[str]
) -> Iterator[str]:
    ids = (text.id.removesuffix(TEXT) for text in texts)
    if changed := [pair for pair in zip(ids, stems, strict=True) if pair[0] not in ("", pair[1])]:
        change = " becomes ".join(map(quoted, changed[0]))
        yield f"the ids that cannot be the name of one file ({len(changed):,}), as {change}"
    if len(texts) > 1 + np.count_nonzero(np.diff(export.corpus.info.documents)):
        yield "the unity of partly labelled documents, whose unlabelled parts are texts apart"
    if in_reading_order(stems) != stems:
        yield "the order of the documents, as a folder is read in the order of its names"


def _safe(name: str) -> str:
    short = name.encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")
    return "_" * bool(_RESERVED.match(short)) + _UNSAFE.sub("_", short)


def _free_stems(wanted: Iterable[str]) -> Iterator[str]:
    """Some file systems tell neither cases nor the spellings of an accent apart."""
    taken: set[str] = set()
    numbers: dict[str, Iterator[int]] = {}
    for base in wanted:
        stem = base
        while (folded := unicodedata.normalize("NFC", stem).casefold()) in taken:
            stem = f"{base}-{next(numbers.setdefault(base, count(2)))}"
        taken.add(folded)
        yield stem
