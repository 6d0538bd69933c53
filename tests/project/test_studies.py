import json
from dataclasses import replace
from pathlib import Path

import pytest

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.experiments.predictions import pack_labels
from chunkstudio.experiments.results import Result
from chunkstudio.project.project import Project
from chunkstudio.project.studies import StoredStudy, StudyStore
from chunkstudio.project.study_choices import KINDS, StudyChoices
from chunkstudio.tasks.experiments.project_studies import chosen_study

FORMAT_1 = Path(__file__).with_name("study_format1.json")
CHOICES = StudyChoices(
    train="news", other="talk", test="news", models=("mbl",), rates="0,50", seeds=1
)


@pytest.fixture
def corpora(news, dialogue):
    return {"news": news.renamed("news"), "talk": dialogue.renamed("talk")}


@pytest.fixture
def store():
    project = Project.create()
    yield StudyStore(project)
    project.discard()


def study_of(choices, corpora):
    return StoredStudy(choices, tuple(chosen_study(choices, corpora).runs()))


@pytest.mark.parametrize("kind", KINDS)
def test_a_study_is_read_as_it_was_written(corpora, kind):
    choices = replace(CHOICES, kind=kind, variation="k=1,3", held_out=10, interjections="compare")
    study = study_of(choices, corpora)
    read = StoredStudy.from_record(json.loads(json.dumps(study.record())))
    assert (read.choices, read.runs, read.key) == (choices, study.runs, study.key)


def test_the_first_format_is_read_and_a_later_one_refused():
    record = json.loads(FORMAT_1.read_text())
    study = StoredStudy.from_record(record)
    assert study.choices == CHOICES
    assert [run.title for run in study.runs] == ["mbl, white 0, seed 1", "mbl, white 50, seed 1"]
    with pytest.raises(ChunkStudioError, match="newer"):
        StoredStudy.from_record({**record, "format": 2})


def test_a_result_serves_a_study_whose_corpus_was_renamed(store, corpora):
    run = study_of(CHOICES, corpora).runs[0]
    store.put_result(
        Result.from_record({**vars(run), "f1": 90.0}), pack_labels(corpora["news"].chunks)
    )
    (row,) = store.results_of([replace(run, train="renamed")])
    assert (row.train, row.f1) == ("renamed", 90)
    assert store.labels(row) == corpora["news"].chunks


def test_two_imports_of_one_name_are_both_kept(store, news):
    row = Result(parser="output", f1=1, test_fingerprint=news.fingerprint)
    for labels in (news.chunks, news.pos, news.chunks):
        store.put_import(row, pack_labels(labels))
    assert [each.parser for each in store.imports.values()] == ["output", "output 2"]
