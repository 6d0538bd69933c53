"""What checking 3,000 tokens does to a whole corpus, beside fixing the most suspect sentences."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from statistics import fmean

import numpy as np

import chunkstudio as cs
from benchmarks.encoder import ENCODER, entities
from benchmarks.harness import data_path, peak_megabytes, report, timed
from benchmarks.review import labelled_in_part_by_baseline
from benchmarks.workloads import open_window
from chunkstudio.annotation.checking.estimate import error_rate
from chunkstudio.annotation.checking.loop import Loop, all_evidence, first_checks
from chunkstudio.base.folders import HOME_VARIABLE, cache_folder
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.layer import Status
from chunkstudio.tasks.reviewing import find_errors

SEEDS = (1, 2, 3)
TOKENS = 3000
# Without an encoder, and with one.
FLOORS = {"crowd": (76.5, 88.5), "llm": (72, 87.5), "distant": (77.5, 88.5), "expert": (95.5, 96.7)}
MOST_HARM = 0.3


def score(gold, corpus, layer):
    scores = cs.score(gold, corpus, layer=layer)
    return scores.accuracy if layer == "pos" else scores.f1


def course(checks, evidence, gold, layer, tokens, strategy="mixed"):
    """The last round, and the worst and the last score of any."""
    loop, answers, worst, judged = (
        Loop(checks, evidence, layer, "", strategy),
        gold.labels(layer),
        100,
        None,
    )
    while (tokens := tokens - len(answers[sentence := loop.next()])) >= 0:
        if loop._round is not judged:
            judged, worst = loop._round, min(worst, score(gold, loop.result(), layer))
        loop.check(sentence, answers[sentence])
    result = loop.result()
    return loop._newest, min(worst, score(gold, result, layer)), result


def measure(name, corpus, gold, encoder="", floor=None, layer="chunk", tokens=TOKENS, seeds=SEEDS):
    checks = first_checks(corpus, layer, 1)
    evidence = all_evidence(checks, encoder, None, SILENT)
    runs = [course(replace(checks, seed=seed), evidence, gold, layer, tokens) for seed in seeds]
    title = f"{name}, {'with the' if encoder else 'no'} encoder"
    report(title, fmean(score(gold, result, layer) for *_, result in runs), at_least=floor)
    half = range(len(gold) // 2, len(gold))
    halves = (score(gold.select(half), result.select(half), layer) for *_, result in runs)
    report(f"{title}: second half alone", fmean(halves))
    report(f"{title}: sentences checked", fmean(last.learnt for last, *_ in runs))
    if checks.given.labelled.all():
        as_given = score(gold, corpus, layer)
        report(f"{title}: as given", as_given)
        harm = max(as_given - min(worst for _, worst, _ in runs), 0)
        report(f"{title}: most harm after any round", harm, at_most=MOST_HARM)
    if said := [each for last, *_ in runs for each in last.chances]:
        truth = gold.column(layer)
        right = np.concatenate([x.fixes.sums(~x.likeliest.matches(truth)) == 0 for x, *_ in runs])
        report(f"{title}: fixes said to be right", 100 * fmean(said), "%")
        report(f"{title}: fixes that were right", 100 * right.mean(), "%")
    return checks, evidence


def by_review_alone(corpus, gold):
    """The same number of tokens, spent on the most suspect sentences, with no learning."""
    suspicion = np.maximum.reduceat(find_errors(corpus).scores, corpus.offsets[:-1])
    order = np.argsort(-suspicion)
    tokens = corpus.tokens_of(order[np.cumsum(corpus.lengths[order]) <= TOKENS])
    return corpus.with_column("chunk", corpus.chunks.overlaid(gold.chunks, tokens))


def real(encoder=""):
    gold = entities()
    for name, floors in FLOORS.items():
        measure(name, entities(name), gold, encoder, floors[bool(encoder)])
        if not encoder:
            fixed = by_review_alone(entities(name), gold)
            report(f"{name}: the most suspect sentences alone", score(gold, fixed, "chunk"))
    measure("clean", gold, gold, encoder, seeds=SEEDS[:1])
    raw = gold.with_labels("chunk", [None] * len(gold))
    measure("No labels, 5,000 tokens", raw, gold, encoder, 82 if encoder else None, tokens=5000)


def encoder():
    real(ENCODER)


def other():
    """Errors of other kinds, and other texts. No setting was chosen on the last three."""
    test = cs.read(data_path("corpora/conll2000/test.txt"))
    few = cs.read(data_path("corpora/conll2000/train.txt")).select(range(300))
    tagged = cs.predict(cs.train(few, "tnt", layer="pos"), test)
    measure("POS by a weak tagger", tagged, test, layer="pos", seeds=SEEDS[:1])
    for rate in (0.3, 5):
        slips = cs.add_noise(test, "annotator", rate)
        measure(f"{rate}% annotator noise", slips, test, seeds=SEEDS[:1])
    measure("A third by baseline", labelled_in_part_by_baseline(test), test, seeds=SEEDS[:1])
    speech = cs.read(data_path("corpora/speech/masc_spoken.chunks.conll"))
    parsed = cs.predict(cs.train(test, "crf"), speech)
    measure("Speech by a parser of news", parsed, speech, seeds=SEEDS[:1])
    lines = data_path("corpora/annotators/luganda3.txt").read_text("utf-8")
    rows = [[x.split() for x in part.splitlines()] for part in lines.split("\n\n") if part.strip()]
    one, two = (
        Corpus.from_sentences(([x[0] for x in part], None, [x[n] for x in part]) for part in rows)
        for n in (1, 2)
    )
    measure("Luganda, one annotator against another", one, two, seeds=SEEDS[:1])


def estimates(trials=1000):
    """The interval depends on the random sentences alone, which are a fifth of 300."""
    gold = entities()
    for name in FLOORS:
        checks = first_checks(entities(name), "chunk", 1)
        truth = 100 * (~checks.given.column.matches(gold.chunks)).mean()
        found = []
        for seed in range(trials):
            statuses = Status.GIVEN.for_each(len(gold))
            statuses[replace(checks, seed=seed).random_order[:60]] = Status.CHECKED
            layer = replace(checks.given, column=gold.chunks, statuses=statuses)
            found.append(error_rate(replace(checks, corpus=gold.with_layer(layer), seed=seed)))
        low, _, high = np.array(found).T
        report(f"{name}: true error rate", truth, "%")
        report(
            f"{name}: intervals that cover it",
            100 * np.mean((low <= truth) & (truth <= high)),
            "%",
            at_least=90,
        )
        report(f"{name}: their mean width, over the rate", np.mean(high - low) / truth)
        report(f"{name}: their greatest width, over the rate", np.max(high - low) / truth)


def window(copies=1):
    """A user who answers at once, and so never leaves the learning time to finish."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        in_the_window(copies)


def in_the_window(copies):
    corpus, gold = (Corpus.concatenate([entities(x)] * copies, x) for x in ("crowd", "clean"))
    title, answers = f"{corpus.token_count:,} tokens", gold.labels("chunk")
    main, user = open_window()
    user.studio.add_corpus(corpus)
    workspace = user.go_to("Annotate")
    report(f"{title}: the first sentence", timed(user.click, "Start")[1], "s", at_most=2)
    session, waits = workspace.runner.session, []

    def answer(count):
        for _ in range(count):
            if session.labels() != answers[session.sentence]:
                workspace.sentences.page.editor.is_editing = True
                session.check(answers[session.sentence])
            waits.append(1000 * timed(user.press, "Return")[1])

    def until_learnt():
        while user.studio.jobs.running:
            user.wait_until(lambda: True)
            time.sleep(0.01)

    answer(20)
    report(f"{title}: the first round, after those", timed(until_learnt)[1], "s")
    rounds = []
    for _ in range(10 if copies == 1 else 3):
        answer(40)
        until_learnt()
        rounds.append(
            timed(lambda: workspace.runner.when_learnt(lambda *_: None) or until_learnt())[1]
        )
    report(f"{title}: the slowest round", max(rounds), "s", at_most=3 if copies == 1 else None)
    report(f"{title}: the next sentence, median", np.median(waits), "ms", at_most=100)
    report(
        f"{title}: the next sentence, 99th percentile", np.percentile(waits, 99), "ms", at_most=100
    )
    report(f"{title}: Apply", timed(lambda: user.click("Apply") or until_learnt())[1], "s")
    report(f"{title}: peak memory", peak_megabytes(), "MB")
    main.close()


def million():
    window(copies=13)


PARTS = {each.__name__: each for each in (real, encoder, other, estimates, window, million)}


def main(parts):
    """Each of several parts has a process of its own, so that its memory is its own."""
    if len(parts) == 1:
        PARTS[parts[0]]()
        return
    for part in parts or PARTS:
        subprocess.run([sys.executable, "-m", "benchmarks.annotate", part], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
