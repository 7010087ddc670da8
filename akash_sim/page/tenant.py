"""The answers to "will it get bids?": an SDL's own findings, and how the market takes it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TypedDict

from attrs import evolve

import akash_sim
from akash_sim.commands.lint.clients import marks_of_a_paste
from akash_sim.commands.lint.files import find_sdls
from akash_sim.commands.market.offers_view import (
    AGAINST_THE_CEILING,
    ceilings_section,
    describe_room,
)
from akash_sim.commands.market.report import (
    Candidate,
    MarketProvider,
    MarketReport,
    OrderView,
    Tally,
)
from akash_sim.commands.market.view import changes_section, funnel_table, tally_bar
from akash_sim.diagnose import quotes
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code, InputError, usage
from akash_sim.model.money import UACT, Coin
from akash_sim.model.provider import Provider
from akash_sim.model.wording import counted
from akash_sim.output.document import Content, Headline, Labelled, Paragraph, Table, Tone
from akash_sim.output.html import figure, tone_class
from akash_sim.output.markup import Html, Parts, sentence, tag
from akash_sim.output.sections import finding_sections, fix_section, price_bar
from akash_sim.page.answer import Answer, folded
from akash_sim.source.text import Source

_MOST_OFFERS = 8
_MARGIN = Decimal("1.04")  # so that the mark of a ceiling above every price stays on the scale


class Sent(TypedDict):
    """How an SDL goes to the chain."""

    via_console: bool
    trial: bool


def findings_answer(sdl: Source) -> Answer:
    _check_is_an_sdl(sdl)
    report = akash_sim.lint(sdl, ignore=[Code.CEILING_TOO_LOW])  # the quotes tell that better
    (file,) = report.files
    answer = Answer([report], marked=file.findings)
    if not file.findings:
        return answer.showing(tag("p.clear", "Console and the command line both accept this SDL."))
    fixes = (fix_section(fix, "tested fix") for fix in file.fixes)
    return answer.showing(answer.write([fixes, finding_sections(file.findings)]))


def market_answer(sdl: Source, sent: Sent, providers: Sequence[Provider], advises: bool) -> Answer:
    _check_is_an_sdl(sdl)
    try:
        report = akash_sim.who_bids(sdl.text, providers, changes=advises, **sent)
    except InputError as error:
        marks = marks_of_a_paste(sdl)
        raise InputError(marks) if marks else error from None
    answer = Answer([report])
    groups = [_Group(answer, report, view).parts() for view in report.by_order]
    # Those with a line in the SDL already stand below the editor.
    others = (finding for finding in report.findings if not finding.span)
    assumed = answer.write(Labelled("assumed", report.assumptions))
    return answer.showing(groups, answer.write(finding_sections(others)), tag("section", assumed))


def _check_is_an_sdl(sdl: Source) -> None:
    if not sdl.text.strip():
        raise usage("the editor is empty", "paste your SDL, or choose an example")
    find_sdls([sdl], only_sdls=False)


class _Group:
    """Draws the market as one placement group meets it."""

    def __init__(self, answer: Answer, report: MarketReport, view: OrderView) -> None:
        self._answer, self._report, self._view = answer, report, view
        self._order = view.listing.order
        self._online = [seller for seller in report.sellers if seller.is_online]
        self._seen = [found for found in view.candidates if not self._is_unseen(found)]
        self._hopeful = [found for found in self._seen if not found.cell.is_out]
        self._likely = [
            found
            for found in self._hopeful
            if found.passes_all_but_price and Verdict.BID in (found.cell.verdict, found.cell.likely)
            if self._order.denom == UACT  # else the ceiling is only a guess
        ]

    def parts(self) -> Iterator[Parts]:
        view, write = self._view, self._answer.write
        yield write(self._verdict())
        # With no bid in sight, what would draw one comes first.
        yield None if self._hopeful else self._advice()
        if self._online:
            yield tag("h3", "How many providers meet each requirement"), write(self._funnel())
        yield self._offers()
        if any(ceiling.total.amount > self._order.ceiling.amount for ceiling in view.ceilings):
            yield tag("h3", "Which ceiling draws how many bids"), write(ceilings_section(view))
        yield self._declines()
        yield self._advice() if self._hopeful else None

    def _advice(self) -> Html:
        view = self._view
        advice: Content = changes_section(view.changes, "changes to the SDL", "provider", True)
        if not view.is_searched:
            advice = Paragraph(
                "Looking for changes that would draw more bids\N{HORIZONTAL ELLIPSIS}"
            )
        elif not advice and not self._hopeful:
            advice = Paragraph("No small change to the SDL was found to draw a bid.")
        return tag("div.advice", self._answer.write(advice))

    def _funnel(self) -> Table:
        """Return the funnel. No price in a snapshot is certain, so its last row goes by quotes."""
        prices = Gate.MAX_PRICE.equivalent_gates
        stages = (stage for stage in self._view.funnel if stage.gate not in prices)
        table = funnel_table(stages, len(self._online))
        likely = Tally(len(self._likely), len(self._hopeful) - len(self._likely))
        last = "likely within your ceiling", "", tally_bar(likely, len(self._online))
        return evolve(table, rows=[*table.rows, last])

    def _is_unseen(self, candidate: Candidate) -> bool:
        return bool(candidate.hidden and self._order.via_console)

    def _verdict(self) -> Iterator[Content]:
        likely, hopeful = len(self._likely), len(self._hopeful)
        label, tone, count, does = "LIKELY", Tone.GOOD, str(likely), "will likely bid"
        if hopeful and not likely:
            label, tone, count, does = "MAYBE", Tone.DOUBT, str(hopeful), "might bid"
        elif not hopeful:
            label, tone, count = "NO BIDS", Tone.BAD, "None"
        does += f", and {hopeful - likely} more might" if 0 < likely < hopeful else ""
        group = f"{self._order.name}: " if self._report.by_order[1:] else ""
        yield Headline(
            label, f"{group}{count} of {counted(len(self._online), 'provider')} {does}", tone
        )

        said = []
        ceiling = f"${quotes.monthly(Coin(self._order.ceiling.amount, UACT)):,} a month"
        if self._order.denom == UACT:
            said.append(f"Your ceiling is {ceiling}.")
        else:
            said.append(
                f"The chain takes only `{UACT}`; if you write that, your ceiling is {ceiling}."
            )
        if asks := next((found.cell.asks for found in self._seen if found.cell.asks), None):
            said.append(f"The lowest quote is {quotes.cost(*asks, 0)}.")
        if unseen := len(self._view.candidates) - len(self._seen):
            said.append(f"Console would hide the bids of {counted(unseen, 'provider')}.")
        yield Paragraph(" ".join(said))

    def _offers(self) -> Parts:
        candidates = self._view.candidates
        if not candidates:
            return None
        highs = [found.cell.asks[1].amount for found in candidates if found.cell.asks]
        dearest, ceiling = max(highs, default=Decimal(0)), self._order.ceiling.amount
        # A ceiling far above every price would squeeze the bars.
        is_marked = ceiling <= 2 * dearest
        scale = _MARGIN * max(dearest, ceiling if is_marked else 0)
        rows = [self._offer(found, scale, is_marked) for found in candidates]

        about = "Prices are learnt from each provider's past bids."
        about += " The line marks your ceiling." if is_marked else ""
        shown, more = rows[:_MOST_OFFERS], rows[_MOST_OFFERS:]
        return [
            tag("h3", "Who might bid, the cheapest first"),
            tag("p.aside", about),
            tag("div.offers", shown, folded(f"{len(more)} more", more) if more else None),
        ]

    def _offer(self, candidate: Candidate, scale: Decimal, is_marked: bool) -> Html:
        cell = candidate.cell
        tone, against = AGAINST_THE_CEILING[cell.likely]
        facts = [quotes.evidence(cell.quote) if cell.quote else "", describe_room(candidate)]
        price, bar = "no price is known", None
        if cell.asks:
            low, high = cell.asks
            price = quotes.cost(low, high, cell.quote.gpus if cell.quote else 0) + against
            drawn = price_bar(low.amount, high.amount, scale)
            bar = figure(
                evolve(drawn, limit=_on(scale, self._order.ceiling) if is_marked else None)
            )
        if candidate.hidden:
            tone = Tone.BAD if self._is_unseen(candidate) else tone
            facts.insert(0, candidate.hidden.message)
        return tag(
            f"div.offer.{tone_class(tone)}",
            self._button(candidate.seller),
            tag("span.price", price),
            bar,
            tag("p.aside", sentence("; ".join(filter(None, facts)))),
        )

    def _declines(self) -> Iterator[Parts]:
        by_blocker = defaultdict(list)
        for miss in self._view.near_misses:
            by_blocker[miss.blocker].append(miss.seller)
        if by_blocker:
            yield tag("h3", "Near misses")
        for blocker, sellers in sorted(by_blocker.items(), key=lambda item: -len(item[1])):
            yield tag("p", "Stopped only because the order asks for ", sentence(blocker))
            yield self._buttons(sellers)

        named = {found.seller for found in self._view.candidates}.union(*by_blocker.values())
        if rest := [seller for seller in self._online if seller not in named]:
            yield folded(
                f"{counted(len(rest), 'other provider')} would not bid", self._buttons(rest)
            )

    def _buttons(self, sellers: Sequence[MarketProvider]) -> Html:
        return tag("div.names", map(self._button, sellers))

    def _button(self, seller: MarketProvider) -> Html:
        group = self._report.listings.index(self._view.listing)
        choice = f"{group} {self._report.sellers.index(seller)}"
        return tag("button.name", seller.name, data_choice=choice, aria_haspopup="dialog")


def _on(scale: Decimal, price: Coin) -> int:
    return price_bar(price.amount, price.amount, scale).full
