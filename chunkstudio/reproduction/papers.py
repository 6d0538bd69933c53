"""The whole reproduction: each chapter that the corpora allow, and then the report."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import check_writable
from chunkstudio.base.progress import SILENT, Progress
from chunkstudio.reproduction import domain, noise, tagging
from chunkstudio.reproduction.exhibits import Chapter
from chunkstudio.reproduction.materials import ROLES, Materials
from chunkstudio.reproduction.report import FIGURES, REPORT_NAME, TABLES, write_report
from chunkstudio.reproduction.run_folder import RunFolder

_RUNS = "runs"
_REPORT_SHARE = 0.03


class Reproduction(NamedTuple):
    report: Path
    chapters: list[Chapter]

    @property
    def failures(self) -> list[str]:
        return [f"{each.title} failed: {each.failure}" for each in self.chapters if each.failure]


class _Question(NamedTuple):
    """What one chapter of the report answers."""

    title: str
    roles: tuple[str, ...]
    # Roughly its share of the time.
    weight: int
    run: Callable[[Materials, RunFolder, Progress], Chapter]


_QUESTIONS = (
    _Question(noise.TITLE, ("train", "test"), 8, noise.noise_chapter),
    _Question(domain.TITLE, ("train", "test", "speech"), 1, domain.domain_chapter),
    _Question(tagging.TITLE, ("source", "pool", "target"), 12, tagging.tagging_chapter),
)


def reproduce_into(
    folder: Path,
    materials: Materials,
    progress: Progress = SILENT,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Reproduction:
    """Write the figures, tables and report into `folder`, repeating no run that it already holds.

    A question that lacks a corpus is skipped and one that fails is reported. The others go on.
    """
    possible = [question for question in _QUESTIONS if not _lacking(question, materials)]
    if not possible:
        raise ChunkStudioError(
            "No study has all its corpora. Get CoNLL-2000 in the window, name a data folder or "
            "the corpora themselves, or rehearse on the bundled sample."
        )
    _prepare(folder)
    run_folder = RunFolder(folder / _RUNS, jobs, scheduler)
    scale = (1 - _REPORT_SHARE) / sum(question.weight for question in possible)
    chapters, start = [], 0.0
    for question in _QUESTIONS:
        if question not in possible:
            chapters.append(Chapter(question.title, skipped=_lacking(question, materials)))
            continue
        part = progress.part(start, start := start + question.weight * scale)
        part.update(0, question.title)
        try:
            chapters.append(question.run(materials, run_folder, part))
        except ChunkStudioError as error:
            chapters.append(Chapter(question.title, failure=str(error)))
    progress.update(start, "Writing the report")
    corpora = {role.title: materials[name] for name, role in ROLES.items() if name in materials}
    return Reproduction(write_report(chapters, corpora, folder, progress.part(start, 1)), chapters)


def _lacking(question: _Question, materials: Materials) -> str:
    missing = [
        f"“{ROLES[name].title}” (--{name}, or {ROLES[name].file} in the data folder)"
        for name in question.roles
        if name not in materials
    ]
    return f"It needs {' and '.join(missing)}." if missing else ""


def _prepare(folder: Path) -> None:
    for name in (_RUNS, FIGURES, TABLES):
        try:
            (folder / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ChunkStudioError(f"Cannot write into {folder}: {error.strerror}.") from error
    check_writable(folder / REPORT_NAME)
