from contextlib import closing
from dataclasses import replace

import pytest

from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.rows import AgreementRow, AskRow
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.progress import SILENT
from chunkstudio.corpus.column import Column
from chunkstudio.corpus.document import Document
from chunkstudio.models.registry import ModelSpec
from chunkstudio.project.project import Project
from chunkstudio.tasks.adapting.adaptation import Adaptation
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.questions import DISAGREEMENT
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
    loop.take_ranking(loop.ranking()(SILENT))
    retag(loop)
    return adaptation


def retag(loop):
    while (work := loop.retagging()) is not None:
        loop.take_retagging(work(SILENT))


def unlabelled(corpus, sentences):
    """The tags stay, so that whatever reads them in spite of their status is found out."""
    statuses = ["unlabelled" if n in sentences else "given" for n in range(len(corpus))]
    return corpus.with_labels("pos", corpus.labels("pos"), status=statuses)


def tags_of(word, corpus):
    return set(corpus.pos.take(corpus.words.where(lambda each: each.lower() == word)).strings())


def test_an_answer_retags_the_target_and_grows_the_curve(adaptation):
    loop = adaptation.loop
    before = loop.effect()
    assert (before.changed, list(loop.curve)) == (None, [0])
    loop.ask_about(" Uh ")
    loop.answer(["uh"])
    assert loop.prompt.offered.index(next(x for x in loop.prompt.offered if x.tag == "UH")) < 6
    retag(loop)
    after = loop.effect()
    assert tags_of("uh", after.tagged) == {"UH"} != tags_of("uh", before.tagged)
    assert after.changed.tolist() == (~after.tagged.pos.matches(before.tagged.pos)).tolist()
    assert loop.curve[1]["ensemble"] > loop.curve[0]["ensemble"]


def test_skipping_going_back_withdrawing_and_undoing(adaptation):
    loop, store = adaptation.loop, adaptation.store
    first, second, third = list(loop.ranked.reasons)[:3]
    with pytest.raises(ChunkStudioError, match="nnx is not a tag"):
        loop.answer(["nnx"])
    loop.answer(["nn"])
    loop.skip()
    for step, word in [(loop.back, second), (loop.back, first), (loop.back, first)]:
        step()
        assert loop.word == word
    assert loop.prompt.answer == ("NN",)
    loop.skip()
    assert (loop.word, store.replies) == (second, {first: ("NN",), second: ()})
    undo = adaptation.withdraw(first)
    assert (loop.word, loop.answers) == (first, {})
    loop.ask_about(third)
    loop.answer(["RB"])
    undo()
    assert loop.answers == {first: ("NN",), third: ("RB",)}


def test_answers_outlast_the_loop_and_travel_as_a_lexicon(adaptation, project, adapter, tmp_path):
    with pytest.raises(ChunkStudioError, match="no answers to export"):
        adaptation.exporting_answers()
    word = adaptation.loop.word
    adaptation.loop.answer(["UH", "RB"])
    again = started(project, replace(adaptation.inputs, test=None), adapter)
    assert (again.loop.outcome.answers, again.loop.word) == (
        {word: ("UH", "RB")},
        adaptation.loop.word,
    )
    assert list(again.loop.curve[1]) == [DISAGREEMENT]
    again.exporting_answers()(tmp_path / "words.tsv")
    again.withdraw_all()
    assert again.loop.word == word
    assert again.import_answers(tmp_path / "words.tsv")[0] == 1
    assert again.loop.answers == {word: ("UH", "RB")}


def test_a_mapping_ends_the_loop_and_the_taggers_serve_again(adaptation, adapter):
    with pytest.raises(ChunkStudioError, match="NOPE is not a tag of A"):
        adaptation.map_tags({"BES": "NOPE"})
    adaptation.map_spellings({"um": "uh"})
    assert (adaptation.loop, adaptation.store.mappings) == (None, Mappings({}, {"um": "uh"}))
    assert adaptation.training()(SILENT).taggers is adapter.taggers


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
    assert (set(tagged.status("pos")), tagged.pos) == ({"predicted"}, loop.tags)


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
        (lambda: AgreementStudy(["crf"]), "Unknown tagger 'crf'"),
        (lambda: AgreementStudy([]), "at least one tagger"),
    ],
)
def test_a_study_refuses_bad_settings(study, message):
    with pytest.raises(ChunkStudioError, match=message):
        study()
