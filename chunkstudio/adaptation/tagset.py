"""The tags that an answer may use, with what helps a person to choose among them."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from chunkstudio.adaptation.answers import NEW, tag_name
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.column import Vocabulary
from chunkstudio.corpus.corpus import Corpus, Sentence
from chunkstudio.corpus.layer import POS, Kind
from chunkstudio.formats.tag_descriptions import standard_descriptions
from chunkstudio.models.tnt.tagger import TrigramTagger

_PENN = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"
)
_UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
# No reader gives a word with a line end in it, so this one is never met in a text.
_PLACEHOLDER = "\n"
_EXAMPLES = 5


@dataclass(frozen=True)
class TagInfo:
    tag: str
    description: str
    # Its commonest words in the source.
    examples: tuple[str, ...]


def with_standard_tags(source: Corpus) -> Corpus:
    """The source, and a placeholder token for each tag of its standard tagset that it lacks.

    A news corpus may have no interjection at all, and a tagger can give no tag that it never saw.
    """
    present = source.column(POS).compact().vocabulary
    for tagset in (_PENN.split(), _UNIVERSAL.split()):
        missing = [tag for tag in tagset if tag not in present]
        if 0 < len(missing) < len(tagset) / 2:
            extra = Corpus.from_sentences(Sentence([_PLACEHOLDER], [tag]) for tag in missing)
            return Corpus.concatenate([source, extra], source.name)
    return source


def describe_tags(tagger: TrigramTagger) -> list[TagInfo]:
    """Every tag of a tagger, commonest first."""
    lexicon = tagger.lexicon
    by_count = np.argsort(-lexicon.weights, kind="stable")
    labels, words = lexicon.labels[by_count], lexicon.rows[by_count]
    described = []
    for label in np.argsort(-tagger.priors, kind="stable").tolist():
        tag = tagger.labels[label]
        examples = [tagger.words[word] for word in words[labels == label][:_EXAMPLES].tolist()]
        shown = tuple(word for word in examples if word != _PLACEHOLDER)
        described.append(TagInfo(tag, standard_descriptions(Kind.TAGS).get(tag, ""), shown))
    return described


def checked_tags(
    typed: Sequence[str], tagset: Vocabulary, new_tags: Iterable[str] = ()
) -> tuple[str, ...]:
    """An answer's tags as the tagset spells them, each once.

    One that the source lacks is marked as `NEW`, unless it is among the `new_tags` of other
    answers. So a slip of the finger never makes a tag.
    """
    if not typed:
        raise ChunkStudioError("An answer needs at least one tag.")
    # In another casing, the source's tag comes before a new one, and an earlier before a later.
    folded = {tag.upper(): NEW + tag for tag in reversed(list(new_tags)) if _is_name(tag)}
    folded |= {tag.upper(): tag for tag in tagset}

    def checked(tag: str) -> str:
        name = tag if tag in tagset else tag_name(tag)
        if spelled := name if name in tagset else folded.get(name.upper()):
            return spelled
        if name == tag:
            near = difflib.get_close_matches(tag.upper(), folded, 3, 0.5)
            offer = f" Did you mean {' or '.join(tag_name(folded[each]) for each in near)}?"
            raise ChunkStudioError(
                f"{tag} is not a tag of the source corpus.{offer * bool(near)} "
                f"To add it, write {NEW}{tag}."
            )
        if not _is_name(name):
            raise ChunkStudioError(f"Write the new tag's name after {NEW}, as in {NEW}FILLER.")
        return folded.setdefault(name.upper(), NEW + name)

    tags = tuple(dict.fromkeys(map(checked, typed)))
    # Among the taggers, one of the source's stands in for each new one.
    if len(tags) > len(tagset):
        raise ChunkStudioError("An answer cannot have more tags than the source has.")
    return tags


def _is_name(text: str) -> bool:
    return text not in ("", Kind.TAGS.blank) and text == tag_name(text)
