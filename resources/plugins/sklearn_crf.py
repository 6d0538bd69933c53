"""sklearn-crfsuite as the model `crfsuite`. It needs `pip install sklearn-crfsuite`.

chunkstudio sweep --plugin sklearn_crf.py --parser crfsuite --parser crfsuite:c2=1 ...
"""

from sklearn_crfsuite import CRF

import chunkstudio as cs


def features(sentence, with_pos):
    columns = {
        "word": [word.lower() for word in sentence.words],
        "end": [word[-3:] for word in sentence.words],
        "capital": [word[0].isupper() for word in sentence.words],
    } | ({"pos": sentence.pos} if with_pos else {})
    length = len(sentence.words)
    return [
        {
            f"{name}{step:+}": column[place + step]
            for name, column in columns.items()
            for step in range(-2, 3)
            if 0 <= place + step < length
        }
        for place in range(length)
    ]


def fit(corpus, layer, seed, c1=0.1, c2=0.1, iterations=100):
    """CRFsuite, on a window of five words."""
    labels = corpus.labels(layer)
    # POS tags help, unless they are what is to be learnt.
    with_pos = corpus[0].pos not in (None, labels[0])
    crf = CRF(c1=c1, c2=c2, max_iterations=iterations)
    crf.fit([features(sentence, with_pos) for sentence in corpus], labels)
    return lambda text: [crf.predict_single(features(sentence, with_pos)) for sentence in text]


cs.register_model("crfsuite", fit)
