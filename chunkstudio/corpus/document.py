"""A document that sentences came in, and where their tokens stand in its text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# In `SentenceInfo.documents`, a sentence that is in none.
NO_DOCUMENT = -1
# In `Corpus.extents`, both ends of a token whose document has no text.
NO_OFFSET = -1


@dataclass(frozen=True)
class Document:
    """A document as it came. Edits change a corpus's tokens, and never this."""

    id: str
    # Values are whatever JSON can hold.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    # Empty if the file had tokens alone.
    text: str = field(default="", repr=False)
