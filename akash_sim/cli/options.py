"""The options, each declared once for all the commands that take it."""

from typing import Annotated

import typer

from akash_sim.cli.output import Format
from akash_sim.model.finding import Code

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
ViaConsole = Annotated[
    bool, typer.Option("--via-console", help="Add Console's auditor to the SDL, as Console does.")
]
Owner = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="The provider that is meant, in a list or for --live."),
]
Node = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The node on which nvidia-smi, lspci or psutil was run."),
]
AfterUpgrade = Annotated[
    bool,
    typer.Option("--after-upgrade", help="Let the attributes in the values beat the chain's."),
]
Fix = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Apply the safe fixes to this file, one of those given."),
]
UnsafeFixes = Annotated[
    bool,
    typer.Option("--unsafe-fixes", help="With --fix: also those that change what is paid or sold."),
]
ProviderFiles = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE...", help="Files or URLs in any order; - is standard input."),
]

Draws = Annotated[
    int, typer.Option(metavar="N", help="How many orders to draw after those on the edges.")
]

PriceScript = Annotated[
    str | None, typer.Option(metavar="PATH", help="Run this script to get the price.")
]
RunEmbeddedScript = Annotated[
    bool,
    typer.Option("--run-embedded-script", help="Run the script in the values' bidpricescript."),
]
Tenant = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="The SDL's owner, for a price script that asks."),
]

Insecure = Annotated[
    bool, typer.Option("--insecure", help="Accept a provider's self-signed certificate.")
]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="For each request to a live source.")
]


def codes() -> list[str]:
    """For a shell to complete."""
    return [code.value for code in Code]
