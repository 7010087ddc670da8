from . import (
    chain,
    console,
    inventory,
    kubectl,
    kubectl_text,
    nvidia,
    operator_settings,
    orders,
    pci,
    pods,
    status,
)

__all__ = [
    "chain",
    "console",
    "inventory",
    "kubectl",
    "kubectl_text",
    "nvidia",
    "operator_settings",
    "orders",
    "pci",
    "pods",
    "status",
]
