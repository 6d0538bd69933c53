"""What a corpus remembers of the file it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# In `Corpus.origins`, a token that the file did not have.
NEW_TOKEN = -1


@dataclass(frozen=True)
class Source:
    """The file as it was read, from which a writer copies whatever was not edited."""

    format: str
    # The file's bytes, unpacked. Empty where the writer has no use for them.
    content: bytes = field(repr=False)
    # How it was read (encoding, scheme, columns), enough to read it the same way again.
    options: Mapping[str, str] = field(default_factory=dict)
    # What the file holds beyond words, POS and chunks, worded for a warning: "column 4".
    extras: tuple[str, ...] = ()
    path: str = ""
