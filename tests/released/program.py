"""A user's program for release 1, which uses every public call, command and option.

Each part runs in a folder that holds the inputs, and yields what it sees under a name.
"""

import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import chunkstudio as cs
from tests.released.observing import column_types, column_values, digest, labels, run

PAPERS_PARSERS = ("baseline", "maxent", "mbl", "tnt", "vote-maxent", "vote-mbl", "vote-tnt", "svm")
OUR_PARSERS = ("crf", "robust")
NOISES = ("white", "filled", "repeat", "all", "annotator")
# Every command that reads a corpus takes these.
READING = (
    "--from conll --encoding utf-8 --columns word=1,pos=2,chunk=3 --from-scheme iob2"
    " --tokenised --tokenized"
)
DOMAINS = "--source train.conll --pool pool.conll --tag-map tags.csv --spellings spellings.csv"

command_lines = []


def command(line):
    command_lines.append(line)
    output = run(line)
    assert output.code == 0, output.err
    return output.out


def kind_of(path):
    """The mark by which a file of its kind opens."""
    marks = rb"%PDF|PNG|<svg|<table|<html|\\begin\{tabular\}"
    return re.search(marks, Path(path).read_bytes())[0].decode()


@contextmanager
def scheduler():
    pytest.importorskip("distributed")
    from tests.experiments.loopback import loopback_cluster

    with loopback_cluster(1) as cluster:
        yield cluster.scheduler_address


def corpus_calls():
    yield "names", {name: callable(getattr(cs, name)) for name in cs.__all__}
    yield "version", type(cs.__version__).__name__
    yield "sample", [type(each).__name__ for each in cs.dataset(name="sample")]
    train, test = cs.read("train.conll"), cs.read(Path("test.conll"))
    words, pos, chunks = train[-1]
    yield "corpus", [train.name, len(train), train.token_count, train[0]._asdict()]
    yield "sentence", [words, pos, chunks, len(list(train)), train == test]
    sentence = cs.Sentence(words=["Owls", "hunt", "naïvely"], pos=None, chunks=["B-NP", "O", "O"])
    options = {"file_format": "conll", "encoding": "utf-8", "scheme": "iob2", "tokenised": False}
    corpora = {
        "train": train,
        "test": test,
        "selected": train.select(sentences=[5, 2, 2]),
        "joined": cs.Corpus.concatenate(corpora=[train, test], name="both"),
        "typed": cs.Corpus.from_sentences(sentences=[sentence], name="owls"),
        "without POS": cs.read(path="train.conll", columns="word=1,pos=none,chunk=3", **options),
        "raw": cs.read("raw.txt"),
        "raw, tokenised": cs.read("raw.txt", tokenised=True),
        "trees": cs.read("trees.mrg"),
        "frame": cs.from_frame(frame=cs.to_frame(corpus="test.conll"), name="frame"),
    }
    yield "fingerprints", {name: corpus.fingerprint for name, corpus in corpora.items()}
    yield "to_frame", column_values(cs.to_frame(test.select([0, 1])))
    for suffix in ("conll", "conllu", "csv", "tsv", "xlsx", "jsonl", "pos", "conll.gz"):
        losses = cs.write(test, f"copy.{suffix}")
        yield f"write {suffix}", [type(losses).__name__, cs.read(f"copy.{suffix}").fingerprint]
    cs.write(corpus="test.conll", path=Path("bioes.txt"), file_format="conll", scheme="bioes")
    yield "write a scheme", digest("bioes.txt")
    for model in NOISES:
        noisy = cs.add_noise(corpus=train, model=model, rate=35, seed=3, settings="filler=er")
        yield f"add_noise {model}", [noisy.fingerprint, cs.add_noise(test, model, 50).fingerprint]
    Path("ragged.conll").write_text("Owls NNS B-NP\nhunt VBP B-VP\nby IN\nnight NN B-NP\n")
    with pytest.raises(cs.InputError) as refusal:
        cs.read("ragged.conll")
    error = refusal.value
    yield "InputError", [str(error.path), error.line, type(error.cause).__name__]
    yield "ChunkStudioError", isinstance(error, cs.ChunkStudioError)


def model_calls():
    test = cs.read("test.conll")
    for name in (*PAPERS_PARSERS, *OUR_PARSERS):
        for layer in ("chunk", "pos"):
            model = cs.train(corpus="train.conll", model=name, layer=layer, seed=2)
            cs.save_model(trained=model, path="saved.csmodel")
            predicted = cs.predict(model=cs.load_model(path="saved.csmodel"), corpus=test)
            exact = {"labels": predicted.fingerprint} if name in PAPERS_PARSERS else {}
            yield f"{name} {layer}", {"tokens": predicted.token_count, **exact}
    predicted = cs.predict(cs.train("train.conll", "mbl:k=5"), "test.conll")
    scores = cs.score(gold="test.conll", predicted=predicted, layer="chunk")
    measures = ("precision", "recall", "f1")
    yield "score", [round(getattr(scores, each), 6) for each in (*measures, "accuracy")]
    for name, of_type in scores.by_type.items():
        yield f"score {name}", [round(getattr(of_type, each), 6) for each in measures]
    yield "score pos", cs.score(test, predicted, layer="pos").accuracy
    noisy = cs.add_noise("train.conll", "white", 10)
    yield "find_label_errors", column_types(cs.find_label_errors(noisy))
    every = cs.find_label_errors(corpus=test, layer="pos", every_token=True)
    yield "find_label_errors, every token", [len(every), column_types(every)]


def study_calls():
    corpora = {"train": "train.conll", "test": "test.conll"}
    with scheduler() as address:
        noise = {"noises": ["white", "all"], "rates": [0, 30], "seeds": 2}
        swept = cs.sweep(**corpora, parsers=["tnt", "mbl:k=1"], **noise, scheduler=address)
        added = {"add": "train.conll", "test": "test.conll", "parsers": "tnt", "steps": 2}
        mixed = cs.mix(base="pool.conll", **added, seeds=2, jobs=1, scheduler=address)
    yield "sweep", column_values(swept)
    yield "mix", column_values(mixed)
    yield "sweep by default", column_values(cs.sweep(*corpora.values(), "tnt", noises="filled"))
    yield "sweep of ours", column_types(cs.sweep(*corpora.values(), OUR_PARSERS, jobs=1))
    yield "learning curve", column_values(cs.mix(None, *corpora.values(), "baseline"))
    domains = {"source": "train.conll", "pool": "pool.conll", "test": "target.conll"}
    agreed = cs.adapt_agree(**domains)
    asked = cs.adapt_ask(**domains, strategies=["impact", "random"], answers=[0, 3], seed=2)
    yield "adapt_agree", column_types(agreed)
    yield "adapt_ask", column_types(asked)
    yield "adapt_ask by default", column_types(cs.adapt_ask(*domains.values()))
    cs.plot(results=swept, path="sweep.pdf", style="jmlr", published=True)
    for results, name in ((mixed, "mix.tex"), (asked, "ask.svg"), (agreed, "agree.html")):
        cs.plot(results, name)
    yield "plot", [kind_of(name) for name in ("sweep.pdf", "mix.tex", "ask.svg", "agree.html")]


def corpus_commands():
    yield "--version", command("--version").split()[0]
    yield "--help", [command(line).split()[0] for line in ("--help", "convert -h")]
    for scheme in ("iob2", "iob1", "bioes", "bilou", "io"):
        writing = f"--to conll --scheme {scheme} --to-encoding latin-1"
        command(f"convert test.conll out.txt {writing} {READING}")
        yield f"convert --scheme {scheme}", digest("out.txt")
    for name in ("conllu", "slash", "csv", "tsv", "xlsx", "jsonl"):
        command(f"convert test.conll out.{name} --to {name}")
        yield f"convert --to {name}", command(f"convert out.{name} - --from {name} --to conll")[:99]
    yield "convert to csv", column_types("out.csv")
    yield "convert to jsonl", json.loads(command("convert test.conll - --to jsonl").split("\n")[0])
    yield "convert trees", command("convert trees.mrg - --from ptb --to conll")
    yield "convert text", command("convert raw.txt - --from text --to conll")
    noise = "--model all --rate 40 --seed 5 --settings filler=euh,filler_tag=I"
    command(f"noise test.conll out.txt {noise} --to conll --to-encoding utf-8 {READING}")
    command("noise train.conll noisy.conll")
    yield "noise", [digest("out.txt"), digest("noisy.conll")]
    command(f"review noisy.conll --out review.csv {READING}")
    command("review test.conll --out review.xlsx --all --layer pos")
    yield "review", [column_types("review.csv"), column_types("review.xlsx")]
    command(f"analyse labels train.conll pool.conll --pos DT --pos IN --out out.csv {READING}")
    yield "analyse labels", column_values("out.csv")


def model_commands():
    command(f"train train.conll --model mbl:k=5 --out mbl.csmodel --seed 3 {READING}")
    command("train train.conll --model tnt --layer pos --out tagger.csmodel")
    command("train train.conll --model tnt --ignore-pos --out tnt.csmodel")
    command(f"predict mbl.csmodel test.conll mbl.txt --to conll --to-encoding utf-8 {READING}")
    command("predict tnt.csmodel test.conll tnt.txt")
    command("predict tnt.csmodel test.conll replaced.conll --replace")
    yield "predict", [digest("mbl.txt"), labels(cs.read("replaced.conll"), "chunk")]
    yield "predict --tagger", command("predict mbl.csmodel raw.txt - --tagger tagger.csmodel")
    yield "score", command("score mbl.txt --encoding utf-8")
    gold = f"--test test.conll {READING}"
    report = command(f"analyse errors replaced.conll --out out.csv {gold}")
    yield "analyse errors", [report.splitlines()[:2], column_values("out.csv")]
    command("analyse confusion mbl.txt --out types.csv")
    command(f"analyse confusion replaced.conll --tokens --out out.csv {gold}")
    yield "analyse confusion", [column_values("types.csv"), column_values("out.csv")]
    command("predict mbl.csmodel test.conll mbl.conll --replace")
    draws = "--resamples 200 --seed 4"
    report = command(f"analyse compare mbl.conll replaced.conll --out out.csv {draws} {gold}")
    headings = {line.split(":")[0]: True for line in report.splitlines()}
    yield "analyse compare", [headings, column_types("out.csv")]
    command(f"analyse sentence replaced.conll 2 sentence.svg --style slides {gold}")
    yield "analyse sentence", kind_of("sentence.svg")


def study_commands():
    study = (
        "--test test.conll --parser mbl --parser maxent:iterations=9 --noise filled --rates 0:30:30"
        " --seeds 2 --vary k=1,3 --held-out 20 --drop-interjections --noise-settings filler=er"
        f" --predictions predicted --append --jobs 1 {READING}"
    )
    with scheduler() as address:
        study += f" --scheduler {address}"
        command(f"sweep --train train.conll --out sweep.csv {study}")
        command(f"mix --base pool.conll --add train.conll --shares 50 --out mix.tsv {study}")
    command("mix --add train.conll --test test.conll --parser tnt --steps 2 --out curve.xlsx")
    for name in ("sweep.csv", "mix.tsv", "curve.xlsx"):
        yield name, column_values(name)
    yield "--predictions", sorted(digest(path) for path in Path("predicted").iterdir())
    command("analyse best sweep.csv --out best.csv --encoding utf-8")
    yield "analyse best", column_values("best.csv")
    command(
        "plot sweep.csv figure.png --style acl-wide --measure recall --title Owls --x-label Rate"
        " --y-label Recall --x-range 0:50 --y-range :99 --legend inside --encoding utf-8"
    )
    command("sweep --train train.conll --test test.conll --parser tnt --noise white --out tnt.csv")
    command("plot tnt.csv figure.pdf --published")
    for name in ("table.tex", "table.html", "table.csv"):
        command(f"plot sweep.csv {name}")
    yield "plot", [kind_of(n) for n in ("figure.png", "figure.pdf", "table.tex", "table.html")]
    yield "plot a table", column_types("table.csv")


def adapt_commands():
    scored = f"{DOMAINS} --test target.conll --out out.csv {READING}"
    command(f"adapt agree {scored} --tagger tnt")
    yield "adapt agree", column_types("out.csv")
    names = ("impact", "suffix", "frequent", "random")
    strategies = " ".join(f"--strategy {name}" for name in names)
    command(f"adapt ask {scored} --simulate {strategies} --answers 0,2 --ask-on-test --seed 2")
    yield "adapt ask --simulate", column_types("out.csv")
    command(f"adapt ask {scored} --lexicon answers.csv")
    yield "adapt ask --lexicon", column_types("out.csv")
    writing = "--out tagged.txt --to conll --to-encoding utf-8 --model-out adapted.csmodel"
    command(f"adapt tag {DOMAINS} --lexicon answers.csv {writing} {READING}")
    tagged = cs.read("tagged.txt")
    retagged = cs.predict(cs.load_model("adapted.csmodel"), tagged)
    yield "adapt tag", [tagged.token_count, retagged == tagged]


def reproduction():
    Path("data/tagging").mkdir(parents=True)
    for name, place in (("test", "wsj.pos"), ("pool", "swbd.pool"), ("target", "swbd.test")):
        shutil.copy(f"{name}.conll", f"data/tagging/{place}.conll")
    few = cs.read("train.conll").select(range(12))
    cs.write(few, "few.conll")
    corpora = (
        "--train few.conll --test few.conll --speech pool.conll --source test.conll"
        " --pool pool.conll --target target.conll --maptask raw.txt"
    )
    with scheduler() as address:
        workers = f"--jobs 1 --scheduler {address}"
        printed = command(f"reproduce out --sample --data data {corpora} {workers} {READING}")
    yield "reproduce", [Path(printed.strip()).as_posix(), kind_of("out/report.html")]
    files = (path for name in ("figures", "tables") for path in Path("out", name).iterdir())
    yield "reproduce's files", {path.as_posix(): True for path in sorted(files)}
    yield "cs.reproduce", cs.reproduce(folder="out", data="data").as_posix()


PARTS = (
    *(corpus_calls, model_calls, study_calls),
    *(corpus_commands, model_commands, study_commands, adapt_commands, reproduction),
)
