"""How well review ranks the wrong labels of CoNLL-2000, beside cleanlab."""

import numpy as np
from cleanlab.token_classification.rank import get_label_quality_scores
from sklearn.metrics import average_precision_score

from benchmarks.harness import data_path, report, timed
from chunkstudio.annotation.suspects.beliefs import FOLDS
from chunkstudio.base.progress import SILENT
from chunkstudio.base.seeds import generator
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.crf.trainer import all_sentences, marginals, unlabelled
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import apply_noise
from chunkstudio.tasks.reviewing import find_errors

CLEANLAB_METHODS = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")


def labelled_in_part_by_baseline(corpus):
    """Systematic errors: a third of the sentences get the commonest label for each POS tag."""
    guesses = ModelSpec("baseline").fit(Training(corpus)).predict(corpus)
    chosen = (generator("systematic").random(len(corpus)) < 1 / 3)[corpus.sentence_numbers()]
    labels = corpus.chunks.with_strings(chosen, guesses.take(chosen).strings())
    return corpus.with_column("chunk", labels)


def cross_validated_probabilities(corpus, labels):
    """(tokens, labels), from the full `crf` trained on the other folds."""
    probabilities = np.full((corpus.token_count, len(labels)), 1e-9)
    folds = np.arange(len(corpus)) % FOLDS
    for fold in range(FOLDS):
        crf = ModelSpec("crf").fit(Training(corpus.select(np.flatnonzero(folds != fold))))
        held_out = corpus.select(np.flatnonzero(folds == fold))
        text = unlabelled(crf.features.rows(held_out), held_out.offsets, crf.states.width)
        by_state = marginals([(crf.chain, all_sentences(text))], text, SILENT)
        spelling = labels.ids_of(crf.states.labels)[crf.states.label_ids, None] == range(
            len(labels)
        )
        tokens = folds[corpus.sentence_numbers()] == fold
        probabilities[tokens] += by_state[:, : len(crf.states)] @ spelling
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def best_of_cleanlab(corpus, wrong):
    labels = corpus.chunks.compact()
    cuts = corpus.offsets[1:-1]
    given = [each.tolist() for each in np.split(labels.ids, cuts)]
    probabilities = np.split(cross_validated_probabilities(corpus, labels.vocabulary), cuts)
    qualities = (
        get_label_quality_scores(given, probabilities, token_score_method=method)[1]
        for method in CLEANLAB_METHODS
    )
    return max(average_precision_score(wrong, -np.concatenate(each)) for each in qualities)


def main():
    clean = read_corpus(data_path("corpora/conll2000/train.txt"))
    find_errors(clean.select(range(20)))
    report("The queue for CoNLL-2000", timed(find_errors, clean)[1], "s", at_most=60)
    for name, noisy, goal in [
        ("5% annotator noise", apply_noise(clean, "annotator", 5, seed=1).corpus, 0.92),
        ("A third labelled by baseline", labelled_in_part_by_baseline(clean), None),
    ]:
        wrong = ~noisy.chunks.matches(clean.chunks)
        review = find_errors(noisy)
        precision = average_precision_score(wrong, review.scores)
        report(f"{name}: average precision", precision, at_least=goal)
        report(f"{name}: cleanlab's best score", best_of_cleanlab(noisy, wrong), at_most=precision)
        report(f"{name}: labels changed", 100 * wrong.mean(), "%")
        report(f"{name}: estimated error rate", review.confusions.error_rate, "%")


if __name__ == "__main__":
    main()
