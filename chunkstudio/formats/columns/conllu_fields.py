"""The fields of a CoNLL-U row, and the entries of its last."""

import re

from chunkstudio.formats.text_files import BLANKS, split_blanks

FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(FIELDS))
# A reader puts further cells after the fields: XPOS or else UPOS, then the values of MISC's keys.
EITHER_TAG, FIRST_KEY = len(FIELDS), len(FIELDS) + 1
CHUNK_KEY = "Chunk"
EMPTY = "_"
# A word, a range such as 2-3, or an empty node such as 5.1.
ID_PATTERN = re.compile(r"[0-9]+([-.][0-9]+)?")


def row_cells(line: str) -> list[str]:
    if "\t" not in line:
        return split_blanks(line, len(FIELDS))
    cells = line.strip(BLANKS).split("\t", len(FIELDS))
    return [cell.strip(" ") for cell in cells] if " " in line else cells


def misc_entries(misc: str) -> list[str]:
    return [] if misc == EMPTY else misc.split("|")


def misc_value(entries: list[str], key: str) -> str:
    prefix = f"{key}="
    return next((entry[len(prefix) :] for entry in entries if entry.startswith(prefix)), EMPTY)


def has_misc_key(text: str, key: str) -> bool:
    return any(f"{before}{key}=" in text for before in "\t| ")


def put_label(cells: list[str], target: int | str, label: str) -> None:
    """In a field, or under a key of MISC. Chunk comes first there, and a new key last."""
    if isinstance(target, int):
        cells[target] = label
        return
    entries = misc_entries(cells[MISC])
    if misc_value(entries, target) == label:
        return
    places = [at for at, entry in enumerate(entries) if entry.startswith(f"{target}=")]
    kept = [entry for at, entry in enumerate(entries) if at not in places]
    if label != EMPTY:
        kept.insert(
            0 if target == CHUNK_KEY else min(places, default=len(kept)), f"{target}={label}"
        )
    cells[MISC] = "|".join(kept) or EMPTY
