"""The objects of all inputs, joined into the facts of the provider that is deployed."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from attrs import evolve

from akash_sim.inputs import formats
from akash_sim.inputs.deployed import pods, scripts
from akash_sim.inputs.deployed.objects import (
    CONFIG_MAP,
    POD,
    WORKLOADS,
    ChartObject,
    ChartObjects,
    at,
    items_at,
    named,
    place_of,
)
from akash_sim.inputs.deployed.settings import Environment, version_of
from akash_sim.inputs.facts import Facts, Stated
from akash_sim.inputs.helm import BY_SCRIPT, SCRIPT, STRATEGY
from akash_sim.inputs.values import ADDRESS
from akash_sim.model.finding import Code, InputError, warning
from akash_sim.model.installation import NAMESPACE, Component, Installation
from akash_sim.model.provider import Setting
from akash_sim.model.report import Kind
from akash_sim.reading import Field, Findings, read_document
from akash_sim.source.text import Source


@lru_cache(maxsize=8)  # each trial of a fix asks again
def deployed_facts(lists: tuple[ChartObjects, ...]) -> Facts:
    remarks = Findings()
    objects = _of_one_namespace(lists, remarks)
    by_component = {
        component: [found for found in objects if found.component is component]
        for component in Component
    }
    config_maps = {found.name: found for found in objects if found.kind == CONFIG_MAP}
    facts, shows_settings = _of_the_provider(by_component[Component.PROVIDER], config_maps, remarks)
    operator = _of_the_inventory_operator(by_component[Component.INVENTORY], remarks)

    parts = {component: pods.part_of(found) for component, found in by_component.items()}
    installation = Installation(
        namespace=next((found.namespace for found in objects), "") or NAMESPACE,
        parts={component: part for component, part in parts.items() if part},
        is_whole=any(listed.is_whole for listed in lists),
        shows_settings=shows_settings,
    )
    return evolve(
        facts,
        installation=installation,
        offered_classes=operator.offered_classes,
        operator_settings=operator.operator_settings,
        remarks=remarks.in_file_order(),
    )


def _of_one_namespace(lists: Sequence[ChartObjects], remarks: Findings) -> list[ChartObject]:
    """Return each object once, and of several providers only the one in the usual namespace."""
    objects = {
        (found.namespace, found.kind, found.name): found
        for listed in lists
        for found in listed.objects
    }
    providers = {
        found.namespace: found
        for found in objects.values()
        if found.component is Component.PROVIDER
    }
    chosen = NAMESPACE if NAMESPACE in providers else min(providers, default=None)
    for namespace in providers.keys() - {chosen}:
        message = f"of several providers in the cluster, only that in `{chosen}` is read"
        remarks.add(warning(Code.IGNORED, message, place_of(providers[namespace].node.span)))
    kept = [
        found for found in objects.values() if found.namespace not in providers.keys() - {chosen}
    ]
    return sorted(kept, key=lambda found: found.component is not Component.PROVIDER)


def _of_the_provider(
    objects: Sequence[ChartObject], config_maps: Mapping[str, ChartObject], remarks: Findings
) -> tuple[Facts, bool]:
    """Return the provider's settings, and whether the objects show all of them."""
    spec = _running_spec(objects)
    containers = items_at(spec, "containers") if spec else []
    if not spec or not containers:
        return Facts(kind=Kind.DEPLOYED), False
    container = named(containers, "provider") or containers[0]
    environment = Environment(container, config_maps)
    settings, others = environment.settings(), environment.other_values()

    volume = named(items_at(spec, "volumes"), "scripts")
    script_map = config_maps.get(at(volume, "configMap", "name").text) if volume else None
    is_by_script = STRATEGY in settings and settings[STRATEGY].text == BY_SCRIPT
    if script_map and is_by_script and (script := scripts.price_script(script_map)):
        settings[SCRIPT] = script

    owner, host = others.pop("from", None), others.pop("host", None)
    if host:
        others["domain"] = Setting("domain", host.text.removeprefix("provider."), host.span)
    facts = Facts(
        kind=Kind.DEPLOYED,
        owner=Stated(owner.text, owner.span)
        if owner and owner.span and ADDRESS.fullmatch(owner.text)
        else None,
        host_uri=Stated(f"https://{host.text}:8443", host.span) if host and host.span else None,
        settings=settings,
        other_values=others,
        attributes=scripts.attributes_in(script_map, remarks) if script_map else None,
        running_version=version_of(container),
    )
    return facts, environment.is_whole and facts.attributes is not None


def _running_spec(objects: Sequence[ChartObject]) -> Field | None:
    """Return the spec that runs: the template, unless the pod was not replaced since it changed."""
    workload = next((found for found in objects if found.kind in WORKLOADS), None)
    pod = next((found for found in objects if found.kind == POD), None)
    if pod and (workload is None or pods.is_outdated(pod, workload)):
        return pod.at("spec")
    return workload.at("spec", "template", "spec") if workload else None


def _of_the_inventory_operator(objects: Sequence[ChartObject], remarks: Findings) -> Facts:
    configs = (found.at("data", "config.yaml") for found in objects if found.kind == CONFIG_MAP)
    config = next((config for config in configs if config.text), None)
    if config is None:
        return Facts(kind=Kind.DEPLOYED)

    place, faults = place_of(config.key_span), Findings()
    try:
        root, _ = read_document(Source(place.source.name, config.text))
        facts = formats.inventory.read_operator_settings(Field(faults, root))
        faults.accepted()
    except InputError as error:
        message = f"the inventory operator's settings are left out: {error.findings[0].message}"
        remarks.add(warning(Code.IGNORED, message, place))
        return Facts(kind=Kind.DEPLOYED)
    return evolve(
        facts,
        offered_classes=facts.offered_classes and evolve(facts.offered_classes, span=place),
        operator_settings=facts.operator_settings and evolve(facts.operator_settings, span=place),
    )
