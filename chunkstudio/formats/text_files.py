"""A file's bytes, unpacked and within the size limit, and the text and lines that they hold."""

import codecs
import gzip
import io
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

import webencodings

from chunkstudio.base.errors import InputError
from chunkstudio.base.files import write_bytes
from chunkstudio.base.limits import MAX_FILE_BYTES
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.formats.charsets import codec_named

# Other white space, such as the no-break space, belongs to words.
BLANKS = " \t\f\v"

# CR CR LF is what Windows makes of a program's own CR LF, and is one line end too.
LINE_END = r"\r{0,3}\n|\r"
_BLANK_RUN = re.compile(f"[{BLANKS}]+")
_GZIP_MAGIC = b"\x1f\x8b"
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Text is handled in pieces of this size, so that no one call holds the GIL for long.
_PIECE = 1 << 18

_T = TypeVar("_T")


@dataclass(frozen=True)
class InputFile:
    """A file's content. Its errors name a line; `naming` adds the file."""

    content: bytes
    # What the user named. A byte-order mark wins over it.
    fallback_encoding: str = "utf-8"
    # Where it was loaded from, for a format that keeps its labels' names beside it.
    path: Path | None = None
    _derived: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def starting(cls, text: str) -> "InputFile":
        """A file with the same `head` as one that holds this text."""
        return cls(text[:_PIECE].encode(errors="replace"))

    def derived(self, derive: Callable[["InputFile"], _T]) -> _T:
        """What a function makes of the file, worked out once for recognising and reading it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast("_T", self._derived[derive])

    @property
    def encoding(self) -> str:
        return self._decoded[1]

    @property
    def has_mark(self) -> bool:
        return self.content.startswith(_MARKS)

    @property
    def raw_text(self) -> str:
        """The text with the line ends that the file has."""
        return self._decoded[0]

    @property
    def readable_text(self) -> str:
        """The text with � for whatever cannot be decoded, to show where the fault is."""
        return str(webencodings.decode(self.content, codec_named(self.fallback_encoding))[0])

    @cached_property
    def text(self) -> str:
        return _with_newlines(self.raw_text)

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not empty, from which the layout is judged."""
        start = re.search(r"[^\s]", self.text)
        first = self.text.rfind("\n", 0, start.start()) + 1 if start else 0
        lines = self.text[first : first + _PIECE // 2].split("\n")
        return lines[:-1] if len(lines) > 1 and len(self.text) > first + _PIECE // 2 else lines

    def lines(self, progress: Progress = SILENT) -> Iterator[tuple[int, str]]:
        """Each line with its number, counted from 1."""
        return chain.from_iterable(self._pieces(progress))

    def _pieces(self, progress: Progress) -> Iterator[Iterator[tuple[int, str]]]:
        text, start, number = self.text, 0, 1
        while start < len(text):
            progress.update(start / len(text))
            stop = text.find("\n", start + _PIECE)
            stop = len(text) if stop < 0 else stop
            lines = text[start:stop].split("\n")
            yield enumerate(lines, number)
            start, number = stop + 1, number + len(lines)

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        codec = codec_named(self.fallback_encoding)
        try:
            text, encoding = webencodings.decode(self.content, codec, errors="strict")
        except UnicodeDecodeError as error:
            raise _undecodable(error) from None
        if "\0" in text:
            raise _not_text(_line_after(text[: text.index("\0")]))
        return text, encoding.name


def read_text(path: Path | str, encoding: str = "utf-8") -> str:
    """A text file, gzipped or not, with ``\\n`` for every kind of line end."""
    with naming(path):
        return load_file(path, encoding).text


def load_file(path: Path | str, encoding: str = "utf-8", progress: Progress = SILENT) -> InputFile:
    path = path if isinstance(path, Path) else Path(path)
    try:
        with path.open("rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            check_size(status.st_size)
            content = file.read() if stat.S_ISREG(status.st_mode) else _read_stream(file)
    except FileNotFoundError:
        raise InputError("there is no such file.", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}.", path) from None
    content = _unpack(content, progress) if content.startswith(_GZIP_MAGIC) else content
    return InputFile(content, encoding, path)


def write_file(path: Path | str, content: bytes) -> None:
    """Write all or nothing, gzipped if the name ends in ``.gz``."""
    packed = str(path).lower().endswith(".gz")
    write_bytes(path, gzip.compress(content, compresslevel=6, mtime=0) if packed else content)


def split_blanks(line: str, limit: int = 0) -> list[str]:
    """The line cut at runs of ASCII blanks, at most `limit` times if that is given."""
    line = line.strip(BLANKS)
    if line.isprintable():  # Then it has no white space but the space, and this is quicker.
        return line.split(None, limit or -1)
    return _BLANK_RUN.split(line, limit)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the content is over the limit of {MAX_FILE_BYTES / 1e9:g} GB, unpacked.")


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put the file's name on errors that were raised without it."""
    try:
        yield
    except InputError as error:
        raise error.at(error.path or path, error.line) from None
    except MemoryError:
        raise InputError("there is not enough memory to read it.", path) from None


def _read_stream(pipe: io.FileIO) -> bytes:
    """A pipe does not tell its size beforehand."""
    content = io.BytesIO()
    while piece := pipe.read(_PIECE):
        content.write(piece)
        check_size(content.tell())
    return content.getvalue()


def _unpack(packed: bytes, progress: Progress) -> bytes:
    try:
        # Measured before it is kept, so that a small file cannot fill the memory.
        with gzip.open(io.BytesIO(packed)) as stream:
            while stream.read(_PIECE):
                progress.check()
                check_size(stream.tell())
            size = stream.tell()
            stream.seek(0)
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged or cut short ({error}).") from None


def _undecodable(error: UnicodeDecodeError) -> InputError:
    wide = error.encoding.startswith("utf-16")
    line = _line_after(error.object[: error.start].decode(error.encoding if wide else "latin-1"))
    if not wide and b"\0" in error.object[:_PIECE]:
        return _not_text(line)
    return InputError(
        f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}. "
        "Save the file as UTF-8, or name its encoding.",
        line=line,
        option="--encoding latin1",
    )


def _not_text(line: int) -> InputError:
    return InputError(
        "this is a binary file, not text. If it is UTF-16 with no byte-order mark, "
        "name that encoding.",
        line=line,
        option="--encoding utf-16le",
    )


def _with_newlines(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _line_after(text: str) -> int:
    return _with_newlines(text).count("\n") + 1
