"""The commands. Each is one call to the library."""

import gc
from typing import Annotated

import typer

from akash_sim import api
from akash_sim.api.options import CONSOLE_URL, DEFAULT_TIMEOUT, Remote
from akash_sim.cli import logs, market, options, ray, regression
from akash_sim.cli.output import (
    CheckFormat,
    ExplainFormat,
    Format,
    InventoryFormat,
    answer,
    guarded,
)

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


@app.command(short_help="Would this provider bid, and if not, why?")
def bid(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SDL PROVIDER [FILE...]",
            help="Files or URLs in any order; - is standard input.",
        ),
    ] = None,
    output: options.FormatOption = Format.TEXT,
    verbose: Annotated[
        bool, typer.Option("-v", "--verbose", help="Show every gate and node.")
    ] = False,
    client_version: options.ClientVersion = None,
    provider_version: options.ProviderVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    via_console: options.ViaConsole = False,
    after_upgrade: Annotated[
        bool,
        typer.Option("--after-upgrade", help="Let the attributes in the values beat the chain's."),
    ] = False,
    fix: options.Fix = None,
    unsafe_fixes: options.UnsafeFixes = False,
    owner: options.Owner = None,
    node: options.Node = None,
    price_script: options.PriceScript = None,
    run_embedded_script: options.RunEmbeddedScript = False,
    tenant: options.Tenant = None,
    live: options.Live = False,
    provider_url: options.ProviderUrl = None,
    console_url: options.ConsoleUrl = CONSOLE_URL,
    kube: options.Kube = False,
    context: options.Context = None,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Would this provider bid on this SDL, at what price, and if not, why?

    Orders from the chain can stand for the SDL. For the provider, give whatever you have: Helm
    values, its status, its chain, audit or Console record, or the output of kubectl.

    Exit status: 0 bids, 1 declines, 2 bad input, 3 the inputs cannot settle it.

    \b
    Examples:
      akash-sim bid deploy.yaml provider.yaml status.json
      akash-sim bid deploy.yaml provider.yaml --kube --fix provider.yaml
    """
    remote = Remote(
        live=live,
        provider_url=provider_url,
        console_url=console_url,
        kube=kube,
        context=context,
        insecure=insecure,
        timeout=timeout,
    )
    answer(
        lambda: api.bid(
            *files or (),
            client_version=client_version,
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            via_console=via_console,
            after_upgrade=after_upgrade,
            fix=fix,
            unsafe_fixes=unsafe_fixes,
            owner=owner,
            node=node,
            price_script=price_script,
            run_embedded_script=run_embedded_script,
            tenant=tenant,
            remote=remote,
        ),
        output,
        verbose,
    )


@app.command(short_help="Which orders and attribute keys does this SDL make?")
def order(
    sdl: Annotated[
        str, typer.Argument(metavar="SDL", help="Or orders from the chain; - is standard input.")
    ],
    output: options.FormatOption = Format.TEXT,
    client_version: options.ClientVersion = None,
    provider_version: options.ProviderVersion = None,
    via_console: options.ViaConsole = False,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Which orders and attribute keys does this SDL make?

    Exit status: 0 the client accepts the SDL, 2 it refuses it.

    \b
    Example:
      akash-sim order deploy.yaml
    """
    answer(
        lambda: api.order(
            sdl,
            client_version=client_version,
            provider_version=provider_version,
            via_console=via_console,
            remote=Remote(insecure=insecure, timeout=timeout),
        ),
        output,
    )


@app.command(short_help="What does the provider believe it has?")
def inventory(
    files: options.ProviderFiles = None,
    output: Annotated[
        InventoryFormat,
        typer.Option("--format", help="Text for people, JSON for programs, YAML for a snapshot."),
    ] = InventoryFormat.TEXT,
    provider_version: options.ProviderVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    owner: options.Owner = None,
    node: options.Node = None,
    live: options.Live = False,
    provider_url: options.ProviderUrl = None,
    console_url: options.ConsoleUrl = CONSOLE_URL,
    kube: options.Kube = False,
    context: options.Context = None,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """What does the provider believe it has: nodes, cards, pools, IPs and attributes?

    A snapshot is one provider file that decides as all these inputs do, and holds no secret.

    \b
    Examples:
      akash-sim inventory provider.yaml status.json
      akash-sim inventory provider.yaml --kube --format yaml > snapshot.yaml
    """
    remote = Remote(
        live=live,
        provider_url=provider_url,
        console_url=console_url,
        kube=kube,
        context=context,
        insecure=insecure,
        timeout=timeout,
    )
    answer(
        lambda: api.inventory(
            *files or (),
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            owner=owner,
            node=node,
            remote=remote,
        ),
        output,
    )


@app.command(short_help="Is this provider ready to earn?")
def check(
    files: options.ProviderFiles = None,
    output: Annotated[
        CheckFormat,
        typer.Option("--format", help="Text for people; the others for programs and CI."),
    ] = CheckFormat.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Leave out findings of this code.")
    ] = None,
    audit_ready: Annotated[
        bool, typer.Option("--audit-ready", help="Check for all that the auditor asks.")
    ] = False,
    fix: options.Fix = None,
    unsafe_fixes: options.UnsafeFixes = False,
    provider_version: options.ProviderVersion = None,
    idle: options.Idle = False,
    akt_usd: options.AktUsd = None,
    gpu_table: options.GpuTable = None,
    owner: options.Owner = None,
    node: options.Node = None,
    price_script: options.PriceScript = None,
    run_embedded_script: options.RunEmbeddedScript = False,
    tenant: options.Tenant = None,
    live: options.Live = False,
    provider_url: options.ProviderUrl = None,
    console_url: options.ConsoleUrl = CONSOLE_URL,
    kube: options.Kube = False,
    context: options.Context = None,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Is this provider ready to earn: do its attributes, hardware and prices agree?

    It checks what the inputs allow, and says what more it could check with others.

    Exit status: 0 no error, 1 something that is meant for sale cannot be sold, 2 bad input.

    \b
    Examples:
      akash-sim check provider.yaml --kube
      akash-sim check provider.yaml status.json --fix provider.yaml
    """
    remote = Remote(
        live=live,
        provider_url=provider_url,
        console_url=console_url,
        kube=kube,
        context=context,
        insecure=insecure,
        timeout=timeout,
    )
    answer(
        lambda: api.check(
            *files or (),
            strict=strict,
            ignore=ignore or (),
            audit_ready=audit_ready,
            fix=fix,
            unsafe_fixes=unsafe_fixes,
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            owner=owner,
            node=node,
            price_script=price_script,
            run_embedded_script=run_embedded_script,
            tenant=tenant,
            remote=remote,
        ),
        output,
    )


@app.command(short_help="Which attributes should this hardware advertise?")
def attributes(
    files: options.ProviderFiles = None,
    output: options.FormatOption = Format.TEXT,
    provider_version: options.ProviderVersion = None,
    gpu_table: options.GpuTable = None,
    owner: options.Owner = None,
    node: options.Node = None,
    live: options.Live = False,
    provider_url: options.ProviderUrl = None,
    console_url: options.ConsoleUrl = CONSOLE_URL,
    kube: options.Kube = False,
    context: options.Context = None,
    insecure: options.Insecure = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> None:
    """Print the complete `attributes:` list for the hardware, to paste into Helm's values.

    Give the values too, and the attributes that are not about hardware are kept.

    \b
    Examples:
      akash-sim attributes provider.yaml --kube
      lspci -nn | akash-sim attributes -
    """
    remote = Remote(
        live=live,
        provider_url=provider_url,
        console_url=console_url,
        kube=kube,
        context=context,
        insecure=insecure,
        timeout=timeout,
    )
    answer(
        lambda: api.attributes(
            *files or (),
            provider_version=provider_version,
            gpu_table=gpu_table,
            owner=owner,
            node=node,
            remote=remote,
        ),
        output,
    )


app.command(short_help="Who bids on what, and which change gains most?")(market.market)
app.command(short_help="Which orders did this log lose, and why?")(logs.logs)
app.command(short_help="Does a change of configuration lose any order?")(regression.diff)
app.command("test", short_help="Do these examples and properties hold?")(regression.run_scenarios)
app.command(short_help="Why does this Ray demand stay pending?")(ray.ray)


@app.command(short_help="What does this finding mean?")
def explain(
    code: Annotated[
        str | None, typer.Argument(metavar="[CODE]", help="Without one, all are listed.")
    ] = None,
    output: Annotated[ExplainFormat, typer.Option("--format")] = ExplainFormat.TEXT,
) -> None:
    """What does a finding mean, and what is to be done?

    \b
    Example:
      akash-sim explain gpu-key-missing-ram-token
    """
    answer(lambda: api.explain(code), output)


def main() -> None:
    # A large input makes millions of objects that all stay alive. Collecting would double the time.
    gc.set_threshold(200_000, 100, 100)
    gc.freeze()  # what is imported stays, so the collection at exit need not walk it
    guarded(app)
