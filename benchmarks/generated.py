"""The orders and providers that the benchmarks decide."""

import json

from akash_sim import Source

GPU_KEY = "capabilities/gpu/vendor/nvidia/model/"
MODELS = {"a100": "80Gi", "h100": "80Gi", "rtx4090": "24Gi"}


def sdl(number=0, model="a100"):
    """Three services of ten replicas in all, with GPUs and volumes. No two numbers are alike."""
    volume = {"name": "data", "size": "20Gi", "attributes": {"persistent": True, "class": "beta3"}}
    gpu = {"units": 1, "attributes": {"vendor": {"nvidia": [{"model": model}]}}}
    small = {"cpu": {"units": f"{1000 + number}m"}, "memory": {"size": "2Gi"}}
    profiles = {
        "db": {**small, "storage": [{"size": "1Gi"}, volume]},
        "model": {**small, "storage": {"size": "50Gi"}, "gpu": gpu},
        "web": {**small, "storage": {"size": "1Gi"}},
    }
    counts = {"db": 2, "model": 4, "web": 4}
    services = {name: {"image": name} for name in counts}
    services["web"]["expose"] = [{"port": 80, "to": [{"global": True}]}]
    services["db"]["params"] = {"storage": {"data": {"mount": "/data"}}}
    prices = {name: {"denom": "uact", "amount": 100_000} for name in counts}
    document = {
        "version": "2.0",
        "services": services,
        "profiles": {
            "compute": {name: {"resources": each} for name, each in profiles.items()},
            "placement": {"dcloud": {"attributes": {"host": "akash"}, "pricing": prices}},
        },
        "deployment": {
            name: {"dcloud": {"profile": name, "count": count}} for name, count in counts.items()
        },
    }
    return Source(f"deploy-{number}.yaml", json.dumps(document))


def provider(nodes, full=0, number=0, alike=True):
    """The first `full` nodes have no CPU free, and if they are `alike`, nothing else either.

    Each provider sells two of the three models.
    """
    models = [name for index, name in enumerate(MODELS) if index != (number + 2) % 3]
    allocatable = {"cpu": 32, "memory": "256Gi", "ephemeral-storage": "1Ti", "nvidia.com/gpu": 2}

    def node(index):
        model = models[index % 2]
        card = {"vendor": "nvidia", "model": model, "ram": MODELS[model], "count": 2}
        used_up = allocatable if alike else {**allocatable, "memory": f"{1024 + index}Mi"}
        return {
            "name": f"node-{index:05}",
            "gpus": [card],
            "allocatable": allocatable,
            "allocated": used_up if index < full else {"cpu": f"{100 + number + index}m"},
        }

    values = {
        "from": f"akash1{number:038}",
        "attributes": {
            "host": "akash",
            "capabilities/storage/1/class": "beta3",
            "capabilities/storage/1/persistent": True,
            **{GPU_KEY + model: True for model in models},
        },
        "price_target_gpu_mappings": "a100=950,h100=1400,rtx4090=250",
        "cluster": {
            "storage": {"beta3": {"allocatable": "10Ti"}},
            "nodes": [node(index) for index in range(nodes)],
        },
    }
    return Source(f"provider-{number}.yaml", json.dumps(values))


def market(orders, providers, nodes=20):
    models = list(MODELS)
    return [
        *(sdl(number, models[number % 3]) for number in range(orders)),
        *(provider(nodes, full=number % nodes, number=number) for number in range(providers)),
    ]
