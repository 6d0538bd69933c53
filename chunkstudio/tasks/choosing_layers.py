"""Choosing the layer that a command or a call works on."""

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, layer_title


def labelled_layer(corpus: Corpus, typed: str) -> str:
    """The name of a layer that has labels, from its name or alias in any letter case.

    An alias stays an alias, so that a model of ``chunk`` labels whatever that means elsewhere.
    """
    name = typed.strip()
    try:
        layer = corpus.layer(name)
    except ChunkStudioError as error:
        main = corpus.main_layer
        raise ChunkStudioError(str(error), option=f"--layer {main.name}" if main else "") from None
    if len(corpus) and not layer.labelled.any():
        raise ChunkStudioError(f"{corpus.name} has no {layer_title(layer.name)} labels yet.")
    return name.lower() if name.lower() in ALIAS_KINDS else layer.name
