"""A corpus to a file in any format, and what the format would lose of it."""

from collections.abc import Callable
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import STANDARD_OUTPUT
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.schemes import check_scheme, touching_chunks
from chunkstudio.corpus.spans import ill_formed
from chunkstudio.formats.draft import Draft
from chunkstudio.formats.registry import format_named, format_with_suffix
from chunkstudio.formats.text_files import check_suffix, encode, plain_suffix, write_file

_CHUNKS = "the chunk labels"


def write_corpus(
    corpus: Corpus,
    path: Path | str,
    file_format: str | None = None,
    scheme: str | None = None,
    progress: Progress = SILENT,
    encoding: str | None = None,
) -> None:
    """Write the whole file or nothing. ``-`` is standard output, and a ``.gz`` name is gzipped.

    With no scheme, labels are spelled as the corpus's file spelled them. With no encoding, a
    corpus keeps that of its file in that file's format, and is UTF-8 in any other.
    """
    draft = _draft(corpus, file_format or output_format(corpus, path), scheme, progress)
    written = render(draft)
    if isinstance(written, str):
        source = corpus.source
        own = source.options if source and source.format == draft.file_format else {}
        if encoding:
            written = encode(written, encoding)
        elif draft.source and written == draft.source[0].raw_text:
            written = draft.source[0].content  # Some encodings spell a character in two ways.
        else:
            written = encode(written, own.get("encoding", "utf-8"), mark="bom" in own)
    write_file(path, written)


def writer_of(file_format: str) -> Callable[[Draft], str | bytes]:
    if (write := format_named(file_format).write) is None:
        raise ChunkStudioError(f"The format {file_format} can be read but not written.")
    return write


def render(draft: Draft) -> str | bytes:
    write = writer_of(draft.file_format)
    if not len(draft.corpus):
        raise ChunkStudioError(f"{draft.corpus.name} has no sentences to write.")
    return write(draft)


def output_format(corpus: Corpus, path: Path | str = STANDARD_OUTPUT) -> str:
    """The format that the extension names, or else the corpus's own if that can hold it."""
    if named := format_with_suffix(plain_suffix(path)):
        return named
    check_corpus_name(path)
    own = corpus.source.format if corpus.source else "conll"
    return own if format_named(own).write and not _lost_layers(corpus, own) else "conll"


def check_corpus_name(path: Path | str) -> None:
    check_suffix(path, "Name a corpus format, such as .conll, .csv, .xlsx or .jsonl.")


def export_losses(
    corpus: Corpus, file_format: str, scheme: str | None = None, progress: Progress = SILENT
) -> list[str]:
    """What the written file would lack, each worded to follow "This loses"."""
    draft = _draft(corpus, file_format, scheme, progress)
    losses = _lost_layers(corpus, draft.file_format)
    if corpus.chunks is not None and _CHUNKS not in losses and draft.respelling:
        if strays := int(ill_formed(corpus.chunks, corpus.offsets).sum()):
            losses.append(f"stray I- labels ({strays:,}), which will open chunks")
        if draft.respelling == "io" and (n := len(touching_chunks(corpus.chunks, corpus.offsets))):
            losses.append(f"boundaries between neighbouring chunks of one type ({n:,})")
    if own_losses := format_named(file_format).losses:
        losses += own_losses(draft)
    return losses if draft.source else losses + source_losses(corpus)


def source_losses(corpus: Corpus) -> list[str]:
    """What a file lacks if it is written afresh, and not into the lines of the original."""
    extras = corpus.source.extras if corpus.source else ()
    return [f"{extra} of the original file" for extra in extras]


def _lost_layers(corpus: Corpus, file_format: str) -> list[str]:
    present = (("the POS tags", corpus.pos), (_CHUNKS, corpus.chunks))
    titles = [title for title, column in present if column is not None]
    return titles[format_named(file_format).layer_count :]


def _draft(
    corpus: Corpus, file_format: str, scheme: str | None, progress: Progress = SILENT
) -> Draft:
    return Draft(corpus, format_named(file_format).name, scheme and check_scheme(scheme), progress)
