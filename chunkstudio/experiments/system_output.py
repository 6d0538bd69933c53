"""Reads a system's predictions from a file, and lines them up with the test corpus."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from chunkstudio.base.errors import InputError
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import ALIAS_KINDS, Layer, layer_title
from chunkstudio.experiments.analysis import Analysis
from chunkstudio.formats.columns.predictions import read_predictions
from chunkstudio.formats.options import DEFAULT_OPTIONS, ReadOptions
from chunkstudio.formats.reading import read_corpus


def read_with_gold(path: Path | str, layer: str | None, encoding: str = "utf-8") -> Analysis:
    """Read conlleval's input. Its columns have no names, so `layer` only names what they hold."""
    corpus, predicted = read_predictions(path, encoding, count_document_marks=False, layer=layer)
    gold = _gold_of(corpus)
    if layer and ALIAS_KINDS.get(layer.lower(), gold.kind) is not gold.kind:
        raise InputError(f"the last two columns hold {gold.kind}, which {layer} does not.", path)
    return Analysis(corpus, gold.name, predicted)


def read_against(
    path: Path | str, test: Corpus, layer: str, options: ReadOptions = DEFAULT_OPTIONS
) -> Analysis:
    """Read conlleval's input, or any corpus whose labels are predictions for the test corpus.

    It has either all the test corpus's sentences, or just those that are labelled in the layer.
    """
    corpus, scored = read_corpus(path, options), test.labelled(layer)
    covered = scored if corpus.token_count == scored.token_count else test
    _check_same_text(corpus, covered, path)
    kept = covered.labelled_tokens(layer)
    if (pair := _last_two_columns(path, corpus, options)) is None or (
        pair[0].kind is not test.layer(layer).kind
    ):
        return Analysis(test, layer, _predictions_in(corpus, covered, layer).take(kept))
    before, predicted = pair
    wrong = ~before.column.matches(covered.column(layer)) & kept
    # In a file of several layers, the column before the predictions is another layer's.
    if wrong.any() and not _is_another_layer(before.column, covered, layer):
        sentence = corpus.sentence_of(int(wrong.argmax())) + 1
        raise InputError(
            f"in sentence {sentence} the gold labels are not those of {test.name}.", path
        )
    return Analysis(test, layer, predicted.take(kept))


def _gold_of(corpus: Corpus) -> Layer:
    """The layer that `read_predictions` made of the gold column."""
    return corpus.all_layers[-1]


def _last_two_columns(
    path: Path | str, corpus: Corpus, options: ReadOptions
) -> tuple[Layer, Column] | None:
    """If the file is in conlleval's format, and the user has not said what its columns are."""
    if corpus.source is not None and corpus.source.format == "conll" and not options.columns:
        with suppress(InputError):
            gold, predicted = read_predictions(path, options.encoding, count_document_marks=False)
            if len(predicted) == corpus.token_count:
                return _gold_of(gold), predicted
    return None


def _predictions_in(corpus: Corpus, test: Corpus, layer: str) -> Column:
    """The layer of that name or else, since few formats name layers, the only one of its kind."""
    kind = test.layer(layer).kind
    if (named := corpus.find_layer(layer)) is not None and named.kind is kind:
        return corpus.column(layer)
    found = [x for x in corpus.layers_of(kind) if not _is_another_layer(x.column, test, layer)]
    if len(found) != 1:
        raise InputError(f"the file has no {layer_title(layer)} layer of {kind}.", corpus.name)
    return found[0].column


def _is_another_layer(labels: Column, test: Corpus, layer: str) -> bool:
    return any(
        labels == each.column for each in test.all_layers if each is not test.find_layer(layer)
    )


def _check_same_text(corpus: Corpus, test: Corpus, path: Path | str) -> None:
    common = slice(min(corpus.token_count, test.token_count))
    differing = np.flatnonzero(~corpus.words.take(common).matches(test.words.take(common)))
    if len(differing):
        token = int(differing[0])
        raise InputError(
            f"sentence {corpus.sentence_of(token) + 1} has {corpus.words[token]!r} "
            f"where {test.name} has {test.words[token]!r}.",
            path,
        )
    if corpus.token_count != test.token_count:
        sizes = f"{corpus.token_count:,} tokens, and {test.name} has {test.token_count:,}"
        raise InputError(f"the file has {sizes}.", path)
