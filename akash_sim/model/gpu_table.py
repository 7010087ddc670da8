"""The GPUs that providers recognise, under the names that they sell them by.

The facts are from the Akash Network's provider-configs repository (Apache-2.0),
`devices/pcie/gpus.json` at commit 2d04f4f, dated 2026-06-16. Running providers download that
file afresh, so a newer card may be missing here.
"""

import re
from collections.abc import Mapping
from functools import cache

from attrs import field

from akash_sim.model.gpu import PCI_VENDORS, interface_family
from akash_sim.records import frozen

_BRANDS = re.compile("^(?:nvidia|amd|geforce|tesla|quadro|radeon|instinct)*")
_VARIANT = re.compile("(?:sxm[0-9]?|pcie|[0-9]{1,3}g[bi]?|hbm[0-9]e?){0,4}")
# The words of a product's name, and what the table has for them.
_EDITIONS = {
    "blackwellmaxqworkstationedition": "mq",
    "blackwellworkstationedition": "we",
    "blackwellserveredition": "se",
    "sffadageneration": "sada",
    "adageneration": "ada",
    "laptopgpu": "m",
    "super": "s",
}


@frozen
class Variant:
    """One memory size and interface in which a model comes."""

    vendor: str
    model: str
    ram: str
    interface: str
    device_ids: tuple[str, ...]


@frozen
class GpuTable:
    origin: str = field(eq=False)
    models: Mapping[str, tuple[Variant, ...]]

    @classmethod
    def of(cls, origin: str, variants: list[Variant]) -> "GpuTable":
        models: dict[str, tuple[Variant, ...]] = {}
        for variant in variants:
            models[variant.model] = (*models.get(variant.model, ()), variant)
        return cls(origin, models)

    def respelt(self, name: str) -> str | None:
        """Return the model that a name means: `a100` for `NVIDIA A100-SXM4-80GB`.

        `A100` and `a100sxm480gb` mean it too, and `4090` means `rtx4090`. A name that only
        resembles a model gets nothing: `l40` is no slip for `a40`.
        """
        squeezed = _BRANDS.sub("", re.sub("[^a-z0-9]", "", name.lower()[:100]))
        for words, short in _EDITIONS.items():
            squeezed = squeezed.replace(words, short)
        spellings = (squeezed, squeezed.removeprefix("rtx"), f"rtx{squeezed}", f"gtx{squeezed}")
        models = (
            model
            for model in self.models
            for spelt in spellings
            if spelt.startswith(model) and _VARIANT.fullmatch(spelt, len(model))
        )
        return max(models, key=len, default=None)

    def by_pci_id(self, pci_id: str) -> Variant | None:
        """Look a card up by an id such as `10de:20b2`, which is the only sure way to its name."""
        vendor_id, _, device_id = pci_id.partition(":")
        for variants in self.models.values():
            for variant in variants:
                if device_id in variant.device_ids and variant.vendor == PCI_VENDORS.get(vendor_id):
                    return variant
        return None

    def only_vendor(self, model: str) -> str | None:
        return only({variant.vendor for variant in self.models.get(model, ())})

    def only_ram(self, model: str) -> str | None:
        return only({variant.ram for variant in self.models.get(model, ())})

    def only_interface(self, model: str) -> str | None:
        return only({interface for _, interface in self.pairings(model)})

    def pairings(self, model: str) -> set[tuple[str, str]]:
        """Return the memory sizes and interfaces that go together in this model."""
        variants = self.models.get(model, ())
        return {(variant.ram, interface_family(variant.interface)) for variant in variants}


def only(values: set[str]) -> str | None:
    """Return the one value of a set, or None unless there is exactly one."""
    return next(iter(values)) if len(values) == 1 else None


@cache
def built_in_table() -> GpuTable:
    variants = [
        Variant(vendor, model, ram, interface, tuple(device_ids))
        for vendor, model, ram, interface, *device_ids in map(str.split, _ROWS.splitlines())
    ]
    return GpuTable.of("the GPU table of 2026-06-16", variants)


# vendor, model, memory, interface, PCI device ids
_ROWS = """\
amd     mi100         32Gi  PCIe  738c
amd     mi60          32Gi  PCIe  66a1
nvidia  a100          40Gi  PCIe  20b1 20f1
nvidia  a100          40Gi  SXM4  20b0
nvidia  a100          64Gi  SXM   20b3
nvidia  a100          80Gi  PCIe  20b5
nvidia  a100          80Gi  SXM4  147f 20b2
nvidia  a40           48Gi  PCIe  2235
nvidia  a5000         24Gi  PCIe  2231
nvidia  a800          80Gi  SXM4  20f3
nvidia  gt1030         2Gi  PCIe  1d01
nvidia  gtx1050        2Gi  PCIe  1c81
nvidia  gtx1050        3Gi  PCIe  1c83
nvidia  gtx1050ti      4Gi  PCIe  1c82
nvidia  gtx1060        3Gi  PCIe  1c02
nvidia  gtx1060        5Gi  PCIe  1c04
nvidia  gtx1060        6Gi  PCIe  1c03 1c06
nvidia  gtx1070        8Gi  PCIe  1b81
nvidia  gtx1070ti      8Gi  PCIe  1b82
nvidia  gtx1080        8Gi  PCIe  1b80
nvidia  gtx1080ti     11Gi  PCIe  1b06
nvidia  gtx1650s       4Gi  PCIe  2187
nvidia  gtx1650ti      4Gi  PCIe  1f95
nvidia  gtx1660        6Gi  PCIe  2184
nvidia  gtx1660ti      6Gi  PCIe  2182
nvidia  gtx960         2Gi  PCIe  1401
nvidia  gtx960         4Gi  PCIe  1406
nvidia  gtx970         4Gi  PCIe  13c2
nvidia  gtx980         4Gi  PCIe  13c0
nvidia  gtx980ti       6Gi  PCIe  17c8
nvidia  h100          80Gi  PCIe  2331
nvidia  h100          80Gi  SXM5  2330
nvidia  h200         141Gi  SXM5  2335
nvidia  h200nvl      141Gi  PCIe  233b
nvidia  m4000          8Gi  PCIe  13f1
nvidia  mx150          2Gi  PCIe  1d10
nvidia  p100          16Gi  PCIe  15f8
nvidia  p2000          4Gi  PCIe  1cba
nvidia  p2000          5Gi  PCIe  1c30
nvidia  p4             8Gi  PCIe  1bb3
nvidia  p40           24Gi  PCIe  1b38
nvidia  p4000          8Gi  PCIe  1bb1
nvidia  p5000         16Gi  PCIe  1bb0
nvidia  p6000         24Gi  PCIe  1b30
nvidia  pro6000mq     96Gi  PCIe  2bb4
nvidia  pro6000se     96Gi  PCIe  2bb5
nvidia  pro6000we     96Gi  PCIe  2bb1
nvidia  rtx2000eada   16Gi  PCIe  28b0
nvidia  rtx2060        6Gi  PCIe  1e89
nvidia  rtx2060s       8Gi  PCIe  1f06
nvidia  rtx2070        8Gi  PCIe  1f02
nvidia  rtx2070s       8Gi  PCIe  1e84
nvidia  rtx2080        8Gi  PCIe  1e87
nvidia  rtx2080s       8Gi  PCIe  1e81
nvidia  rtx2080ti     11Gi  PCIe  1e04 1e07
nvidia  rtx3060       12Gi  PCIe  2487 2503 2504
nvidia  rtx3060m       6Gi  PCIe  2520 2560
nvidia  rtx3060ti      8Gi  PCIe  2486 2489
nvidia  rtx3070        8Gi  PCIe  2484 2488
nvidia  rtx3080       10Gi  PCIe  2216
nvidia  rtx3090       24Gi  PCIe  2204
nvidia  rtx3090ti     24Gi  PCIe  2203
nvidia  rtx4000        8Gi  PCIe  1eb1
nvidia  rtx4000ada    20Gi  PCIe  27b2
nvidia  rtx4000sada   20Gi  PCIe  27b0
nvidia  rtx4060        8Gi  PCIe  2882
nvidia  rtx4060ti     16Gi  PCIe  2803 2805
nvidia  rtx4070       12Gi  PCIe  2786
nvidia  rtx4070s      12Gi  PCIe  2783
nvidia  rtx4070ti     12Gi  PCIe  2782
nvidia  rtx4080       16Gi  PCIe  2704
nvidia  rtx4080s      16Gi  PCIe  2702
nvidia  rtx4090       24Gi  PCIe  2684 f297
nvidia  rtx5000       16Gi  PCIe  1eb5
nvidia  rtx5070       12Gi  PCIe  2f04
nvidia  rtx5080       16Gi  PCIe  2c02
nvidia  rtx5090       32Gi  PCIe  2b85
nvidia  rtx5090m      24Gi  PCIe  2c58
nvidia  rtx6000       24Gi  PCIe  1e30
nvidia  rtx8000       48Gi  PCIe  1e78
nvidia  rtxa2000       6Gi  PCIe  2531
nvidia  rtxa6000      48Gi  PCIe  2230
nvidia  t4            16Gi  PCIe  1eb8
nvidia  v100          16Gi  SXM2  1db1
nvidia  v100          32Gi  PCIe  1df0
nvidia  v100          32Gi  SXM2  1db5
nvidia  v100          32Gi  SXM3  1db8
"""
