"""The direction in which a sentence is written."""

import unicodedata
from collections.abc import Sequence


def reads_right_to_left(words: Sequence[str]) -> bool:
    """Whether more words start with a right-to-left letter than with a left-to-right one."""
    directions = [unicodedata.bidirectional(word[0]) for word in words if word]
    return directions.count("R") + directions.count("AL") > directions.count("L")
