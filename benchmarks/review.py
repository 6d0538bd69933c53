"""How well Suspects ranks real and simulated label errors, beside cleanlab on its probabilities."""

import numpy as np
from cleanlab.token_classification.rank import get_label_quality_scores
from sklearn.metrics import average_precision_score

from benchmarks.encoder import ENCODER, entities
from benchmarks.harness import data_path, report, timed
from chunkstudio.annotation.suspects.beliefs import doubts, form_beliefs
from chunkstudio.base.progress import SILENT
from chunkstudio.base.seeds import generator
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.noise.registry import apply_noise
from chunkstudio.tasks.reviewing import find_errors

CLEANLAB_METHODS = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")
# Without an encoder, the first release's figure. With one, the least that is worth its time.
REAL_GOALS = {
    "expert": (0.116, 0.22),
    "crowd": (0.708, 0.708),
    "distant": (0.585, 0.63),
    "llm": (0.695, 0.8),
}


def labelled_in_part_by_baseline(corpus):
    """Systematic errors: a third of the sentences get the commonest label for each POS tag."""
    guesses = ModelSpec("baseline").fit(Training(corpus)).predict(corpus)
    chosen = (generator("systematic").random(len(corpus)) < 1 / 3)[corpus.sentence_numbers()]
    labels = corpus.chunks.with_strings(chosen, guesses.take(chosen).strings())
    return corpus.with_column("chunk", labels)


def best_of_cleanlab(given, probabilities, offsets, wrong):
    labels = [each.tolist() for each in np.split(given, offsets[1:-1])]
    shares = np.split(probabilities.astype(float).clip(1e-12, 1), offsets[1:-1])
    qualities = (
        get_label_quality_scores(labels, shares, token_score_method=method)[1]
        for method in CLEANLAB_METHODS
    )
    return max(average_precision_score(wrong, -np.concatenate(each)) for each in qualities)


def compare(name, noisy, clean, goals):
    """cleanlab gets each of our held-out probabilities so far, and their mean."""
    wrong, held_out = ~noisy.chunks.matches(clean.chunks), []
    report(f"{name}: labels wrong", 100 * wrong.mean(), "%")
    for encoder, goal in zip(("", ENCODER), goals, strict=True):
        title = f"{name}, {'with the' if encoder else 'no'} encoder"
        beliefs = form_beliefs(noisy, "chunk", encoder, SILENT)
        given = noisy.chunks.ids_in(beliefs.grammar.labels)
        scores = doubts(beliefs.combined, given)
        precision = average_precision_score(wrong, scores)
        report(f"{title}: average precision", precision, at_least=goal)
        half = len(wrong) // 2
        report(f"{title}: second half alone", average_precision_score(wrong[half:], scores[half:]))
        held_out.append(beliefs.held_out)
        offered = [*held_out, np.mean(held_out, axis=0)] if encoder else held_out
        peer = max(best_of_cleanlab(given, each, noisy.offsets, wrong) for each in offered)
        report(f"{title}: cleanlab's best score", peer, at_most=precision)


def main():
    clean = read_corpus(data_path("corpora/conll2000/train.txt"))
    find_errors(clean.select(range(20)))
    report("The queue for CoNLL-2000", timed(find_errors, clean)[1], "s", at_most=60)
    for name, goals in REAL_GOALS.items():
        compare(name, entities(name), entities(), goals)
    slips = apply_noise(clean, "annotator", 5, seed=1).corpus
    compare("5% annotator noise", slips, clean, (0.953, 0.953))
    compare("A third by baseline", labelled_in_part_by_baseline(clean), clean, (0.822, 0.822))


if __name__ == "__main__":
    main()
