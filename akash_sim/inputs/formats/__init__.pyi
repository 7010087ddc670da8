from . import (
    bids,
    chain,
    console,
    host_tools,
    inventory,
    kubectl,
    kubectl_text,
    market_snapshot,
    orders,
    pods,
    status,
    status_table,
)

__all__ = [
    "bids",
    "chain",
    "console",
    "host_tools",
    "inventory",
    "kubectl",
    "kubectl_text",
    "market_snapshot",
    "orders",
    "pods",
    "status",
    "status_table",
]
