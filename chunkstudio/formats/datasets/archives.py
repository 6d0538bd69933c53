"""NLTK's data packages: taken from an NLTK data folder if one has them, or else downloaded."""

import os
import sys
import zipfile
import zlib
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from chunkstudio.base.errors import ChunkStudioError, InputError
from chunkstudio.base.folders import cache_folder
from chunkstudio.base.progress import Progress
from chunkstudio.formats.text_files import InputFile, check_size, load_file, naming

# Names another address that serves the same zip files.
MIRROR_VARIABLE = "CHUNKSTUDIO_MIRROR"

_ADDRESS = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_TIMEOUT_SECONDS = 10
_CHUNK_BYTES = 16_384


@dataclass(frozen=True)
class Archive:
    name: str
    sha256: str
    size: int

    @property
    def url(self) -> str:
        return f"{(os.environ.get(MIRROR_VARIABLE) or _ADDRESS).rstrip('/')}/{self.name}.zip"

    @property
    def download_path(self) -> Path:
        return cache_folder() / "downloads" / f"{self.name}.zip"

    @property
    def is_on_this_computer(self) -> bool:
        return self._installed() is not None or os.path.isfile(self.download_path)  # noqa: PTH113

    def read(self, pattern: str, progress: Progress) -> dict[Path, InputFile]:
        """The package's files that match a pattern such as ``combined/*.mrg``, in order."""
        place = self._installed() or self._download(progress)
        with naming(place):
            if place.is_dir():
                found = {path: load_file(path) for path in sorted(place.glob(pattern))}
            else:
                found = _unzipped(place, f"{self.name}/{pattern}")
        if not found:
            raise InputError(f"it lacks {pattern}. Remove it, and it will be downloaded.", place)
        return found

    def _installed(self) -> Path | None:
        names = (self.name, f"{self.name}.zip")
        places = (folder / "corpora" / name for folder in nltk_folders() for name in names)
        # Unlike Path.exists, this is false for a folder that may not be searched.
        return next(filter(os.path.exists, places), None)

    def _download(self, progress: Progress) -> Path:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        path = self.download_path
        bar = _Bar(progress, f"Downloading {path.name}", self.size)
        downloader = pooch.HTTPDownloader(bar, _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)
        try:
            pooch.retrieve(self.url, self.sha256, path.name, path.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            raise ChunkStudioError(
                f"{path.name} could not be downloaded: {_cause(error)}. "
                f"Get {self.url} some other way, and put it in {path.parent}."
            ) from error
        return path


def nltk_folders() -> list[Path]:
    """Where NLTK looks for its data. Asking NLTK itself would take seconds of importing."""
    named = [Path(name) for name in os.environ.get("NLTK_DATA", "").split(os.pathsep) if name]
    roots = [Path.home(), *(Path(sys.prefix, part) for part in ("", "share", "lib"))]
    if sys.platform == "win32":
        roots += map(Path, (os.environ.get("APPDATA", "C:/"), "C:/", "D:/", "E:/"))
    else:
        roots += map(Path, ("/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"))
    return [*named, *(root / "nltk_data" for root in roots)]


class _Bar:
    """A progress handle in the shape of the progress bar that pooch expects."""

    def __init__(self, progress: Progress, message: str, size: int) -> None:
        self._progress = progress
        self._message = message
        self._size = size
        self._done = 0

    def update(self, size: int) -> None:
        self._done += size
        check_size(self._done)
        self._progress.update(min(self._done / self._size, 1), self._message)

    def reset(self) -> None:
        self._done = 0

    close = reset


def _cause(error: OSError | ValueError) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}"
    if isinstance(error, OSError):
        return error.strerror or "there is no connection to the server"
    return "what arrived does not have the right checksum"


def _unzipped(path: Path, pattern: str) -> dict[Path, InputFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            names = sorted(name for name in archive.namelist() if fnmatch(name, pattern))
            check_size(sum(archive.getinfo(name).file_size for name in names))
            return {path / name: InputFile(archive.read(name)) for name in names}
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"it is damaged ({error}). Remove it, and it will be downloaded."
        ) from None
