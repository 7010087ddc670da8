"""Prices per block, and what they come to in dollars."""

from decimal import MAX_PREC, Context, Decimal

from akash_sim.records import frozen

UACT = "uact"
UAKT = "uakt"
USDC_DENOMS = frozenset(
    {
        "ibc/170C677610AC31DF0904FFE09CD3B5C657492170E7E52372E48756B71E56F2F1",
        "ibc/12C6A0C374171B595A0A9E18B83FA09D295FB1F2D8C6DAA3AC28683471752D84",
    }
)
BLOCKS_PER_MONTH = 429_909  # as the stock price script counts them

HOURS_PER_MONTH = Decimal("730.488")  # of 30.437 days

# Sums and products under this context are never rounded. Divide with `//` only.
EXACT = Context(prec=MAX_PREC)


@frozen
class Coin:
    """A price for one block."""

    amount: Decimal
    denom: str

    @property
    def digits(self) -> str:
        """The amount as text. A script's price keeps the six decimals that the script prints."""
        is_from_script = self.amount.as_tuple().exponent == -6
        return f"{self.amount:f}" if is_from_script else plain(self.amount)

    def usd_per_month(self, akt_usd: Decimal | None = None) -> Decimal | None:
        """Return the price in dollars a month, or None if the denomination's rate is not known."""
        rate = Decimal(1) if self.denom == UACT or self.denom in USDC_DENOMS else None
        if self.denom == UAKT:
            rate = akt_usd
        if rate is None:
            return None
        micro_usd = EXACT.multiply(EXACT.multiply(self.amount, BLOCKS_PER_MONTH), rate)
        return EXACT.quantize(EXACT.scaleb(micro_usd, -6), Decimal("0.01"))


def plain(amount: Decimal) -> str:
    """Spell an amount with every digit, no exponent and no trailing zeros."""
    return f"{EXACT.normalize(amount):f}"


def per_block_and_month(price: Coin, akt_usd: Decimal | None) -> str:
    usd = price.usd_per_month(akt_usd)
    monthly = "" if usd is None else f" (~${usd} a month)"
    return f"{price.digits} {price.denom} a block{monthly}"
