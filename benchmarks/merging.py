"""Merging real annotators: F against gold, how true their estimated scores are, and the time.

The settings were chosen on the even hundreds of sentences, so the odd ones are given apart.
Give an encoder's name to hear that one.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from cleanlab.multiannotator import get_label_quality_multiannotator
from pandas import DataFrame
from scipy.stats import pearsonr

import chunkstudio as cs
from benchmarks.harness import data_path, report, timed
from chunkstudio.annotation.suspects.opinions import opinion_of_all
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.column import Column
from chunkstudio.tasks.merging.choosing import Choice
from chunkstudio.tasks.merging.merging import Merging, Roster

ENCODER = "FacebookAI/roberta-base"
# The least F that each team is to reach.
TEAMS = {"crowd distant llm": 73, "expert crowd llm": None, "crowd distant": None}
SETTLED = (100, 300)
SETTLED_AT_ONCE = 25


def labelling(name):
    return cs.read(data_path(f"corpora/real_noise/{name}.conll"))


def crowdlab(team, vote):
    """cleanlab's merge of each token, given our CRF's probabilities from the vote."""
    found = opinion_of_all(vote, team.layer, "", SILENT)
    table = np.full((vote.token_count, len(team.names)), np.nan)
    table[team.tokens, team.voters] = team.labels.ids_in(found.labels)
    merged = get_label_quality_multiannotator(
        DataFrame(table),
        found.shares.astype(float),
        return_detailed_quality=False,
        return_annotator_stats=False,
        verbose=False,
    )
    ids = merged["label_quality"]["consensus_label"].to_numpy(np.int32)
    return vote.with_column(team.layer, Column(ids, found.labels))


def compare_methods(name, roster, gold, encoder, floor):
    odd = np.flatnonzero(np.arange(len(gold)) // 100 % 2)
    vote = roster.merged(Merging("vote")).corpus
    methods = {
        "vote": lambda: vote,
        "CROWDLAB": lambda: crowdlab(roster.team, vote),
        "model": lambda: roster.merged(Merging()).corpus,
        "model with the encoder": lambda: roster.merged(Merging(encoder=encoder)).corpus,
    }
    for method, run in methods.items():
        merged, seconds = timed(run)
        goal = floor if method.startswith("model") else None
        report(f"{name}, {method}", cs.score(gold, merged).f1, f"in {seconds:.1f} s", at_least=goal)
        report(f"{name}, {method}, odd hundreds", cs.score(gold[odd], merged[odd]).f1)


def compare_estimates(title, merged, crowd, gold):
    own = (
        gold.with_labels("chunk", crowd.labels(x))[crowd.layer(x).labelled] for x in crowd.layers
    )
    truths = [
        cs.score(gold[crowd.layer(x).labelled], each)
        for x, each in zip(crowd.layers, own, strict=True)
    ]
    for measure in ("precision", "recall"):
        truth = np.array([getattr(each, measure) for each in truths])
        estimate = np.array([getattr(each.counts, measure) for each in merged.reliabilities])
        report(f"{title}: {measure}, correlation", pearsonr(truth, estimate).statistic)
        report(f"{title}: {measure}, mean error", np.abs(estimate - truth).mean())
        report(f"{title}: {measure}, mean excess", (estimate - truth).mean())


def settle(roster, crowd, gold):
    """A user who is always right settles the most doubtful sentences, or any disputed ones."""
    shuffled = np.random.default_rng(1).permutation(np.flatnonzero(roster.team.disputed))

    def merged_with(settled):
        team, _ = roster.team.settled_as(gold, gold.main_layer, settled)
        return roster.merged(Merging(), onto=team)

    settled = np.zeros(len(gold), dtype=bool)
    merged = merged_with(settled)
    compare_estimates("crowd47", merged, crowd, gold)
    while (count := int(settled.sum())) < max(SETTLED):
        doubts = np.where(settled, -1, merged.consensus.doubts)
        settled[np.argsort(-doubts)[:SETTLED_AT_ONCE]] = True
        merged = merged_with(settled)
        if (count := count + SETTLED_AT_ONCE) in SETTLED:
            by_chance = merged_with(np.isin(np.arange(len(gold)), shuffled[:count]))
            report(f"crowd47, {count} doubtful settled", cs.score(gold, merged.corpus).f1)
            report(f"crowd47, {count} settled at random", cs.score(gold, by_chance.corpus).f1)
            compare_estimates(f"crowd47, {count} settled", merged, crowd, gold)


def time_command(path):
    """On the file, and on copies of it whose sentences differ in a first word."""
    sentences = path.read_text().strip().split("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 4, 16):
            text = "\n\n".join(
                f"{'x' * copy}{each}" for copy in range(copies) for each in sentences
            )
            (source := Path(folder, "team.txt")).write_text(text)
            command = [
                sys.executable,
                "-m",
                "chunkstudio",
                "merge",
                source,
                "--out",
                Path(folder, "m"),
            ]
            seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))[1]  # noqa: B023
            report(f"The command, crowd47 × {copies}", seconds, "s", at_most=10 * copies)


def main(encoder=ENCODER):
    warnings.simplefilter("ignore")
    path = data_path("corpora/annotators/crowd47.txt")
    crowd, gold = cs.read(path), cs.read(data_path("corpora/annotators/crowd47.gold.conll"))
    roster = Roster.of(Choice.among([crowd]))
    compare_methods("crowd47", roster, gold, encoder, 81)
    for names, floor in TEAMS.items():
        team = Roster.of(Choice.among(list(map(labelling, names.split()))))
        compare_methods(names, team, labelling("clean"), encoder, floor)
    settle(roster, crowd, gold)
    time_command(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
