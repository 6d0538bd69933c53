"""The labels that a layer offers, whether or not any token has them."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

KEYS = tuple("123456789")

# From the schemes of Okabe and Ito, and of Paul Tol, which suit common colour blindness.
_LABEL_COLOURS = {
    "NP": "#0072b2",
    "VP": "#d55e00",
    "PP": "#009e73",
    "ADVP": "#cc79a7",
    "ADJP": "#e69f00",
    "SBAR": "#56b4e9",
    "PRT": "#882255",
    "INTJ": "#999933",
    "PER": "#0072b2",
    "LOC": "#009e73",
    "ORG": "#d55e00",
    "MISC": "#cc79a7",
}
_OTHER_LABEL_COLOURS = (
    "#4477aa",
    "#ee6677",
    "#228833",
    "#ccbb44",
    "#66ccee",
    "#aa3377",
    "#ee7733",
    "#44aa99",
    "#6f4c9b",
    "#997700",
    "#777777",
)


def label_colour(name: str) -> str:
    """The colour that a label's name suggests, as ``#rrggbb``: the same in every run."""
    drawn = _OTHER_LABEL_COLOURS[
        zlib.crc32(name.encode(errors="replace")) % len(_OTHER_LABEL_COLOURS)
    ]
    return _LABEL_COLOURS.get(name.upper(), drawn)


@dataclass(frozen=True)
class Label:
    """A span's type, such as ``NP``, or a tag."""

    name: str
    colour: str
    # One of `KEYS`, or none.
    key: str = ""
    description: str = ""


class LabelSet(tuple[Label, ...]):
    """Labels with distinct names and keys, in an order that only the user changes."""

    @cached_property
    def _by_name(self) -> dict[str, Label]:
        return {label.name: label for label in self}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def named(self, name: str) -> Label | None:
        return self._by_name.get(name)

    def with_key(self, key: str) -> Label | None:
        return next((label for label in self if label.key == key), None)

    def colour(self, name: str) -> str:
        """Also of a label that is not in the set, such as one that a model suggests."""
        label = self.named(name)
        return label_colour(name) if label is None else label.colour

    def including(self, names: Iterable[str]) -> "LabelSet":
        """This set with any new labels at its end, which take keys and colours that are free."""
        new = [name for name in dict.fromkeys(names) if name not in self._by_name]
        if not new:
            return self
        labels, keys = list(self), (key for key in KEYS if self.with_key(key) is None)
        taken = {label.colour for label in self}
        for name in new:
            colour = label_colour(name)
            if colour in taken and name.upper() not in _LABEL_COLOURS:
                colour = next((each for each in _OTHER_LABEL_COLOURS if each not in taken), colour)
            taken.add(colour)
            labels.append(Label(name, colour, next(keys, "")))
        return LabelSet(labels)
