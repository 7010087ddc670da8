"""A provider's gRPC status, from protobuf's bytes to the JSON that `grpcurl` prints.

The numbers of the fields are those of chain-sdk's `akash.provider.v1` and `akash.inventory.v1`.
"""

from functools import cache
from typing import Any

from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    duration_pb2,
    json_format,
    message_factory,
)
from google.protobuf.message import DecodeError

from akash_sim.source.text import UnreadableError

PREFIX_LENGTH = 5  # gRPC puts a flag and the length before each message

_Field = descriptor_pb2.FieldDescriptorProto
_SCALARS = {"text": _Field.TYPE_STRING, "count": _Field.TYPE_UINT64}
_DURATION = "google.protobuf.Duration"

# For each message, its fields by number: a name and a type, with `[]` if it repeats.
_MESSAGES = {
    "Status": {
        1: "errors text[]",
        2: "cluster ClusterStatus",
        3: "bid_engine BidEngine",
        5: "public_hostnames text[]",
        7: f"reclamation_window {_DURATION}",
    },
    "BidEngine": {1: "orders count"},
    "ClusterStatus": {1: "leases Leases", 2: "inventory Inventory"},
    "Leases": {1: "active count"},
    "Inventory": {1: "cluster Cluster", 2: "reservations Reservations", 3: "leased_ip Pair"},
    "Reservations": {1: "pending Metric", 2: "active Metric"},
    "Metric": {1: "count count", 2: "resources Amounts"},
    "Amounts": {
        1: "cpu Quantity",
        2: "memory Quantity",
        3: "gpu Quantity",
        4: "ephemeral_storage Quantity",
    },
    "Cluster": {1: "nodes Node[]", 2: "storage Storage[]"},
    "Storage": {1: "quantity Pair", 2: "info StorageInfo"},
    "StorageInfo": {1: "class text"},
    "Node": {1: "name text", 2: "resources Resources", 3: "capabilities Capabilities"},
    "Capabilities": {
        1: "storage_classes text[]",
        2: "interconnect_resource_name text",
        3: "interconnect_fabric text",
        4: "nccl_hca_prefixes text[]",
    },
    "Resources": {
        1: "cpu Cpu",
        2: "memory Memory",
        3: "gpu Gpu",
        4: "ephemeral_storage Pair",
        7: "gpu_interconnect Pair",
    },
    "Cpu": {1: "quantity Pair", 2: "info CpuInfo[]"},
    "CpuInfo": {5: "arch text"},
    "Memory": {1: "quantity Pair"},
    "Gpu": {1: "quantity Pair", 2: "info GpuInfo[]"},
    "GpuInfo": {1: "vendor text", 3: "name text", 5: "interface text", 6: "memory_size text"},
    "Pair": {1: "allocatable Quantity", 2: "allocated Quantity"},
    "Quantity": {1: "string text"},
}


def status_as_json(name: str, data: bytes) -> str:
    """Decode a `Status`, with or without gRPC's prefix. Raises `UnreadableError`."""
    if data[:1] == b"\0":
        length, data = int.from_bytes(data[1:PREFIX_LENGTH]), data[PREFIX_LENGTH:]
        if len(data) != length:
            raise UnreadableError(f"`{name}` is not one whole gRPC message")
    try:
        return json_format.MessageToJson(_status_class().FromString(data), indent=1)
    except (DecodeError, json_format.Error, ValueError):
        raise UnreadableError(f"`{name}` is not text, and not a whole gRPC status") from None


@cache
def _status_class() -> Any:
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(duration_pb2.DESCRIPTOR.serialized_pb)
    file = descriptor_pb2.FileDescriptorProto(
        name="status.proto", syntax="proto3", dependency=[duration_pb2.DESCRIPTOR.name]
    )
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for number, declaration in fields.items():
            name, written = declaration.split()
            kind = written.removesuffix("[]")
            message.field.add(
                name=name,
                number=number,
                label=_Field.LABEL_OPTIONAL if kind == written else _Field.LABEL_REPEATED,
                type=_SCALARS.get(kind, _Field.TYPE_MESSAGE),
                type_name=None if kind in _SCALARS else f".{kind}",
            )
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Status"))
