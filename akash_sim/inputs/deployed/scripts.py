"""What the chart's ConfigMap of scripts holds: the price script, and the attributes to register."""

import base64
import re
import textwrap

from attrs import evolve

from akash_sim.inputs.deployed.objects import ChartObject, at, place_of
from akash_sim.inputs.facts import Stated
from akash_sim.inputs.helm import SCRIPT
from akash_sim.inputs.provider_file.attributes import (
    expanded,
    read_registered_attributes,
    rejection,
)
from akash_sim.model.attributes import Attributes
from akash_sim.model.finding import InputError
from akash_sim.model.missing import Missing
from akash_sim.model.provider import Setting
from akash_sim.reading import Field, Findings
from akash_sim.source import tree
from akash_sim.source.text import Source, UnreadableError

_REGISTRATION = re.compile(r"^[ \t]*host: https://.*?(?=^[ \t]*owner:)", re.M | re.S)
_RECORD = re.compile(r'^[ \t]*\{"attributes":.*', re.M)
_NOT_DECODED = "illegal base64 data"  # what Helm writes in place of the script


def price_script(scripts: ChartObject) -> Setting | None:
    """Return the script as the values would hold it."""
    script = scripts.at("data", "price_script.sh")
    if not script.text.strip():
        return None
    text = script.text
    if not text.lstrip().startswith(_NOT_DECODED):
        text = base64.b64encode(text.encode()).decode()
    return Setting(SCRIPT, text, place_of(script.key_span))


def attributes_in(scripts: ChartObject, findings: Findings) -> Stated[Attributes | Missing] | None:
    """Return the attributes that the pod tries to register."""
    newer, older = (scripts.at("data", key) for key in ("provider_record.sh", "create_provider.sh"))
    if record := _RECORD.search(newer.text):
        script, text = newer, record[0]
    elif registration := _REGISTRATION.search(older.text):
        script, text = older, expanded(textwrap.dedent(registration[0]))
    else:
        return None

    place, faults = place_of(script.key_span), Findings()
    try:
        root = Field(faults, tree.parse(Source(place.source.name, text)).root)
        attributes = read_registered_attributes(at(root, "attributes"))
        is_valid = not faults.accepted()
    except (UnreadableError, InputError):
        is_valid = False
    if not is_valid or isinstance(attributes, Missing):
        findings.add(rejection("the deployed list is not one that the client accepts", place))
        return Stated(Missing.ATTRIBUTES, place)
    return Stated(tuple(evolve(attribute, span=place) for attribute in attributes), place)
