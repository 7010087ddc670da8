"""The answer of `diff`: how many kinds of difference, then each with its smallest order."""

import shlex

from akash_sim.model.comparison import Change, Configuration, Difference, DiffReport, Outcome
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Finding, Note, Severity
from akash_sim.model.wording import counted, listed, not_an_option
from akash_sim.render.findings import write_findings, write_note
from akash_sim.render.inventory import write_sources
from akash_sim.render.page import Page, Style
from akash_sim.source.text import Source

_STYLES = {Change.LOST: Style.BAD, Change.GAINED: Style.GOOD, Change.REPRICED: Style.DOUBT}
_MOST_NAMED = 5


def write_diff(page: Page, report: DiffReport, verbose: bool) -> None:
    lead, style = ("PASS  ", Style.GOOD) if report.passed else ("FAIL  ", Style.BAD)
    page.paragraph(_summary(report), lead, style=style)
    for difference in report.differences:
        _write_difference(page, difference, verbose)
    write_findings(page, report.findings)

    page.gap()
    page.labelled("old", [_describe_side(report.old, report.new)])
    page.labelled("new", [_describe_side(report.new, report.old)])
    tried = report.tried
    parts = {
        "on the edges": tried.edges,
        f"drawn with `--seed {report.seed}`": tried.drawn,
        "given": tried.given,
    }
    page.labelled("tried", [listed(f"{count} {words}" for words, count in parts.items() if count)])
    if verbose:
        write_sources(page, report.sources)
    page.labelled("assumed", report.assumptions)
    page.labelled("not compared", report.not_compared)
    _write_commands(page, report)


def _summary(report: DiffReport) -> str:
    tried = counted(report.tried.total, "order")
    if not report.differences:
        return f"No difference in {tried}"
    counts = [f"{report.count(change)} {change}" for change in Change if report.count(change)]
    summary = f"{counted(len(report.differences), 'kind')} of difference in {tried}: "
    summary += ", ".join(counts)
    if report.count(Change.LOST):
        return summary
    if report.strict:
        return f"{summary}; --strict allows none"
    return f"{summary}, none lost"


def _write_difference(page: Page, difference: Difference, verbose: bool) -> None:
    page.gap()
    change = difference.change
    page.paragraph(difference.title, f"{change.upper()}  ", style=_STYLES[change])
    for label, outcome in (("old", difference.old), ("new", difference.new)):
        is_worse = change is Change.LOST and label == "new"
        page.paragraph(_describe(outcome, is_worse), f"  {label}  ")
    if change is Change.REPRICED:
        page.paragraph(_about_the_price(difference), "  ")
    if difference.other_keys:
        write_note(page, Note("the same with:", difference.other_keys))
    if names := difference.given_orders:
        shown = list(names if verbose else names[:_MOST_NAMED])
        if unnamed := len(names) - len(shown):
            shown.append(f"and {unnamed} more, which -v names")
        write_note(page, Note(f"it affects {len(names)} of the given orders:", shown))

    if change is Change.LOST:
        with page.indented():
            write_findings(page, _causes(difference.new))
    if difference.sdl:
        write_sdl(page, difference.sdl, difference.saved_as)


def write_sdl(page: Page, sdl: Source, saved_as: str | None, lead: str = "  ") -> None:
    """Indented as a whole, it is still an SDL that the client reads."""
    page.gap()
    page.line(f"saved as {saved_as}:" if saved_as else f"{sdl.name}:", lead)
    page.listing(sdl.text, lead + "  ")


def _causes(outcome: Outcome) -> list[Finding]:
    """For a verdict that has become unknown, that is a note."""
    errors = [each for each in outcome.findings if each.severity is Severity.ERROR]
    return errors or [each for each in outcome.findings if each.severity is Severity.NOTE]


def _describe(outcome: Outcome, is_worse: bool) -> str:
    if outcome.group is None:
        return f"the SDL is refused: {outcome.refusal[0].message}"
    group, price = outcome.group, outcome.price
    if group.verdict is Verdict.BID:
        return f"bids {group.headline}"
    if group.verdict is Verdict.DECLINE:
        return f"declines: {group.headline}"
    if is_worse:
        return f"is in doubt: {group.headline}"
    if price is None:
        return "no blocker found, and the price is not known"
    monthly = "" if group.usd_per_month is None else f" (~${group.usd_per_month} a month)"
    return f"no blocker found; would bid {price.digits} {price.denom} a block{monthly}"


def _about_the_price(difference: Difference) -> str:
    old, new = difference.old.price, difference.new.price
    if old is None or new is None:
        return f"The {'old' if old is None else 'new'} price is not known."
    if old.denom != new.denom:
        return "The denomination has changed."
    part = difference.repriced_part
    subject = f"The price of {part}" if part else "Its price"
    fate = "lost" if new.amount > old.amount else "gained"
    return f"{subject} has changed. An order with a ceiling between the two prices is {fate}."


def _describe_side(side: Configuration, other: Configuration) -> str:
    client = f", client {side.client.version}" if side.client != other.client else ""
    verdicts = []
    if side.bids or not side.unknowns:
        verdicts.append(f"bids on {side.bids}")
    if side.unknowns:
        verdicts.append(f"might bid on {side.unknowns}")
    return f"{side.name}, provider {side.provider.version}{client}: {listed(verdicts)}"


def _write_commands(page: Page, report: DiffReport) -> None:
    first = next((each for each in report.differences if each.sdl), None)
    if first is None or first.sdl is None:
        return
    page.gap()
    path = not_an_option(first.saved_as or first.sdl.name)
    command = shlex.join(["akash-sim", "bid", path, *report.new.arguments])
    how = "" if first.saved_as else "save an SDL, or pass `--save DIR`, and "
    write_note(page, Note(f"For the whole answer and its fixes, {how}run:", [command]), lead="")
