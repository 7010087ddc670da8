"""Helm values on which a provider does not start, or with which no transaction of it succeeds."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from attrs import evolve

from akash_sim.inputs.helm import LETS_ENCRYPT, decoded, is_withheld
from akash_sim.model.finding import Code, Finding, Severity, warning
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.rules import ProviderRules

NEEDED_TO_START = ("from", "key", "keysecret", "domain")
NOT_RUNNING = (Code.PROVIDER_NOT_RUNNING, Code.OPERATOR_DOWN, Code.START_FAILS)
STOPS_EVERY_BID = (*NOT_RUNNING, Code.WALLET_EMPTY, Code.RPC_FAULT)

_MAINNET = "akashnet-2"
_OTHER_NETWORK = re.compile("sandbox|testnet|devnet|local")
_RPC_ADDRESS = re.compile(r"(?:https?|tcp)://(?:[^/@]*@)?[^/@]+:[0-9]+(?:[/?].*)?")
_MISTYPED_ADDRESS = re.compile(r"akash1(?:\w{30,37}|\w{39,46})")
_SHORTEST_PERIODS = {"withdrawalperiod": "10m", "monitor.retryPeriod": "4s"}

_Values = Mapping[str, Setting]


def as_errors(findings: Iterable[Finding], codes: Collection[Code] = NOT_RUNNING) -> list[Finding]:
    """Raise findings to errors, for a command that judges the provider and not one order."""
    return [
        evolve(finding, severity=Severity.ERROR) if finding.code in codes else finding
        for finding in findings
    ]


def start_up_faults(values: _Values, rules: ProviderRules) -> Iterator[Finding]:
    """Yield a warning for each such value. A file may be a part, so few absent keys count."""
    given = {name: value for name, value in values.items() if not is_withheld(value.text)}
    yield from _missing(values)
    yield from _of_the_wallet(given)
    yield from _of_the_chain(given)
    yield from _of_the_periods(given)
    yield from _of_lets_encrypt(given, rules)

    domain = given.get("domain")
    if domain and re.search(r"[:/\s]", domain.text):
        message = "`domain` is not a bare domain, so no tenant can reach the host made from it"
        yield _fault(domain, message, "write it as `example.com`, with no scheme, port or path")


def _fault(value: Setting, message: str, remedy: str, note: str | None = None) -> Finding:
    # The line is not shown: several of these are secret.
    return warning(Code.START_FAILS, message, value.span, remedy, notes=[note], quotes_line=False)


def _missing(values: _Values) -> Iterator[Finding]:
    # Only values that hold a part of the wallet are meant to be all that a provider needs.
    wallet = next((values[name] for name in ("key", "keysecret") if name in values), None)
    for name in NEEDED_TO_START:
        value = values.get(name)
        if value and not value.text and name in ("from", "domain"):
            remedy = (
                "fill it in; a `helm upgrade` that is given any values forgets the earlier ones"
            )
            yield _fault(value, f"`{name}` is not set, so the provider cannot start", remedy)
        elif wallet and wallet.text and not (value and value.text):
            message = f"these values have no `{name}`, without which the provider cannot start"
            yield _fault(value or wallet, message, "add it, or give the file that has it with `-f`")


def _of_the_wallet(values: _Values) -> Iterator[Finding]:
    address = values.get("from")
    if address and _MISTYPED_ADDRESS.fullmatch(address.text):
        message = "`from` is no address, as one has 44 characters, so the provider cannot start"
        yield _fault(address, message, "copy it again from `provider-services keys list`")
    for value in (values[name] for name in ("key", "keysecret") if name in values):
        if decoded(value.text) is None:
            yield _fault(
                value,
                f"`{value.name}` is not base64, so the provider cannot import its key",
                "write what `openssl base64 -A < FILE` prints; Helm runs no `$(...)` in a file",
                "A chart before 19.1.0 overlooks that while its volume still has the key.",
            )


def _of_the_chain(values: _Values) -> Iterator[Finding]:
    node, chain = values.get("node"), values.get("chainid")
    if node and not _RPC_ADDRESS.fullmatch(node.text):
        message = "`node` lacks a scheme or a port, so the provider cannot reach the chain"
        yield _fault(node, message, "write it as `https://HOST:443` or `http://HOST:26657`")
    if chain is None or chain.text == _MAINNET:
        return
    if node and _OTHER_NETWORK.search(chain.text):
        message = f"`chainid` names a test network, and mainnet is `{_MAINNET}`"
        yield Finding(Code.SETTING_SUSPECT, message, chain.span, severity=Severity.NOTE)
    else:
        message = "`chainid` is not mainnet's, so a mainnet node refuses every transaction"
        yield _fault(chain, message, f"write `{_MAINNET}`, or the id of the chain of your `node`")


def _of_the_periods(values: _Values) -> Iterator[Finding]:
    for name, shortest in _SHORTEST_PERIODS.items():
        value = values.get(name)
        if not (value and value.text):
            continue
        period = go_duration(value.text)
        is_off = period == 0 and name == "withdrawalperiod"
        if not is_off and (period or 0) < (go_duration(shortest) or 0):
            message = f"`{name}` is not a duration of {shortest} or more, so the provider exits"
            yield _fault(value, message, "leave it out, or write it with `h`, `m` or `s`")


def _of_lets_encrypt(values: _Values, rules: ProviderRules) -> Iterator[Finding]:
    whole, switch = values.get("letsEncrypt"), values.get(LETS_ENCRYPT)
    if whole and not whole.text:
        message = "an empty `letsEncrypt` takes away the chart's defaults, and Helm fails"
        yield _fault(whole, message, "leave the key out")
    elif switch and switch.text == "false" and rules.needs_lets_encrypt:
        message = f"the chart of provider {rules.version} cannot be installed without Let's Encrypt"
        remedy = "turn it on, or use chart 19.1.0 or later"
        yield warning(Code.SETTING_SUSPECT, message, switch.span, remedy, quotes_line=False)
