"""Small teams, written as bracketed sentences or made by adding noise."""

import random
import re

import chunkstudio as cs
from chunkstudio.corpus.spans import Span, bracketed, sentence_labels
from chunkstudio.tasks.merging.choosing import Choice
from chunkstudio.tasks.merging.merging import Roster


def written(name, *sentences, layer="ner"):
    """From ``[LOC New York] waits``. A sentence that starts with ``?`` is unlabelled."""
    words, labels = [], []
    for sentence in sentences:
        own, spans = [], []
        for label, inside, word in re.findall(r"\[(\S+) ([^\]]*)\]|(\S+)", sentence.lstrip("?")):
            start, own = len(own), own + (inside or word).split()
            spans += [Span(start, len(own), label)] * bool(label)
        words.append(cs.Sentence(own))
        labels.append(None if sentence.startswith("?") else sentence_labels(spans, len(own)))
    return cs.Corpus.from_sentences(words, name).with_labels(layer, labels, kind="spans")


def shown(corpus, layer="ner"):
    return [bracketed(each.words, x) for each, x in zip(corpus, corpus.labels(layer), strict=True)]


def roster(*corpora, layer=""):
    return Roster.of(Choice.among(corpora, layer))


def ballots(found):
    """For each sentence, what each annotator made of it."""
    team = found.team
    return [
        {team.names[who]: bracketed(x.words, own) for who, own in team.ballots_on(number).items()}
        for number, x in enumerate(team.corpus)
    ]


def noisy_team(corpus, rates, layer="chunk", share=1.0, seed=1):
    """A copy for each rate, of which about `share` of the sentences are labelled."""
    chance, team = random.Random(seed), []
    for number, rate in enumerate(rates):
        noise = "pos" if layer == "pos" else "annotator"
        copy = cs.add_noise(corpus, noise, rate, seed=seed + number, layer=layer)
        labels = [each if chance.random() < share else None for each in copy.labels(layer)]
        team.append(copy.with_labels(layer, labels).renamed(f"at {rate}"))
    return team
