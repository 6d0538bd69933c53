from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.settings import Settings, setting


@dataclass(frozen=True)
class Example(Settings):
    k: int = setting(3, "", minimum=1, maximum=20)
    learning_rate: float = setting(0.1, "", minimum=0)
    exact: bool = setting(True, "")
    ties: str = setting("common", "", choices=("common", "wider"))


def test_settings_are_read_as_people_type_them():
    assert Example.parse(" K = 5, learning-rate=1,exact=No,ties=WIDER,") == Example(
        5, 1.0, False, "wider"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("k=0", "whole number from 1 to 20"),
        ("k=2.5", "whole number"),
        ("k", "key=value"),
        ("k=1,k=2", "twice"),
        ("depth=2", "Choose from k, learning_rate"),
        ("learning_rate=nan", "at least 0"),
        ("learning_rate=inf", "at least 0"),
        ("exact=maybe", "true or false"),
        ("ties=coin", "one of common, wider"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(text, cause):
    with pytest.raises(ChunkStudioError, match=cause):
        Example.parse(text)


@given(st.builds(Example, st.integers(1, 20), st.floats(0, 9), st.booleans(), st.just("wider")))
def test_changed_settings_read_back(settings):
    assert Example.parse(settings.changed()) == settings
