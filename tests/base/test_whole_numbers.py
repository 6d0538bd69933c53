import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.whole_numbers import whole_numbers


@pytest.mark.parametrize("given", ["25, 0;10 25,", [10, 0, 25]])
def test_numbers_come_in_order_and_once(given):
    assert whole_numbers(given, "No") == [0, 10, 25]


@pytest.mark.parametrize("given", ["1,000", "", "2.5", "-1"])
def test_what_could_be_misread_is_refused(given):
    with pytest.raises(ChunkStudioError, match="No, not"):
        whole_numbers(given, "No")
