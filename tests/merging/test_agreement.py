"""Against scikit-learn's kappa, NLTK's alpha, seqeval's F, and Krippendorff's own example."""

from itertools import chain

import pytest
from nltk.metrics.agreement import AnnotationTask
from seqeval.metrics import classification_report, f1_score
from sklearn.metrics import cohen_kappa_score

import chunkstudio as cs
from chunkstudio.corpus.spans import sentence_labels, sentence_spans
from tests.merging.teams import noisy_team, written

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def team(news):
    return noisy_team(news[:40], (10, 25, 40, 50), share=0.7)


def labelled(corpus):
    """Each labelled sentence's labels, by its number."""
    rows = enumerate(zip(corpus.labels("chunk"), corpus.status("chunk"), strict=True))
    return {
        number: sentence_labels(sentence_spans(labels), len(labels))
        for number, (labels, status) in rows
        if status != "unlabelled"
    }


def values(labels, label):
    return [each if label == "(all)" else each[2:] == label for each in labels]


def nltk_alpha(people, label):
    rows = [
        (who, (number, at), value)
        for who, own in enumerate(people)
        for number, labels in own.items()
        for at, value in enumerate(values(labels, label))
    ]
    return AnnotationTask(rows).alpha()


def test_each_pair_has_the_peers_figures_overall_and_by_label(team):
    people = {each.name: labelled(each) for each in team}
    rows = cs.agreement(team, pairs=True).query("label in ('(all)', 'NP', 'VP', 'PP')")
    assert len(rows) == 6 * 4
    for row in rows.itertuples():
        common = sorted(people[row.first].keys() & people[row.second])
        pair = [{at: people[who][at] for at in common} for who in (row.first, row.second)]
        one, other = (list(each.values()) for each in pair)
        by_label = classification_report(one, other, output_dict=True)
        f1 = f1_score(one, other) if row.label == "(all)" else by_label[row.label]["f1-score"]
        kappa = cohen_kappa_score(*(values(chain(*each), row.label) for each in (one, other)))
        expected = len(common), 100 * f1, kappa, nltk_alpha(pair, row.label)
        assert (row.sentences, row.f1, row.kappa, row.alpha) == pytest.approx(expected, abs=1e-4)


def test_the_teams_alpha_is_nltks_though_sentences_have_few_annotators_or_many(team):
    found = cs.agreement(team).set_index("label")
    for label in ("(all)", "NP", "ADVP"):
        expected = nltk_alpha(list(map(labelled, team)), label)
        assert found.alpha[label] == pytest.approx(expected, abs=1e-4)


def test_two_annotators_are_the_whole_team(team):
    whole, pair = cs.agreement(team[:2]), cs.agreement(team[:2], pairs=True)
    assert whole.equals(pair[whole.columns])


def test_krippendorffs_example_with_missing_values():
    """From Computing Krippendorff's Alpha-Reliability (2011), where it is 0.743."""
    observers = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    units = cs.Corpus.from_sentences([cs.Sentence([f"unit{at}"]) for at in range(12)])
    team = [units.with_labels("pos", [None if x == "." else [x] for x in own]) for own in observers]
    assert cs.agreement(team, "pos").alpha[0] == pytest.approx(0.743, abs=5e-4)


def test_what_cannot_be_measured_is_missing_and_not_perfect():
    blank = cs.agreement([written("one", "It rained"), written("other", "It rained")])
    assert blank.set_index("label").isna().all(axis=None)
    apart = [written("one", "[LOC Oslo] slept"), written("other", "[PER Ann] sang")]
    assert cs.agreement(apart, pairs=True).empty
    assert cs.agreement(apart).set_index("label").isna().all(axis=None)
