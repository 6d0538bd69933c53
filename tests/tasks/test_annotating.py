import shlex

import numpy as np
import pytest

import chunkstudio as cs
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT
from chunkstudio.formats.tables.records import read_records
from chunkstudio.project.command_line import command_text
from chunkstudio.project.editing.label_sets import rename_label
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.editing.retyping import join_sentences, replace_words
from chunkstudio.project.project import Project
from chunkstudio.tasks.annotating.other_models import add_predictions, reading
from chunkstudio.tasks.annotating.session import Sessions
from chunkstudio.tasks.editing.word_lists import preview_list
from chunkstudio.tasks.reviewing import Reviews, review_command
from tests.support import bracketed, reopened


class Desk:
    """A project with one corpus, and a user who waits for each round."""

    def __init__(self, project):
        self.project, self.sessions = project, Sessions(project)
        self.name = next(iter(project.corpora))

    @property
    def session(self):
        return self.sessions.of(self.name, self.corpus.main_layer.name)

    @property
    def corpus(self):
        return self.project.corpora[self.name]

    def learn(self):
        self.session.learner.take(lesson := self.session.learner.learning()(SILENT))
        return lesson

    def answer(self, gold, count):
        self.session.start()
        for _ in range(count):
            self.session.check(gold.labels("ner")[self.session.sentence])
            if self.session.learner.needs_learning:
                self.learn()
            self.session.go_on()


@pytest.fixture
def desk():
    projects = []

    def open_on(corpus):
        projects.append(Project.create([corpus]))
        return Desk(projects[-1])

    yield open_on
    for project in projects:
        project.close()


def test_a_clean_up_is_applied_undone_reopened_and_reported(desk, entities, tmp_path):
    noisy, gold = entities
    desk = desk(noisy)
    desk.answer(gold, 66)
    plan = desk.learn().plan
    (unticked, spared), (_, (mine, *_)), *rest = plan.groups.items()
    assert rest
    tokens = np.arange(mine.start, mine.stop)
    desk.project.apply(desk.name, relabel(desk.corpus, "ner", tokens, ["B-MINE"], "Accept"))
    before, place, stored = desk.corpus, desk.session.place, desk.session._memory.stored_trials()

    plan = desk.learn().plan
    desk = Desk(reopened(desk.project, tmp_path / "work.chunkstudio"))
    assert desk.session.place == place
    assert desk.session._memory.stored_trials() == stored
    assert desk.learn().plan.labels == plan.labels
    changed = desk.session.apply(plan, [unticked])
    after = desk.corpus
    assert after.status("ner").count("predicted") == changed > 0
    assert after.column("ner")[mine.start] == "B-MINE"
    assert all(tuple(after.column("ner").strings(x.start, x.stop)) == x.given for x in spared)
    assert cs.score(gold, after, layer="ner").f1 > cs.score(gold, before, layer="ner").f1
    assert desk.learn().plan.summary(desk.session.place.unticked) == (0, None, 0)

    desk.session.reporting()().write(tmp_path / "changes.csv")
    rows = [row for _, row in read_records(tmp_path / "changes.csv", ["by"])]
    by = {who: {int(x["sentence"]) - 1 for x in rows if x["by"] == who} for who in ("user", "tool")}
    assert by["user"] == set(
        noisy.sentences_with(~noisy.column("ner").matches(before.column("ner")))
    )
    assert by["tool"] == set(
        noisy.sentences_with(~before.column("ner").matches(after.column("ner")))
    )
    desk.project.undo()
    assert (desk.corpus.labels("ner"), desk.corpus.status("ner")) == (
        before.labels("ner"),
        before.status("ner"),
    )
    desk.project.close()


def test_it_goes_on_when_words_and_sentences_change(desk, entities, tmp_path):
    noisy, gold = (each.select(range(30)) for each in entities)
    desk = desk(noisy)
    desk.answer(gold, 6)
    old, shown = desk.learn().plan, desk.session.sentence
    start = desk.corpus.bounds(shown)[0]
    desk.project.apply(desk.name, replace_words(desk.corpus, start, start + 1, ["<b>", "=1"]))
    assert len(desk.session.labels()) == len(noisy[shown].words) + 1
    desk.session.accept()
    desk.project.apply(desk.name, join_sentences(desk.corpus, 2))
    assert desk.session.learner.needs_learning
    with pytest.raises(ChunkStudioError, match="have changed"):
        desk.session.apply(old, ())
    assert desk.learn().round.checks.corpus is desk.corpus
    desk.session.reporting()().write(tmp_path / "changes.html")
    assert "&lt;b&gt; =1" in (tmp_path / "changes.html").read_text()


def test_a_skipped_sentence_comes_round_last(desk):
    session = desk(bracketed("a/X", "b/X", "c/X")).session
    session.start()
    skipped = session.sentence
    session.skip()
    for _ in range(2):
        assert session.sentence != skipped
        session.keep_given()
    assert session.sentence == skipped
    session.accept()
    assert session.sentence is None


def test_tags_are_checked_only_once_each_word_has_one(desk):
    text = bracketed("a/X b/X").without_layer("chunk")
    session = desk(text.with_labels("pos", [None])).session
    session.start()
    session.check(["DT", "_"])
    with pytest.raises(ChunkStudioError, match="Give each word a tag"):
        session.accept()
    assert (session.labels(), session.corpus.status("pos")) == (["DT", "_"], ["unlabelled"])


def test_suspects_learn_from_checks_and_from_another_model(
    desk, entities, tmp_path, command, monkeypatch
):
    noisy, gold = entities
    desk, wrong = desk(noisy), ~noisy.column("ner").matches(gold.column("ner"))
    desk.answer(gold, 20)
    unchecked = np.repeat(~desk.session.checks.checked, noisy.lengths)

    def found(session):
        queue = Reviews(desk.project).search(desk.name, "ner", "", session)(SILENT)
        assert any("your checks" in x.reason for x in queue.as_found.suggestions) == bool(session)
        return wrong[np.argsort(-queue.as_found.scores * unchecked)[:60]].sum()

    alone, taught = found(None), found(desk.session)
    cs.write(gold, tmp_path / "theirs.conll")
    name = add_predictions(
        desk.project, reading(desk.corpus, "ner", tmp_path / "theirs.conll")(SILENT)
    )
    desk.session.also_ask(name)
    assert desk.corpus.labels(name) == gold.labels("ner")
    assert alone < taught < found(desk.session)
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(command_text(review_command(desk.session, "")))[1:]).code == 0
    assert "Going by the other model" in (tmp_path / "review.csv").read_text()


def test_a_renamed_label_is_no_longer_suggested(desk, entities):
    noisy, gold = (each.select(range(30)) for each in entities)
    desk = desk(noisy)
    desk.answer(gold, 5)
    desk.session.go_to(
        next(
            n
            for n in range(30)
            if "B-PER" in noisy.labels("ner")[n] and not desk.session.checks.checked[n]
        )
    )
    desk.project.apply(desk.name, rename_label(desk.corpus, "ner", "PER", "PERSON"))
    for _ in range(5):
        desk.session.accept()
    assert "PER" not in desk.corpus.layer("ner").label_set.names


def test_tags_from_a_word_list_are_heard_in_sentences_that_it_leaves_unlabelled(desk, news):
    desk = desk(news.select(range(30)).without_layer("chunk").with_labels("pos", [None] * 30))
    desk.project.apply(desk.name, preview_list(desk.corpus, "pos", "to = MINE").edit)
    desk.session.start()
    desk.session.go_to(next(n for n in range(30) if "to" not in news[n].words))
    desk.session.check(news[desk.session.sentence].pos)
    guessed = desk.learn().plan.labels.take(desk.corpus.words.where("to".__eq__)).strings()
    assert guessed.count("MINE") == len(guessed) > 0
