"""Choose the market that the site is published with: a fresh snapshot, or the last good one.

Usage: market.py SITE_URL FILE. Further arguments go to `akash-sim market --live`.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import httpx

EXAMPLE = Path(__file__).parent.parent / "examples" / "market.json"
COMMAND = Path(sys.executable).with_name("akash-sim")


def published(site: str) -> bytes | None:
    """Return the site's snapshot, or None if it has none yet. Any other failure is raised."""
    answer = httpx.get(f"{site.rstrip('/')}/market.json", follow_redirects=True, timeout=60)
    return None if answer.status_code == 404 else answer.raise_for_status().content


def coverage(snapshot: dict[str, Any]) -> tuple[int, int]:
    """Count the providers whose nodes are known, and those whose prices are."""
    clusters = (entry["file"].get("cluster", {}) for entry in snapshot["providers"])
    return sum("nodes" in cluster for cluster in clusters), len(snapshot["prices"])


def is_good(fresh: bytes, last: bytes | None) -> bool:
    """Tell whether a snapshot knows at least half of what the last real one did.

    `akash-sim` saves what it could get, and that is little when the chain or the network is down.
    """
    before = json.loads(last) if last else {"invented": True}
    least = (1, 1) if before["invented"] else (max(1, count // 2) for count in coverage(before))
    return all(now >= then for now, then in zip(coverage(json.loads(fresh)), least, strict=True))


def main(site: str, file: str, *flags: str) -> None:
    path, last = Path(file), published(site)
    saving = subprocess.run([COMMAND, "market", "--live", f"--save={path}", *flags], check=False)
    if saving.returncode == 0 and is_good(path.read_bytes(), last):
        return
    kept = "last good" if last else "invented"
    print(f"::warning::The market could not be fetched, so the {kept} one is published.")
    if last:
        path.write_bytes(last)
    else:
        shutil.copyfile(EXAMPLE, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
