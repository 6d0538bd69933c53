import pytest

from tests.released.observing import as_far_as, as_json, recorded
from tests.released.program import PARTS


@pytest.mark.filterwarnings("ignore:The label sets differ")
@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.__name__)
def test_a_program_for_release_1_sees_what_it_saw_then(part):
    prefix = f"{part.__name__}: "
    pinned = {k: v for k, v in recorded("program.json").items() if k.startswith(prefix)}
    seen = as_json({prefix + name: value for name, value in part()})
    assert pinned
    assert as_far_as(pinned, seen) == pinned
