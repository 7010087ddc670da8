"""Replay real bids in time order, and see how often each fell within the quote made before it.

    python benchmarks/quotes.py BIDS.jsonl

The file has one `{"bid": ...}` on each line, spelt as the chain lists it.
"""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from tabulate import tabulate

from akash_sim import Source
from akash_sim.inputs.read import read_inputs
from akash_sim.model.history import joined
from akash_sim.quotes.estimate import estimate_for
from akash_sim.quotes.learning import learn

# A tenant's order does not come within ten minutes of the last bid, as one probe's orders do.
BLOCKS_APART = 100


def replay(bids):
    """Yield each bid with the estimate that its provider's earlier bids gave."""
    by_provider = defaultdict(list)
    for bid in bids:
        earlier = [
            old for old in by_provider[bid.provider] if old.height <= bid.height - BLOCKS_APART
        ]
        yield bid, estimate_for([bid.shape], learn(earlier, {})) if earlier else None
        by_provider[bid.provider].append(bid)


def main():
    lines = Path(sys.argv[1]).read_text().splitlines()
    listing = Source("bids", json.dumps({"bids": [json.loads(line) for line in lines]}))
    results = list(replay(joined([read_inputs(listing)[0].content]).bids))

    quoted = [(float(bid.price), estimate) for bid, estimate in results if estimate]
    held = sum(estimate.low <= price <= estimate.high for price, estimate in quoted)
    widths = [estimate.high / estimate.low for _, estimate in quoted]
    rows = [
        ("bids", len(results)),
        ("with a quote", len(quoted)),
        ("called exact", sum(estimate.is_exact for _, estimate in quoted)),
        ("within it", f"{held} ({held / len(quoted):.0%})"),
        ("median of high over low", f"{statistics.median(widths):.1f}"),
    ]
    print(tabulate(rows, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
