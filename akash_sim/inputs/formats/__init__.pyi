from . import chain, console, host_tools, inventory, kubectl, kubectl_text, orders, status

__all__ = [
    "chain",
    "console",
    "host_tools",
    "inventory",
    "kubectl",
    "kubectl_text",
    "orders",
    "status",
]
