"""A model of your own. ChunkStudio loads this file again whenever you save it."""

from collections import Counter, defaultdict

import chunkstudio as cs


def fit(corpus, layer, seed, least_uses=1):
    """Each word gets its commonest label."""
    counts = defaultdict(Counter)
    for sentence, labels in zip(corpus, corpus.labels(layer), strict=True):
        for word, label in zip(sentence.words, labels, strict=True):
            counts[word][label] += 1
    known = {word: x.most_common(1)[0][0] for word, x in counts.items() if x.total() >= least_uses}

    def label(text):
        """A list of labels for each sentence: IOB2 for spans, or tags."""
        return [[known.get(word, "O") for word in sentence.words] for sentence in text]

    return label


# Further arguments of fit, such as least_uses, become settings.
cs.register_model("my-model", fit)
