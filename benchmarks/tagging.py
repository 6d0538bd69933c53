"""The taggers' speed beside NLTK's TnT, and their accuracy before and after answers."""

import sys
from contextlib import closing
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np

from benchmarks.encoder import ENCODER
from benchmarks.harness import data_path, median_seconds, report, timed
from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.answers import Use, heading
from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.simulated_user import simulated_answers
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.sampling import split_corpus
from chunkstudio.formats.datasets.samples import sample_corpora
from chunkstudio.formats.reading import read_corpus
from chunkstudio.models.protocol import Training
from chunkstudio.models.registry import ModelSpec
from chunkstudio.project.project import Project
from chunkstudio.tasks.adapting.adaptation import Adaptation
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.studies import QuestionStudy

HELD_OUT_SENTENCES = 600
SEEDS = 3
TIMED_ANSWERS = 74
FLOORS = {10: 93.9, 25: 94.6, 74: 94.9, 200: 95.0}
ENCODER_GOALS = FLOORS | {74: 95.5, 200: 96.0}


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


def answering(inputs, adapter):
    """What the window does after Enter, for each of the simulated user's answers."""
    asking, learning = [], []
    with closing(Project.create()) as project:
        loop = Adaptation(project).start(adapter)
        loop.take(loop.updating()(SILENT))
        for subject, tags in simulated_answers(adapter, "impact", TIMED_ANSWERS).items():
            loop.show(subject)
            if isinstance(subject, Use):
                token = loop.prompt.profile.lines[0].token
                asking.append(timed(lambda: (loop.fix(token, tags), loop.skip()))[1])  # noqa: B023
            else:
                asking.append(timed(loop.answer, tags)[1])
            update, seconds = timed(loop.updating(), SILENT)
            loop.take(update)
            learning.append(seconds)
    title = f"{'With the' if inputs.encoder else 'No'} encoder, slowest of {len(asking)}"
    report(f"{title}: answer stored and next question ready", max(asking), "s", at_most=0.3)
    report(f"{title}: retagged and ranked again, behind it", max(learning), "s", at_most=0.5)


def curves(name, inputs, adapter, strategies, goals=None, **settings):
    """The ensemble's accuracy as the mean of the seeds, and TnT's under the paper's strategy."""
    study = QuestionStudy(strategies, [0, *FLOORS], seeds=SEEDS, **settings)
    runs = {}
    for row in study.run(inputs, adapter=adapter):
        if row.tagger == ("tnt" if row.strategy == "suffix" else "ensemble"):
            runs.setdefault((row.strategy, row.error_rate, row.answers), []).append(row)
    for (strategy, rate, count), rows in runs.items():
        scores, p_values = [row.accuracy for row in rows], [row.p_value or 0 for row in rows]
        goal = (goals or {}).get(count) if (strategy, rate) == ("impact", 0) else None
        measure = f"{name}, {strategy}, {rate:g}% wrong, {count} answers"
        spread = f"% ± {stdev(scores):.2f}" + f", p ≤ {max(p_values):.2g}" * bool(rows[0].against)
        report(measure, fmean(scores), spread, at_least=goal)


def other_speech(inputs, adapter):
    """MASC, with every third block of 100 sentences held out; and when its fillers come up."""
    masc = read_corpus(data_path("corpora/speech/masc_spoken.chunks.conll"))
    held_out = np.arange(len(masc)) // 100 % 3 == 2
    inputs = replace(inputs, target=masc.select(~held_out), test=masc.select(held_out))
    name = "MASC" + " with the encoder" * bool(inputs.encoder)
    curves(name, inputs, inputs.train(earlier=adapter), ["impact"])
    # Its first two thirds are mostly a trial, with 16 of um and 7 of uh in 27,556 tokens.
    trial = replace(inputs, target=split_corpus(masc, 2 / 3, None)[0]).train(earlier=adapter)
    asked = [heading(subject) for subject in simulated_answers(trial, "impact", 50)]
    for filler in ("um", "uh"):
        report(f"{name}, first two thirds: {filler} is answer", asked.index(filler) + 1)


def switchboard():
    wsj, pool, test = (
        read_corpus(data_path(f"corpora/tagging/{name}.conll"))
        for name in ("wsj.pos", "swbd.pool", "swbd.test")
    )
    cut = len(wsj) - HELD_OUT_SENTENCES
    # So that no loop is compiled while it is timed.
    news, _, dialogue = sample_corpora()
    Adapter(Domains.of(news, dialogue)).apply({"uh": ("UH",)})
    return Inputs(wsj.select(range(cut)), pool, test), wsj.select(range(cut, len(wsj)))


def before_answers(inputs, adapter, held_out):
    at_home = replace(inputs, target=held_out, test=held_out).train(earlier=adapter)
    for place, each, goal in (("held-out WSJ", at_home, 96.2), ("Switchboard", adapter, 88.2)):
        for name, score in each.accuracies(each.apply({})).items():
            report(f"{name} on {place}, no answers", score, "%", at_least=goal)


def plain():
    inputs, held_out = switchboard()
    beside_nltk(inputs.source, inputs.test)
    adapter, seconds = timed(inputs.train)
    report("All taggers trained, and the pool tagged", seconds, "s", at_most=30)
    answering(inputs, adapter)
    before_answers(inputs, adapter, held_out)
    curves("Switchboard", inputs, adapter, ["impact", "words", "suffix"], FLOORS)
    curves("Switchboard", inputs, adapter, ["impact"], error_rates=[10])
    other_speech(inputs, adapter)


def encoder():
    inputs, held_out = switchboard()
    inputs = replace(inputs, encoder=ENCODER)
    adapter, seconds = timed(inputs.train)
    report("With the encoder: all taggers trained, and the pool tagged", seconds, "s")
    answering(inputs, adapter)
    before_answers(inputs, adapter, held_out)
    curves("Switchboard with the encoder", inputs, adapter, ["impact", "words"], ENCODER_GOALS)
    other_speech(inputs, adapter)


PARTS = {"plain": plain, "encoder": encoder}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
