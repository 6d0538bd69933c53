"""Asking the operating system to treat long background work well. Both calls are for Linux."""

import ctypes
import os
import sys

_NICENESS = 10


def lower_priority() -> None:
    """Let other threads go before this one and those it starts, when they fill every core."""
    if sys.platform == "linux":  # Elsewhere, niceness belongs to the whole process.
        os.nice(_NICENESS)


def return_freed_memory() -> None:
    """glibc keeps a heap for each thread at its largest size, so each job would leave one."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
