"""Which tag each digit gives. It is the same for every word, and stays when a project reopens."""

from collections.abc import Collection, Iterable

import numpy as np

from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.corpus.label_set import KEYS
from chunkstudio.models.ensemble.voting import ENSEMBLE
from chunkstudio.project.adaptation import AdaptationStore, stamp

# The rest wait for the tags that the user turns out to need, which no tagger may have thought of.
_GIVEN_AT_START = 3


class TagKeys:
    def __init__(self, adapter: Adapter, store: AdaptationStore, new_tags: Collection[str]) -> None:
        """Each tagset has its own keys. That of a new tag which no answer has is free again."""
        labels = adapter.taggers.labels
        self._store, self._tagset = store, stamp(labels)
        kept = store.tag_keys(self._tagset).items()
        self.tags = {key: tag for key, tag in kept if tag in labels or tag in new_tags}
        if not self.tags:
            tagged = adapter.baseline[ENSEMBLE]
            doubts = np.bincount(tagged.ids, adapter.doubts, len(tagged.vocabulary))
            self.add(tagged.vocabulary[n] for n in np.argsort(-doubts)[:_GIVEN_AT_START].tolist())

    def add(self, tags: Iterable[str]) -> None:
        """Give the free keys to those of these tags that have none."""
        free = [key for key in KEYS if key not in self.tags]
        keyless = [tag for tag in tags if tag not in self.tags.values()]
        self._set(self.tags | dict(zip(free, keyless, strict=False)))

    def give(self, key: str, tag: str) -> None:
        self._set({old: each for old, each in self.tags.items() if each != tag} | {key: tag})

    def _set(self, tags: dict[str, str]) -> None:
        self._store.set_tag_keys(self._tagset, tags)
        self.tags = tags
