"""Writes `v1/`. It runs only against the first release, whose insides it uses: see README.md."""

import csv
import json
import os
import shutil
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

import typer

import chunkstudio as cs
from chunkstudio.base.resources import resource_path
from chunkstudio.cli.app import build_app
from tests.released import program
from tests.released.observing import INPUTS, SWEEP, V1, labels
from tests.released.program import DOMAINS, NOISES, OUR_PARSERS, PAPERS_PARSERS, command
from tests.released.record_project import record_project

TYPED_INPUTS = {
    "raw.txt": "The owls didn't hunt on Monday. Prices of mice rose 3.5% in the valley.\n",
    "trees.mrg": "( (S (NP-SBJ (DT The) (NNS owls)) (VP (VBD slept) (PP (IN at) (NP (NN noon))))"
    " (. .)) )\n",
    "tags.csv": "from,to\nNNPS,NNP\n",
    "spellings.csv": "from,to\nyep,yeah\n",
    "answers.csv": "word,tags\nwell,UH RB\nyeah,UH\n",
}


def write_json(name, value):
    """A line for each entry, so that a difference shows where it is."""
    entries = (f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in value.items())
    (V1 / name).write_text("{\n" + ",\n".join(entries) + "\n}\n")


@contextmanager
def among_inputs():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
        yield


def record_inputs():
    INPUTS.mkdir(parents=True)
    parts = {
        "train": ("news", slice(0, 60)),
        "test": ("news", slice(60, 75)),
        "pool": ("dialogue", slice(0, 40)),
        "target": ("dialogue", slice(40, 60)),
    }
    for name, (sample, sentences) in parts.items():
        blocks = resource_path("samples", f"{sample}.conll").read_text().split("\n\n")[sentences]
        (INPUTS / f"{name}.conll").write_text("\n\n".join(blocks) + "\n\n")
    for name, text in TYPED_INPUTS.items():
        (INPUTS / name).write_text(text)


def record_models():
    folder = V1 / "models"
    folder.mkdir()
    # Few sentences keep the files small, and the noise gives `robust` fillers to find.
    few = cs.read("train.conll").select(range(8))
    cs.write(few, "train.conll")
    cs.write(cs.add_noise(cs.Corpus.concatenate([few] * 3), "all", 25), "noisy.conll")
    for name in (*PAPERS_PARSERS, *OUR_PARSERS):
        start = f"train {'noisy' if name == 'robust' else 'train'}.conll --model {name}"
        command(f"{start} --out {folder}/chunk.{name}.csmodel")
        if name not in ("vote-mbl", "vote-tnt"):
            command(f"{start} --ignore-pos --out {folder}/chunk.{name}.words.csmodel")
            command(f"{start} --layer pos --out {folder}/pos.{name}.csmodel")
    tagger = f"--model-out {folder}/pos.adapted.csmodel"
    command(f"adapt tag {DOMAINS} --lexicon answers.csv --out tagged.conll {tagger}")
    parts = [cs.read("test.conll"), cs.read("target.conll")]
    text = cs.Corpus.concatenate([*parts, cs.add_noise(parts[0].select([0, 1]), "all", 30)])
    cs.write(text, INPUTS / "unseen.conll")
    given = {
        path.name: labels(cs.predict(cs.load_model(path), text), path.name.split(".")[0])
        for path in sorted(folder.iterdir())
    }
    write_json("models.json", given)


def record_noise():
    (V1 / "noisy").mkdir()
    for model in NOISES:
        for seed in (1, 7):
            copy = V1 / "noisy" / f"{model}.30.{seed}.conll"
            command(f"noise test.conll {copy} --model {model} --rate 30 --seed {seed}")


def record_sweep():
    command(SWEEP)
    shutil.copy("results.csv", V1 / "finished.csv")
    with Path("results.csv").open(newline="") as whole:
        runs = len(list(csv.DictReader(whole)))
    # A stopped sweep leaves whole lines, each added as its run ended.
    lines = Path("results.csv").read_bytes().splitlines(keepends=True)
    (V1 / "half_finished.csv").write_bytes(b"".join(lines[: 1 + runs // 2]))


def record_program():
    seen = {}
    for part in program.PARTS:
        with among_inputs():
            seen |= {f"{part.__name__}: {name}": value for name, value in part()}
    write_json("program.json", seen)
    for name, options in options_of(typer.main.get_command(build_app())):
        used = {w for line in program.command_lines if line.startswith(name) for w in line.split()}
        assert options <= used, f"program.py leaves out {options - used} of {name}"


def options_of(group, path=""):
    for name, each in group.commands.items():
        if hasattr(each, "commands"):
            yield from options_of(each, f"{name} ")
        else:
            flags = {flag for option in each.params for flag in option.opts}
            yield path + name, {flag for flag in flags if flag.startswith("--")}


def main():
    assert not Path(cs.__file__).is_relative_to(V1.parents[2]), "Put the release on PYTHONPATH."
    shutil.rmtree(V1, ignore_errors=True)
    record_inputs()
    record_program()
    for record in (record_models, record_noise, record_sweep):
        with among_inputs():
            record()
    with among_inputs():
        write_json("project.json", record_project(V1 / "project.chunkstudio"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHUNKSTUDIO_HOME"] = home
        main()
