import numpy as np
import pytest

from chunkstudio.base.arrays import run_members


@pytest.mark.parametrize("count", [0, 1, 50])
def test_run_members_are_those_of_the_ranges(count):
    starts, lengths = np.random.default_rng(count).integers(0, 6, (2, count), dtype=np.int32)
    ranges = map(range, starts, starts + lengths)
    assert run_members(starts, lengths).tolist() == [x for each in ranges for x in each]
