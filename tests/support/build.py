"""Small SDLs and providers for tests, and the ways to run them."""

import json
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

import akash_sim
from akash_sim import InputError, Source
from akash_sim.cli import app

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
RECORDINGS = ROOT / "tests" / "recordings"
GPU_KEY = "capabilities/gpu/vendor/nvidia/model/"
GPU_LABEL = "akash.network/capabilities.gpu.vendor.nvidia.model."

# A run of each command, from the root of the checkout.
RUNS = [
    "bid sdl_examples/a100-40gi.yaml provider_examples/ram-token-missing.yaml",
    "bid sdl_examples/web.yaml provider_examples/small-cluster.yaml",
    "order sdl_examples/database.yaml",
    "lint sdl_examples",
    "market examples/h100.yaml examples/market.json",
    "price examples/h100.yaml examples/market.json",
    "inventory provider_examples/small-cluster.yaml",
    "check provider_examples/ram-token-missing.yaml",
    "attributes provider_examples/ram-token-missing.yaml",
    "market sdl_examples/a100-40gi.yaml market_examples",
    "market sdl_examples provider_examples/ram-token-missing.yaml",
    "market sdl_examples market_examples",
    "logs tests/samples/logs/log-console.txt",
    "logs tests/samples/logs/log-console.txt --order 24000103",
    "diff provider_examples/ram-token-fixed.yaml provider_examples/ram-token-missing.yaml --seed 1"
    " --draws 0",
    "test tests/stored/scenario-1.yaml --draws 0",
    "ray ray_examples/num-gpus.yaml --train-workers 3 --resources CPU=3,GPU=1",
    "ray ray_examples/num-gpus.yaml --sdl",
]


def service(*, cpu=1, memory="1Gi", volumes=(), gpus=0, cards=(), count=1, amount=100_000, **more):
    """`more` may hold `interconnect`, `arch`, `tee` and `ip`."""
    resources = {
        "cpu": {"units": cpu},
        "memory": {"size": memory},
        "storage": [{"size": "1Gi"}, *volumes],
    }
    if "arch" in more:
        resources["cpu"]["attributes"] = {"arch": more["arch"]}
    if gpus or cards:
        models = [{"model": card} if isinstance(card, str) else card for card in cards]
        resources["gpu"] = {
            "units": gpus or 1,
            "attributes": {"vendor": {"nvidia": models or None}},
        }
    if "interconnect" in more:
        resources["gpu"]["attributes"]["interconnect"] = more["interconnect"]
    return {"resources": resources, "count": count, "amount": amount, **more}


def volume(size, storage_class, name="data"):
    attributes = {"persistent": storage_class != "ram", "class": storage_class}
    return {"name": name, "size": size, "attributes": attributes}


def sdl(*, attributes=None, signed_by=None, denom="uact", min_window=None, **services):
    services = services or {"app": service()}
    placement = {
        "attributes": attributes or {},
        "signedBy": signed_by or {},
        "pricing": {
            name: {"denom": denom, "amount": each["amount"]} for name, each in services.items()
        },
    }
    document = {
        "version": "2.1",
        "services": {name: _declared(each) for name, each in services.items()},
        "profiles": {
            "compute": {name: {"resources": each["resources"]} for name, each in services.items()},
            "placement": {"dcloud": placement},
        },
        "deployment": {
            name: {"dcloud": {"profile": name, "count": each["count"]}}
            for name, each in services.items()
        },
        "endpoints": {each["ip"]: {"kind": "ip"} for each in services.values() if "ip" in each},
    }
    if min_window:
        document["reclamation"] = {"min_window": min_window}
    return dump(document)


def _declared(spec):
    route = {"global": True, **({"ip": spec["ip"]} if "ip" in spec else {})}
    declared = {"image": "app", "expose": [{"port": 80, "to": [route]}]}
    if "tee" in spec:
        declared["params"] = {"tee": spec["tee"]}
    return declared


def node(name="a", *, cpu=16, memory="64Gi", cards=(), classes=(), **more):
    """A card is `model` or `(model, ram, interface, count)`."""
    described = [(card, "80Gi", "sxm", 4) if isinstance(card, str) else card for card in cards]
    return {
        "name": name,
        "gpus": [
            dict(zip(("model", "ram", "interface", "count"), c, strict=True)) for c in described
        ],
        "storage_classes": list(classes),
        "allocatable": {"cpu": cpu, "memory": memory, "ephemeral-storage": "1Ti"},
        "allocated": {},
        **more,
    }


def provider(*nodes, sells=(), attributes=None, storage=None, ips=None, **values):
    """`sells` are GPU keys after `model/`. Each pool, and `ram`, is advertised."""
    advertised = {GPU_KEY + key: True for key in sells}
    for slot, name in enumerate([*(storage or ()), "ram"]):
        advertised[f"capabilities/storage/{slot}/class"] = name
        advertised[f"capabilities/storage/{slot}/persistent"] = name != "ram"
    pools = {name: {"allocatable": size, "allocated": 0} for name, size in (storage or {}).items()}
    cluster = {"nodes": list(nodes or [node()]), "storage": pools, "leased_ips": ips}
    return dump({"attributes": advertised | (attributes or {}), "cluster": cluster, **values})


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data):
        return True


def dump(document):
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False)


def bid(sdl_text, provider_text, **options):
    sources = Source("deploy.yaml", sdl_text), Source("provider.yaml", provider_text)
    return akash_sim.bid(*sources, **options)


def decide(sdl_text, provider_text, **options):
    """The report on the only group."""
    (group,) = bid(sdl_text, provider_text, **options).groups
    return group


def order(text, **options):
    return akash_sim.order(Source("deploy.yaml", text), **options)


def inventory(text, **options):
    return akash_sim.inventory(Source("provider.yaml", text), **options)


def faults(read, *arguments, **options):
    """The errors for which `read` refuses its input."""
    with pytest.raises(InputError) as refusal:
        read(*arguments, **options)
    return [finding for finding in refusal.value.findings if finding.severity == "error"]


def codes(report):
    return [finding.code for finding in report.findings]


def words(report, **options):
    """The text with its wrapping undone."""
    return " ".join(akash_sim.to_text(report, **options).split())


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, [str(each) for each in arguments], stdin, catch_exceptions=False)


def cases(name):
    loaded = map(json.loads, (RECORDINGS / name).read_text(encoding="utf-8").splitlines())
    return [pytest.param(case, id=case["id"]) for case in loaded]


def sample(name):
    return Source(name, (SAMPLES / name).read_text())


def edited(name, change):
    """A sample as indented JSON, after `change` has been made to its content."""
    content = yaml.safe_load(sample(name).text)
    change(content)
    return Source(name, json.dumps(content, indent=1))


def given(*files):
    """Each is the name of a sample, a `Source`, or the text of a provider file."""
    return [
        each
        if isinstance(each, Source)
        else sample(each)
        if ":" not in each
        else Source(f"file-{number}.yaml", each)
        for number, each in enumerate(files)
    ]


def known(*files, **options):
    return akash_sim.inventory(*given(*files), **options)


def nodes_of(*files, **options):
    return {node.name: node for node in known(*files, **options).provider.cluster.nodes}


def outcome(*files, **options):
    """The report on the only group."""
    (group,) = akash_sim.bid(*given(*files), **options).groups
    return group
