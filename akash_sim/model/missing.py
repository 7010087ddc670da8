"""Unknown is not zero: a fact that no input gives has a name of its own."""

from enum import Enum, StrEnum


class Missing(Enum):
    """A fact that no input gives. Test with `isinstance`: like any enum member, it is true."""

    ATTRIBUTES = "attributes"
    AUDITS = "audits"
    NODES = "nodes"
    POOLS = "storage pools"
    LEASED_IPS = "leased IPs"
    CARDS = "GPU cards"
    GPU_COUNT = "GPU count"
    INTERCONNECT = "interconnect"
    AKT_USD = "AKT rate"
    SCRIPT_OUTPUT = "custom price script"
    WHITELIST = "tenant whitelist"
    PRICING = "price settings"
    RECLAMATION = "reclamation window"


class Gap(StrEnum):
    """What an input leaves open, where its silence would otherwise mean a default."""

    HELM_VALUES = "helm-values"  # so no price, and none of the chart's defaults
    PRICES = "prices"  # they were left out of a snapshot
    OTHER_AUDITORS = "other-auditors"  # the records go on, on a page that was not given
    OLD_SIGNATURES = "old-signatures"  # Console shows only those that match today's attributes
    OTHER_CLASSES = "other-storage-classes"  # the StorageClasses were given one by one
    OTHER_NODES = "other-nodes"  # the list of nodes is one page, or is cut off

    # Of a node
    LABELS = "labels"
    INTERCONNECT = "interconnect"
    TOTALS = "totals"  # its allocatable is only what was free


NODE_GAPS = (Gap.LABELS, Gap.INTERCONNECT, Gap.TOTALS)
