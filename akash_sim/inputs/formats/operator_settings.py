"""The inventory operator's Helm values, or the configuration that its ConfigMap holds."""

import re

from akash_sim.inputs.facts import Facts, OperatorSettings, Stated
from akash_sim.model.finding import Code
from akash_sim.model.report import Kind
from akash_sim.reading import Field

_CHART_CLASSES = frozenset({"default", "beta3", "ram"})
# Python would read these differently from Go, or only with a warning.
_NOT_PORTABLE = re.compile(r"\[\[|\[:|--.*\]|&&|~~|\|\|")


def read_operator_settings(root: Field) -> Facts:
    top = root.entries(last_wins=True)
    is_helm = "inventoryConfig" in top
    config = top["inventoryConfig"].entries(last_wins=True) if is_helm else top
    classes, exclude = config["cluster_storage"], config["exclude"].entries(last_wins=True)

    by_node = exclude["node_storage"].items()
    if by_node and is_helm:
        exclude["node_storage"].warn(Code.IGNORED, "the chart never passes `node_storage` on")
        by_node = []
    settings = OperatorSettings(
        excluded_nodes=tuple(map(_pattern, exclude["nodes"].scalars())),
        excluded_classes=tuple(
            (_pattern(rule["node_filter"].scalar()), frozenset(rule["classes"].texts()))
            for rule in (item.entries() for item in by_node)
        ),
    )
    offered = frozenset(classes.texts()) if classes.is_present else _CHART_CLASSES
    return Facts(
        kind=Kind.OPERATOR_SETTINGS,
        offered_classes=Stated(offered, classes.span),
        operator_settings=Stated(settings, config.owner.span),
    )


def _pattern(field: Field) -> re.Pattern[str]:
    try:
        if not _NOT_PORTABLE.search(field.text):
            return re.compile(field.text)
    except (re.error, OverflowError, RecursionError):
        pass
    field.refuse_value("a plain regular expression, such as `^ctl-[0-9]+$`")
    return re.compile("")
