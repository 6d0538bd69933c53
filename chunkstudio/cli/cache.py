"""``chunkstudio cache``."""

from typing import Annotated

from typer import Option

from chunkstudio.cli.terminal import print_text
from chunkstudio.tasks.encoders import cache_use, clear_cache, limit_cache


def cache(
    clear: Annotated[bool, Option("--clear", help="Delete all the vectors.")] = False,
    limit: Annotated[
        float | None, Option(metavar="GB", help="From now on, drop the oldest past this size.")
    ] = None,
) -> None:
    """Show, limit or clear the cache of the vectors that encoders have computed."""
    if clear:
        clear_cache()
    if limit is not None:
        limit_cache(limit)
    use = cache_use()
    print_text(f"{use}\n{use.folder}\n")
