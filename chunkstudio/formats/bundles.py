"""Several files that make one corpus, held as one ZIP archive so that a project can keep them."""

import io
import zipfile
import zlib
from collections.abc import Mapping

from chunkstudio.base.errors import InputError
from chunkstudio.formats.libraries import library_complaint
from chunkstudio.formats.text_files import InputFile, check_size

ZIP_MAGIC = b"PK\x03\x04"


def bundled(files: Mapping[str, bytes]) -> bytes:
    """The names are relative to the folder, with slashes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, each in files.items():
            archive.writestr(zipfile.ZipInfo(name), each)
    return content.getvalue()


def is_bundle(file: InputFile) -> bool:
    return file.content.startswith(ZIP_MAGIC)


def members(file: InputFile) -> dict[str, InputFile]:
    """The files of a bundle by name, in order. An error about one has that name as its path."""
    return file.derived(_unpacked) if is_bundle(file) else {}


def _unpacked(file: InputFile) -> dict[str, InputFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            entries = [each for each in archive.infolist() if not each.is_dir()]
            check_size(sum(each.file_size for each in entries))
            return {x.filename: InputFile(archive.read(x), file.fallback_encoding) for x in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        cause = library_complaint(error)
        raise InputError(f"the ZIP archive is damaged or cannot be opened ({cause}).") from None
