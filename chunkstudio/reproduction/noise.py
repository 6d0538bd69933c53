"""Osborne's experiments with artificial noise, and with each parser's setting against it."""

import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chunkstudio.base.progress import Progress
from chunkstudio.experiments.published import published_f1, published_rows
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.study import Study
from chunkstudio.figures.description.arrangement import recipe_of
from chunkstudio.figures.description.results import results_figure
from chunkstudio.figures.tables.table import Cell, Score, Table
from chunkstudio.formats.datasets.public import is_conll2000
from chunkstudio.reproduction.exhibits import Chapter, Entry, Exhibit, Finding, side_by_side
from chunkstudio.reproduction.materials import Materials
from chunkstudio.reproduction.run_folder import PARSERS, RunFolder

TITLE = "Osborne (2002): artificial noise"
NOISES = ("white", "filled", "repeat", "all")
RATE_STEP = 5
BASELINE_SEEDS = 10

_SUMMARY_RATES = (25, 50, 75)
# Where the findings about settings are judged. Above these, little is left to learn from.
_HIGH_RATES = (60, 70, 80)
# As in his graphs, one vote stands for the three.
_DRAWN = ("maxent", "mbl", "tnt", "vote-maxent", "baseline")
_READINGS = (
    "The parsers are ChunkStudio's own code, and the noise is another random draw than his.",
    "mbl sees three POS tags before a word and two after. His text says four and one, which "
    "fits his figures less well (mbl:pos_behind=4,pos_ahead=1).",
    "tnt's tokens hold one following tag. His text says two, which does not give his figures "
    "(tnt:pos_ahead=2).",
    "He does not define the function words of repeat noise. Here they are all but nouns, verbs "
    "and adjectives.",
)


class _Extension(NamedTuple):
    parser: str
    setting: str
    values: tuple[int, ...]
    claim: str
    # 1 if more noise should favour larger values, -1 if smaller.
    direction: int

    @property
    def models(self) -> list[str]:
        return [f"{self.parser}:{self.setting}={value}" for value in self.values]


_EXTENSIONS = (
    _Extension(
        "maxent", "iterations", (20, 40, 60, 80, 100), "Early stopping wins at high rates.", -1
    ),
    _Extension("mbl", "k", (1, 3, 5, 7, 9, 11), "The best k grows with the rate.", 1),
    _Extension("tnt", "order", (1, 2, 3), "Lower orders win at high rates.", -1),
)


def noise_chapter(materials: Materials, run_folder: RunFolder, progress: Progress) -> Chapter:
    train, test = materials["train"], materials["test"]
    rates = range(0, 101, RATE_STEP)
    variants = [model for extension in _EXTENSIONS for model in extension.models]
    studies = {noise: Study(train, test, PARSERS, [noise], rates) for noise in NOISES[:-1]}
    # The settings ride on the fits that the graph of `all` noise needs anyway.
    studies["all-with-settings"] = Study(train, test, [*PARSERS, *variants], ["all"], rates[::2])
    studies["all"] = Study(train, test, PARSERS, ["all"], rates[1::2])
    studies["baseline"] = Study(
        train, test, ["baseline"], NOISES, range(0, 101, 25), BASELINE_SEEDS
    )
    found = run_folder.sweep(studies, progress)
    baseline = found.pop("baseline")
    rows = sorted((row for each in found.values() for row in each), key=lambda row: row.rate)
    plain = [row for row in rows if not row.settings]

    best_parsers, no_winner = _best_parsers(plain)
    exhibits = [_baseline(baseline), *(_graph(noise, plain) for noise in NOISES), best_parsers]
    exhibits += [_setting_against_noise(extension, rows) for extension in _EXTENSIONS]
    findings = [*(_judge(extension, rows) for extension in _EXTENSIONS), no_winner]
    exhibits.append(_best_settings(rows))
    if is_conll2000(train, test):
        return Chapter(TITLE, exhibits, findings, (), [*_READINGS, *_distances(plain)])
    replacement = (
        f"“{train.name}” and “{test.name}” stand in for CoNLL-2000, so our F-scores cannot be "
        "compared with his. Only the shapes of the curves can."
    )
    return Chapter(TITLE, exhibits, findings, [replacement], _READINGS)


def _baseline(rows: list[Result]) -> Exhibit:
    def entries(some: Iterable[Result]) -> list[Entry]:
        return [((row.rate,), row.noise, row.f1) for row in some if row.model == "baseline"]

    caption = f"F of the baseline under each noise, over {BASELINE_SEEDS} seeds."
    table = side_by_side(
        ["Rate (%)"], entries(rows), entries(published_rows()), caption, recipe_of(rows)
    )
    return Exhibit("noise-baseline", "The baseline", table)


def _graph(noise: str, plain: list[Result]) -> Exhibit:
    rows = [row for row in plain if row.noise == noise]
    table = _by_rate(rows, f"F with {noise} noise in the training data.")
    drawn = [row for row in rows if row.parser in _DRAWN]
    figure = results_figure(drawn, published=published_rows())
    return Exhibit(f"noise-{noise}", f"The noise model “{noise}”", table, figure)


def _setting_against_noise(extension: _Extension, every_row: list[Result]) -> Exhibit:
    rows = [row for row in every_row if row.model in extension.models]
    title = f"{extension.parser}: {extension.setting} against noise"
    table = _by_rate(rows, f"F of {extension.parser} with all noise in the training data.")
    figure = results_figure(rows, published=published_rows())
    return Exhibit(f"setting-{extension.parser}-{extension.setting}", title, table, figure)


def _by_rate(rows: list[Result], caption: str) -> Table:
    def entries(some: Iterable[Result]) -> list[Entry]:
        return [((row.rate,), row.settings or row.parser, row.f1) for row in some]

    theirs = [row for row in published_rows() if row.noise == rows[0].noise]
    return side_by_side(["Rate (%)"], entries(rows), entries(theirs), caption, recipe_of(rows))


def _best(rows: Iterable[Result], models: Sequence[str], noise: str, rate: float) -> Result:
    rivals = (row for row in rows if row.model in models and (row.noise, row.rate) == (noise, rate))
    return max(rivals, key=lambda row: row.f1)


def _best_parsers(rows: list[Result]) -> tuple[Exhibit, Finding]:
    body: list[list[Cell]] = []
    winners: dict[str, int] = {}
    for noise in NOISES:
        for rate in _SUMMARY_RATES:
            ours, his = (_best(each, PARSERS, noise, rate) for each in (rows, published_rows()))
            body.append([noise, rate, ours.parser, Score(ours.f1), his.parser, Score(his.f1)])
            winners[ours.parser] = winners.get(ours.parser, 0) + 1
    header = ["Noise", "Rate (%)", "Best", "F", "Best (paper)", "F (paper)"]
    caption = (
        "The best parser under each noise. The paper's is the best of its F-scores. Its own "
        "summary names a vote at white 75 and all 50, where its baseline scores higher."
    )
    table = Table(header, body, caption, 2, recipe_of(rows))
    wins = ", ".join(f"{parser} {count}" for parser, count in winners.items())
    evidence = f"Wins in {len(body)} conditions: {wins}."
    finding = Finding("No one parser is best under every noise.", len(winners) > 1, evidence)
    return Exhibit("noise-best", "Which parser is best", table), finding


def _best_value(extension: _Extension, rows: Iterable[Result], rate: float) -> int:
    best = _best(rows, extension.models, "all", rate)
    return extension.values[extension.models.index(best.model)]


def _best_settings(rows: list[Result]) -> Exhibit:
    sources = {"": rows, " (paper)": published_rows()}
    columns = [(extension, suffix) for extension in _EXTENSIONS for suffix in sources]
    header = ["Rate (%)", *(extension.setting + suffix for extension, suffix in columns)]
    body = [
        [rate, *(_best_value(extension, sources[suffix], rate) for extension, suffix in columns)]
        for rate in sorted({row.rate for row in rows if row.settings})
    ]
    caption = "The best setting at each rate of all noise, picked on the test set as he did."
    table = Table(header, body, caption, recipe=recipe_of(rows))
    return Exhibit("setting-best", "Which setting is best", table)


def _judge(extension: _Extension, rows: list[Result]) -> Finding:
    """The claim holds if at every high rate the best value has moved its way from the clean one."""
    clean = _best_value(extension, rows, 0)
    noisy = {rate: _best_value(extension, rows, rate) for rate in _HIGH_RATES}
    holds = all((value - clean) * extension.direction > 0 for value in noisy.values())
    listed = ", ".join(f"{value} at {rate}%" for rate, value in noisy.items())
    evidence = f"Best {extension.setting} for {extension.parser}: {clean} clean, {listed}."
    return Finding(extension.claim, holds, evidence)


def _distances(rows: list[Result]) -> Iterable[str]:
    """How far each parser's curves are from his."""
    for parser in PARSERS:
        gaps = {
            row: row.f1 - his
            for row in rows
            if row.parser == parser
            and (his := published_f1(parser, "", row.noise, row.rate)) is not None
        }
        median = statistics.median(map(abs, gaps.values()))
        furthest, gap = max(gaps.items(), key=lambda item: abs(item[1]))
        yield (
            f"{parser} is a median of {median:.2f} from his F over {len(gaps)} points. It is "
            f"furthest under {furthest.noise} noise at {furthest.rate:g}%, by {gap:+.2f}."
        )
