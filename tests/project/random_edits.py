"""A seeded stream of edits of every kind."""

import numpy as np

from chunkstudio.corpus.search import occurrences
from chunkstudio.project.editing import labelling, retyping


def random_edit(corpus, random):
    token = random.randrange(corpus.token_count)
    sentence = corpus.sentence_of(token)
    first, end = corpus.bounds(sentence)
    stop = random.randint(token + 1, min(end, token + 3))
    kind = random.choice(
        ["chunk", "pos", "everywhere", "words", "words", "split", "join", "repair"]
    )
    if kind == "words":
        count = random.randint(0 if stop - token < corpus.token_count else 1, 4)
        words = random.choices([*corpus.words.strings(token, stop), "new", "né"], k=count)
        return retyping.replace_words(corpus, token, stop, words)
    if kind == "split" and token > first:
        return retyping.split_sentence(corpus, token)
    if kind == "join" and sentence:
        return retyping.join_sentences(corpus, sentence)
    if kind == "repair" and corpus.chunks is not None:
        return labelling.repair(corpus)
    starts = occurrences(corpus, token, stop).starts if kind == "everywhere" else np.array([token])
    layer = "pos" if kind == "pos" else "chunk"
    label = random.choice(["NP", "VP", "fresh", *[None] * (layer == "chunk")])
    return labelling.label_stretches(corpus, layer, starts, stop - token, label)
