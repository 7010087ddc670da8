"""The options of the live sources, which most commands take. Typer has no groups of options."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from akash_sim.cli.options import Insecure, Timeout
from akash_sim.loading.options import ONLY_URLS, Remote

Command = Callable[..., None]

_FOR_ONE_PROVIDER = "Fetch the provider's status and its record in Console."
# By the fields of `Remote`, which has their defaults.
_OPTIONS = {
    "provider_url": Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="AKASH_SIM_PROVIDER_URL",
            help="Where --live finds /status.  [default: https://provider.DOMAIN:8443]",
        ),
    ],
    "console_url": Annotated[
        str,
        typer.Option(
            metavar="URL", envvar="AKASH_SIM_CONSOLE_URL", help="Where --live finds Console."
        ),
    ],
    "kube": Annotated[
        bool, typer.Option("--kube", help="Read the cluster with your kubectl, changing nothing.")
    ],
    "context": Annotated[
        str | None, typer.Option(metavar="NAME", help="kubectl's context, for --kube.")
    ],
    "insecure": Insecure,
    "timeout": Timeout,
}


def with_live_sources(live_help: str = _FOR_ONE_PROVIDER) -> Callable[[Command], Command]:
    """Typer sees these options in place of the command's parameter `remote`, which gets them."""
    options = {"live": Annotated[bool, typer.Option("--live", help=live_help)], **_OPTIONS}
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=getattr(ONLY_URLS, name), annotation=option)
        for name, option in options.items()
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            remote = Remote(**{name: arguments.pop(name) for name in options})
            command(**arguments, remote=remote)

        own = [each for each in signature(command).parameters.values() if each.name != "remote"]
        run.__signature__ = Signature(own + added)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in own + added}
        return run

    return decorate
