"""Splitting a corpus into a file for each person."""

import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from chunkstudio.annotation.merging.handing_out import hand_out
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import make_folder
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import CHUNK, Kind
from chunkstudio.formats.format import Aspect
from chunkstudio.formats.options import WriteOptions
from chunkstudio.formats.registry import FORMATS, format_named
from chunkstudio.formats.writing import Output
from chunkstudio.tasks.files.corpora import export_every_sentence

# Those in which the ids come back. CoNLL has them in comments.
WORK_FORMATS = {
    name: each.title
    for name, each in FORMATS.items()
    if each.write and (name == "conll" or Aspect.DOCUMENT_IDS in each.holds)
}
_FILE_NAME = re.compile(r"\w[\w .-]{0,79}")
_MOST_PEOPLE = 1000


@dataclass(frozen=True)
class HandOut:
    people: Sequence[str]
    # The percentage of the tokens that go to `copies` people, and not to one.
    overlap: float = 20
    copies: int = 2
    # Those whose labels go into the files. With none, everybody starts from the words.
    layers: Sequence[str] = ()
    file_format: str = "conll"
    seed: int = 1

    def __post_init__(self) -> None:
        if not 2 <= len(self.people) <= _MOST_PEOPLE:
            raise ChunkStudioError(f"Name from 2 to {_MOST_PEOPLE:,} people, or say how many.")
        if wrong := [name for name in self.people if not _FILE_NAME.fullmatch(name)]:
            raise ChunkStudioError(
                f"{wrong[0]!r} cannot name a file. Use letters, digits, spaces, dots and hyphens."
            )
        if len({name.casefold() for name in self.people}) < len(self.people):
            raise ChunkStudioError("Two people have the same name, and would share a file.")
        if not 0 <= self.overlap <= 100:
            raise ChunkStudioError(f"The overlap is from 0 to 100 percent, not {self.overlap:g}.")
        if not 2 <= self.copies <= len(self.people):
            raise ChunkStudioError(
                f"A shared sentence goes to at least 2 of the {len(self.people)} people and at "
                f"most to all, not to {self.copies}."
            )
        if format_named(self.file_format).name not in WORK_FORMATS:
            raise ChunkStudioError(
                f"The format {self.file_format} has no place for ids. "
                f"Choose from {', '.join(WORK_FORMATS)}."
            )

    def parts(self, corpus: Corpus) -> dict[str, Corpus]:
        kept = {corpus.layer(name).name for name in self.layers}
        corpus = replace(corpus, all_layers=tuple(x for x in corpus.all_layers if x.name in kept))
        if corpus.chunks is None and (spans := corpus.layers_of(Kind.SPANS)):
            # Other tools look for the main spans alone.
            corpus = corpus.with_layer(replace(spans[0], alias=CHUNK))
        held = Output(corpus, options=WriteOptions(self.file_format)).held.layers
        if lost := [x.name for x in corpus.all_layers if x.labelled.any() and x.name not in held]:
            raise ChunkStudioError(f"The format {self.file_format} has no room for {lost[0]}.")
        parts = hand_out(corpus, len(self.people), self.overlap / 100, self.copies, self.seed)
        if not all(map(len, parts)):
            raise ChunkStudioError(
                f"{corpus.name} has too few sentences for {len(self.people):,} people."
            )
        return {name: part.renamed(name) for name, part in zip(self.people, parts, strict=True)}

    def write(
        self, corpus: Corpus, folder: Path, progress: Progress = SILENT
    ) -> dict[Path, Corpus]:
        """No file is replaced, since it may hold somebody's work."""
        kind = format_named(self.file_format)
        suffix = "" if kind.writes_folder else kind.suffixes[0]
        files = {folder / f"{name}{suffix}": part for name, part in self.parts(corpus).items()}
        if taken := next((path for path in files if path.exists()), None):
            raise ChunkStudioError(
                f"{taken} is there already, and may hold work. Choose another folder."
            )
        make_folder(folder)
        # Or some files would be in the way of the next try.
        with ExitStack() as removals:
            for path in progress.each(list(files)):
                export_every_sentence(files[path], path, WriteOptions(kind.name, document_ids=True))
                removals.callback(shutil.rmtree if kind.writes_folder else Path.unlink, path)
            removals.pop_all()
        return files


def people_named(text: str) -> list[str]:
    """From names between commas, or from how many they are."""
    if not (text.strip().isdecimal() and len(text) < 10):
        return [name for each in re.split("[,;\n]", text) if (name := each.strip())]
    return [f"annotator_{number + 1}" for number in range(min(int(text), _MOST_PEOPLE + 1))]
