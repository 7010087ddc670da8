"""The options that the calls share, and their checks."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from os import PathLike
from typing import TypedDict

from attrs import evolve, field

from akash_sim.inputs.provider_file import parse_akt_usd
from akash_sim.inputs.values import ADDRESS, host_named
from akash_sim.model.decision import Gate
from akash_sim.model.finding import Code, usage
from akash_sim.model.fix import Keep, Safety
from akash_sim.model.order import ViaConsole
from akash_sim.model.rules import (
    CONSOLE_CLIENT,
    TODAYS_CLIENT,
    ClientRules,
    ProviderRules,
    client_rules,
    provider_rules,
)
from akash_sim.model.wording import ticked
from akash_sim.reading import suggestion
from akash_sim.records import frozen
from akash_sim.source.text import Source

File = str | PathLike[str] | Source
"""A path, a URL, `-` for standard input, or a `Source` for text that is already in memory."""

CONSOLE_URL = "https://console-api.akash.network"
CHAIN_URL = "https://api.akashnet.net"
TO_NAME_THE_CHAIN = "pass `--chain-url URL`, as this Console is not the usual one"
DEFAULT_TIMEOUT = 30.0
DEFAULT_GRACE = 60.0
DEFAULT_DRAWS = 200
MAX_DRAWS = 1_000_000


@frozen(kw_only=True)
class Remote:
    """What to ask beyond the files, and how. By default, nothing but the URLs among them."""

    live: bool = False  # the provider's status, and its record in Console
    provider_url: str | None = None  # in place of https://provider.DOMAIN:8443
    console_url: str = CONSOLE_URL
    kube: bool = False  # the cluster, through the user's kubectl
    context: str | None = None
    insecure: bool = False  # accept any certificate, except Console's
    timeout: float = DEFAULT_TIMEOUT  # seconds for one page of a URL, or one kubectl command
    chain_url: str | None = field(default=None, repr=False)  # of a REST node
    allow_private: bool = field(default=False, repr=False)  # addresses, of hosts from a list
    no_cache: bool = field(default=False, repr=False)
    rpc_url: str | None = field(default=None, repr=False)  # in place of the values' `node`

    @property
    def chain(self) -> str | None:
        """The chain's REST node. It has no default with another Console, as of a test network."""
        default = CHAIN_URL if self.console_url == CONSOLE_URL else None
        return (self.chain_url or default or "").rstrip("/") or None


ONLY_URLS = Remote()


def for_orders(remote: Remote) -> Remote:
    """Return `remote` without the provider and its cluster, which know nothing of orders."""
    return evolve(remote, live=False, kube=False, context=None)


class ProviderOptions(TypedDict, total=False):
    """The keywords of every call that takes a provider. `Options` has their defaults."""

    values: Sequence[File] | File
    provider_version: str | None
    idle: bool
    akt_usd: Decimal | float | str | None
    gpu_table: File | None
    owner: str | None
    node: str | None
    remote: Remote


class PricedOptions(ProviderOptions, total=False):
    price_script: str | PathLike[str] | None
    run_embedded_script: bool
    tenant: str | None


class OrderOptions(PricedOptions, total=False):
    client_version: str | None
    via_console: bool
    trial: bool


def _as_files(files: Sequence[File] | File | None) -> tuple[File, ...]:
    return (files,) if isinstance(files, str | PathLike | Source) else tuple(files or ())


def _as_kept(given: Iterable[str] | str | None) -> frozenset[Keep]:
    """Read what `--keep` names. Each word may be a list with commas."""
    words = ",".join([given] if isinstance(given, str) else given or ()).split(",")
    names = [word.strip() for word in words if word.strip()]
    for name in names:
        if name not in list(Keep):
            remedy = suggestion(name, list(Keep)) or f"it takes {ticked(Keep, most=len(Keep))}"
            raise usage(f"`--keep` does not know `{name}`", remedy)
    return frozenset(map(Keep, names))


@frozen(kw_only=True)
class Options:
    """The keywords that the calls share. A slip in one is reported before any source is asked."""

    client_version: str | None = None
    via_console: bool = False
    trial: bool = False
    keep: frozenset[Keep] = field(default=frozenset(), converter=_as_kept)
    values: tuple[File, ...] = field(
        default=(), converter=_as_files
    )  # Helm's layers, weakest first
    provider_version: str | None = None
    idle: bool = False
    akt_usd: Decimal | float | str | None = None
    gpu_table: File | None = None
    owner: str | None = None
    node: str | None = None
    remote: Remote = ONLY_URLS
    price_script: str | PathLike[str] | None = None
    run_embedded_script: bool = False
    tenant: str | None = None

    def __attrs_post_init__(self) -> None:
        checked_client(self.client_version)
        checked_rules(self.provider_version)
        checked_akt_usd(self.akt_usd)
        if self.owner is not None and not (ADDRESS.fullmatch(self.owner) or host_named(self.owner)):
            raise usage("`--owner` must be an address that starts with `akash1`, or a host name")
        if self.tenant is not None and not ADDRESS.fullmatch(self.tenant):
            raise usage("`--tenant` must be an address that starts with `akash1`")
        if self.price_script is not None and self.run_embedded_script:
            raise usage("give `--price-script` or `--run-embedded-script`, not both")
        if self.remote.context is not None and not self.remote.kube:
            raise usage("`--context` has no effect without `--kube`")
        if self.remote.rpc_url is not None and not self.remote.live:
            raise usage("`--rpc-url` has no effect without `--live`")
        if not 0 < self.remote.timeout <= 3600:
            raise usage("`--timeout` must be above 0 and at most 3600 seconds")

    @property
    def client(self) -> ClientRules:
        is_implied = self.client_version is None and self.console
        return CONSOLE_CLIENT if is_implied else checked_client(self.client_version)

    @property
    def console(self) -> ViaConsole | None:
        if not self.via_console and not self.trial:
            return None
        return ViaConsole(self.trial, checked_akt_usd(self.akt_usd))

    @property
    def runs_script(self) -> bool:
        return self.price_script is not None or self.run_embedded_script


def checked_file(file: File) -> File:
    if not isinstance(file, str | PathLike | Source):
        raise TypeError(f"expected a path, a URL or a Source, and got {type(file).__name__}")
    return file


def checked_client(version: str | None) -> ClientRules:
    rules = TODAYS_CLIENT if version is None else client_rules(version)
    if rules is None:
        raise usage(
            f"the client version must be `today`, `console` or such as `0.26.1`, not `{version}`"
        )
    return rules


def checked_rules(version: str | None) -> ProviderRules | None:
    rules = None if version is None else provider_rules(version)
    if version is not None and rules is None:
        raise usage(f"the provider version must be such as `0.16.2`, not `{version}`")
    return rules


def checked_akt_usd(given: Decimal | float | str | None) -> Decimal | None:
    rate = None if given is None else parse_akt_usd(str(given))
    if given is not None and rate is None:
        raise usage(
            f"the price of one AKT must be dollars above zero, such as `2.5`, not `{given}`"
        )
    return rate


def checked_safety(fix: object, unsafe_fixes: bool) -> Safety:
    if unsafe_fixes and fix is None:
        raise usage("`--unsafe-fixes` has no effect without `--fix FILE`")
    return Safety.UNSAFE if unsafe_fixes else Safety.SAFE


def checked_draws(draws: int) -> int:
    if not 0 <= draws <= MAX_DRAWS:
        raise usage(f"`--draws` must be from 0 to {MAX_DRAWS:,}")
    return draws


def checked_code(name: str) -> Code:
    if name in list(Gate) and name not in list(Code):
        remedy = "give the name in brackets, as in `error[no-node-fits]`; `bid -v` shows each gate"
        raise usage(f"`{name}` is a gate, and not the code of a finding", remedy)
    if name not in list(Code):
        remedy = suggestion(name, list(Code)) or "`akash-sim explain` lists them"
        raise usage(f"`{name}` is not the code of a finding", remedy)
    return Code(name)


def checked_codes(names: Iterable[str] | str) -> frozenset[Code]:
    return frozenset(map(checked_code, [names] if isinstance(names, str) else names))
