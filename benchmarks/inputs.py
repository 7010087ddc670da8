"""Time and peak memory of the whole process on large inputs, and on inputs past the limits."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml
from tabulate import tabulate

SAMPLES = Path(__file__).parent.parent / "tests" / "samples"
COMMAND = Path(sys.executable).with_name("akash-sim")
NODES = 10_000
POD_BYTES = 200 * 10**6
DEPTH = 100_000


def sample(name):
    return (SAMPLES / name).read_text()


def copies(text, separator):
    """Of the sample's node `gpu-1`."""
    return separator.join(text.replace("gpu-1", f"gpu-{n}") for n in range(NODES))


def kubectl_list(items):
    return f'{{\n"apiVersion": "v1",\n"items": [\n{items}\n],\n"kind": "List"\n}}\n'


def nodes_as_json():
    node = json.loads(sample("kubectl-nodes.json"))["items"][1]
    return kubectl_list(copies(json.dumps(node, indent=4), ",\n"))


def nodes_as_yaml():
    node = yaml.dump(json.loads(sample("kubectl-nodes.json"))["items"][1:2])
    return f"apiVersion: v1\nitems:\n{copies(node, '')}kind: List\n"


def nodes_described():
    return copies(sample("kubectl-describe-nodes.txt").split("\n\n\n")[1], "\n\n\n")


def grpc_status():
    status = json.loads(sample("status-grpc.json"))
    cluster = status["cluster"]["inventory"]["cluster"]
    nodes = copies(json.dumps(cluster["nodes"][1], indent=2), ",\n")
    cluster["nodes"] = ["NODES"]
    return json.dumps(status).replace('"NODES"', nodes)


def pods(variables, indent):
    """The emoji would make Python hold the whole text at four bytes a character."""
    container = {
        "env": [{"name": f"VARIABLE_{n}", "value": "x" * 40} for n in range(variables)],
        "resources": {"requests": {"cpu": "0", "memory": "1Ki"}},
    }
    pod = {
        "kind": "Pod",
        "metadata": {"name": "app 😀", "namespace": "lease"},
        "spec": {"nodeName": "gpu-1", "containers": [container]},
        "status": {"phase": "Running", "conditions": [{"type": "PodScheduled", "status": "True"}]},
    }
    text = json.dumps(pod, indent=indent, ensure_ascii=False)
    return kubectl_list(",\n".join([text] * (POD_BYTES // len(text))))


def alias_bomb():
    return "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


def alias_bomb_in_braces():
    return "{" + alias_bomb().replace("\n", ",\n") + "}"


WITH_NODES = (SAMPLES / "kubectl-nodes.yaml",)
# What is read, the exit status that shows it was read or refused, and other files to give.
INPUTS = {
    "10,000 nodes, kubectl JSON": (nodes_as_json, 3, ()),
    "10,000 nodes, kubectl YAML": (nodes_as_yaml, 3, ()),
    "10,000 nodes, describe": (nodes_described, 3, ()),
    "10,000 nodes, gRPC status": (grpc_status, 3, ()),
    "pods of 13 kB each": (lambda: pods(70, 4), 3, WITH_NODES),
    "pods of 0.3 kB each": (lambda: pods(0, None), 3, WITH_NODES),
    "alias bomb, YAML": (alias_bomb, 2, ()),
    "alias bomb in JSON's braces": (alias_bomb_in_braces, 2, ()),
    "100,000 levels, YAML": (lambda: "- " * DEPTH, 2, ()),
    "100,000 levels, JSON": (lambda: '{"a":' * DEPTH + "1" + "}" * DEPTH, 2, ()),
    "the same inside a long list": (lambda: kubectl_list("[" * DEPTH * 20), 2, ()),
}


def measure(name, path):
    _, expected, others = INPUTS[name]
    # Another process writes it, since a child starts out with its parent's peak memory.
    subprocess.run([sys.executable, __file__, name, path], check=True)
    files = SAMPLES / "deploy.yaml", SAMPLES / "provider-helm.yaml", path, *others
    _, seconds, megabytes = measured([COMMAND, "bid", *files], expected=expected)
    return name, f"{path.stat().st_size / 1e6:.1f} MB", f"{seconds:.1f} s", f"{megabytes:.0f} MB"


def measured(command, expected):
    """The output, the seconds and the peak megabytes of one run of the command."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != expected:
            sys.exit(f"{command}: exit status {process.returncode}, not {expected}")
        output.seek(0)
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return output.read(), seconds, kilobytes * 1024 / 1e6


def main():
    if sys.argv[1:]:
        name, path = sys.argv[1:]
        Path(path).write_text(INPUTS[name][0](), encoding="utf-8")
        return
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(name, Path(folder) / "input") for name in INPUTS]
    print(tabulate(rows, ["Input", "Size", "Time", "Peak memory"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
