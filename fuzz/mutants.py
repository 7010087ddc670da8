"""The share of the engine's mutants that the tests kill: `python fuzz/mutants.py [SAMPLE]`."""

import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

MUTMUT = Path(sys.executable).with_name("mutmut")
LEAST_SHARE = 0.9


def run(*names):
    subprocess.run([MUTMUT, "run", "--max-children", "1", *names], check=True)


def results():
    listing = subprocess.check_output([MUTMUT, "results", "--all", "true"], text=True)
    return dict(line.strip().split(": ") for line in listing.splitlines() if ": " in line)


def main():
    run("akash_sim.engine.x_decide__mutmut_1")  # a run of any one generates them all
    names = sorted(results())
    sample = random.Random(1).sample(names, int(sys.argv[1]) if sys.argv[1:] else 300)
    run(*sample)

    outcomes = results()
    counts = Counter(outcomes[name] for name in sample)
    print(*(name for name in sorted(sample) if outcomes[name] != "killed"), sep="\n")
    print(f"{len(sample)} of {len(names)} mutants: {dict(counts)}")
    sys.exit(counts["killed"] < LEAST_SHARE * len(sample))


if __name__ == "__main__":
    main()
