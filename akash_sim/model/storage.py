"""Which storage classes can have a pool at all, whatever its size."""

from collections.abc import Mapping
from enum import Enum

from attrs import field

from akash_sim.records import frozen
from akash_sim.source.text import Span


@frozen
class StorageClass:
    provisioner: str
    labelled: bool  # with `akash.network=true`
    span: Span | None = field(default=None, eq=False, repr=False)

    @property
    def is_measured(self) -> bool:
        """The inventory operator can tell the size of no other kind."""
        name = self.provisioner
        return name.endswith(".csi.ceph.com") or name == "rancher.io/local-path"


class NoPoolCause(Enum):
    NO_SUCH_CLASS = "no such class"
    NOT_LABELLED = "not labelled"
    OTHER_PROVISIONER = "other provisioner"
    NOT_OFFERED = "not offered"


@frozen
class StorageClasses:
    known: Mapping[str, StorageClass] = field(factory=dict)
    are_all: bool = False
    offered: frozenset[str] | None = None  # the inventory operator's `cluster_storage`

    def why_no_pool(self, name: str) -> NoPoolCause | None:
        """None if the class may have one."""
        known = self.known.get(name)
        if known is None and self.are_all:
            return NoPoolCause.NO_SUCH_CLASS
        if known and not known.is_measured:
            return NoPoolCause.OTHER_PROVISIONER
        if known and not known.labelled:
            return NoPoolCause.NOT_LABELLED
        if self.offered is not None and name not in self.offered:
            return NoPoolCause.NOT_OFFERED
        return None
