"""The command line of `lint`."""

from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import Ignored, Strict, with_options
from akash_sim.cli.output import FOR_CI, Output
from akash_sim.cli.process import ExitStatus


@with_options(
    "gpu_table",
    "unsafe_fixes",
    formats=FOR_CI,
    verbose="Show each finding with its line, and each fix.",
    unsafe_fixes="With --fix: also those that change what is paid or who may bid.",
)
def command(
    output: Output,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="SDLs, or folders to search for them.")
    ],
    fix: Annotated[bool, typer.Option("--fix", help="Apply the safe fixes to the files.")] = False,
    strict: Strict = False,
    ignore: Ignored = None,
    only_sdls: Annotated[
        bool, typer.Option("--only-sdls", help="Pass over a file that is no SDL, as in a folder.")
    ] = False,
    **options: Any,
) -> None:
    """Will every client accept these SDLs, and mean by them what the author meant?

    Each is read as the command line, Console and the chain read it. No provider is needed.

    Exit status: 0 no error, 1 an error, 2 a path that cannot be read or holds no SDL.

    \b
    Examples:
      akash-sim lint deploy.yaml --fix
      akash-sim lint templates/ --format github
    """
    report = akash_sim.lint(
        *paths, fix=fix, strict=strict, ignore=ignore or (), only_sdls=only_sdls, **options
    )
    output.print(report)
    raise typer.Exit(ExitStatus.YES if report.passed else ExitStatus.NO)
