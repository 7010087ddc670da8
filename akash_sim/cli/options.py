"""The options that commands share, each declared once. Typer has no groups of options."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, NamedTuple

import typer
from attrs import evolve, fields_dict

from akash_sim.cli.output import WRITERS, Output, OwnFormat
from akash_sim.cli.process import ExitStatus
from akash_sim.loading.options import CHAIN_URL, CONSOLE_URL, DEFAULT_DRAWS, DEFAULT_TIMEOUT, Remote
from akash_sim.model.finding import Code, InputError, usage
from akash_sim.model.fix import Keep

Command = Callable[..., None]

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE...", help="Files or URLs in any order; - is standard input."),
]


class _Option(NamedTuple):
    help: str
    metavar: str | None = None  # None: a flag, which takes no value
    default: object = None
    envvar: str | None = None
    short: str | None = None
    repeats: bool = False  # it is given once for each of its values


# By the keywords of the library's calls, and from `live` on by the fields of `Remote`.
_OPTIONS = {
    "draws": _Option("How many orders to draw after those on the edges.", "N", DEFAULT_DRAWS),
    "client_version": _Option(
        "The tenant's client: console, or a version such as 0.26.1.  [default: today]", "VERSION"
    ),
    "values": _Option(
        "Helm values to layer in order, as Helm does.", "FILE", short="-f", repeats=True
    ),
    "provider_version": _Option(
        "The provider, and with it the chain.  [default: what an input shows, else 0.16.2]",
        "VERSION",
    ),
    "idle": _Option("Ignore current load: all capacity is free."),
    "akt_usd": _Option("The price of one AKT, for orders priced in uakt.", "DOLLARS"),
    "gpu_table": _Option("Akash's current gpus.json, in place of the built-in table.", "FILE"),
    "via_console": _Option("Send the SDL as Console does: with its client and its auditor."),
    "trial": _Option("The same, within the limits of Console's free trial."),
    "keep": _Option(f"What no advice may give up: {', '.join(Keep)}.", "WHAT,...", repeats=True),
    "after_upgrade": _Option("Let the values beat the chain and what is deployed."),
    "fix": _Option("Apply the safe fixes to this file, one of those given.", "FILE"),
    "unsafe_fixes": _Option("With --fix: also those that change what is paid or sold."),
    "owner": _Option("The provider that is meant, in a list or for --live.", "ADDRESS|HOST"),
    "node": _Option("The node on which nvidia-smi, lspci or psutil was run.", "NAME"),
    "price_script": _Option("Run this script to get the price.", "PATH"),
    "run_embedded_script": _Option("Run the script in the values' bidpricescript."),
    "tenant": _Option("The SDL's owner, where that matters to a bid.", "ADDRESS"),
    "live": _Option("Fetch the provider's status and its record in Console."),
    "provider_url": _Option(
        "Where --live finds /status.  [default: https://provider.DOMAIN:8443]",
        "URL",
        envvar="AKASH_SIM_PROVIDER_URL",
    ),
    "console_url": _Option(
        "Where --live finds Console.", "URL", CONSOLE_URL, "AKASH_SIM_CONSOLE_URL"
    ),
    "chain_url": _Option(
        f"Where --live finds the chain's REST API.  [default: {CHAIN_URL}]",
        "URL",
        envvar="AKASH_SIM_CHAIN_URL",
    ),
    "rpc_url": _Option("Where the provider's RPC node answers.  [default: its `node`]", "URL"),
    "allow_private": _Option("Also ask a listed provider whose address is not public."),
    "no_cache": _Option("Ask the market again, though its answers are only minutes old."),
    "kube": _Option("Read the cluster with your kubectl, changing nothing."),
    "context": _Option("kubectl's context, for --kube.", "NAME"),
    "insecure": _Option("Accept any certificate of a provider."),
    "timeout": _Option("For each request to a live source.", "SECONDS", DEFAULT_TIMEOUT),
}

CLIENT = ("client_version", "via_console", "trial")
PROVIDER = ("values", "provider_version", "idle", "akt_usd", "gpu_table")
SCRIPT = ("price_script", "run_embedded_script")
FIXES = ("after_upgrade", "fix", "unsafe_fixes")
LIVE = ("owner", *(name for name in fields_dict(Remote) if name != "rpc_url"))

_BRIEF = _Option("Only the verdict, the causes and the top fix, in under 2,000 characters.")


def with_options(
    *names: str, formats: Mapping[str, OwnFormat] | None = None, **helps: str
) -> Callable[[Command], Command]:
    """Give a command the shared options `names`, and `--format` with its own `formats` too.

    The command gets an `Output` as `output`, and the options as keywords for its library call.
    `helps` reword options, and `verbose` among them adds `-v`. Bad input ends it with status 2.
    """
    own_formats = formats or {}
    choices = list(dict.fromkeys([*WRITERS, "json", *own_formats]))
    about_formats = "Text for a terminal, Markdown for a chat, HTML to keep; the rest for programs."
    format_option = typer.Option("--format", help=about_formats)
    of_output = [_keyword("format", Literal[*choices], format_option, "text")]
    if "verbose" in helps:
        option = typer.Option("-v", "--verbose", help=helps["verbose"])
        of_output.append(_keyword("verbose", bool, option, False))
    of_output.append(_parameter("brief", _BRIEF))
    shared = [
        _parameter(name, option._replace(help=helps.get(name, option.help)))
        for name, option in _OPTIONS.items()
        if name in names
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(format: str, brief: bool, verbose: bool = False, **arguments: Any) -> None:
            output = Output(format, verbose, brief, own_formats.get(format))
            remote = {name: arguments.pop(name) for name in fields_dict(Remote) if name in names}
            if remote:
                arguments["remote"] = Remote(**remote)
            try:
                if brief and (verbose or format not in WRITERS):
                    output = evolve(output, brief=False)
                    raise usage("`--brief` goes with text, Markdown or HTML, and not with `-v`")
                command(output=output, **arguments)
            except InputError as error:
                output.print(error)
                raise typer.Exit(ExitStatus.BAD_INPUT) from None

        own = [
            parameter.replace(kind=Parameter.KEYWORD_ONLY)
            for name, parameter in signature(command).parameters.items()
            if name not in ("output", "options")
        ]
        parameters = [*of_output, *own, *shared]
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _parameter(name: str, option: _Option) -> Parameter:
    flag = "--" + name.replace("_", "-")
    flags = (option.short, flag) if option.short else (flag,)
    declared = typer.Option(*flags, metavar=option.metavar, envvar=option.envvar, help=option.help)
    if option.repeats:
        return _keyword(name, list[str] | None, declared, None)
    if option.metavar is None:
        return _keyword(name, bool, declared, False)
    kind = str | None if option.default is None else type(option.default)
    return _keyword(name, kind, declared, option.default)


def _keyword(name: str, kind: Any, option: Any, default: object) -> Parameter:
    annotation = Annotated[kind, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def codes() -> list[str]:
    """Return the codes of findings, for a shell to complete."""
    return [code.value for code in Code]


Strict = Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")]
Ignored = Annotated[
    list[str] | None,
    typer.Option(metavar="CODE", help="Leave out findings of this code.", autocompletion=codes),
]
