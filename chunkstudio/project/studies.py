"""The studies of a project, and the results of their runs."""

import dataclasses
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Column
from chunkstudio.experiments.predictions import unpack_labels
from chunkstudio.experiments.results import Row
from chunkstudio.experiments.runs import Run
from chunkstudio.project.design import Design
from chunkstudio.project.project import Project

_STUDIES, _RESULTS, _IMPORTS = "study", "result", "imported result"
_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Study:
    """A design with the runs that it stood for, on the corpora as they were then."""

    design: Design
    runs: tuple[Run, ...]
    # Why a run failed when it was last tried, by its key.
    failures: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        keys = "".join(run.key for run in self.runs)
        return hashlib.blake2b(keys.encode(), digest_size=10).hexdigest()

    def record(self) -> dict[str, Any]:
        """Each run is stored as its differences from the first."""
        first = dataclasses.asdict(self.runs[0])
        return {
            "format": _FORMAT,
            "design": dataclasses.asdict(self.design),
            "first": first,
            "runs": [
                {name: getattr(run, name) for name in first if getattr(run, name) != first[name]}
                for run in self.runs
            ],
            "failures": dict(self.failures),
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Study":
        if record["format"] > _FORMAT:
            raise ChunkStudioError("This project's studies were made by a newer ChunkStudio.")
        runs = tuple(Run(**{**record["first"], **changes}) for changes in record["runs"])
        return cls(Design.from_record(record["design"]), runs, record["failures"])


class StudyStore:
    """Results are stored by run, so a study never repeats what another has done."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # Oldest first.
        self.studies = {k: Study.from_record(r) for k, r in project.records(_STUDIES).items()}
        self.results = {k: Row.from_record(r) for k, r in project.records(_RESULTS).items()}
        self.imports = {k: Row.from_record(r) for k, r in project.records(_IMPORTS).items()}

    def put_study(self, study: Study) -> None:
        self._project.put_record(_STUDIES, study.key, study.record())
        self.studies[study.key] = study

    def remove_study(self, study: Study) -> None:
        """Forget the study, and those of its results that no other has."""
        self._project.delete_records(_STUDIES, [study.key])
        del self.studies[study.key]
        needed = {run.key for other in self.studies.values() for run in other.runs}
        spare = self.results.keys() - needed
        self._project.delete_records(_RESULTS, spare)
        self.results = {key: row for key, row in self.results.items() if key in needed}

    def put_result(self, row: Row, packed_labels: bytes) -> None:
        self._project.put_record(_RESULTS, row.key, row.record(), packed_labels)
        self.results[row.key] = row

    def put_import(self, row: Row, packed_labels: bytes) -> Row:
        """Keep another system's predictions, under a name that replaces no others."""
        name, copies = row.parser, 1
        while row.key in self.imports and self._project.blob(_IMPORTS, row.key) != packed_labels:
            copies += 1
            row = replace(row, parser=f"{name} {copies}")
        self._project.put_record(_IMPORTS, row.key, row.record(), packed_labels)
        self.imports[row.key] = row
        return row

    def remove_import(self, row: Row) -> None:
        self._project.delete_records(_IMPORTS, [row.key])
        del self.imports[row.key]

    def rows(self, runs: Iterable[Run]) -> list[Row]:
        """The results that these runs have, under the names that they give their corpora."""
        return [_named_as(run, row) for run in runs if (row := self.results.get(run.key))]

    def labels(self, row: Row) -> Column:
        kind = _IMPORTS if row.key in self.imports else _RESULTS
        return unpack_labels(self._project.blob(kind, row.key) or b"")


def _named_as(run: Run, row: Row) -> Row:
    if (run.train, run.added, run.test) == (row.train, row.added, row.test):
        return row
    return replace(row, train=run.train, added=run.added, test=run.test)
