import shlex

import pytest

import chunkstudio as cs
from chunkstudio.base.progress import SILENT
from chunkstudio.project.command_line import command_text
from chunkstudio.project.editing.layers import rename_layer
from chunkstudio.project.editing.retyping import join_sentences, replace_words, split_sentence
from chunkstudio.project.project import Project
from chunkstudio.tasks.annotating.session import Session as Checking
from chunkstudio.tasks.merging.choosing import Choice, Pick
from chunkstudio.tasks.merging.findings import Findings
from chunkstudio.tasks.merging.merging import Merging
from chunkstudio.tasks.merging.recipes import (
    LayerKey,
    keep_merged,
    likely_picks,
    merge_command,
    recipe_for,
)
from chunkstudio.tasks.merging.session import Session
from tests.merging.teams import ballots, noisy_team, shown, written


def start(project, *names, earlier=None):
    picks = [Pick(project.corpora[name], "ner") for name in names]
    findings = Findings.first(Choice(picks), Merging(), earlier, SILENT)
    keys = [LayerKey.of(project, name, "ner") for name in names]
    return Session(project, keep_merged(project, keys, Merging(), findings.merged), findings)


def catch_up(session):
    assert session.needs_merging
    session.take(session.merging()(SILENT))
    assert not session.needs_merging


@pytest.fixture
def project(tmp_path):
    made = Project.create(
        [
            written(
                "al", "It rained", "[LOC Oslo] won", "[PER Ann] met [PER Bo] in [LOC New York]"
            ),
            written("bo", "It rained", "[LOC Oslo] won", "[PER Ann] met Bo in New [LOC York]"),
            written("cy", "It rained", "[ORG Oslo] won", "Ann met Bo in [ORG New York]"),
        ],
        tmp_path,
    )
    yield made
    made.close()


def test_the_most_doubtful_comes_first_and_originals_never_change(project):
    before, session = project.corpora, start(project, "al", "bo", "cy")
    assert (session.sentence, session.queue().tolist()) == (2, [2, 1])
    assert session.disputes() == [range(1), range(2, 3), range(4, 6)]
    al, _, cy = session.readings()
    session.take_stretch(al, 2, 3)
    session.take_stretch(cy, 5, 6)
    assert shown(session.corpus)[2] == "[PER Ann] met [PER Bo] in [ORG New York]"
    session.accept()
    assert [each.annotators for each in session.readings()] == [["al", "bo"], ["cy"]]
    session.take_reading(session.readings()[1])
    assert (session.sentence, shown(session.corpus)[1]) == (None, "[ORG Oslo] won")
    assert session.corpus.status("ner") == ["given", "checked", "checked"]
    assert all(project.corpora[name] is corpus for name, corpus in before.items())
    assert Checking(project, "merged", "ner").checks.checked.tolist() == [False, True, True]


def test_a_skipped_sentence_comes_round_again(project):
    session, seen = start(project, "al", "bo", "cy"), []
    for move in (session.skip, session.skip, session.back, session.accept):
        move()
        seen.append(session.sentence)
    assert seen == [1, 2, 1, 2]


def test_a_merge_outlasts_renaming_retyping_and_reopening(project):
    start(project, "al", "bo", "cy").accept()
    project.rename_corpus("bo", "Bo's")
    project.apply("merged", rename_layer(project.corpora["merged"], "ner", "names"))
    project.apply("merged", replace_words(project.corpora["merged"], 2, 3, ["OSLO"]))
    project.save_as(path := project.path.with_name("kept.chunkstudio"))
    project.close()
    again = Project.open(path)
    session = Session(again, recipe_for(again, "Bo's"))
    catch_up(session)
    assert [each.annotators for each in session.readings()] == [["al", "Bo's"], ["cy"]]
    assert (session.layer.name, session.queue().tolist()) == ("names", [1])
    again.remove_corpus("cy")
    catch_up(session)
    assert not len(session.queue())
    again.close()


def test_the_annotators_rows_and_what_is_settled_follow_edits_of_words_and_breaks(project):
    session = start(project, "al", "bo", "cy")

    def edit(make, *arguments):
        project.apply("merged", make(session.corpus, *arguments))
        return [each["bo"] for each in ballots(session)]

    assert edit(split_sentence, 7)[2:] == ["[PER Ann] met Bo", "in New [LOC York]"]
    assert edit(replace_words, 8, 10, ["NewYork"])[3] == "in [LOC NewYork]"
    assert edit(join_sentences, 1)[0] == "It rained [LOC Oslo] won"
    assert sorted(session.queue().tolist()) == [0, 1, 2]
    session.go_to(0)
    session.take_reading(session.readings()[1])
    again = start(project, "al", "bo", earlier=Pick(session.corpus, "ner"))
    assert (shown(again.corpus)[1], again.corpus.status("ner")[1]) == ("[ORG Oslo] won", "checked")


def test_a_new_merge_keeps_what_was_settled(project):
    first = start(project, "al", "bo")
    first.take_reading(first.readings()[0])
    second = start(project, "al", "bo", "cy", earlier=Pick(first.corpus, "ner"))
    assert (second.corpus.name, second.queue().tolist()) == ("merged (2)", [1])
    assert shown(second.corpus)[2] == shown(project.corpora["al"])[2]
    assert recipe_for(project, "al") == second.recipe
    assert recipe_for(project, "merged") == first.recipe


def test_settling_improves_the_estimates_and_one_step_updates_the_rest(tmp_path, entities):
    gold = entities[1]
    places = [[x.replace("ORG", "LOC") for x in each] for each in gold.labels("ner")]
    wrong = gold.with_labels("ner", places)
    project = Project.create(
        [gold.renamed("right"), wrong.renamed("a"), wrong.renamed("b")], tmp_path
    )
    session = start(project, "right", "a", "b")
    estimate = session.findings.merged.reliabilities[0].counts.f1
    for _ in range(len(session.queue()) // 2):
        session.take_reading(session.readings()[-1])
    catch_up(session)
    assert session.findings.merged.reliabilities[0].counts.f1 > estimate + 10
    before = session.corpus
    assert session.update() > 0
    assert cs.score(gold, session.corpus).f1 > cs.score(gold, before).f1 + 5
    assert not len(session.outdated())
    project.undo()
    assert session.corpus == before
    project.close()


def test_the_likely_team_is_of_the_same_text(tmp_path, news, dialogue):
    team = noisy_team(news, (5, 10))
    project = Project.create([dialogue, team[0], team[1][100:]], tmp_path)
    picks = likely_picks(project, "at 5", "chunk")
    assert [(corpus.name, layer) for corpus, layer in picks] == [
        ("at 5", "chunk"),
        ("at 10", "chunk"),
    ]
    project.close()


def test_reopening_finds_the_place_and_what_was_skipped(project):
    start(project, "al", "bo", "cy").skip()
    session = Session(project, recipe_for(project, "merged"))
    catch_up(session)
    assert session.sentence == 1


def test_the_command_keeps_what_was_settled(project, command, tmp_path, monkeypatch):
    session = start(project, "al", "bo", "cy")
    session.take_reading(session.readings()[-1])
    picks, kept = session.findings.choice.picks, session.recipe.merged(project)
    monkeypatch.chdir(tmp_path)
    command(*shlex.split(command_text(merge_command(picks, Merging(), kept)))[1:])
    assert shown(cs.read("merged.conll"))[2] == "Ann met Bo in [ORG New York]"
