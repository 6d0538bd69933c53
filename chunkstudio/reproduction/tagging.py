"""Kübler and Baucom's adaptation of POS taggers, by agreement and by asking a user."""

from collections.abc import Iterable, Mapping

from chunkstudio.adaptation.domains import Domains
from chunkstudio.adaptation.rows import PUBLISHED_NAME, AgreementRow, AskRow, published_accuracies
from chunkstudio.adaptation.simulation import WITH_TRIGRAMS
from chunkstudio.base.progress import Progress
from chunkstudio.base.version import VERSION
from chunkstudio.figures.description.figure import Curve, Figure, Panel
from chunkstudio.figures.tables.table import Cell, Score, Table
from chunkstudio.reproduction.exhibits import Chapter, Entry, Exhibit, Finding, side_by_side
from chunkstudio.reproduction.materials import Materials
from chunkstudio.reproduction.run_folder import RunFolder
from chunkstudio.reproduction.tagging_runs import PAPERS_ANSWERS, TaggingRuns

TITLE = f"{PUBLISHED_NAME}: adapting a tagger to dialogue"

Recipe = Mapping[str, object]

_SIGNIFICANT = 0.05
_DIFFERENCES = (
    "tnt, maxent and svm are ChunkStudio's own taggers, after TnT, MElt and SVMTool.",
    "We had the paper's text and its Table 3, but not its other tables. Where we lack its figure, "
    "the paper's column is empty or absent.",
    "The paper asks its questions on the test set, which flatters the result. We show that "
    "protocol, and also ask on the pool alone.",
)


def tagging_chapter(materials: Materials, run_folder: RunFolder, progress: Progress) -> Chapter:
    source, pool, test = (materials[role] for role in ("source", "pool", "target"))
    domains = Domains.of(source, pool, test)
    runs = TaggingRuns(domains, run_folder.folder, progress)
    used = (role for role in ("source", "pool", "target", "maptask") if role in materials)
    recipe = {"version": VERSION} | {role: materials[role].fingerprint for role in used}
    rows = runs.agreement()

    def of(*experiments: str) -> list[AgreementRow]:
        return [row for row in rows if row.experiment in experiments]

    exhibits = [
        _baseline(of("baseline"), recipe),
        _additions("sentences", "Adding agreed sentences", of("baseline", "sentences"), recipe),
        _confusions([row for row in of("sentences") if row.agreement == "all"], recipe),
        _additions("transitions", "Adding agreed n-grams to tnt", of("transitions"), recipe),
        _cut(of("cut"), recipe),
        _tenths(of("tenths"), recipe),
    ]
    if "maptask" in materials:
        theirs = runs.maptask_agreement(materials["maptask"])
        whole = [row for row in theirs if row.experiment not in ("cut", "tenths")]
        exhibits.append(_additions("maptask", "With the paper's own pool, Map Task", whole, recipe))
    asked = runs.questions()
    exhibits.append(_papers_questions([row for row in asked if row.asked_on == "test"], recipe))
    if on_pool := [row for row in asked if row.asked_on == "pool"]:
        exhibits.append(_strategies(on_pool, recipe))

    replacements = [
        f"“{source.name}” ({source.token_count:,} tokens) stands for the Penn Treebank, of which "
        "they had 1.34 million tokens.",
        f"“{test.name}” stands for CReST, their test set. Compare gains, not accuracies.",
        f"“{pool.name}” stands for their unlabelled pool, the HCRC Map Task corpus"
        + (", except in the table that names it." if "maptask" in materials else "."),
        *filter(None, [domains.tagset_warning()]),
    ]
    findings = _judge(of("baseline", "sentences", "transitions"), asked)
    return Chapter(TITLE, exhibits, findings, replacements, _DIFFERENCES)


def _score(value: float | None) -> Score | None:
    return None if value is None else Score(value)


def _p_value(row: AgreementRow) -> float | None:
    return None if row.p_value is None else float(f"{row.p_value:.2g}")


def _baseline(rows: list[AgreementRow], recipe: Recipe) -> Exhibit:
    columns = {"All": "accuracy", "Known": "known_accuracy", "Unknown": "unknown_accuracy"}
    theirs = [row for row in published_accuracies() if row.added == "nothing" and not row.answers]
    ours, published = (
        [
            ((row.tagger,), column, value)
            for row in side
            for column, measure in columns.items()
            if (value := getattr(row, measure, None)) is not None
        ]
        for side in (rows, theirs)
    )
    caption = "Accuracy on dialogue before adaptation, on words that the source has or lacks."
    table = side_by_side(["Tagger"], ours, published, caption, recipe)
    return Exhibit("tagging-baseline", "The baseline", table)


def _additions(name: str, title: str, rows: list[AgreementRow], recipe: Recipe) -> Exhibit:
    theirs = {
        (r.tagger, r.agreement, r.added): r.accuracy
        for r in published_accuracies()
        if not r.answers
    }
    body: list[list[Cell]] = [
        [
            *(key := (row.tagger, row.agreement, row.added)),
            row.tokens_added,
            Score(row.accuracy),
            _score(theirs.get(key)),
            _score(row.unknown_accuracy),
            _p_value(row),
        ]
        for row in rows
    ]
    header = ["Tagger", "Agreeing", "Added", "Tokens", "Accuracy", "Accuracy (paper)", "Unknown"]
    caption = "Accuracy on dialogue. p is McNemar's, against the same tagger with nothing added."
    return Exhibit(f"tagging-{name}", title, Table([*header, "p"], body, caption, 3, recipe))


def _confusions(rows: list[AgreementRow], recipe: Recipe) -> Exhibit:
    body: list[list[Cell]] = [
        [row.tagger, each.gold, each.predicted, each.tokens, Score(each.share)]
        for row in rows
        for each in row.confusions
    ]
    caption = (
        "After adding the sentences on which all three agree. In the paper, UH taken for JJ, NN "
        "or RB makes 55.32% of TnT's errors."
    )
    table = Table(["Tagger", "Gold", "Given", "Tokens", "Errors (%)"], body, caption, 3, recipe)
    return Exhibit("tagging-confusions", "The commonest confusions", table)


def _cut(rows: list[AgreementRow], recipe: Recipe) -> Exhibit:
    entries = [
        ((r.tagger,), "With agreed" if r.tokens_added else "Alone", r.accuracy) for r in rows
    ]
    caption = (
        f"Accuracy with {rows[0].source_tokens:,} tokens of the source, as many as all three agree "
        "on. The paper's cut to 46,680 takes accuracy from about 84 to about 79."
    )
    table = side_by_side(["Tagger"], entries, (), caption, recipe)
    return Exhibit("tagging-cut", "Cutting the source", table)


def _tenths(rows: list[AgreementRow], recipe: Recipe) -> Exhibit:
    entries = [((row.source_tokens,), row.tagger, row.accuracy) for row in rows]
    caption = "Accuracy with tenths of the source, and the sentences on which all three agree."
    table = side_by_side(["Source tokens"], entries, (), caption, recipe)
    figure = _curves(entries, "Tokens of the source", recipe)
    return Exhibit("tagging-tenths", "Growing the source", table, figure)


def _papers_questions(rows: list[AskRow], recipe: Recipe) -> Exhibit:
    theirs = {row.added: row.accuracy for row in published_accuracies() if row.answers}
    body: list[list[Cell]] = [
        [
            added := "trigrams" if row.strategy == WITH_TRIGRAMS else "nothing",
            row.answers_given,
            Score(row.accuracy),
            _score(theirs.get(added)),
            _score(row.unknown_accuracy),
        ]
        for row in rows
        if (row.tagger, row.answers) == ("tnt", PAPERS_ANSWERS)
    ]
    header = ["Also added", "Answers", "Accuracy", "Accuracy (paper)", "Unknown"]
    caption = f"tnt after up to {PAPERS_ANSWERS} answers about the test set's unfamiliar endings."
    return Exhibit("tagging-answers", "Asking a user", Table(header, body, caption, 1, recipe))


def _strategies(rows: list[AskRow], recipe: Recipe) -> Exhibit:
    entries = [
        ((row.answers,), f"{row.strategy}, {row.tagger}", row.accuracy)
        for row in rows
        if row.tagger == ("tnt" if row.strategy == "suffix" else "ensemble")
    ]
    caption = "Accuracy with questions about the pool alone. suffix is the paper's strategy."
    table = side_by_side(["Answers"], entries, (), caption, recipe)
    figure = _curves(entries, "Answers", recipe)
    return Exhibit("tagging-strategies", "Beyond the paper: other questions", table, figure)


def _curves(entries: Iterable[Entry], x_label: str, recipe: Recipe) -> Figure:
    points: dict[str, list[tuple[float, float]]] = {}
    for (x,), name, y in entries:
        points.setdefault(name, []).append((float(x), y))
    curves = tuple(Curve.through(name, through) for name, through in points.items())
    return Figure((Panel("", curves),), x_label, "Accuracy (%)", recipe=recipe)


def _judge(rows: list[AgreementRow], asked: list[AskRow]) -> list[Finding]:
    by_condition = {(row.agreement, row.added): row for row in rows if row.tagger == "tnt"}
    before = by_condition["none", "nothing"].accuracy
    trigrams = by_condition["maxent+svm", "trigrams"]
    gain, p_value = trigrams.accuracy - before, _p_value(trigrams) or 0
    best_gain = max(row.accuracy for row in by_condition.values()) - before
    answered = next(
        row.accuracy - before
        for row in asked
        if (row.strategy, row.asked_on, row.tagger, row.answers)
        == ("suffix", "test", "tnt", PAPERS_ANSWERS)
    )
    return [
        Finding(
            "Trigrams on which two other taggers agree improve TnT.",
            gain > 0 and p_value < _SIGNIFICANT,
            f"Accuracy moves by {gain:+.2f} (p = {p_value:g}). In the paper it gains 0.33.",
        ),
        Finding(
            "A few answers from a user help more than agreement does.",
            answered > best_gain,
            f"Answers move tnt by {answered:+.2f}, and the best agreed data by {best_gain:+.2f}.",
        ),
    ]
