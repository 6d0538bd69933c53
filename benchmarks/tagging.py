"""The taggers' speed beside NLTK's TnT, and their accuracy before and after answers."""

from benchmarks.harness import data_path, median_seconds, report, timed
from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.profile import profile_word
from chunkstudio.adaptation.questions import questions
from chunkstudio.adaptation.simulation import simulate, simulated_answers
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec

HELD_OUT_SENTENCES = 600
IMPACT_GOALS = {10: 93.9, 25: None, 74: 95.3, 200: None, 500: None}


def accuracy(tags, corpus):
    return 100 * sum(map(str.__eq__, tags, corpus.pos.strings())) / corpus.token_count


def beside_nltk(source, test):
    from nltk.tag.tnt import TnT

    theirs = TnT(N=1000)
    theirs.train([list(zip(each.words, each.pos, strict=True)) for each in source])
    sentences = [each.words for each in test]
    tagged, their_seconds = timed(lambda: [theirs.tag(words) for words in sentences])
    their_accuracy = accuracy([tag for sentence in tagged for _, tag in sentence], test)
    ours = ModelSpec("tnt").fit(Training(source, "pos"))
    our_seconds = median_seconds(lambda: ours.predict(test))
    report("NLTK's TnT, tagging Switchboard", test.token_count / their_seconds, "tokens/s")
    report("tnt, tagging Switchboard", test.token_count / our_seconds, "tokens/s")
    report("tnt against NLTK's TnT", their_seconds / our_seconds, "times as fast", at_least=15)
    report("NLTK's TnT on Switchboard", their_accuracy, "%")
    our_accuracy = accuracy(ours.predict(test).strings(), test)
    report("tnt on Switchboard", our_accuracy, "%", at_least=round(their_accuracy, 2))


def answering(adapter):
    """What the window does after Enter, for each of the first 25 answers."""
    words = [question.word for question in questions(adapter)]
    given, waits = {}, []
    for word, tags in simulated_answers(adapter, "impact", 25).items():
        given[word] = tags
        waits.append(
            timed(lambda: (profile_word(adapter, words[len(given)]), adapter.apply(given)))[1]
        )
    report(
        "Next question, pool retagged and test set scored, slowest of 25",
        max(waits),
        "s",
        at_most=0.5,
    )


def main():
    wsj, pool, test = (
        read_corpus(data_path(f"corpora/tagging/{name}.conll"))
        for name in ("wsj.pos", "swbd.pool", "swbd.test")
    )
    cut = len(wsj) - HELD_OUT_SENTENCES
    source, held_out = wsj.select(range(cut)), wsj.select(range(cut, len(wsj)))
    news, _, dialogue = sample_corpora()
    Adapter(Domains.of(news, dialogue)).apply({"uh": ("UH",)})

    beside_nltk(source, test)
    adapter, seconds = timed(Adapter, Domains.of(source, pool, test))
    report("All taggers trained, and the pool tagged", seconds, "s", at_most=30)
    answering(adapter)
    at_home = Adapter(Domains.of(source, held_out, held_out), taggers=adapter.taggers)
    for place, each, goal in (("held-out WSJ", at_home, 96.2), ("Switchboard", adapter, 88.2)):
        scores = each.apply({}).scores
        for name in (*BASE_TAGGERS, "ensemble"):
            report(f"{name} on {place}, no answers", scores[name].accuracy, "%", at_least=goal)
    for strategy, tagger, goals in (
        ("suffix", "tnt", {74: 92.5}),
        ("impact", "ensemble", IMPACT_GOALS),
    ):
        for row in simulate(adapter, strategy, list(goals)):
            if row.tagger == tagger:
                measure = f"{tagger} after {row.answers} simulated answers to {strategy}"
                report(measure, row.accuracy, "%", at_least=goals[row.answers])


if __name__ == "__main__":
    main()
