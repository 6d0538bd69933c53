"""The way back through the sentences that were shown one at a time."""

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus


class Trail:
    """Sentences go by id, so that it outlasts edits."""

    def __init__(self) -> None:
        self._ids: list[int] = []

    def __contains__(self, sentence_id: int) -> bool:
        return sentence_id in self._ids

    def leave(self, sentence_id: int | None) -> None:
        if sentence_id is not None:
            self._ids.append(sentence_id)

    def back(self, corpus: Corpus, current: int | None) -> int:
        """The number of the latest sentence that is still there, and is not the current one."""
        while self._ids:
            sentence = corpus.info.number_of(self._ids.pop())
            if sentence is not None and sentence != current:
                return sentence
        raise ChunkStudioError("No sentence was shown before this one.")
