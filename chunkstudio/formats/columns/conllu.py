"""CoNLL-U, the format of Universal Dependencies. Spans go in MISC, as ``Chunk=B-NP``."""

from chunkstudio.formats.columns import conllu_reader, conllu_writer
from chunkstudio.formats.columns.conllu_fields import EMPTY, FIELDS, HEAD, ID_PATTERN
from chunkstudio.formats.format import Claim, Format, Head, Sureness
from chunkstudio.formats.roles import share
from chunkstudio.formats.text_files import split_blanks


def recognise(head: Head) -> Claim | None:
    if share((line for line in head.lines if line[0] != "#"), _is_row) < 0.5:
        return None
    return Claim(Sureness.SYNTAX, "its rows have ten fields, with a word's number and its head's")


def _is_row(line: str) -> bool:
    if not line.lstrip()[0].isdigit():
        return False
    cells = line.strip().split("\t") if "\t" in line else split_blanks(line, 20)
    has_ten = ID_PATTERN.fullmatch(cells[0]) is not None and len(cells) == len(FIELDS)
    return has_ten and (cells[HEAD].isdigit() or cells[HEAD] == EMPTY)


FORMAT = Format(
    "conllu",
    "CoNLL-U",
    (".conllu",),
    recognise,
    conllu_reader.read,
    conllu_writer.write,
    surest=Sureness.SYNTAX,
    suffix_sureness=Sureness.LOOSE_EXTENSION,
    splices=True,
    says_unlabelled=True,
    losses=conllu_writer.losses,
    column_names=conllu_reader.column_names,
)
