"""Writes into a file whose other lines are its structure, so that they all stay where they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.document import NO_DOCUMENT, Document
from chunkstudio.corpus.source import NEW_TOKEN
from chunkstudio.formats.columns.original import Original
from chunkstudio.formats.export import Export
from chunkstudio.formats.line_ends import usual_line_end
from chunkstudio.formats.losses import source_losses

_KEY = re.compile(r"[^\W\d][\w.:-]*")
_VALUE = re.compile(r"(\S([^\t\r\n\0]*\S)?)?")


@dataclass
class TokenLine:
    """A token of the corpus. Lines have no line ends."""

    token: int
    # None if the file did not have it.
    line: str | None
    # The lines that are no token's, from those of the token before it.
    above: list[str]
    # Whether tokens that the corpus no longer has stood among those lines.
    follows_deletion: bool = False


class TokenLines:
    def __init__(self, export: Export, original: Original) -> None:
        self._export, self._raw_text = export, original.file.raw_text
        self._lines = original.file.text.split("\n")
        self._numbers: list[int] = (original.token_lines - 1).tolist()
        self._token_numbers = set(self._numbers)
        self._done = 0

    def sentences(self) -> Iterator[list[TokenLine]]:
        corpus, self._done = self._export.corpus, 0
        assert corpus.origins is not None
        origins, openings = corpus.origins.tolist(), document_openings(corpus)
        for sentence in self._export.progress.part(0.6, 1).each(range(len(corpus))):
            start, stop = corpus.bounds(sentence)
            # New words go below whatever opens their sentence, or their document.
            reach = len(origins) if not sentence or sentence in openings else stop
            first = next((at for at in range(start, reach) if origins[at] != NEW_TOKEN), start)
            others = range(start + 1, stop)
            yield [
                self._token(start, origins[start], origins[first]),
                *(self._token(token, origins[token], origins[token]) for token in others),
            ]

    def rest(self) -> TokenLine:
        """The end of the file, under the lines that follow the last token that `sentences` gave."""
        return self._reaching(len(self._lines), NEW_TOKEN, None)

    def text(self, lines: Sequence[str]) -> str:
        """The lines, ended as the file's are."""
        if lines == self._lines:
            return self._raw_text
        return usual_line_end(self._raw_text).join(lines)

    def _token(self, token: int, origin: int, anchor: int) -> TokenLine:
        """It takes the lines above the file's token `anchor`, unless another has."""
        line = None if origin == NEW_TOKEN else self._lines[self._numbers[origin]]
        if anchor == NEW_TOKEN:
            return TokenLine(token, line, [])
        return self._reaching(self._numbers[anchor], token, line)

    def _reaching(self, number: int, token: int, line: str | None) -> TokenLine:
        passed, self._done = range(self._done, number), number + 1
        above = [self._lines[each] for each in passed if each not in self._token_numbers]
        return TokenLine(token, line, above, len(above) < len(passed))


def fits_source(export: Export) -> bool:
    """Whether the corpus has its file, and each document has tokens of it, in the file's order."""
    origins = export.corpus.origins
    if not export.splices or origins is None:
        return False
    is_old = origins != NEW_TOKEN
    starts = export.corpus.offsets[sorted({0, *document_openings(export.corpus)})]
    return bool(
        np.logical_or.reduceat(is_old, starts).all() & (np.diff(origins[is_old]) >= 0).all()
    )


def document_openings(corpus: Corpus) -> dict[int, Document]:
    """The documents by their first sentences. Sentences that are in none make one with no id."""
    places = corpus.info.documents
    starts = np.flatnonzero(np.diff(places, prepend=NO_DOCUMENT)).tolist()
    return {start: corpus.document_of(start) or Document("") for start in starts}


def plain_pairs(pairs: Mapping[str, object]) -> dict[str, str]:
    """The metadata that a comment or an attribute can hold: a name, and a line of text."""
    return {
        key: value
        for key, value in pairs.items()
        if _KEY.fullmatch(key) and isinstance(value, str) and _VALUE.fullmatch(value)
    }


def fresh_losses(export: Export, id_key: str) -> list[str]:
    """What a file lacks that is not written into the lines of the original."""
    if fits_source(export):
        return []
    losses = source_losses(export.corpus) if export.splices else []
    documents = document_openings(export.corpus).values()
    if any(not plain_pairs({id_key: each.id}) for each in documents):
        losses.append("the documents' ids that are not one line of text")
    if any(id_key in x.metadata or plain_pairs(x.metadata) != x.metadata for x in documents):
        losses.append("the documents' metadata that is not a line of text under a plain name")
    return losses
