from chunkstudio.adaptation.questions import STRATEGIES
from chunkstudio.adaptation.simulation import simulate


def ranking(adapter, strategy="impact", answers=None):
    return STRATEGIES[strategy].ranker(adapter, 1)(adapter.apply(answers or {}))


def accuracies(adapter, strategy, counts, tagger="ensemble", **options):
    scored = simulate(adapter, strategy, counts, **options)
    return [row.accuracy for row, _ in scored if row.tagger == tagger]


def tags_of(adapter, answers, topic):
    return adapter.apply(answers).tags["ensemble"].take(adapter.uses(topic)).strings()
