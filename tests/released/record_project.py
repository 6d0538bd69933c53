"""Makes release 1's project, with every kind of edit and record. `record.py` calls it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import chunkstudio as cs
from chunkstudio.adaptation.adapter import Adapter
from chunkstudio.adaptation.agreement import agreement_study
from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.simulation import simulate
from chunkstudio.experiments.analysis import import_predictions
from chunkstudio.experiments.predictions import pack_labels
from chunkstudio.experiments.sweep import run_sweep
from chunkstudio.project import labelling, retyping
from chunkstudio.project.decisions import Decisions
from chunkstudio.project.design import Design
from chunkstudio.project.notebook import Notebook
from chunkstudio.project.prelabelling import prelabel
from chunkstudio.project.project import Project
from chunkstudio.project.studies import Study, StudyStore
from chunkstudio.review.finding import review_corpus
from chunkstudio.review.queue import ReviewQueue
from tests.released import project_view as view
from tests.released.observing import as_json

# Its comments and lemmas are in no layer, and must come back in an export.
CONLLU = """# sent_id = owls-1
# text = Owls hunt naïvely
1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_
2\thunt\thunt\tVERB\tNN\t_\t0\troot\t_\t_
3\tnaïvely\tnaïvely\tADV\tRB\t_\t2\tadvmod\t_\t_

"""


def read(name):
    """The corpus, without the folder that it was read in."""
    corpus = cs.read(name)
    return replace(corpus, source=replace(corpus.source, path=name))


def record_project(path):
    Path("owls.conllu").write_text(CONLLU, encoding="utf-8")
    project = Project.create([cs.dataset("sample")[1].select(range(5))])
    for name in ("train.conll", "test.conll", "pool.conll", "target.conll", "raw.txt"):
        project.add_corpus(read(name))
    project.add_corpus(read("owls.conllu"))
    project.add_corpus(cs.add_noise(read("train.conll"), "white", 10).renamed("noisy"))
    project.add_corpus(read("test.conll"))
    project.rename_corpus("test.conll (2)", "édité")
    project.add_corpus(read("trees.mrg"))
    run_study(project, Design("noise", "noisy", "", "test.conll", ("tnt",), rates="0", seeds=1))
    # What is noted while the steps are taken is what undo must come back to.
    revisions = [view.revision(project)]
    for _ in take_steps(project):
        revisions[-1]["redo"] = project.undo_text
        revisions.append(view.revision(project))
    project.undo()
    project.undo()
    record_experiments(project)
    record_adaptation(project)
    project.save_as(path)
    exports = {"édité": "edited.conll", "owls.conllu": "edited.conllu"}
    contents = {
        "revisions": revisions,
        "steps done": len(revisions) - 3,
        "sentences": {name: list(project.corpora[name]) for name in ("édité", "raw.txt")},
        "exports": {n: [f, view.exported(project, n, Path(f))] for n, f in exports.items()},
        "experiments": view.experiments(project),
        "adaptation": view.adaptation(project),
    }
    project.close()
    return as_json(contents)


def take_steps(project):
    def edit(name, make, *arguments, **keywords):
        project.apply(name, make(project.corpora[name], *arguments, **keywords))

    def label(name, layer, starts, length, text):
        edit(name, labelling.label_stretches, layer, np.array(starts), length, text)

    yield label("édité", "chunk", [0], 2, "ORG")
    yield edit("édité", labelling.resize_chunk, range(2), range(3))
    yield label("édité", "chunk", [30, 50], 2, None)
    yield label("édité", "pos", [4], 1, "FW")
    yield edit(
        "édité", labelling.copy_labels, project.corpora["test.conll"], "chunk", range(30, 33)
    )
    yield edit("édité", retyping.replace_words, 60, 61, ["retypé"])
    yield edit("édité", retyping.replace_words, 70, 71, ["split", "word"])
    yield edit("édité", retyping.replace_words, 5, 7, ["joined"])
    yield edit("édité", retyping.replace_words, 90, 91, [])
    yield edit("édité", retyping.replace_words, 9, 9, ["added"])
    yield edit("édité", retyping.split_sentence, 3)
    yield edit("édité", retyping.join_sentences, 8)
    yield edit("édité", retyping.replace_words, *project.corpora["édité"].bounds(10), [])
    yield label("owls.conllu", "pos", [1], 1, "VBP")
    yield label("raw.txt", "chunk", [0], 2, "NP")
    raw, tagger = project.corpora["raw.txt"], cs.train("train.conll", "tnt", layer="pos")
    yield edit("raw.txt", prelabel, raw, cs.predict(tagger, raw), tagger, overwrite=False)
    decisions = Decisions(project, ReviewQueue(review_corpus(project.corpora["noisy"])))
    for decide, place in ((decisions.accept, 0), (decisions.reject, 1), (decisions.reject, 0)):
        yield decide(place)
        decisions.follow(project.corpora["noisy"])
    yield edit("noisy", labelling.repair)
    yield project.remove_corpus("trees.mrg")
    yield label("Sample test", "pos", [0], 1, "X")
    yield project.remove_corpus("raw.txt")


def run_study(project, design, *, finished=True):
    store, plans = StudyStore(project), design.plans(project.corpora)
    runs = tuple(run for plan in plans for run in plan.runs())
    failures = {} if finished else {runs[-1].key: "Each worker that tried this run died."}
    store.put_study(Study(design, runs, failures))

    def keep(result):
        if result.row.key not in failures:
            store.put_result(result.row, pack_labels(result.labels))

    for plan in plans:
        run_sweep(plan, on_result=keep, jobs=1)


def record_experiments(project):
    base = Design("noise", "train.conll", "pool.conll", "test.conll", ("tnt",), steps=2, seeds=1)
    for changes in (
        {"kind": "domain", "interjections": "compare", "parsers": ("crf",)},
        {"kind": "mix"},
        {"kind": "learning", "parsers": ("mbl",), "variation": "k=1,3", "held_out": 10},
    ):
        run_study(project, replace(base, **changes))
    noisy = replace(base, noises=("filled",), rates="0, 50", noise_settings="filler=er", seeds=2)
    run_study(project, noisy, finished=False)
    cs.write(cs.predict(cs.train("train.conll", "baseline"), "test.conll"), "theirs.conll")
    row, labels = import_predictions("theirs.conll", project.corpora["test.conll"])
    StudyStore(project).put_import(row, pack_labels(labels))


def record_adaptation(project):
    notebook = Notebook(project)
    corpora = {"source": "train.conll", "target": "pool.conll", "test": "target.conll"}
    notebook.set_choices(corpora | {"hold out": False, "strategy": "suffix"})
    notebook.set_mappings(Mappings({"NNPS": "NNP"}, {"yep": "yeah"}))
    notebook.set_replies({"well": ("UH", "RB"), "like": (), "yeah": ("UH",)})
    inputs = view.adaptation_inputs(project)
    adapter = Adapter(inputs.domains())
    curve = {
        len(answers): {name: each.accuracy for name, each in adapter.apply(answers).scores.items()}
        for answers in ({}, {"well": ("UH", "RB"), "yeah": ("UH",)})
    }
    notebook.set_curve(inputs.stamp, curve)
    notebook.set_agreement_rows(inputs.stamp, agreement_study(adapter, taggers=["tnt"]))
    notebook.set_simulated_rows(inputs.stamp, simulate(adapter, "impact", [0, 3]))
