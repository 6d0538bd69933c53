"""An encoder as a model file records it, and the way from a name to one."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.models.checks import require
from chunkstudio.models.encoder.files import (
    checksum,
    downloaded_folder,
    named_folder,
    require_libraries,
)
from chunkstudio.models.encoding import stored


class Offer(NamedTuple):
    title: str
    size: str


OFFERS = {
    "FacebookAI/roberta-base": Offer("English", "500 MB"),
    "FacebookAI/xlm-roberta-base": Offer("100 languages", "1.1 GB"),
}


@stored("encoder.Encoder", "name revision checksum")
@dataclass(frozen=True)
class Encoder:
    # A name on the hub with one of its commits, or the whole path of a folder with no revision.
    name: str
    revision: str
    checksum: str

    def check(self) -> None:
        require(self.name and re.fullmatch("([0-9a-f]{40})?", self.revision))
        require(not self.revision or re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", self.name))

    def folder(self) -> Path:
        """Where it is. This downloads nothing, since the name may be a stranger's choice."""
        if (folder := self._found()) is None:
            raise MissingEncoderError(self)
        if checksum(folder) != self.checksum:
            # On the hub's side, a revision's folder only links to files in the model's.
            remedy = f"Delete {folder.parents[1]} to download it again" if self.revision else ""
            raise ChunkStudioError(
                f"The encoder in {folder} is not the one that this model was trained with. "
                f"{remedy or 'Train the model again'}."
            )
        return folder

    def from_source(self, name: str, progress: Progress = SILENT) -> "Encoder":
        """The same encoder from a folder or the hub that the user names, downloaded if need be."""
        found = obtain(name, progress, self.revision if name == self.name else "")
        if found.checksum != self.checksum:
            raise ChunkStudioError(
                f"{name} is not the encoder that this model was trained with, {self.name}."
            )
        return found

    def _found(self) -> Path | None:
        require_libraries()
        if self.revision:
            return downloaded_folder(self.name, self.revision)
        return named_folder(self.name) if os.path.isdir(self.name) else None  # noqa: PTH112


class MissingEncoderError(ChunkStudioError):
    def __init__(self, encoder: Encoder) -> None:
        lack = f"This model needs the encoder {encoder.name}, which is not on this computer."
        remedy = "Name it to download it" if encoder.revision else "Name the folder where it is now"
        option = f"--encoder {encoder.name if encoder.revision else 'FOLDER'}"
        super().__init__(f"{lack} {remedy}.", option=option)
        self.encoder = encoder


def needs_download(name: str, revision: str = "") -> bool:
    return named_folder(name) is None and downloaded_folder(name, revision or None) is None


def obtain(name: str, progress: Progress = SILENT, revision: str = "") -> Encoder:
    """The encoder that the user named. The hub is asked only if it is not on this computer."""
    if folder := named_folder(name):
        return Encoder(str(folder), "", checksum(folder))
    if (folder := downloaded_folder(name, revision or None)) is None:
        from chunkstudio.models.encoder.download import download

        folder = download(name, revision or None, progress)
    return Encoder(name, folder.name, checksum(folder))
