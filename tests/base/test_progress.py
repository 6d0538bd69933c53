import pytest

from chunkstudio.base.errors import Cancelled
from chunkstudio.base.progress import Progress


def test_nested_parts_report_their_share_of_the_whole():
    heard = []
    second_half = Progress(lambda fraction, _: heard.append(fraction)).part(0.5, 1)
    list(second_half.part(0, 0.5).each("ab"))
    second_half.quiet().update(0.9)
    second_half.update(1)
    assert heard == [0.5, 0.625, 1]


def test_cancelling_reaches_every_derived_handle():
    progress = Progress()
    derived = progress.part(0, 0.5).quiet()
    progress.cancel()
    with pytest.raises(Cancelled):
        derived.update(0)
