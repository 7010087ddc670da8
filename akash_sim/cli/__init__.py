"""The commands. Each is one call to the library."""

from typing import Annotated

import typer

from akash_sim import api
from akash_sim.cli.output import Format, answer, guarded

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help, without the cost of importing rich
    pretty_exceptions_enable=False,  # they would print local variables, and so secrets
    context_settings={"help_option_names": ["-h", "--help"]},
)

FormatOption = Annotated[
    Format, typer.Option("--format", help="Text for people, JSON for programs.")
]
ClientVersion = Annotated[
    str | None,
    typer.Option(metavar="VERSION", help="The tenant's client, such as 0.26.1.  [default: today]"),
]
ProviderVersion = Annotated[
    str | None,
    typer.Option(
        metavar="VERSION",
        help="The provider, and with it the chain.  [default: the provider file's, else 0.16.2]",
    ),
]
Idle = Annotated[bool, typer.Option("--idle", help="Ignore current load: all capacity is free.")]
AktUsd = Annotated[
    str | None,
    typer.Option(metavar="DOLLARS", help="The price of one AKT, for orders priced in uakt."),
]
GpuTable = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Akash's current gpus.json, in place of the built-in table."),
]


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


@app.command(short_help="Would this provider bid, and if not, why?")
def bid(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="SDL PROVIDER [FILE...]", help="In any order; - is standard input."),
    ] = None,
    output: FormatOption = Format.TEXT,
    verbose: Annotated[
        bool, typer.Option("-v", "--verbose", help="Show every gate and node.")
    ] = False,
    client_version: ClientVersion = None,
    provider_version: ProviderVersion = None,
    idle: Idle = False,
    akt_usd: AktUsd = None,
    gpu_table: GpuTable = None,
) -> None:
    """Would this provider bid on this SDL, at what price, and if not, why?

    PROVIDER is the provider's Helm values, or the part that matters, with its nodes added.

    Exit status: 0 bids, 1 declines, 2 bad input, 3 the inputs cannot settle it.

    \b
    Example:
      akash-sim bid deploy.yaml provider.yaml
    """
    answer(
        lambda: api.bid(
            *files or (),
            client_version=client_version,
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
        ),
        output,
        verbose,
    )


@app.command(short_help="Which orders and attribute keys does this SDL make?")
def order(
    sdl: Annotated[str, typer.Argument(metavar="SDL", help="- is standard input.")],
    output: FormatOption = Format.TEXT,
    client_version: ClientVersion = None,
    provider_version: ProviderVersion = None,
) -> None:
    """Which orders and attribute keys does this SDL make?

    Exit status: 0 the client accepts the SDL, 2 it refuses it.

    \b
    Example:
      akash-sim order deploy.yaml
    """
    answer(
        lambda: api.order(sdl, client_version=client_version, provider_version=provider_version),
        output,
    )


@app.command(short_help="What does the provider believe it has?")
def inventory(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="- is standard input.")],
    output: FormatOption = Format.TEXT,
    provider_version: ProviderVersion = None,
    idle: Idle = False,
    gpu_table: GpuTable = None,
) -> None:
    """What does the provider believe it has: nodes, cards, pools, IPs and attributes?

    \b
    Example:
      akash-sim inventory provider.yaml
    """
    answer(
        lambda: api.inventory(
            *files, provider_version=provider_version, idle=idle, gpu_table=gpu_table
        ),
        output,
    )


def main() -> None:
    guarded(app)
