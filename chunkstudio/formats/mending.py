"""A file of columns without the sentences that were left out of it, to write edits into."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from chunkstudio.base.errors import InputError
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.formats.bad_records import SKIPPED, as_first_read
from chunkstudio.formats.charsets import encode
from chunkstudio.formats.format import Format
from chunkstudio.formats.line_ends import lines_with_ends
from chunkstudio.formats.sources import RECORDS, rereading_options
from chunkstudio.formats.text_files import LINE_END, InputFile

# What stands among a sentence's comments and is about more than that sentence.
_OF_MORE = re.compile(r"#++\s*+(newdoc|meta::|global\.|layers\b|\S*document_id)")
# Stands for a bad row, as no text has this character.
_ROW = "\0\n"
_REST = rf"[^\r\n]*(?:{LINE_END})"
_ROWS = rf"(?:(?:#{_REST}|<g/>{_REST})*{_ROW})+"
_IN_TAGS = rf"<(s|sent|sentence)\b{_REST}{_ROWS}</\1>{_REST}"
# Comments above no bad row are matched too, or a search would go through them from each one.
_BAD_SENTENCE = re.compile(
    rf"(?<![^\r\n])(?:{_IN_TAGS}|{_ROWS}(?:[ \t]*(?:{LINE_END}))?|(?P<sound>(?:#{_REST})+))"
)


def mended(corpus: Corpus, kind: Format) -> Corpus:
    """The corpus as if its file had never had them. Formats of records drop theirs themselves."""
    source = corpus.source
    if source is None or SKIPPED not in source.options or RECORDS in source.options:
        return corpus
    if not source.content or source.format != kind.name:
        return corpus
    options = rereading_options(source)
    file = InputFile(source.content, options.encoding)
    grid = as_first_read(kind.read(file, options, SILENT), source)
    lines, bad = lines_with_ends(file.raw_text), {line - 1 for line in grid.bad_lines}
    for above, below in pairwise([-1, *(grid.lines - 1).tolist(), len(lines)]):
        if not bad.isdisjoint(gap := range(above + 1, below)):
            kept = _without_rows(lines[gap.start : below], {n - gap.start for n in bad & {*gap}})
            lines[gap.start : below] = [kept, *[""] * (len(gap) - 1)]
    content = encode("".join(lines), file.encoding, mark=file.has_mark)
    # If the rest does not read as it did, it is written afresh, and the losses say so.
    try:
        sound = kind.read(InputFile(content, options.encoding), options, SILENT)
        content *= not sound.bad and sound.words == grid.words
    except InputError:
        content = b""
    how = {key: value for key, value in source.options.items() if key != SKIPPED}
    return replace(corpus, source=replace(source, content=content, options=how))


def _without_rows(lines: Sequence[str], bad: Collection[int]) -> str:
    """What stays of the lines between two sound sentences: no bad row, nor its comments or tags."""
    marked = (_ROW if n in bad or line[0].isdigit() else line for n, line in enumerate(lines))

    def remnant(sentence: re.Match[str]) -> str:
        return sentence["sound"] or "".join(filter(_OF_MORE.match, lines_with_ends(sentence[0])))

    return _BAD_SENTENCE.sub(remnant, "".join(marked))
