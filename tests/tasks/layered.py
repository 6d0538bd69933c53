"""Further layers for a corpus, made by rule from its words and POS tags."""


def layered(corpus):
    """With ``ner``, a layer of spans, and ``shape``, a layer of tags."""

    def entities(tags):
        kinds = [{"NNP": "NAME", "NN": "THING", "CD": "NUMBER"}.get(tag) for tag in tags]
        pairs = zip([None, *kinds], kinds, strict=False)
        return [f"{'I' if kind == last else 'B'}-{kind}" if kind else "O" for last, kind in pairs]

    shapes = [["long" if len(word) > 4 else "short" for word in each.words] for each in corpus]
    named = corpus.with_labels("ner", [entities(each.pos) for each in corpus], kind="spans")
    return named.with_labels("shape", shapes)


def without_every_third(corpus, layer):
    """With the sentences 0, 3, 6 and so on unlabelled."""
    rows = [row if number % 3 else None for number, row in enumerate(corpus.labels(layer))]
    return corpus.with_labels(layer, rows)
