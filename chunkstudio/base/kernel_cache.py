"""numba's cache of compiled kernels, made quick to load and proof against damage and a full disk.

Before it loads a kernel, numba imports all of its compiler and SciPy's linear algebra, which takes
longer than most commands. Machine code needs only the functions that it calls, so a kernel is
stored with their names, and the compiler is loaded only if one of them is missing.
"""

import pickle
import zlib
from contextlib import suppress
from functools import cache
from typing import Any

from llvmlite.binding import add_symbol, address_of_symbol
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.environment import Environment
from numba.core.runtime import _nrt_python
from numba.core.serialize import dumps


class _Stored(CompileResultCacheImpl):  # type: ignore[misc]
    """Has a checksum: machine code with one wrong byte would load, and crash or miscalculate."""

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        # Apart from the files of earlier releases, which could not read these.
        return f"{super().get_filename_base(fullname, abiflags)}.crc2"

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        parts = tuple(map(_without_idle_environments, super().reduce(compiled)))
        content = pickle.dumps((_outside_symbols(compiled.library), dumps(parts)))
        return zlib.crc32(content), content

    def rebuild(self, target_context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, content = stored
        if zlib.crc32(content) != checksum:
            raise ValueError("The cached kernel is damaged.")
        symbols, parts = pickle.loads(content)
        _offer_runtime_helpers()
        if not all(map(address_of_symbol, symbols)):
            target_context.refresh()
        return super().rebuild(target_context, pickle.loads(parts))


@cache
def _offer_runtime_helpers() -> None:
    """Name the C functions that manage arrays. numba's own way also compiles a library."""
    for name, address in _nrt_python.c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _outside_symbols(library: Any) -> list[str]:
    """The functions and variables that compiled code uses and does not define."""
    module = library._final_module
    used = (*module.functions, *module.global_variables)
    return [each.name for each in used if each.is_declaration and not each.name.startswith("llvm.")]


def _without_idle_environments(part: Any) -> Any:
    """Each of numba's own functions, such as `sum`, has an environment for its Python constants.

    Loading one imports its module, so those with no constants are left out. Code that wanted one
    after all would raise an error.
    """
    if type(part) is not tuple or not all(isinstance(each, Environment) for each in part):
        return part
    return tuple(
        each for each in part if each.consts or not each.globals["__name__"].startswith("numba.")
    )


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Whatever cannot be loaded is compiled again, and whatever cannot be stored is only used."""

    _impl_class = _Stored

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            # The public method differs from this one by loading the compiler.
            return self._load_overload(signature, target_context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Storing reads the index first, which is still damaged if it could not be flushed.
        with suppress(Exception):
            super().save_overload(signature, compiled)
