"""Time and peak memory of `logs` on 1 GB, in each style, with no two orders alike."""

import re
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from inputs import COMMAND, SAMPLES, measured

SIZE = 10**9
STYLES = {
    "Tendermint": "logs/log-tendermint.txt",
    "console, with colour": "logs/log-console-ansi.txt",
    "0.16.5 JSON, `info`": "running/log-json-info.jsonl",
    "0.16.5 JSON, `debug`": "running/log-json-debug.jsonl",
    "0.16.5 JSON, leases": "running/log-leases-debug.jsonl",
    "0.16.5 plain, colour": "running/log-plain-colour-info.txt",
    "0.16.5 plain, `debug`": "running/log-plain-debug.txt",
}


def write(sample, path, size):
    """The sample over and over, with new dseqs and new figures. Returns the number of orders."""
    text = (SAMPLES / sample).read_text()
    orders = len(set(re.findall("24000[0-9]{3}", text)))
    template = re.sub(r"\b2[34][09][0-9]{3}(?=[0-9]{2}\b)", "<dseq>", text)
    template = re.sub("4294967296|7146524672", "<bytes>", template)
    with path.open("w") as log:
        copies = size // len(text) + 1
        for number in range(copies):
            copy = template.replace("<dseq>", str(240_001 + number))
            log.write(copy.replace("<bytes>", str(2**32 + number)))
    return copies * orders


def summarised(sample, size):
    """The orders, the seconds and the peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "provider.log"
        orders = write(sample, path, size)
        output, seconds, megabytes = measured([COMMAND, "logs", path], expected=0)
    if not output.startswith(f"LOG  {orders:,} orders"):
        sys.exit(f"{sample}: not all {orders:,} orders were counted")
    return orders, seconds, megabytes


def main():
    size = int(float(sys.argv[1])) if sys.argv[1:] else SIZE
    rows = []
    for style, sample in STYLES.items():
        _, for_a_tenth, _ = summarised(sample, size // 10)
        orders, seconds, megabytes = summarised(sample, size)
        figures = f"{seconds:.1f} s", f"{megabytes:.0f} MB", f"{seconds / for_a_tenth:.1f} times"
        rows.append((style, f"{size / 1e6:,.0f} MB", f"{orders:,}", *figures))
    headers = ["Log", "Size", "Orders", "Time", "Peak memory", "Against a tenth of it"]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
