"""ChunkStudio: for people who own labelled text and doubt it.

The names that this module offers are the public API; see ``docs/api.md``. They load on first use,
since the window and every command import this file too.
"""

import importlib
from typing import TYPE_CHECKING, Any

from chunkstudio.base.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from chunkstudio.api.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        public = importlib.import_module("chunkstudio.api.public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module 'chunkstudio' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
