"""Choosing an encoder, and looking after the cached vectors."""

from typing import NamedTuple

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.plurals import counted
from chunkstudio.models.encoder.files import named_folder, require_libraries
from chunkstudio.models.encoder.source import OFFERS, needs_download

GIGABYTE = 10**9
LARGEST_LIMIT = 100_000


class CacheUse(NamedTuple):
    folder: str
    sentences: int
    gigabytes: float
    limit_gigabytes: float

    def __str__(self) -> str:
        sentences = counted(self.sentences, "sentence")
        return (
            f"The vectors of {sentences} take {self.gigabytes:.2f} of {self.limit_gigabytes:g} GB."
        )


def check_encoder_name(name: str) -> None:
    """Raise unless it is an encoder's folder, or could be a name on the hub."""
    named_folder(name)
    if "," in name:
        raise ChunkStudioError(f"A comma parts a model's settings, so rename the folder {name}.")


def download_question(name: str, revision: str = "") -> str:
    """What to ask before an encoder is used, or nothing if it is on this computer."""
    if not needs_download(name, revision):
        return ""
    size = f" It takes {OFFERS[name].size}." if name in OFFERS else ""
    return (
        f"The encoder {name} is not on this computer. Download it from huggingface.co?{size} "
        "None of your text is sent."
    )


def cache_use() -> CacheUse:
    require_libraries()
    from chunkstudio.models.encoder.cache import cache_database, vector_folder

    with cache_database() as database:
        sizes = (size / GIGABYTE for size in (database.volume(), database.size_limit))
        return CacheUse(str(vector_folder()), len(database), *sizes)


def limit_cache(gigabytes: float) -> None:
    """Drop the oldest vectors until the rest fit, and keep to that from now on."""
    if not 0 <= gigabytes <= LARGEST_LIMIT:
        raise ChunkStudioError(
            f"The limit must be from 0 to {LARGEST_LIMIT:,} GB, not {gigabytes:g}."
        )
    require_libraries()
    from chunkstudio.models.encoder.cache import cache_database

    with cache_database() as database:
        database.reset("size_limit", round(gigabytes * GIGABYTE))
        database.cull(retry=True)


def clear_cache() -> None:
    require_libraries()
    from chunkstudio.models.encoder.cache import remove_vectors

    limit = cache_use().limit_gigabytes
    remove_vectors()
    limit_cache(limit)
