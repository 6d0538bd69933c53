"""Compiles hot loops with numba, to run without the GIL.

Importing numba is slow, so that waits until a kernel is first called. Kernels that
call each other must share a file: numba's cache does not notice a change in another one.
"""

import functools
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast, overload

from chunkstudio.base.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_lock = threading.Lock()


class _Kernel:
    """Stands in for a compiled function until its module first needs one."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.options = options
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if self.compiled is None:
            with _lock:
                _compile_module(vars(sys.modules[self.function.__module__]))
        assert self.compiled is not None
        return self.compiled(*arguments, **keywords)


def _compile_module(namespace: dict[str, Any]) -> None:
    """Swap every stand-in for numba's own object, so that kernels can call one another."""
    import numba

    from chunkstudio.base.kernel_cache import KernelCache

    numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(cache_folder() / "kernels")
    waiting = {name: value for name, value in namespace.items() if isinstance(value, _Kernel)}
    compiled = {}
    for name, stand_in in waiting.items():
        # No kernel is passed as a value, which is what that wrapper would be compiled for.
        options = {"nogil": True, "no_cfunc_wrapper": True, **stand_in.options}
        compiled[name] = numba.njit(**options)(stand_in.function)
        # Kernels take no other package's types, so need no search for numba's plug-ins.
        compiled[name]._compilation_chain_init_hook = lambda: None
        with suppress(RuntimeError):  # No folder is writable, so compile on every start.
            # This is all that `cache=True` does, and numba has no public way to give the class.
            compiled[name]._cache = KernelCache(stand_in.function)
    # In one step: a thread that finds a swapped kernel skips the lock, and needs its callees too.
    namespace.update(compiled)
    for name, stand_in in waiting.items():
        stand_in.compiled = compiled[name]


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Function | None = None, /, **options: Any) -> Any:
    """Mark a module-level function as compiled: ``@kernel`` or ``@kernel(fastmath=True)``."""
    if function is None:
        return lambda marked: _Kernel(marked, options)
    return cast("Function", _Kernel(function, options))
