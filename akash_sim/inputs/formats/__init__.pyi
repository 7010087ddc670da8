from . import (
    chain,
    console,
    host_tools,
    inventory,
    kubectl,
    kubectl_text,
    orders,
    pods,
    status,
    status_table,
)

__all__ = [
    "chain",
    "console",
    "host_tools",
    "inventory",
    "kubectl",
    "kubectl_text",
    "orders",
    "pods",
    "status",
    "status_table",
]
