import importlib
import sys

import numba
import pytest

from chunkstudio.base import jit

KERNELS = """
from chunkstudio.base.jit import kernel

@kernel
def quadruple(number):
    return double(double(number))

@kernel
def double(number):
    return 2 * number
"""


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    (tmp_path / "some_kernels.py").write_text(KERNELS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    yield importlib.import_module("some_kernels")
    del sys.modules["some_kernels"]


def test_a_kernel_calls_another_and_releases_the_gil(kernels):
    assert kernels.quadruple(3) == 12
    assert kernels.quadruple.targetoptions["nogil"]


def test_another_thread_never_sees_a_module_half_compiled(kernels, monkeypatch):
    njit, seen = numba.njit, []

    def watched_njit(**options):
        seen.append({type(kernels.quadruple), type(kernels.double)})
        return njit(**options)

    monkeypatch.setattr(numba, "njit", watched_njit)
    kernels.quadruple(1)
    assert seen == [{jit._Kernel}, {jit._Kernel}]
