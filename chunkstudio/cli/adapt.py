"""``chunkstudio adapt``: a POS tagger adapted to a new domain, by agreement or by answers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from chunkstudio.adaptation.adapter import BASE_TAGGERS, Adapter
from chunkstudio.adaptation.agreement import agreement_study, tagger_names
from chunkstudio.adaptation.domains import Domains, Mappings
from chunkstudio.adaptation.lists import Answers, read_lexicon, read_mapping
from chunkstudio.adaptation.questions import DEFAULT_STRATEGY, strategy_name
from chunkstudio.adaptation.rows import AskRow, write_rows
from chunkstudio.adaptation.simulation import (
    DEFAULT_COUNTS,
    SIMULATED_STRATEGIES,
    check_answerable,
    parse_counts,
    replay,
    simulate,
)
from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.cli.options import Reading, Writing, check_output, check_table, with_groups
from chunkstudio.cli.terminal import progress_bar, remark
from chunkstudio.corpus.corpus import Corpus
from chunkstudio.models.storage import save_model

adapt = typer.Typer(help="Adapt a POS tagger to a new domain.", rich_markup_mode=None)

Test = Annotated[Path, typer.Option(metavar="FILE", help="Tagged text of the new domain.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="The table of results, or -.")]
Lexicon = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Answers as a table word,tags: well,UH RB.")
]


@dataclass(frozen=True)
class Inputs:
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

    def read_pool(self) -> Corpus:
        return self.reading.read(self.pool)

    def domains(self, pool: Corpus, test: Path | None) -> Domains:
        lists = (self.tag_map, self.spellings)
        domains = Domains.of(
            self.reading.read_labelled(self.source),
            pool,
            None if test is None else self.reading.read_labelled(test),
            Mappings(
                *(read_mapping(each, self.reading.encoding) if each else {} for each in lists)
            ),
        )
        if warning := domains.tagset_warning():
            remark(warning)
        return domains

    def answers(self, lexicon: Path | None, domains: Domains) -> Answers:
        return (
            {} if lexicon is None else read_lexicon(lexicon, domains.tagset, self.reading.encoding)
        )


@adapt.command()
@with_groups
def agree(
    inputs: Inputs,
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
    retrained = tagger_names(taggers or BASE_TAGGERS)
    check_table(out, [*inputs.files, test])
    domains = inputs.domains(inputs.read_pool(), test)
    with progress_bar("Agreement") as progress:
        adapter = Adapter(domains, progress.part(0, 0.1))
        rows = agreement_study(adapter, progress.part(0.1, 1), taggers=retrained)
    write_rows(rows, out)


@adapt.command()
@with_groups
def ask(
    inputs: Inputs,
    test: Test,
    out: Out,
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            metavar="NAME",
            help=f"One of {', '.join(SIMULATED_STRATEGIES)}. May be repeated.",
            show_default=DEFAULT_STRATEGY,
        ),
    ] = None,
    simulated: Annotated[
        bool, typer.Option("--simulate", help="Answer from the pool's gold tags.")
    ] = False,
    answers: Annotated[
        str, typer.Option(metavar="LIST", help="The numbers of answers to score after.")
    ] = ",".join(map(str, DEFAULT_COUNTS)),
    ask_on_test: Annotated[
        bool,
        typer.Option(
            "--ask-on-test", help="The paper's protocol: ask on the test set. Flatters the scores."
        ),
    ] = False,
    lexicon: Lexicon = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the strategy random.")] = 1,
) -> None:
    """Score the taggers after answers about hard words: simulated ones, or a lexicon's."""
    if not simulated and lexicon is None:
        raise ChunkStudioError(
            "Give --simulate or --lexicon. To answer questions yourself, use Adapt in the window."
        )
    counts = parse_counts(answers)
    typed = strategies or [DEFAULT_STRATEGY]
    names = list(dict.fromkeys(strategy_name(text, SIMULATED_STRATEGIES) for text in typed))
    check_table(out, [*inputs.files, test, lexicon])
    domains = inputs.domains(inputs.read_pool(), test)
    given = inputs.answers(lexicon, domains)
    if simulated and not ask_on_test:
        check_answerable(domains)
    rows: list[AskRow] = []
    with progress_bar("Questions") as progress:
        adapter = Adapter(domains, progress.part(0, 0.8))
        for name in progress.part(0.8, 1).each(names if simulated else []):
            rows += simulate(
                adapter, name, counts, progress.quiet(), ask_on_test=ask_on_test, seed=seed
            )
        if lexicon is not None:
            rows += replay(adapter, given, counts, progress.quiet())
    write_rows(rows, out)
    for name, most in {row.strategy: row.answers_given for row in rows}.items():
        if most < counts[-1]:
            remark(f"{name} ran out after {most:,} answers.")


@adapt.command()
@with_groups
def tag(
    inputs: Inputs,
    writing: Writing,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The tagged pool, or -.")],
    lexicon: Lexicon = None,
    model_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save the tagger, for `predict`.")
    ] = None,
) -> None:
    """Tag the pool with the ensemble, adapted by a lexicon of answers."""
    writing.check(out, [*inputs.files, lexicon])
    if model_out is not None:
        check_output(model_out, [*inputs.files, lexicon])
        if model_out.resolve() == out.resolve():
            raise ChunkStudioError("Give --out and --model-out different names.")
    text = inputs.read_pool()
    domains = inputs.domains(text, None)
    answers = inputs.answers(lexicon, domains)
    with progress_bar("Tagging") as progress:
        tagger = Adapter(domains, progress.part(0, 0.95)).tagger(answers)
        tagged = tagger.label(text, progress.part(0.95, 1))
    writing.write(tagged, out)
    if model_out is not None:
        save_model(tagger, model_out)
