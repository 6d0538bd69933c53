"""Osborne's question of why a chunker trained on speech fails on news: disfluency or domain?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from chunkstudio.base.progress import Progress
from chunkstudio.base.resources import resource_path
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.corpus.statistics import corpus_statistics, percentages
from chunkstudio.experiments.axes import even_shares, vary
from chunkstudio.experiments.published import published_switchboard_rows
from chunkstudio.experiments.results import Result
from chunkstudio.experiments.study import Study
from chunkstudio.figures.description.arrangement import recipe_of
from chunkstudio.figures.description.figure import Curve, Figure
from chunkstudio.figures.description.results import results_figure
from chunkstudio.formats.datasets.public import is_conll2000
from chunkstudio.formats.tables.records import read_records
from chunkstudio.reproduction.exhibits import Chapter, Entry, Exhibit, Finding, side_by_side
from chunkstudio.reproduction.materials import Materials
from chunkstudio.reproduction.run_folder import PARSERS, RunFolder

TITLE = "Osborne (2002): speech against news"

_HIS_SPEECH = "Switchboard section 2"
_SHOWN_TAG = "VBN"
_DRAWN = ("maxent", "mbl", "tnt", "vote-mbl")


def domain_chapter(materials: Materials, run_folder: RunFolder, progress: Progress) -> Chapter:
    train, test, speech = (materials[role] for role in ("train", "test", "speech"))
    shares = even_shares(10, from_zero=True)
    found = run_folder.sweep(
        {
            "speech": Study(speech, test, [*PARSERS, *vary(["mbl"], "k=1,3,5,7,9,11")]),
            "speech-fluent": Study(speech, test, PARSERS, drop_interjections=[True]),
            "speech-half": Study(speech, test, PARSERS, shares=[50]),
            "speech-mix": Study(speech, test, PARSERS, added=train, shares=shares),
        },
        progress,
    )
    whole = [row for row in found["speech"] if not row.settings]
    fluent, mix = found["speech-fluent"], found["speech-mix"]
    his = [row for row in published_switchboard_rows() if not row.added and not row.settings]
    his_doubled = [row for row in his if row.train != _HIS_SPEECH]
    his_fluent = [row for row in his if row.drop_interjections]
    his_whole = [row for row in his if row not in his_doubled + his_fluent]

    exhibits = [
        _cases(
            "speech",
            "Trained on speech, with and without its interjections",
            {"All words": (whole, his_whole), "No interjections": (fluent, his_fluent)},
        ),
        _varied_k([row for row in found["speech"] if row.settings]),
        _mix(mix),
        _cases(
            "speech-doubled",
            "Twice as much speech",
            {"Half": (found["speech-half"], his_whole), "Whole": (whole, his_doubled)},
        ),
    ]
    if train.pos is not None and speech.pos is not None:
        exhibits.append(_labels_of_tag({"News": train, "Speech": speech}))
    replacements = [
        f"“{speech.name}” ({speech.token_count:,} tokens) stands where he used section 2 of the "
        "parsed Switchboard corpus, which only the LDC sells. Unless it is that corpus, compare "
        "trends and not F-scores.",
        "He doubled his speech with another section. We compare half of ours with the whole.",
    ]
    if not is_conll2000(train, test):
        replacements.append(f"“{train.name}” and “{test.name}” stand in for CoNLL-2000.")
    differences = ["An interjection is a word that is tagged UH or lies in an INTJ chunk."]
    return Chapter(TITLE, exhibits, [_judge(whole, fluent, mix)], replacements, differences)


def _cases(
    name: str, title: str, cases: Mapping[str, tuple[list[Result], list[Result]]]
) -> Exhibit:
    """A column for each case, given as our rows and his."""
    ours, his = (
        [((row.parser,), case, row.f1) for case, sides in cases.items() for row in sides[side]]
        for side in (0, 1)
    )
    recipe = recipe_of([row for rows, _ in cases.values() for row in rows])
    caption = "F on news after training on speech."
    return Exhibit(name, title, side_by_side(["Parser"], ours, his, caption, recipe))


def _varied_k(rows: list[Result]) -> Exhibit:
    def entries(some: Iterable[Result]) -> list[Entry]:
        return [((int(r.settings.removeprefix("k=")),), "mbl", r.f1) for r in some if r.settings]

    his = entries(published_switchboard_rows())
    caption = "F of mbl on news after training on speech."
    table = side_by_side(["k"], entries(rows), his, caption, recipe_of(rows))
    return Exhibit("speech-k", "mbl: k on speech", table, _overlaid(results_figure(rows), his))


def _mix(rows: list[Result]) -> Exhibit:
    def entries(some: Iterable[Result]) -> list[Entry]:
        return [((row.share,), row.parser, row.f1) for row in some if row.added]

    his = entries(published_switchboard_rows())
    caption = "F on news after training on speech and a random share of the news training set."
    table = side_by_side(["Added (%)"], entries(rows), his, caption, recipe_of(rows))
    figure = _overlaid(results_figure([row for row in rows if row.parser in _DRAWN]), his)
    return Exhibit("speech-mix", "Adding news to speech", table, figure)


def _overlaid(figure: Figure, his: Sequence[Entry]) -> Figure:
    (panel,) = figure.panels
    published = (
        Curve.through(
            curve.name,
            [(float(x), y) for (x,), name, y in his if name == curve.name],
            published=True,
            slot=curve.slot,
        )
        for curve in panel.curves
    )
    return replace(figure, panels=(replace(panel, curves=(*panel.curves, *published)),))


def _labels_of_tag(corpora: Mapping[str, Corpus]) -> Exhibit:
    records = read_records(resource_path("published", "osborne2002_vbn.csv"), ("corpus", "label"))
    his_counts = {
        name: {row["label"]: int(row["count"]) for _, row in records if row["corpus"] == name}
        for name in corpora
    }
    our_counts = {
        name: corpus_statistics(corpus).labels_by_pos.get(_SHOWN_TAG, {})
        for name, corpus in corpora.items()
    }
    ours, his = (
        [
            ((label,), name, share)
            for name, tally in counts.items()
            for label, share in percentages(tally).items()
        ]
        for counts in (our_counts, his_counts)
    )
    caption = f"The chunk labels of words tagged {_SHOWN_TAG}, in percent."
    recipe = {name: corpus.fingerprint for name, corpus in corpora.items()}
    table = side_by_side(["Label"], ours, his, caption, recipe)
    return Exhibit("labels-of-vbn", f"P(label | {_SHOWN_TAG})", table)


def _judge(whole: list[Result], fluent: list[Result], mix: list[Result]) -> Finding:
    def best_vote(rows: Iterable[Result]) -> float:
        return next(row.f1 for row in rows if row.parser == "vote-mbl")

    cleaning = best_vote(fluent) - best_vote(whole)
    mixing = best_vote(row for row in mix if row.share == 10) - best_vote(whole)
    evidence = (
        f"vote-mbl moves by {cleaning:+.2f} without interjections, and by {mixing:+.2f} with a "
        "tenth of the news training set."
    )
    return Finding("The domain matters more than disfluency.", mixing > max(cleaning, 0), evidence)
