"""``chunkstudio adapt``: a POS tagger adapted to a new domain, by agreement or by answers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.adaptation.answers import Answers
from chunkstudio.adaptation.domains import Mappings
from chunkstudio.adaptation.lists import read_mapping
from chunkstudio.adaptation.rows import write_rows
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.cli.options import Reading, Writing, check_output, check_table, with_groups
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.models.storage import save_model
from chunkstudio.tasks.adapting.inputs import Inputs
from chunkstudio.tasks.adapting.studies import AgreementStudy, QuestionStudy
from chunkstudio.tasks.adapting.tagging import tag_target

adapt = typer.Typer(help="Adapt a POS tagger to a new domain.", rich_markup_mode=None)

Test = Annotated[Path, typer.Option(metavar="FILE", help="Tagged text of the new domain.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="The table of results, or -.")]
Lexicon = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Answers as a table word,tags, or as the window exports them."
    ),
]
Encoder = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Add a tagger on a pretrained encoder: a hub name or folder."
    ),
]


@dataclass(frozen=True)
class InputFiles:
    """The options that all three commands take."""

    source: Annotated[Path, typer.Option(metavar="FILE", help="The tagged corpus to train on.")]
    pool: Annotated[Path, typer.Option(metavar="FILE", help="Text of the new domain. Raw is fine.")]
    reading: Reading
    tag_map: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table from,to of tags: VBI,VB.")
    ] = None
    spellings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table from,to of spellings: mmhmm,mhm.")
    ] = None

    @property
    def files(self) -> list[Path | None]:
        return [self.source, self.pool, self.tag_map, self.spellings]

    def read(self, test: Path | None, encoder: str | None = None) -> Inputs:
        reading = self.reading
        tags, spellings = (
            read_mapping(path, reading.encoding) if path else {}
            for path in (self.tag_map, self.spellings)
        )
        inputs = Inputs(
            target=reading.read(self.pool),
            source=reading.read_labelled(self.source),
            test=None if test is None else reading.read_labelled(test),
            mappings=Mappings(tags, spellings),
            encoder=encoder or "",
        )
        if warning := inputs.domains.tagset_warning():
            remark(warning)
        return inputs

    def read_answers(self, inputs: Inputs, lexicon: Path) -> Answers:
        answers = inputs.read_answers(lexicon, self.reading.encoding)
        if warning := inputs.answers_warning(answers):
            remark(warning)
        return answers


@adapt.command()
@with_groups
def agree(
    given: InputFiles,
    test: Test,
    out: Out,
    taggers: Annotated[
        list[str] | None,
        typer.Option(
            "--tagger", metavar="NAME", help="Retrain only tnt, maxent or svm. May be repeated."
        ),
    ] = None,
) -> None:
    """Add the pool's sentences and n-grams on which taggers agree to their training data."""
    study = AgreementStudy(taggers or AgreementStudy.TAGGERS)
    check_table(out, [*given.files, test])
    inputs = given.read(test)
    with progress_bar("Agreement") as progress:
        rows = study.run(inputs, progress)
    write_rows(rows, out)


@adapt.command()
@with_groups
def ask(
    given: InputFiles,
    test: Test,
    out: Out,
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            metavar="NAME",
            help=f"One of {', '.join(QuestionStudy.STRATEGIES)}. May be repeated.",
            show_default=QuestionStudy.DEFAULT_STRATEGY,
        ),
    ] = None,
    simulated: Annotated[
        bool, typer.Option("--simulate", help="Answer from the pool's gold tags.")
    ] = False,
    answers: Annotated[
        str, typer.Option(metavar="LIST", help="The numbers of answers to score after.")
    ] = ",".join(map(str, QuestionStudy.DEFAULT_COUNTS)),
    ask_on_test: Annotated[
        bool,
        typer.Option(
            "--ask-on-test", help="The paper's protocol: ask on the test set. Flatters the scores."
        ),
    ] = False,
    lexicon: Lexicon = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="For the simulated user, and the strategy random.")
    ] = QuestionStudy.DEFAULT_SEED,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Repeat with N seeds, from --seed on.")
    ] = 1,
    error_rates: Annotated[
        str,
        typer.Option(metavar="LIST", help="The percentages of answers that the user gets wrong."),
    ] = "0",
    against: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The strategy, or lexicon, to test the others against.",
            show_default="the first",
        ),
    ] = None,
    encoder: Encoder = None,
) -> None:
    """Score the taggers after answers about hard words: simulated ones, or a lexicon's."""
    if not simulated and lexicon is None:
        raise ChunkStudioError(
            "Give --simulate or --lexicon. To answer questions yourself, use Adapt in the window."
        )
    study = QuestionStudy(
        strategies or [QuestionStudy.DEFAULT_STRATEGY],
        answers,
        simulated=simulated,
        ask_on_test=ask_on_test,
        seed=seed,
        seeds=seeds,
        error_rates=error_rates,
        against=against or "",
    )
    check_table(out, [*given.files, test, lexicon])
    inputs = given.read(test, encoder)
    listed = None if lexicon is None else given.read_answers(inputs, lexicon)
    with progress_bar("Questions") as progress:
        rows = study.run(inputs, progress, lexicon=listed)
    write_rows(rows, out)
    for line in study.shortfalls(rows):
        remark(line)


@adapt.command()
@with_groups
def tag(
    given: InputFiles,
    writing: Writing,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The tagged pool, or -.")],
    lexicon: Lexicon = None,
    model_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the tagger, for `predict`.")
    ] = None,
    encoder: Encoder = None,
) -> None:
    """Tag the pool with the ensemble, adapted by a lexicon of answers."""
    writing.check(out, [*given.files, lexicon])
    if model_out is not None:
        check_output(model_out, [*given.files, lexicon])
        if model_out.resolve() == out.resolve():
            raise ChunkStudioError("Give --out and --model-out different names.")
    inputs = given.read(None, encoder)
    answers = {} if lexicon is None else given.read_answers(inputs, lexicon)
    with progress_bar("Tagging") as progress:
        tagged, tagger = tag_target(inputs, answers, progress)
    writing.write(tagged, out)
    if model_out is not None:
        save_model(tagger, model_out)
