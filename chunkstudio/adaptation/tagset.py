"""The tags that an answer may use, with what helps a person to choose among them."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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


def checked_tags(typed: Sequence[str], tagset: Vocabulary) -> tuple[str, ...]:
    """An answer's tags as the tagset spells them, each once."""
    if not typed:
        raise ChunkStudioError("An answer needs at least one tag.")
    folded = {tag.upper(): tag for tag in tagset}
    for tag in typed:
        if tag.upper() not in folded:
            near = difflib.get_close_matches(tag.upper(), folded, 3, 0.5)
            offer = f" Did you mean {' or '.join(folded[each] for each in near)}?" if near else ""
            raise ChunkStudioError(f"{tag} is not a tag of the source corpus.{offer}")
    return tuple(dict.fromkeys(tag if tag in tagset else folded[tag.upper()] for tag in typed))
