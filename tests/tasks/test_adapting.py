from contextlib import closing
from dataclasses import replace

import pytest

from chunkstudio.adaptation.answers import Pattern, Use, Uses
from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.rows import DISAGREEMENT, AgreementRow, AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.document import Document
from chunkstudio.models.registry import ModelSpec
from chunkstudio.project.adaptation import AdaptationStore
from chunkstudio.project.editing.relabelling import relabel
from chunkstudio.project.project import Project
from chunkstudio.tasks.adapting.adaptation import Adaptation
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.studies import AgreementStudy, QuestionStudy, added_by
from chunkstudio.tasks.adapting.tagging import label_spans, tag_target
from tests.support import bracketed, everything


@pytest.fixture(scope="module")
def inputs(news, dialogue):
    parts = news.select(range(40)), dialogue.select(range(60)), dialogue.select(range(60, 90))
    return Inputs(*(each.renamed(name) for each, name in zip(parts, "ABC", strict=True)))


@pytest.fixture(scope="module")
def adapter(inputs):
    return inputs.train()


@pytest.fixture
def project():
    with closing(Project.create()) as project:
        yield project


@pytest.fixture
def adaptation(project, inputs, adapter):
    return started(project, inputs, adapter)


def started(project, inputs, earlier):
    adaptation = Adaptation(project)
    adaptation.choose(inputs)
    loop = adaptation.start(inputs.train(earlier=earlier))
    retag(loop)
    return adaptation


def retag(loop):
    """Gives the numbers of answers that had to be measured."""
    while (work := loop.updating()) is not None:
        loop.take(work(SILENT))
    measured = []
    while (work := loop.curve.measuring()) is not None:
        loop.curve.take(point := work(SILENT))
        measured.append(point.answers)
    return measured


def curve(loop, name="ensemble"):
    return [point.measures[name] for point in loop.curve.points]


def answer(loop, word, *tags):
    loop.ask_about(word)
    loop.answer(tags)


def unlabelled(corpus, sentences):
    """The tags stay, so that whatever reads them in spite of their status is found out."""
    statuses = ["unlabelled" if n in sentences else "given" for n in range(len(corpus))]
    return corpus.with_labels("pos", corpus.labels("pos"), status=statuses)


def tags_of(word, corpus):
    return set(corpus.pos.take(corpus.words.where(lambda each: each.lower() == word)).strings())


def test_an_answer_retags_the_target_and_grows_the_curve(adaptation):
    loop = adaptation.loop
    before = loop.update
    assert (before.changed, len(curve(loop))) == (None, 1)
    loop.ask_about(" Uh ")
    loop.answer(["uh"])
    assert "UH" in [info.tag for info in loop.offered_tags()[:6]]
    retag(loop)
    after = loop.update
    assert tags_of("uh", after.tagged) == {"UH"} != tags_of("uh", before.tagged)
    assert after.changed.tolist() == (~after.tagged.pos.matches(before.tagged.pos)).tolist()
    assert curve(loop)[1] > curve(loop)[0]


def test_skipping_going_back_and_withdrawing(adaptation):
    loop, store = adaptation.loop, adaptation.store
    first = loop.topic
    with pytest.raises(ChunkStudioError, match="nnx is not a tag"):
        loop.answer(["nnx"])
    loop.answer(["nn"])
    second = loop.topic
    loop.skip()
    for topic in (second, first, first):
        loop.back()
        assert loop.topic == topic
    loop.skip()
    assert (loop.topic, store.replies) == (second, {first: ("NN",), second: ()})
    adaptation.withdraw(first)
    assert (loop.topic, loop.answers) == (first, {})


def test_replies_and_edits_share_one_history_that_outlasts_closing(inputs, adapter, tmp_path):
    with closing(Project.create([inputs.target])) as project:
        project.save_as(path := tmp_path / "work.chunkstudio")
        adaptation = started(project, inputs, adapter)
        loop, states = adaptation.loop, [{}]
        for act in (
            lambda: answer(loop, "uh", "uh"),
            lambda: answer(loop, "*ing", "new:ING"),
            lambda: project.apply("B", relabel(inputs.target, "pos", [0], ["X"], "Retag")),
            lambda: loop.fix(3, ["ing"]),
            lambda: answer(loop, "uh", "rb"),
            loop.skip,
            lambda: adaptation.withdraw(Pattern("*ing")),
            adaptation.withdraw_all,
        ):
            act()
            states.append(adaptation.store.replies)
    with closing(Project.open(path)) as project:
        store = AdaptationStore(project)
        assert project.undo_text == "Withdraw all answers"
        for travel, expected in ((project.undo, states[-2::-1]), (project.redo, states[1:])):
            for state in expected:
                assert travel()
                assert list(store.replies.items()) == list(state.items())
            assert not travel()


def test_an_undo_goes_back_to_what_it_reopens(adaptation, project):
    loop = adaptation.loop
    loop.fix(token := int(loop.adapter.uses("the")[3]), ["uh"])
    answer(loop, "uh", "uh")
    assert project.undo_text == "Tag uh UH"
    for topic in ("uh", Uses("the")):
        project.undo()
        loop.follow_replies()
        assert loop.topic == topic
    assert (loop.prompt.profile.lines[0].token, loop.prompt.starts_at_use) == (token, True)


def test_changing_an_early_answer_redraws_the_curve_from_there(adaptation, project, adapter):
    loop = adaptation.loop
    for word, tag in [("uh", "UH"), ("um", "UH"), ("oh", "UH"), ("you", "PRP")]:
        answer(loop, word, tag)
    assert retag(loop) == [4, 1, 2, 3]
    before = curve(loop)
    answer(loop, "um", "NN")
    assert curve(loop) == before[:2]
    assert retag(loop) == [4, 2, 3]
    given = list(loop.answers.items())
    afresh = [adapter.accuracies(adapter.apply(dict(given[:n])))["ensemble"] for n in range(5)]
    assert curve(loop) == afresh != before
    again = Adaptation(project)
    again.choose(adaptation.inputs)
    assert curve(again.start(adapter)) == afresh
    project.undo()
    loop.follow_replies()
    assert (curve(loop), retag(loop)) == (before, [])


def test_a_long_list_gets_a_thinner_curve(adaptation, monkeypatch):
    monkeypatch.setattr("chunkstudio.tasks.adapting.curve._MOST_POINTS", 4)
    words = adaptation.loop.adapter.words.vocabulary[:13]
    adaptation.store.set_replies(dict.fromkeys(words, ("NN",)), "Import")
    adaptation.loop.follow_replies()
    assert sorted(retag(adaptation.loop)) == [4, 8, 12, 13]


def test_doubtful_uses_come_again_only_if_some_were_fixed(adaptation):
    loop, store = adaptation.loop, adaptation.store
    loop.show(Uses("the"))
    prompt, token = loop.prompt, loop.prompt.profile.lines[0].token
    with pytest.raises(ChunkStudioError, match="One use has one tag"):
        loop.fix(token, ["dt", "nn"])
    loop.fix(token, ["nn"])
    loop.fix(token, ["jj"])
    assert (loop.prompt, list(loop.fixed_uses())) == (prompt, [token])
    loop.skip()
    assert list(store.replies.values()) == [("JJ",)]
    loop.show(Uses("the"))
    loop.skip()
    loop.back()
    assert (loop.replied(loop.prompt.profile.lines[5].token), store.replies[loop.topic]) == (
        Uses("the"),
        (),
    )
    retag(loop)
    assert adaptation.tagging()(SILENT).corpus.pos[token] == loop.update.tags[token] == "JJ"


def test_a_word_comes_before_a_pattern_and_an_empty_pattern_is_refused(adaptation):
    loop = adaptation.loop
    for typed, topic in (("?", "?"), (" U? ", Pattern("u?"))):
        loop.ask_about(typed)
        assert loop.topic == topic
    assert {"uh", "um"} <= loop.prompt.profile.words.keys()
    with pytest.raises(ChunkStudioError, match="does not have the word"):
        loop.ask_about("[laughter]")
    tested = set(loop.adapter.test.words.map(str.lower).strings()) - set(
        loop.adapter.words.strings()
    )
    with pytest.raises(ChunkStudioError, match="Only the test set has"):
        loop.ask_about(min(tested))
    with pytest.raises(ChunkStudioError, match=r"No word of B fits the pattern \[z"):
        loop.ask_about("[z")


def test_keys_never_move_unless_they_are_given(adaptation, project, adapter):
    loop, first = adaptation.loop, dict(adaptation.loop.replies.keys.tags)
    answer(loop, "uh", "uh", "new:FILLER")
    assert loop.replies.keys.tags == first | {"4": "UH", "5": "FILLER"}
    loop.replies.keys.give("1", "UH")
    expected = first | {"1": "UH", "5": "FILLER"}
    assert started(project, adaptation.inputs, adapter).loop.replies.keys.tags == expected


def test_answers_outlast_the_loop_and_travel_as_a_list(adaptation, project, adapter, tmp_path):
    with pytest.raises(ChunkStudioError, match="no answers to export"):
        adaptation.exporting_answers()
    answer(adaptation.loop, "uh", "UH", "RB")
    answer(adaptation.loop, "*ly", "new:LY")
    adaptation.loop.fix(0, ["ly"])
    given = adaptation.loop.answers
    assert [type(subject) for subject in given] == [str, Pattern, Use]
    again = started(project, replace(adaptation.inputs, test=None), adapter)
    assert again.loop.update.outcome.answers == given
    assert len(curve(again.loop, DISAGREEMENT)) == 4
    again.exporting_answers()(tmp_path / "words.tsv")
    again.withdraw_all()
    assert again.import_answers(tmp_path / "words.tsv") == (3, "")
    assert again.loop.answers == given


def test_a_list_that_may_not_do_what_it_seems_to_is_named(adaptation, tmp_path):
    (path := tmp_path / "list.csv").write_text("word,tags,applies_to\n*-,SYM,\nxqz,UH,use\n")
    _, warning = adaptation.import_answers(path)
    assert warning.startswith("*- is read as a word, which B lacks. For a pattern")
    assert "B lacks the sentences of 1 of 1 fixed uses" in warning
    assert retag(adaptation.loop) == [2, 1]


def test_an_answer_for_a_word_that_is_read_as_another_is_not_used(adaptation, project, adapter):
    answer(adaptation.loop, "um", "uh")
    adaptation.map_spellings({"um": "uh"})
    loop = started(project, adaptation.inputs, adapter).loop
    assert (loop.answers, loop.replies.why_unused("um")) == ({}, "um is read as uh.")


def test_a_mapping_ends_the_loop_and_the_taggers_serve_again(adaptation, adapter):
    with pytest.raises(ChunkStudioError, match="NOPE is not a tag of A"):
        adaptation.map_tags({"BES": "NOPE"})
    adaptation.map_spellings({"um": "uh"})
    assert (adaptation.loop, adaptation.store.mappings) == (None, Mappings({}, {"um": "uh"}))
    assert adaptation.training()(SILENT).taggers.linear is adapter.taggers.linear


def test_the_tagged_text_has_all_else_that_the_target_now_has(adaptation, inputs):
    loop, target = adaptation.loop, inputs.target
    info = replace(
        target.info,
        ids=target.info.ids[::-1],
        notes=Column.from_strings([f"note {n}" for n in range(len(target))]),
        documents=target.info.documents * 0,
    )
    target = replace(target, info=info, documents=(Document("call", {"year": 1990}, ""),))
    target = target.with_labels("ner", [None, *target.labels("chunk")[1:]], status="checked")
    adaptation.choose(replace(inputs, target=target, hold_out=True))
    assert adaptation.loop is loop
    tagged = adaptation.tagging()(SILENT).corpus
    assert everything(tagged.without_layer("pos")) == everything(target.without_layer("pos"))
    assert (set(tagged.status("pos")), tagged.pos) == ({"predicted"}, loop.update.tags)


def test_chunks_are_added_beside_entities_that_answer_to_their_name(inputs, adapter):
    target = bracketed("[PER Ann/X] said/X")
    target = replace(
        target, all_layers=(replace(target.layer("chunk"), name="ner", alias="chunk"),)
    )
    tagged = tag_target(replace(inputs, target=target), {}, adapter=adapter).corpus
    labelled = label_spans(tagged, inputs.source, "chunk", ModelSpec("baseline"))
    assert labelled.labels("ner") == [["B-PER", "O"]]
    assert (labelled.layers, labelled.status("chunk")) == (["ner", "pos", "chunk"], ["predicted"])


def test_unlabelled_sentences_are_neither_learnt_from_nor_scored(inputs, adapter):
    junk = bracketed("uh/FW um/FW the/FW")
    source, test = (
        unlabelled(each.concatenate([junk, each]), {0}) for each in (inputs.source, inputs.test)
    )
    padded = Inputs(source, inputs.target, test)
    assert (padded.domains.source, padded.domains.test) == (adapter.domains.source, inputs.test)
    assert padded.stamp != replace(padded, test=unlabelled(test, {1})).stamp
    with pytest.raises(ChunkStudioError, match="no POS tags, which the test set needs"):
        replace(inputs, test=unlabelled(junk, {0})).train()


def test_the_simulated_user_reads_only_the_tagged_sentences(inputs, adapter):
    pool = unlabelled(bracketed("xqz/RB", "xqz/NN xqz/NN xqz/_"), {1})
    inputs = Inputs(inputs.source, pool, bracketed("xqz/RB"))
    rows = QuestionStudy(counts=[1]).run(inputs, adapter=inputs.train(earlier=adapter))
    assert {row.accuracy for row in rows} == {100}
    with pytest.raises(ChunkStudioError, match="needs gold tags"):
        QuestionStudy().check(replace(inputs, target=unlabelled(pool, {0, 1})))


def test_only_a_last_third_that_has_tags_is_held_out(inputs):
    whole = replace(inputs, test=None, hold_out=True)
    assert [len(part) for part in whole.pool_and_test] == [40, 20]
    begun = replace(whole, target=unlabelled(inputs.target, range(10, 60)))
    with pytest.raises(ChunkStudioError, match="needs a test set"):
        AgreementStudy().check(begun)


def test_agreed_sentences_are_learnt_from_whatever_their_status_in_the_pool(inputs, adapter):
    study, seen = AgreementStudy(["TnT"]), []
    rows = study.run(inputs, adapter=adapter, on_rows=seen.append)
    raw = replace(inputs, target=unlabelled(inputs.target, range(60)))
    assert study.run(raw, adapter=raw.train(earlier=adapter)) == rows == seen[-1]
    assert [len(each) for each in seen] == list(range(1, len(rows) + 1))
    assert added_by(adapter, rows[0]) is None
    assert added_by(adapter, rows[1]).corpus.token_count == rows[1].tokens_added > 0
    assert [AgreementRow.from_record(row.record()) for row in rows] == rows


def test_a_strategy_with_nothing_to_ask_is_passed_over_only_if_someone_is_told(inputs, adapter):
    inputs = replace(inputs, target=bracketed("the/DT"))
    study, refusals = QuestionStudy(["frequent", "Random"], "5, 0"), []
    adapter = inputs.train(earlier=adapter)
    rows = study.run(inputs, adapter=adapter, on_refusal=refusals.append)
    assert (len(refusals), study.shortfalls(rows)) == (1, ["random ran out after 1 answers."])
    assert [AskRow.from_record(row.record()) for row in rows] == rows
    with pytest.raises(ChunkStudioError, match="nothing to ask"):
        study.run(inputs, adapter=adapter)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (lambda: QuestionStudy(counts="10,-1"), "as 0,10,25"),
        (lambda: QuestionStudy(["best"]), "Unknown strategy 'best'"),
        (lambda: QuestionStudy(seeds=0), "at least one seed"),
        (lambda: QuestionStudy(error_rates="5,120"), "percentage from 0 to 100, not '120'"),
        (lambda: QuestionStudy(against="random"), "a strategy that is simulated"),
        (lambda: AgreementStudy(["crf"]), "Unknown tagger 'crf'"),
        (lambda: AgreementStudy([]), "at least one tagger"),
    ],
)
def test_a_study_refuses_bad_settings(study, message):
    with pytest.raises(ChunkStudioError, match=message):
        study()
