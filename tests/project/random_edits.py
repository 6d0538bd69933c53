"""A seeded stream of edits of every kind."""

from functools import partial

import numpy as np

from chunkstudio.corpus.label_set import KEYS
from chunkstudio.corpus.layer import ALIAS_KINDS, Kind, Status
from chunkstudio.corpus.search import occurrences
from chunkstudio.project.editing import label_sets, labelling, layers, marking, retyping

TEXT_KINDS = ["chunk", "pos", "everywhere", "words", "words", "split", "join", "repair"]


def random_edit(corpus, random):
    """An edit of the words, or of the layers `pos` and `chunk`."""
    token = random.randrange(corpus.token_count)
    sentence = corpus.sentence_of(token)
    first, end = corpus.bounds(sentence)
    stop = random.randint(token + 1, min(end, token + 3))
    kind = random.choice(TEXT_KINDS)
    if kind == "words":
        count = random.randint(0 if stop - token < corpus.token_count else 1, 4)
        words = random.choices([*corpus.words.strings(token, stop), "new", "né"], k=count)
        return retyping.replace_words(corpus, token, stop, words)
    if kind == "split" and token > first:
        return retyping.split_sentence(corpus, token)
    if kind == "join" and sentence and len(set(corpus.info.documents[sentence - 1 :][:2])) == 1:
        return retyping.join_sentences(corpus, sentence)
    if kind == "repair" and corpus.chunks is not None:
        return labelling.repair(corpus, "chunk")
    starts = occurrences(corpus, token, stop).starts if kind == "everywhere" else np.array([token])
    layer = "pos" if kind == "pos" else "chunk"
    label = random.choice(["NP", "VP", "fresh", *[None] * (layer == "chunk")])
    edit_of = partial(
        labelling.label_stretches, layer=layer, starts=starts, length=stop - token, label=label
    )
    return layers.in_layer(corpus, layer, ALIAS_KINDS[layer], edit_of)


def any_edit(corpus, random):
    """As `random_edit`, or one of any layer, a label set, a status, a flag or a note."""
    if random.random() < 0.4 or not corpus.layers:
        return random_edit(corpus, random)
    sentence, layer = random.randrange(len(corpus)), random.choice(corpus.all_layers)
    name, fresh = layer.name, f"n{random.getrandbits(40)}"
    token = np.array([random.randrange(corpus.token_count)])
    makers = [
        lambda: layers.add_layer(corpus, fresh, random.choice(list(Kind))),
        lambda: layers.copy_layer(corpus, name, fresh),
        lambda: layers.rename_layer(corpus, name, fresh),
        lambda: layers.remove_layer(corpus, name),
        lambda: labelling.label_stretches(corpus, name, token, 1, random.choice(["A", "B", None])),
        lambda: label_sets.add_label(corpus, name, fresh),
        lambda: marking.set_status(corpus, name, [sentence], random.choice(list(Status))),
        lambda: marking.set_flag(corpus, [sentence, 0], random.random() < 0.7),
        lambda: marking.set_note(corpus, sentence, random.choice(["", "why?", "é\n2"])),
    ]
    if len(layer.label_set) > 1:
        one, other = random.sample(layer.label_set.names, 2)
        makers += [
            lambda: label_sets.rename_label(corpus, name, one, fresh),
            lambda: label_sets.merge_labels(corpus, name, one, other),
            lambda: label_sets.delete_label(corpus, name, one),
            lambda: label_sets.give_key(corpus, name, one, random.choice(KEYS)),
            lambda: label_sets.describe_label(corpus, name, one, fresh),
            lambda: label_sets.colour_label(corpus, name, one, "#123456"),
        ]
    return random.choice(makers)()
