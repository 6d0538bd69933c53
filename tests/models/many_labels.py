"""Corpora with hundreds of labels, made from ordinary ones."""

from chunkstudio.corpus.column import Column


def with_many_labels(corpus):
    """A chunk's type gains the POS tag of its first word, and a POS tag its word's last letter."""
    words, tags, chunks = (each.strings() for each in (corpus.words, corpus.pos, corpus.chunks))
    split, opener = [], ""
    for tag, label in zip(tags, chunks, strict=True):
        opener = tag if label.startswith("B-") else opener
        split.append(label if label == "O" else f"{label}+{opener}")
    endings = [f"{tag}+{word[-1]}" for word, tag in zip(words, tags, strict=True)]
    corpus = corpus.with_column("chunk", Column.from_strings(split))
    return corpus.with_column("pos", Column.from_strings(endings))
