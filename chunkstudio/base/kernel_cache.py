"""numba's cache of compiled kernels, made proof against damaged files and a full disk."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):  # type: ignore[misc]
    """Machine code with one wrong byte would load, and then crash or miscalculate."""

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        # Apart from the files of release 1, which could not read these.
        return f"{super().get_filename_base(fullname, abiflags)}.crc"

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        content = dumps(super().reduce(compiled))
        return zlib.crc32(content), content

    def rebuild(self, target_context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, content = stored
        if zlib.crc32(content) != checksum:
            raise ValueError("The cached kernel is damaged.")
        return super().rebuild(target_context, pickle.loads(content))


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Whatever cannot be loaded is compiled again, and whatever cannot be stored is only used."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(signature, target_context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Storing reads the index first, which is still damaged if it could not be flushed.
        with suppress(Exception):
            super().save_overload(signature, compiled)
