"""The app and its list of commands. Each command is one call to the library."""

import gc
from typing import Annotated

import typer

from akash_sim.cli import bids, explain, logs, market, providers, ray, regression
from akash_sim.cli.output import guarded

app = typer.Typer(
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


# In the order of --help.
app.command(short_help="Would this provider bid, and if not, why?")(bids.bid)
app.command(short_help="Which orders and attribute keys does this SDL make?")(bids.order)
app.command(short_help="What does the provider believe it has?")(providers.inventory)
app.command(short_help="Is this provider ready to earn?")(providers.check)
app.command(short_help="Which attributes should this hardware advertise?")(providers.attributes)
app.command(short_help="Who bids on what, and which change gains most?")(market.market)
app.command(short_help="Which orders did this log lose, and why?")(logs.logs)
app.command(short_help="Does a change of configuration lose any order?")(regression.diff)
app.command("test", short_help="Do these examples and properties hold?")(regression.run_scenarios)
app.command(short_help="Why does this Ray demand stay pending?")(ray.ray)
app.command(short_help="What does this finding mean?")(explain.explain)


def main() -> None:
    # A large input makes millions of objects that all stay alive. Collecting would double the time.
    gc.set_threshold(200_000, 100, 100)
    gc.freeze()  # what is imported stays, so the collection at exit need not walk it
    guarded(app)
