"""Lines with the ends that their file gave them, for writers that must keep those."""

import re
from collections.abc import Iterable

from chunkstudio.formats.text_files import LINE_END

LINE = re.compile(rf"[^\r\n]*+(?:{LINE_END})|[^\r\n]+")


def lines_with_ends(text: str) -> list[str]:
    return LINE.findall(text)


def ended_lines(text: str) -> list[tuple[str, str]]:
    """Each line and its line end, which the last may lack."""
    return [(line.rstrip("\r\n"), end_of(line)) for line in lines_with_ends(text)]


def end_of(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def usual_line_end(text: str) -> str:
    """That of the first line."""
    return found[0] if (found := re.search(LINE_END, text)) else "\n"


def joined_lines(lines: Iterable[str], original: str) -> str:
    """Lines with their ends, as a file that ends with a line end only if the original does."""
    text = "".join(lines)
    return text.rstrip("\r\n") if original[-1:] not in "\r\n" else text
