"""A few numbers for each word or token, which say what it is like. No label has a part in them."""

from collections.abc import Sequence

import numpy as np

from chunkstudio.base.arrays import Floats, Halves, Ints, incidence
from chunkstudio.base.progress import Progress
from chunkstudio.base.seeds import generator
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.encoder.source import needs_download, obtain
from chunkstudio.models.encoder.vectors import word_vectors

_SAMPLE_TOKENS = 20_000
_TOKENS_AT_ONCE = 8192
_LEAST_SPREAD = 1e-4
# Added to a context's count, so that one which is seen once does not count most.
_RARE_CONTEXT = 5


def context_embedding(words: Ints, contexts: Sequence[Ints], width: int) -> Floats:
    """(words, at most `width`): rows of length 1, alike for words that share contexts.

    Each array has a number from 0 for each token.
    """
    from scipy import sparse
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    tables = [incidence(words, each, (words.max() + 1, each.max() + 1)) for each in contexts]
    counts = sparse.hstack(tables).sqrt()
    rarity = (np.asarray(counts.sum(axis=0)).ravel() + _RARE_CONTEXT) ** -0.25
    table = normalize(counts.tocsr()) @ sparse.diags_array(rarity.astype(np.float32))
    axes, sizes, _ = randomized_svd(table, width, n_iter=3, random_state=0)
    return np.asarray(normalize(axes * np.sqrt(sizes)), dtype=np.float32)


def encoder_embedding(name: str, corpus: Corpus, width: int, progress: Progress) -> Halves:
    """(tokens, at most `width`): the main components of an encoder's vectors, of variance near 1.

    They are half whitened, so the lesser ones are heard and the greater still lead.
    """
    downloaded = 0.3 * needs_download(name)
    encoder = obtain(name, progress.part(0, downloaded))
    with word_vectors(encoder, corpus, progress.part(downloaded, 0.95)) as vectors:
        shuffled = generator("embedding").permutation(len(corpus))
        sample = vectors.of(corpus.batches(shuffled, _SAMPLE_TOKENS)[0]).astype(np.float32)
        centre, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), _LEAST_SPREAD)
        sample -= centre
        sample /= spread
        variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
        sizes = np.sqrt(np.maximum(variances[-width:], _LEAST_SPREAD))
        projection = axes[:, -width:] / np.sqrt(sizes * sizes.mean()) / spread[:, None]
        embedding = np.empty((corpus.token_count, len(sizes)), dtype=np.float16)
        batches = corpus.batches(np.arange(len(corpus)), _TOKENS_AT_ONCE)
        for batch in progress.part(0.95, 1).each(batches):
            tokens = slice(corpus.offsets[batch[0]], corpus.offsets[batch[-1] + 1])
            embedding[tokens] = (vectors.of(batch) - centre) @ projection
    return embedding
