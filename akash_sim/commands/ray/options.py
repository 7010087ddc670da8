"""A demand from options: resources and a count, bundles and a strategy, or Ray Train's workers."""

import re
from collections.abc import Mapping, Sequence

from akash_sim.commands.ray.cluster import CPU, DETECTED_TYPE, GPU, MAX_BUNDLES, Demand, Strategy
from akash_sim.commands.ray.stated import is_amount, parse_amount
from akash_sim.model.finding import usage
from akash_sim.model.wording import ticked
from akash_sim.records import frozen

Resources = str | Mapping[str, float]
"""Amounts by name. A text is written as in `CPU=1,GPU=0.5`, or as JSON."""

_PAIR = re.compile(r"""\s*["']?([^\s="'{}\[\]]+?)["']?\s*(?:=|:(?=[^:=]*$))\s*([^\s=]+)\s*""")
_TIMES = re.compile(r"(.*?)\s*\*\s*([0-9]{1,30})\s*")
_ACCELERATOR_SHARE = 0.001
_MAX_COUNT = 10**9
_ONE_BUNDLE_EACH = "for several bundles, repeat `--bundle`"

# What Ray Train adds for its coordinator, under the first release that does so.
# Train V2, which has none, is the default since October 2025 (ray-project/ray, pull 57857).
_OWN_BUNDLE = "1 CPU for its coordinator, as a bundle of its own"
_IN_THE_FIRST = "1 CPU for its coordinator, in the first worker's bundle"
_COORDINATORS = {(0, 0): _OWN_BUNDLE, (2, 12): _IN_THE_FIRST, (2, 51): "nothing for a coordinator"}
_LATEST = "2.61.0"


@frozen(kw_only=True)
class RayDemand:
    """A demand to put to the cluster, in place of any in the files."""

    resources: Resources | None = None  # of one task or actor, or of one of Train's workers
    count: int | None = None
    accelerator_type: str | None = None
    bundles: Sequence[Resources] = ()  # a text may end in `*N`
    strategy: str | None = None
    train_workers: int | None = None
    use_gpu: bool = False
    ray_version: str | None = None  # for Train; else the manifest's


def demand_of(asked: RayDemand, ray_version: str | None) -> tuple[Demand, list[str]]:
    """Return the demand, and what had to be assumed. Raises `InputError`."""
    _check(asked)
    resources, model = _amounts(asked.resources or {}), asked.accelerator_type
    marker = {DETECTED_TYPE + model: _ACCELERATOR_SHARE} if model else {}
    strategy = Strategy((asked.strategy or Strategy.PACK).upper())
    if asked.bundles:
        runs = list(map(_bundle_and_count, asked.bundles))
        _within_the_limit(sum(count for _, count in runs))
        bundles = [bundle | marker for bundle, count in runs for _ in range(count)]
        return Demand(asked=tuple(bundles), strategy=strategy), []
    if asked.train_workers is None:
        task = Demand(asked=({CPU: 1, **resources, **marker},), count=asked.count or 1)
        one_cpu = "1 CPU, which Ray gives work that names no number of them"
        return task, [] if CPU in resources else [one_cpu]

    _within_the_limit(asked.train_workers)
    worker = ({GPU: 1.0} if asked.use_gpu else {}) | resources or {CPU: 1.0}
    version = asked.ray_version or ray_version or _LATEST
    bundles, coordinator = [worker | marker] * asked.train_workers, _coordinator(version)
    if coordinator == _OWN_BUNDLE:
        bundles.insert(0, {CPU: 1})
    elif coordinator == _IN_THE_FIRST:
        bundles[0] = {**bundles[0], CPU: worker.get(CPU, 0) + 1}
    assumed = f"Ray Train {version} adds {coordinator}"
    return Demand(asked=tuple(bundles), strategy=strategy), [assumed]


def _check(asked: RayDemand) -> None:
    if isinstance(asked.bundles, str | Mapping):
        raise TypeError("`bundles` is a list: put one bundle in brackets too")
    is_train = asked.train_workers is not None
    if asked.bundles and (asked.resources or is_train):
        raise usage("give `--bundle`, or else `--resources` or `--train-workers`")
    if asked.count is not None and (asked.bundles or is_train):
        raise usage("`--count` is for tasks and actors; end a bundle in `*N` for several")
    if asked.strategy and not (asked.bundles or is_train):
        raise usage("`--strategy` needs `--bundle` or `--train-workers`")
    if (asked.use_gpu or asked.ray_version) and not is_train:
        raise usage("`--use-gpu` and `--ray-version` need `--train-workers`")
    if any(count is not None and count < 1 for count in (asked.count, asked.train_workers)):
        raise usage("`--count` and `--train-workers` must be at least 1")
    if (asked.count or 0) > _MAX_COUNT:
        raise usage(f"the limit for `--count` is {_MAX_COUNT:,}")
    if asked.strategy and asked.strategy.upper() not in list(Strategy):
        raise usage(f"`--strategy` must be {ticked(Strategy, 'or')}")


def _within_the_limit(bundles: int) -> None:
    if bundles > MAX_BUNDLES:
        raise usage(f"the limit is {MAX_BUNDLES:,} bundles")


def _bundle_and_count(bundle: Resources) -> tuple[dict[str, float], int]:
    times = _TIMES.fullmatch(bundle) if isinstance(bundle, str) else None
    return (_amounts(times[1]), int(times[2])) if times else (_amounts(bundle), 1)


def _amounts(resources: Resources) -> dict[str, float]:
    if not isinstance(resources, str):
        if odd := [name for name, amount in resources.items() if not is_amount(amount)]:
            raise usage(f"the amount of {ticked(odd)} must be a number")
        return dict(resources)
    items = (item for item in resources.strip().strip("{}").split(",") if item.strip())
    amounts = {}
    for item in items:
        pair = _PAIR.fullmatch(item)
        amount = parse_amount(pair[2]) if pair else None
        if pair is None or amount is None:
            message = f"`{item.strip()[:80]}` is not a resource with an amount, such as `GPU=0.5`"
            raise usage(message, _how_to_write(item))
        if pair[1] in amounts:
            raise usage(f"`{pair[1]}` is given twice", _ONE_BUNDLE_EACH)
        amounts[pair[1]] = amount
    return amounts


def _how_to_write(item: str) -> str:
    if "[" in item or "{" in item:
        return _ONE_BUNDLE_EACH
    if "accelerator_type" in item:
        return "a GPU model goes in its own option, as in `--accelerator-type A100`"
    return "put commas between them, and a size in bytes or as in `CPU=1,memory=16Gi`"


def _coordinator(version: str) -> str:
    found = re.match(r"v?([0-9]{1,4})\.([0-9]{1,4})", version)
    if found is None:
        raise usage("Ray's version must be such as `2.12.0`: give it with `--ray-version`")
    release = int(found[1]), int(found[2])
    return _COORDINATORS[max(first for first in _COORDINATORS if first <= release)]
