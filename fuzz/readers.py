"""Fuzz a reader with atheris, starting from its samples: `python fuzz/readers.py TARGET SECONDS`.

Whatever the input, it must be refused with `InputError` or else be reported, and written to a
snapshot that can be read again. An input that fails is left in the current folder.
"""

import io
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["akash_sim"]):
    import akash_sim
    from akash_sim import InputError, Source
    from akash_sim.inputs.read import read_inputs
    from akash_sim.source import files
    from akash_sim.source.text import UnreadableError

SAMPLES = Path(__file__).parent.parent / "tests" / "samples"
SDL, VALUES, STATUS = (
    Source(name, (SAMPLES / name).read_text())
    for name in ("deploy.yaml", "provider-helm.yaml", "status-grpc.json")
)
PASTE = b"Look:\n```sh\nroot@node1:~# kubectl get \\\n x\n\x1b[1m%s\n```\nPS C:\\> \n"


def shown(ask, *sources):
    try:
        report = ask(*sources)
    except InputError as error:
        report = error
    akash_sim.to_text(report, verbose=True)
    akash_sim.to_json(report)
    return report


def of_a_provider(data):
    source = Source("input", data.decode(errors="replace"))
    report = shown(akash_sim.inventory, source)
    if not isinstance(report, InputError):
        akash_sim.inventory(Source("snapshot", report.snapshot()))


def with_a_decision(data):
    of_a_provider(data)
    shown(akash_sim.bid, SDL, VALUES, Source("input", data.decode(errors="replace")))


def of_orders(data):
    shown(akash_sim.bid, Source("input", data.decode(errors="replace")), VALUES, STATUS)


def as_a_long_list(data):
    files._CHUNK = 64  # so that a short list is read as a long one is
    with suppress(InputError, UnreadableError):
        read_inputs(files.load("input", io.BytesIO(data)))


TARGETS = {
    "describe": (of_a_provider, ["kubectl-describe-*"]),
    "labels": (of_a_provider, ["kubectl-nodes-labels*"]),
    "nvidia-smi": (of_a_provider, ["nvidia-smi*", "device-plugin*"]),
    "pci": (of_a_provider, ["lspci*", "psutil*"]),
    "pastes": (of_a_provider, ["status-rest.json", "query-audit-get.txt", "lspci-nn.txt"]),
    "long-list": (as_a_long_list, ["kubectl-nodes.json"]),
    "dumps": (with_a_decision, ["status-rest*", "inventory-[ro]*", "console-*", "query-[ap]*"]),
    "orders": (of_orders, ["query-order-get*"]),
}


def main(name, seconds):
    target, patterns = TARGETS[name]
    with tempfile.TemporaryDirectory() as corpus:
        for path in (path for pattern in patterns for path in SAMPLES.glob(pattern)):
            copy = Path(shutil.copy(path, corpus))
            if name == "pastes":
                copy.write_bytes(PASTE % path.read_bytes())
        options = [f"-max_total_time={seconds}", "-timeout=10", "-print_final_stats=1"]
        atheris.Setup([sys.argv[0], *options, corpus], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
