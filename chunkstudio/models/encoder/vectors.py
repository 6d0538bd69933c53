"""A corpus's word vectors, each sentence's taken from the cache or else computed and put there."""

import hashlib
import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from chunkstudio.base.arrays import Halves, Integers
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.folders import cache_folder
from chunkstudio.base.progress import Progress
from chunkstudio.base.system import return_freed_memory
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.encoder.source import Encoder, obtain

# Part of every key. Raise it with any change to how words become vectors, and migrate models.
_RECIPE = 1
# More than this waits in a file, so that memory does not grow with the corpus.
_MOST_BYTES_IN_MEMORY = 64 * 2**20
_POLL_SECONDS = 0.1

# The runs of a sweep want the same sentences, and the second can have the first one's.
_one_encodes = threading.Lock()


class Vectors:
    """A copy for one job, which no limit of the cache and no other job can take away."""

    def __init__(self, corpus: Corpus, file: IO[bytes]) -> None:
        self.corpus = corpus
        self.width = 0
        self._file = file
        self._places = np.zeros(len(corpus), dtype=np.int64)

    def of(self, sentences: Integers) -> Halves:
        """(words, width) for these sentences, one after another."""
        lengths = self.corpus.lengths[sentences]
        vectors = np.empty((lengths.sum(), self.width), dtype=np.float16)
        start = 0
        for place, length in zip(self._places[sentences].tolist(), lengths.tolist(), strict=True):
            self._file.seek(place)
            self._file.readinto(vectors[start : start + length].data)  # type: ignore[attr-defined]
            start += length
        return vectors

    def add(self, sentences: list[int], content: bytes) -> None:
        """Take the vectors of sentences that have the same words."""
        start, stop = self.corpus.bounds(sentences[0])
        self.width = len(content) // (2 * (stop - start))
        self._places[sentences] = self._file.tell()
        try:
            self._file.write(content)
            self._file.flush()
        except OSError as error:
            raise ChunkStudioError(
                f"Cannot keep the encoder's vectors in {cache_folder()}: {error.strerror}."
            ) from error


@contextmanager
def word_vectors(encoder: Encoder, corpus: Corpus, progress: Progress) -> Iterator[Vectors]:
    with _scratch_file() as file:
        vectors = Vectors(corpus, file)
        _gather(encoder, corpus, vectors.add, progress)
        yield vectors


def cache_vectors(name: str, corpora: Iterable[Corpus], progress: Progress) -> None:
    """Download and encode now what later work will need. Each step has the whole of the bar."""
    encoder = obtain(name, progress)
    for corpus in corpora:
        _gather(encoder, corpus, lambda _sentences, _content: None, progress)


def _gather(
    encoder: Encoder, corpus: Corpus, take: Callable[[list[int], bytes], None], progress: Progress
) -> None:
    """Give `take` each set of sentences that have the same words, with their vectors."""
    progress.check()
    encoder.folder()  # A model must not seem to work only while its vectors are cached.
    from chunkstudio.models.encoder.cache import VectorCache

    missing: dict[bytes, list[int]] = defaultdict(list)
    for sentence in range(len(corpus)):
        missing[_key(encoder, _words(corpus, sentence))].append(sentence)

    with closing(VectorCache()) as cache:

        def take_cached() -> None:
            for key in progress.quiet().each(list(missing)):
                if content := cache.get(key):
                    take(missing.pop(key), content)

        take_cached()
        if missing:
            with _turn_to_encode(progress):
                take_cached()
                for batch in _encoded(encoder, corpus, missing, progress):
                    cache.put(batch)
                    for key, content in batch.items():
                        take(missing[key], content)
            return_freed_memory()  # That of the encoder, which training would add to.


def _encoded(
    encoder: Encoder, corpus: Corpus, wanted: dict[bytes, list[int]], progress: Progress
) -> Iterator[dict[bytes, bytes]]:
    if not wanted:
        return
    progress.update(0, f"Encoding {len(wanted):,} sentence{'s' * (len(wanted) > 1)}")
    from chunkstudio.models.encoder.network import load_network

    network = load_network(encoder.folder())
    keys, sentences = list(wanted), [_words(corpus, same[0]) for same in wanted.values()]
    for batch in network.encode(sentences, progress):
        yield {keys[number]: vectors.tobytes() for number, vectors in batch.items()}


def _words(corpus: Corpus, sentence: int) -> list[str]:
    return corpus.words.strings(*corpus.bounds(sentence))


def _key(encoder: Encoder, words: list[str]) -> bytes:
    content = json.dumps([_RECIPE, encoder.checksum, words]).encode()
    return hashlib.blake2b(content, digest_size=16).digest()


def _scratch_file() -> "SpooledTemporaryFile[bytes]":
    """Beside the cache if that can be written, since the system's folder may be in memory."""
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    folder = str(cache_folder()) if os.access(cache_folder(), os.W_OK) else None
    return SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY, dir=folder)


@contextmanager
def _turn_to_encode(progress: Progress) -> Iterator[None]:
    while not _one_encodes.acquire(timeout=_POLL_SECONDS):
        progress.check()
    try:
        yield
    finally:
        _one_encodes.release()
