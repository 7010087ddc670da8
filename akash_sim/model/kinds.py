"""The kinds of input."""

from enum import Enum


class Kind(Enum):
    """The values name each kind in a sentence."""

    SDL = "an SDL"
    ORDERS = "orders from the chain"
    PROVIDER_FILE = "a provider file"
    REGISTRATION = "a registration file"
    OPERATOR_SETTINGS = "the inventory operator's settings"
    CHAIN_RECORD = "provider records from the chain"
    AUDITS = "audit records"
    CONSOLE = "provider records from Console"
    GRPC_STATUS = "a gRPC status"
    INVENTORY = "the inventory operator's output"
    STATUS = "a provider's status page"
    KUBECTL = "objects from kubectl"
    DESCRIBE = "nodes as kubectl describes them"
    NODE_LABELS = "a listing of node labels"
    NVIDIA_SMI = "nvidia-smi's output"
    LSPCI = "lspci's output"
    PSUTIL = "psutil's list of cards"
    PLUGIN_LOG = "a device plugin's log"

    @property
    def is_order(self) -> bool:
        """Everything else tells of the provider."""
        return self in (Kind.SDL, Kind.ORDERS)
