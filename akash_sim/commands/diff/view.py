"""What `diff` shows: how many kinds of difference, then each with its smallest order."""

import shlex
from collections.abc import Iterator, Sequence
from decimal import Decimal

from akash_sim.commands.diff.report import (
    Configuration,
    Difference,
    DiffReport,
    SideResult,
    percent_change,
)
from akash_sim.diagnose.running.start_up import NOT_RUNNING
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Finding, Note, Severity
from akash_sim.model.money import plain
from akash_sim.model.wording import counted, listed, not_an_option
from akash_sim.output import document_of
from akash_sim.output.document import (
    Content,
    Entry,
    Headline,
    Indented,
    Labelled,
    Paragraph,
    Rank,
    Remark,
    Section,
    Tone,
)
from akash_sim.output.sections import (
    finding_sections,
    footer,
    inputs_read,
    pass_or_fail,
    rows_left_out,
    sdl_section,
)
from akash_sim.workloads.answers import Change

_MOST_NAMED = 5
_MOST_IN_FULL, _MOST_BY_TITLE = 8, 40  # kinds of difference
_TONES = {Change.LOST: Tone.BAD, Change.GAINED: Tone.GOOD, Change.REPRICED: Tone.DOUBT}


@document_of.register(DiffReport)
def diff_view(report: DiffReport, verbose: bool) -> Iterator[Content]:
    yield pass_or_fail(report.passed, _summary(report))
    yield finding_sections(finding for finding in report.findings if _stops(finding))
    yield _not_simulated(report)
    in_full = len(report.differences) if verbose else _MOST_IN_FULL
    yield (_difference(difference, verbose) for difference in report.differences[:in_full])
    yield _by_title(report.differences[in_full:])
    yield finding_sections(finding for finding in report.findings if not _stops(finding))

    tried = {
        "on the edges": report.tried.edges,
        f"drawn with `--seed {report.seed}`": report.tried.drawn,
        "given": report.tried.given,
    }
    yield footer(
        [
            Labelled("old", [_describe_side(report.old, report.new)]),
            Labelled("new", [_describe_side(report.new, report.old)]),
            Labelled("tried", [listed(f"{count} {how}" for how, count in tried.items() if count)]),
            inputs_read(report.sources) if verbose else None,
        ],
        Labelled("assumed", report.assumptions),
        Labelled("not compared", report.not_compared),
    )
    yield _next_command(report)


def _by_title(differences: Sequence[Difference]) -> Section | None:
    if not differences:
        return None
    rows = [f"{found.change}: {found.title}" for found in differences[:_MOST_BY_TITLE]]
    note = Note("Further kinds, which -v shows in full:", rows=rows)
    return Section([Remark(note, is_alone=True), rows_left_out(len(differences) - len(rows))])


def _stops(finding: Finding) -> bool:
    return finding.code in NOT_RUNNING and finding.severity is Severity.ERROR


def _difference(difference: Difference, verbose: bool) -> Iterator[Content]:
    change, is_lost = difference.change, difference.change is Change.LOST
    sides = [
        Entry(["old"], _describe(difference.old, is_worse=False)),
        Entry(["new"], _describe(difference.new, is_worse=is_lost)),
    ]
    headline = Headline(change.upper(), difference.title, _TONES[change])
    yield Section([headline, Indented(sides)], Rank.ERROR if is_lost else Rank.WARNING)

    if change is Change.REPRICED:
        yield Indented(Paragraph(_about_the_price(difference)))
    if difference.other_keys:
        yield Remark(Note("the same with:", difference.other_keys))
    if names := difference.given_orders:
        shown = list(names if verbose else names[:_MOST_NAMED])
        if unnamed := len(names) - len(shown):
            shown.append(f"and {unnamed} more, which -v names")
        yield Remark(Note(f"it affects {len(names)} of the given orders:", shown))
    if is_lost:
        yield Indented(finding_sections(_causes(difference.new)))
    if difference.sdl:
        yield Indented(sdl_section(difference.sdl, difference.saved_as))


def _next_command(report: DiffReport) -> Content:
    first = next((difference for difference in report.differences if difference.sdl), None)
    if first is None or first.sdl is None:
        return None
    path = not_an_option(first.saved_as or first.sdl.name)
    command = shlex.join(["akash-sim", "bid", path, *report.new.arguments])
    how = "" if first.saved_as else "save an SDL, or pass `--save DIR`, and "
    note = Note(f"For the whole answer and its fixes, {how}run:", [command])
    return Section(Remark(note, is_alone=True))


def _summary(report: DiffReport) -> str:
    if report.stops_provider:
        return "Every order is lost: the provider cannot start with the new values"
    tried, keys = counted(report.tried.total, "order"), len(report.not_simulated)
    summary = f"No difference in {tried}"
    if report.differences:
        counts = [f"{report.count(change)} {change}" for change in Change if report.count(change)]
        kinds = counted(len(report.differences), "kind")
        summary = f"{kinds} of difference in {tried}: {', '.join(counts)}"
    elif keys:
        summary = f"{tried} are decided alike"
    if report.differences and report.passed:
        summary += ", none lost"
    if keys:
        summary += f"; {counted(keys, 'changed key')} {'is' if keys == 1 else 'are'} not simulated"

    if report.exceeds_price_limit:
        return f"{summary}; {_beyond_the_limit(report)}"
    if not report.passed and not report.count(Change.LOST):
        return f"{summary}; --strict allows none"
    return summary


def _beyond_the_limit(report: DiffReport) -> str:
    largest, limit = (
        report.largest_price_change or Decimal(0),
        report.max_price_change or Decimal(0),
    )
    if abs(largest) <= limit:
        return "a price cannot be held against --max-price-change, as it is not known"
    return f"a price moves by {largest:+.2f}%, and --max-price-change allows {plain(limit)}%"


def _not_simulated(report: DiffReport) -> Section | None:
    if not report.not_simulated:
        return None
    rows = (f"`{key.name}` is {key.change}" for key in report.not_simulated)
    note = Note("These keys differ, and their effect is not simulated, so check them:", rows=rows)
    return Section(Remark(note, is_alone=True), Rank.WARNING)


def _causes(result: SideResult) -> list[Finding]:
    """Return the errors, or for a verdict that has become unknown, the notes."""
    errors = [finding for finding in result.findings if finding.severity is Severity.ERROR]
    return errors or [finding for finding in result.findings if finding.severity is Severity.NOTE]


def _describe(result: SideResult, is_worse: bool) -> str:
    if result.group is None:
        return f"the SDL is refused: {result.refusal[0].message}"
    group, price = result.group, result.price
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
    percent = percent_change(old, new)
    by = (
        ""
        if percent is None
        else f", and this order's by {percent:+.1f}%"
        if part
        else f" by {percent:+.1f}%"
    )
    return f"{subject} has changed{by}. An order with a ceiling between the two prices is {fate}."


def _describe_side(side: Configuration, other: Configuration) -> str:
    client = f", client {side.client.version}" if side.client != other.client else ""
    verdicts = []
    if side.bids or not side.unknowns:
        verdicts.append(f"bids on {side.bids}")
    if side.unknowns:
        verdicts.append(f"might bid on {side.unknowns}")
    return f"{side.name}, provider {side.provider.version}{client}: {listed(verdicts)}"
