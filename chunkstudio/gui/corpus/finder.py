"""Carries out a search: at once if it is quick, and otherwise in the background."""

from collections.abc import Callable
from functools import partial

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.patterns import TooSlowError
from chunkstudio.corpus.search import NO_MATCHES, Matches, Query, search
from chunkstudio.gui.jobs import Jobs

_JOB = "search"
# Nearly every search ends within this, so a key typed after Enter finds the match selected.
_AT_ONCE_SECONDS = 0.2


class Finder:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self.matches: Matches = NO_MATCHES
        # Why there are no matches to show, if the search did not get to its end.
        self.problem = ""
        self._waiting: Callable[[], object] | None = None

    @property
    def is_busy(self) -> bool:
        return self._jobs.is_running(_JOB)

    def stop(self) -> None:
        self._waiting = None
        self._jobs.cancel(_JOB)

    def clear(self) -> None:
        self.stop()
        self.matches, self.problem = NO_MATCHES, ""

    def find(self, corpus: Corpus, query: Query, on_late: Callable[[], object]) -> None:
        """`on_late` is called when a search that went to the background ends."""

        def end(matches: Matches, problem: str) -> None:
            self.matches, self.problem = matches, problem
            then, self._waiting = self._waiting, None
            on_late()
            if then is not None and not problem:
                then()

        def fail(error: ChunkStudioError) -> None:
            end(NO_MATCHES, error.plain_message)

        self.clear()
        try:
            self.matches = search(corpus, query, seconds=_AT_ONCE_SECONDS)
        except TooSlowError:
            self.problem = "Searching…"
            work, done = partial(search, corpus, query), partial(end, problem="")
            self._jobs.start(_JOB, "Searching", work, done, on_refused=fail, visible=False)
        except ChunkStudioError as error:
            self.problem = error.plain_message

    def when_done(self, then: Callable[[], object]) -> None:
        if self.is_busy:
            self._waiting = then
        else:
            then()
