"""The faults of the provider itself that a log can show, each with its signs and its remedy.

A restart cures few of them. Otherwise it only destroys the log, so it is advised for no other.
"""

from enum import Enum, auto

from akash_sim.diagnose.running.commands import PODS, RESTART_PROVIDER
from akash_sim.model.finding import Code, Note
from akash_sim.records import frozen


class Recovery(Enum):
    """A kind of line which shows that a fault before it is over."""

    BID = auto()
    RESERVATION = auto()
    ORDER = auto()
    START = auto()  # the operators have answered, or an order has come


@frozen(eq=False)
class Fault:
    code: Code
    signs: tuple[str, ...]  # any one of them, anywhere in a line
    message: str
    effect: str | None
    remedy: Note | str
    recovery: Recovery | None  # None: no line shows that it is over, and bids go on meanwhile
    least: int = 1  # lines since the last recovery, below which it is no error
    minutes: int = 0  # that those must span
    explains_silence: bool = False
    is_routine: bool = False  # at a start, so it is no warning once it is over


_OTHER_NODE = "point `node` in the values at another RPC node"
_THEN_DELETE = Note(
    "correct the values and run `helm upgrade`. That does not replace a pod that is not ready, so "
    "only then delete it:",
    [RESTART_PROVIDER],
)
_NEVER_STARTS = "The provider does not start, so it bids on nothing."


def _at_start(message: str, *signs: str, remedy: Note | str = _THEN_DELETE) -> Fault:
    return Fault(
        Code.START_FAILS,
        signs,
        message,
        _NEVER_STARTS,
        remedy,
        Recovery.START,
        explains_silence=True,
    )


def _without_operator(name: str, remedy: str) -> Fault:
    return Fault(
        Code.OPERATOR_DOWN,
        (f"{name.lower()}.client", f"operator-{name.lower()}"),
        f"the provider waits for the {name} operator",
        "It looks at no order until that answers.",
        Note(remedy, [PODS]),
        Recovery.START,
        least=5,
        explains_silence=True,
        is_routine=True,
    )


WAITS = ("not yet ready", "dns discovery failed")
OPERATORS = (
    _without_operator("hostname", "install or mend that operator; see if its pod runs:"),
    _without_operator(
        "IP", "install or mend that operator, or set `ipoperator: false`; see if its pod runs:"
    ),
)

STALE_RESERVATIONS = Fault(
    Code.RESERVATIONS_STUCK,
    ("adjust inventory for pending reservation",),
    "old reservations that the provider still holds take up its free room",
    "The dump of the nodes leaves them out, so it shows room that no order gets.",
    Note(
        "they live in the provider's own process, so restart the provider, and not an operator:",
        [RESTART_PROVIDER],
    ),
    Recovery.RESERVATION,
    least=2,
    minutes=10,  # an open bid lasts five
)

STOPPED = Fault(
    Code.PROVIDER_CRASHED,
    (),
    "the log ends with the error on which the program stopped",
    None,
    "Kubernetes starts it again by itself; if it keeps stopping, mend what the error names",
    Recovery.START,
    explains_silence=True,
)
PANIC = Fault(
    Code.PROVIDER_CRASHED,
    (),
    "the provider crashed with a panic",
    "That is a bug in the provider, at times set off by a lost connection.",
    "upgrade the provider, or report these lines to akash-network/support",
    Recovery.START,
    explains_silence=True,
)
# Why the registration or the certificate was refused is on the next line, which may match another.
TRANSACTION_AT_START = _at_start(
    "a transaction of the start-up script failed",
    "transaction failed",
    "transaction rejected by the chain",
)

WAITS_FOR_RPC = Fault(
    Code.RPC_FAULT,
    ("Akash node not ready", "waiting for RPC node", "RPC node not ready after"),
    "the start-up script waits for the RPC node, which is down or still catching up",
    "The provider does not start until that answers.",
    f"mend the node or wait for it, or {_OTHER_NODE}. The pod keeps trying by itself",
    Recovery.START,
    is_routine=True,
    explains_silence=True,
)

# The first that matches a line takes it.
FAULTS = (
    _at_start(
        "`keysecret` does not open `key`, or one of them is not base64",
        "cannot read the key from .Values.key",
        "ciphertext decryption failed",
    ),
    _at_start("`from` is not the address of `key`", ".Values.from has the form of an address"),
    _at_start("`from` is empty", ".Values.from is empty"),
    _at_start(
        "the start-up script gets no address from `from`, `key` and `keysecret`",
        "PROVIDER_ADDRESS variable is empty",
    ),
    _at_start("`key` is not the one that the provider has run with", "identity change blocked"),
    Fault(
        Code.WALLET_EMPTY,
        ("desc = account akash1",),
        "the chain does not know the provider's account, as it has never held any AKT",
        None,
        "send AKT to that address, if it is the one that you mean",
        Recovery.BID,
        explains_silence=True,
    ),
    Fault(
        Code.TRANSACTIONS_FAIL,
        ("insufficient fee",),
        "the fee is below the RPC node's minimum",
        None,
        "set `gasprices: 0.025uakt` in the values",
        Recovery.BID,
    ),
    Fault(
        Code.WALLET_EMPTY,
        ("insufficient balance", "insufficient funds", "is smaller than"),
        "the provider's wallet cannot pay the deposit or the fee",
        "Each open bid and each lease holds 0.5 AKT.",
        "send AKT to the provider's address. Bidding then resumes by itself, with no restart",
        Recovery.BID,
    ),
    Fault(
        Code.TRANSACTIONS_FAIL,
        ("account sequence mismatch",),
        "the provider's count of its transactions is not the chain's",
        "Its key has signed elsewhere too, or a transaction has failed.",
        Note("stop any other use of the key, then restart the provider:", [RESTART_PROVIDER]),
        Recovery.BID,
        least=3,
    ),
    Fault(
        Code.TRANSACTIONS_FAIL,
        ("out of gas",),
        "transactions run out of gas",
        None,
        "set `gas: auto` and a higher `gasadjustment` in the values",
        Recovery.BID,
        least=2,
    ),
    Fault(
        Code.TRANSACTIONS_FAIL,
        ("signature verification failed",),
        "the chain refuses the provider's signature",
        "Most likely `chainid` is not that of the RPC node.",
        "check `chainid` in the values: mainnet is `akashnet-2`",
        Recovery.BID,
        least=2,
    ),
    Fault(
        Code.RPC_FAULT,
        ("timed out waiting for tx to be included",),
        "the RPC node is too slow to get transactions into a block",
        None,
        f"{_OTHER_NODE}, or raise `tx_broadcast_timeout`",
        Recovery.BID,
        least=3,
    ),
    Fault(
        Code.RPC_FAULT,
        ("order closed", "order active", "too many existing bids"),
        "bids come too late",
        "The order was closed, leased or full by then. So many in a row mean a slow RPC node.",
        _OTHER_NODE,
        Recovery.BID,
        least=5,
    ),
    Fault(
        Code.RPC_FAULT,
        ("seconds behind", "seconds ahead", "local clock differ by", "is not catching up"),
        "the RPC node is behind the chain, or this machine's clock is wrong",
        "A node that lags sends no new order. (`not catching up` is logged when it is.)",
        f"check the clock, and wait for the node to catch up or {_OTHER_NODE}. "
        "A restart cures nothing",
        Recovery.BID,
        explains_silence=True,
    ),
    WAITS_FOR_RPC,
    Fault(
        Code.RPC_FAULT,
        ("post failed", "client is not running"),
        "the RPC node is out of reach",
        None,
        f"mend the node, or {_OTHER_NODE}",
        Recovery.ORDER,
        explains_silence=True,
    ),
    Fault(
        Code.CERTIFICATE_FAULT,
        ("giving up",),
        "Let's Encrypt issues no certificate, and the provider has stopped asking",
        "Bids go on, but browsers distrust the provider.",
        Note(
            "mend the DNS of `provider.DOMAIN`, port 80 or the DNS token, and only then restart:",
            [RESTART_PROVIDER],
        ),
        None,
    ),
    Fault(
        Code.CERTIFICATE_FAULT,
        ("failed to obtain certificate", "failed to renew certificate"),
        "Let's Encrypt cannot validate the provider's host name",
        "Bids go on, but browsers distrust the provider.",
        "check the DNS of `provider.DOMAIN`, and port 80 or the DNS token. It is tried again",
        None,
    ),
    Fault(
        Code.CERTIFICATE_FAULT,
        ("unable to load tls certificate", "couldn't read mtls key"),
        "the provider cannot read its own certificate",
        "Tenants cannot send a manifest without it.",
        Note("a restart makes a new one, for a fee:", [RESTART_PROVIDER]),
        Recovery.START,
        explains_silence=True,
    ),
    STALE_RESERVATIONS,
    TRANSACTION_AT_START,
)

# These signs are common words, and count only in a line that has the other too.
_ONLY_WITH = {
    "giving up": "certificate",
    "order closed": "bid failed",
    "order active": "bid failed",
    "is smaller than": "uakt",
    "desc = account akash1": "not found",
    "transaction failed": "ERROR transaction failed",
}
_SIGNS = [(sign, fault) for fault in FAULTS for sign in fault.signs]


def fault_in(text: str, message: str) -> Fault | None:
    """Return the fault that a line shows. `message` is its known message, if it has one."""
    if message in WAITS:
        return next((fault for fault in OPERATORS if any(map(text.count, fault.signs))), None)
    for sign, fault in _SIGNS:
        if sign in text and _ONLY_WITH.get(sign, "") in text:
            return fault
    return None
