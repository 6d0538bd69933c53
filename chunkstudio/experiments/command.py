"""A plan as the command line that repeats it."""

from collections.abc import Callable, Sequence

from chunkstudio.corpus.corpus import Corpus
from chunkstudio.experiments.plan import Plan


def plan_arguments(plan: Plan, path_of: Callable[[Corpus], str]) -> list[str]:
    """The words after ``chunkstudio``, but for ``--out``. `path_of` names each corpus's file."""
    if plan.added is not None:
        words = ["mix", "--base", path_of(plan.train), "--add", path_of(plan.added)]
    elif list(plan.shares) != [100]:
        words = ["mix", "--add", path_of(plan.train)]
    else:
        words = ["sweep", "--train", path_of(plan.train)]
    options = [
        ("--test", path_of(plan.test)),
        *(("--parser", str(parser)) for parser in plan.parsers),
        *(("--noise", noise) for noise in plan.noises),
        ("--rates", _listed(plan.rates) if plan.noises else ""),
        ("--shares", _listed(plan.shares) if words[0] == "mix" else ""),
        ("--seeds", str(plan.seeds)),
        ("--held-out", _listed([plan.held_out]) if plan.held_out else ""),
        ("--noise-settings", plan.noise_settings.changed()),
    ]
    words += [word for option in options if option[1] for word in option]
    return [*words, "--drop-interjections"] if plan.drop_interjections else words


def _listed(percentages: Sequence[float]) -> str:
    return ",".join(f"{each:.10g}" for each in percentages)
