"""The app and its commands. Each command is one call to the library."""

import atexit
import gc
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from akash_sim.cli import process

# In the order of --help, each with its summary. The rest is in `commands/NAME/cli.py`.
_COMMANDS = {
    "bid": "Would this provider bid, and if not, why?",
    "order": "Which orders and attribute keys does this SDL make?",
    "lint": "Will every client accept these SDLs, as they were meant?",
    "inventory": "What does the provider believe it has?",
    "check": "Is this provider ready to earn?",
    "attributes": "Which attributes should this hardware advertise?",
    "market": "Who bids on what, and which change gains most?",
    "price": "What will it cost, and what should I charge?",
    "logs": "Which orders did this log lose, and why?",
    "watch": "Is this provider still earning, minute by minute?",
    "diff": "Does a change of configuration lose any order?",
    "test": "Do these examples and properties hold?",
    "ray": "Why does this Ray demand stay pending?",
    "explain": "What does this finding mean?",
}


class _LazyCommands(TyperGroup):
    """A group that imports and builds a command only when asked, so that none slows another."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def invoke(self, ctx: Any) -> Any:
        with process.urls_masked_in_errors():
            return super().invoke(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For a name that is mistyped, Typer suggests the nearest of those that are built.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            if name not in self.commands:
                self.add_command(_build_command(name))
        return self.commands.get(cmd_name)


def _build_command(name: str) -> Any:
    function = import_module(f"akash_sim.commands.{name}.cli").command
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(name, short_help=_COMMANDS[name])(function)
    return typer.main.get_command(alone)


app = typer.Typer(
    cls=_LazyCommands,
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help, without the cost of importing rich
    pretty_exceptions_enable=False,  # they would print local variables, and so secrets
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # slow to import

        typer.echo(f"akash-sim {version('akash-sim')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Would an Akash provider bid on this SDL, at what price, and if not, why?

    \b
    Example:
      akash-sim bid deploy.yaml provider.yaml
    """


def main() -> None:
    # A large input makes millions of objects that all stay alive. Collecting would double the time.
    gc.set_threshold(200_000, 100, 100)
    atexit.register(gc.freeze)  # the last collection then has nothing to walk
    process.prepare()
    try:
        app()
    except Exception as fault:
        process.fail(fault)
