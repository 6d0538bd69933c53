"""The corpora of an adaptation, brought to one tagset and one spelling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from chunkstudio.adaptation.tagset import with_standard_tags
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import POS
from chunkstudio.models.ensemble.spellings import Spellings

# With more of its tokens under tags that the source lacks, a corpus's scores would mean nothing.
_MOST_FOREIGN_SHARE = 0.1
_TAGS_NAMED = 8


@dataclass(frozen=True)
class Mappings:
    """What to read each tag and each spelling as, in every corpus. Each is applied once."""

    tags: Mapping[str, str] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Mappings":
        return cls(tags=record["tags"], spellings=record["spellings"])

    def record(self) -> dict[str, dict[str, str]]:
        """As a project stores them, and as a stamp covers them."""
        return {"tags": dict(self.tags), "spellings": dict(self.spellings)}

    def cased_for(self, corpora: Iterable[Corpus | None]) -> "Mappings":
        """A tag that no corpus has as typed takes the casing in which one has it."""
        layers = [each.pos for each in corpora if each is not None and each.pos is not None]
        known = [tag for layer in layers for tag in layer.compact().vocabulary]
        folded = {tag.upper(): tag for tag in reversed(known)}

        def cased(tag: str) -> str:
            return tag if tag in known else folded.get(tag.upper(), tag)

        tags = {
            cased(old): new if new.upper() == old.upper() else cased(new)
            for old, new in self.tags.items()
        }
        return replace(self, tags=tags)

    def apply(self, corpus: Corpus) -> Corpus:
        if corpus.pos is not None and self.tags:
            corpus = corpus.with_column(POS, corpus.pos.map(lambda tag: self.tags.get(tag, tag)))
        return Spellings.of(self.spellings).apply(corpus)


@dataclass(frozen=True, eq=False)
class Domains:
    """A tagged source, a pool of target text that may be raw, and perhaps a tagged test set.

    The source and the test set have only their tagged sentences. The pool has all its own.
    """

    source: Corpus
    pool: Corpus
    test: Corpus | None
    spellings: Spellings

    @classmethod
    def of(
        cls,
        source: Corpus,
        pool: Corpus,
        test: Corpus | None = None,
        mappings: Mappings | None = None,
    ) -> "Domains":
        mappings = (mappings or Mappings()).cased_for((source, pool, test))
        for corpus in (source, pool, test):
            if corpus is not None and not len(corpus):
                raise ChunkStudioError(f"{corpus.name} has no sentences.")
        domains = cls(
            with_standard_tags(mappings.apply(_tagged_part(source, "source"))),
            mappings.apply(pool),
            None if test is None else mappings.apply(_tagged_part(test, "test set")),
            Spellings.of(mappings.spellings),
        )
        if domains.test is not None:
            domains.check_tagset(domains.test)
        return domains

    @property
    def tagset(self) -> Vocabulary:
        return self.source.column(POS).compact().vocabulary

    def check_tagset(self, corpus: Corpus) -> None:
        """Refuse a corpus whose gold tags come from another tagset than the source's."""
        corpus = corpus.labelled(POS)
        foreign = foreign_tags(corpus, self.tagset)
        if sum(foreign.values()) > _MOST_FOREIGN_SHARE * corpus.token_count:
            raise ChunkStudioError(
                f"The tagsets do not match. {self._lacking(corpus, foreign)} "
                "Map them to the source's tags."
            )

    def tagset_warning(self) -> str:
        """Names the few tags of the test set that the source lacks, if it has any."""
        if self.test is None or not (foreign := foreign_tags(self.test, self.tagset)):
            return ""
        remedy = "They count as errors unless you map them, or add them in answers."
        return f"{self._lacking(self.test, foreign)} {remedy}"

    def _lacking(self, corpus: Corpus, foreign: dict[str, int]) -> str:
        names = ", ".join(list(foreign)[:_TAGS_NAMED]) + (", …" * (len(foreign) > _TAGS_NAMED))
        return (
            f"In {corpus.name}, {sum(foreign.values()):,} of {corpus.token_count:,} tokens "
            f"have tags that {self.source.name} lacks: {names}."
        )


def has_tags(corpus: Corpus) -> bool:
    """Whether any sentence has POS tags."""
    tags = corpus.find_layer(POS)
    return tags is not None and bool(tags.labelled.any())


def tagset_of(source: Corpus) -> Vocabulary:
    """The tags that taggers trained on a source can give."""
    return with_standard_tags(_tagged_part(source, "source")).column(POS).compact().vocabulary


def foreign_tags(corpus: Corpus, tagset: Vocabulary) -> dict[str, int]:
    """The corpus's tags that are not in `tagset`, commonest first, with their counts."""
    if not has_tags(corpus):
        return {}
    counts = corpus.labelled(POS).column(POS).tally()
    return {tag: count for tag, count in counts.most_common() if tag not in tagset}


def _tagged_part(corpus: Corpus, role: str) -> Corpus:
    if not has_tags(corpus):
        raise ChunkStudioError(f"{corpus.name} has no POS tags, which the {role} needs.")
    return corpus.labelled(POS)
