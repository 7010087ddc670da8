"""Unknown is not zero: a fact that no input gives has a name of its own."""

from enum import Enum


class Missing(Enum):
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
