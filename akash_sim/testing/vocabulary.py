"""The small world that drawn orders and drawn providers share, so that they often meet."""

from akash_sim.model.gpu import Card
from akash_sim.model.order import CONSOLE_AUDITOR

CARDS = (
    Card("nvidia", "a100", "80Gi", "sxm"),
    Card("nvidia", "a100", "40Gi", "pcie"),
    Card("nvidia", "h100", "80Gi", "sxm"),
    Card("nvidia", "rtx4090", "24Gi", "pcie"),
    Card("nvidia", "t4", "16Gi", "pcie"),
)
CLASSES = ("beta3", "beta2")
ATTRIBUTES = {
    "host": ("akash",),
    "region": ("us-west", "eu-central"),
    "tier": ("community",),
}
AUDITORS = (CONSOLE_AUDITOR,)
