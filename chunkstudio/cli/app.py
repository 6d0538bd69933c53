"""The ``chunkstudio`` command: the table of subcommands, and errors as one message."""

import importlib
import sys
from typing import Annotated

import typer

from chunkstudio.base.errors import ChunkStudioError
from chunkstudio.base.interrupts import ending_at_once
from chunkstudio.base.version import VERSION
from chunkstudio.cli.options import with_groups
from chunkstudio.cli.terminal import remark

# `sweep` is the function of that name in cli/sweep.py. Importing only that one starts it sooner.
COMMANDS = (
    *("convert", "noise", "score", "train", "predict", "sweep", "mix", "plot", "analyse"),
    *("reproduce", "review", "annotate", "adapt", "merge", "hand-out", "cache"),
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"chunkstudio {VERSION}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """For people who own labelled text and doubt it.

    With no command, `chunkstudio [FILE...]` opens the window on corpora or a project.
    """


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in names:
        module = name.replace("-", "_")
        command = getattr(importlib.import_module(f"chunkstudio.cli.{module}"), module)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(with_groups(command))
    return app


def opens_window(arguments: list[str]) -> bool:
    return not arguments or not (arguments[0] in COMMANDS or arguments[0].startswith("-"))


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with ending_at_once():
            if opens_window(arguments):
                from chunkstudio.cli.window import open_window

                # The window takes over Ctrl+C once it is up.
                sys.exit(open_window(arguments, COMMANDS))
            app = build_app((arguments[0],) if arguments[0] in COMMANDS else COMMANDS)
        app(arguments, prog_name="chunkstudio")
    except ChunkStudioError as error:
        remark(f"chunkstudio: {error}")
        sys.exit(1)
    except MemoryError:
        remark("chunkstudio: There is not enough memory for this.")
        sys.exit(1)
