"""A round of `watch` as JSON."""

from akash_sim.commands.watch.report import BidTally, Predicted, WatchChange, WatchReport
from akash_sim.output.json import Json, fields, json_of


@json_of.register(WatchReport)
def _report(report: WatchReport) -> Json:
    return {
        "round": report.number,
        "finished": report.finished.isoformat(timespec="seconds"),
        **fields(report, "owner", "changes", "findings", "sellable"),
        "sources_up": {source.value: is_up for source, is_up in report.sources_up.items()},
        **fields(report, "tally", "bids_covered", "rpc_block_age", "assumptions", "not_checked"),
    }


@json_of.register(WatchChange)
def _change(change: WatchChange) -> Json:
    return fields(change, "kind", "text", "command")


@json_of.register(BidTally)
def _tally(tally: BidTally) -> Json:
    return {
        "orders": [
            {"verdict": verdict, "cause": cause, "count": count}
            for (verdict, cause), count in sorted(tally.orders.items())
        ],
        "bids": {predicted.value: tally.bids[predicted] for predicted in Predicted},
        **fields(tally, "missed", "missed_in_a_row"),
    }
