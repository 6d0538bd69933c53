"""The arguments of ``chunkstudio adapt`` that repeat what a project has chosen."""

from pathlib import Path

from chunkstudio.adaptation.answers import Answers
from chunkstudio.adaptation.lists import write_lexicon, write_mapping
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.files import make_folder
from chunkstudio.base.folders import data_folder
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.project.adaptation import stamp
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.studies import AgreementStudy, QuestionStudy


def tag_command(inputs: Inputs, answers: Answers) -> list[str | Corpus]:
    options = [*_source(inputs), *_encoder(inputs)]
    if answers:
        write_lexicon(answers, path := _list_file(repr(answers)))
        options += ["--lexicon", str(path)]
    return ["adapt", "tag", *options, "--pool", inputs.target, "--out", "tagged.conll"]


def agree_command(inputs: Inputs, study: AgreementStudy) -> list[str | Corpus]:
    options = [*_source(inputs), *_pool_and_test(inputs)]
    options += [part for name in study.taggers for part in ("--tagger", name)]
    return ["adapt", "agree", *options, "--out", "agreement.csv"]


def ask_command(inputs: Inputs, study: QuestionStudy) -> list[str | Corpus]:
    options = [*_source(inputs), *_encoder(inputs), *_pool_and_test(inputs)]
    options += [part for name in study.strategies for part in ("--strategy", name)]
    options += ["--ask-on-test"] * study.ask_on_test
    options += ["--seeds", str(len(study.seeds))] * (len(study.seeds) > 1)
    rates = ",".join(f"{rate:g}" for rate in study.error_rates)
    options += ["--error-rates", rates] * any(study.error_rates)
    options += ["--against", study.against] * (study.against != study.strategies[0])
    counts = ",".join(map(str, study.counts))
    return ["adapt", "ask", *options, "--simulate", "--answers", counts, "--out", "answers.csv"]


def _source(inputs: Inputs) -> list[str | Corpus]:
    options: list[str | Corpus] = ["--source", inputs.source]
    lists = {"--tag-map": inputs.mappings.tags, "--spellings": inputs.mappings.spellings}
    for option, mapping in lists.items():
        if mapping:
            write_mapping(mapping, path := _list_file(mapping))
            options += [option, str(path)]
    return options


def _encoder(inputs: Inputs) -> list[str]:
    return ["--encoder", inputs.encoder] if inputs.encoder else []


def _pool_and_test(inputs: Inputs) -> list[str | Corpus]:
    pool, test = inputs.pool_and_test
    if test is None:
        raise ChunkStudioError("The command needs a test set with gold POS tags.")
    return ["--pool", pool, "--test", test]


def _list_file(content: object) -> Path:
    """Where a command finds a list that lives in the project."""
    make_folder(folder := data_folder() / "commands")
    return folder / f"{stamp(content)}.tsv"
