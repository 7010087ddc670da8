"""The commands for one provider, whatever the order."""

from enum import StrEnum
from typing import Annotated

import typer

import akash_sim
from akash_sim.cli import options
from akash_sim.cli.live import with_live_sources
from akash_sim.cli.output import (
    ExitStatus,
    Format,
    print_file,
    print_json,
    print_report,
    print_yaml_report,
    refusing_bad_input,
)
from akash_sim.loading.options import Remote
from akash_sim.model.finding import InputError
from akash_sim.model.report import CheckReport
from akash_sim.render.for_ci import to_annotations, to_sarif


class InventoryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    YAML = "yaml"


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


@with_live_sources()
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
    *,
    remote: Remote,
) -> None:
    """What does the provider believe it has: nodes, cards, pools, IPs and attributes?

    A snapshot is one provider file that decides as all these inputs do, and holds no secret.

    \b
    Examples:
      akash-sim inventory provider.yaml status.json
      akash-sim inventory provider.yaml --kube --format yaml > snapshot.yaml
    """
    with refusing_bad_input(output):
        report = akash_sim.inventory(
            *files or (),
            provider_version=provider_version,
            idle=idle,
            akt_usd=akt_usd,
            gpu_table=gpu_table,
            owner=owner,
            node=node,
            remote=remote,
        )
    if output is InventoryFormat.YAML:
        print_file(report.snapshot(), report.findings)
    else:
        print_report(report, output)


@with_live_sources()
def check(
    files: options.ProviderFiles = None,
    output: Annotated[
        CheckFormat,
        typer.Option("--format", help="Text for people; the others for programs and CI."),
    ] = CheckFormat.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CODE", help="Leave out findings of this code.", autocompletion=options.codes
        ),
    ] = None,
    audit_ready: Annotated[
        bool, typer.Option("--audit-ready", help="Check for all that the auditor asks.")
    ] = False,
    after_upgrade: options.AfterUpgrade = False,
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
    *,
    remote: Remote,
) -> None:
    """Is this provider ready to earn: do its attributes, hardware and prices agree?

    It checks what the inputs allow, and says what more it could check with others.

    Exit status: 0 no error, 1 something that is meant for sale cannot be sold, 2 bad input.

    \b
    Examples:
      akash-sim check provider.yaml --kube
      akash-sim check provider.yaml status.json --fix provider.yaml
    """
    try:
        report = akash_sim.check(
            *files or (),
            strict=strict,
            ignore=ignore or (),
            audit_ready=audit_ready,
            after_upgrade=after_upgrade,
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
        )
    except InputError as error:
        _print_check(error, output)
        raise typer.Exit(ExitStatus.BAD_INPUT) from None
    _print_check(report, output)
    raise typer.Exit(ExitStatus.YES if report.passed else ExitStatus.NO)


def _print_check(report: CheckReport | InputError, output: CheckFormat) -> None:
    if output is CheckFormat.SARIF:
        print_json(to_sarif(report))
    elif output is CheckFormat.GITHUB:
        print_file(to_annotations(report))
    else:
        print_report(report, output)


@with_live_sources()
def attributes(
    files: options.ProviderFiles = None,
    output: options.FormatOption = Format.TEXT,
    provider_version: options.ProviderVersion = None,
    gpu_table: options.GpuTable = None,
    owner: options.Owner = None,
    node: options.Node = None,
    *,
    remote: Remote,
) -> None:
    """Print the complete `attributes:` list for the hardware, to paste into Helm's values.

    Give the values too, and the attributes that are not about hardware are kept.

    \b
    Examples:
      akash-sim attributes provider.yaml --kube
      lspci -nn | akash-sim attributes -
    """
    with refusing_bad_input(output):
        report = akash_sim.attributes(
            *files or (),
            provider_version=provider_version,
            gpu_table=gpu_table,
            owner=owner,
            node=node,
            remote=remote,
        )
    print_yaml_report(report, output)
