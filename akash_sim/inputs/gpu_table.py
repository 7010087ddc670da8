"""The reader of upstream's `gpus.json`, for a table newer than the built-in one."""

from akash_sim.model.finding import Code
from akash_sim.model.gpu import whole_gibibytes
from akash_sim.model.gpu_table import GpuTable, Variant
from akash_sim.reading import Field, Findings, read_document, unreadable_as_input_error
from akash_sim.source.parts import only_document
from akash_sim.source.text import Source

_LAYOUT = "{VENDOR_ID: {name, devices: {DEVICE_ID: {name, interface, memory_size}}}}"


def read_gpu_table(source: Source) -> GpuTable:
    findings = Findings()
    with unreadable_as_input_error():
        document = only_document(source)
    table = table_in(Field(findings, read_document(document)[0]))
    findings.accepted()
    return table


def table_in(root: Field) -> GpuTable:
    name = root.span.source.name
    vendors = [vendor.entries() for vendor in root.entries().values() if vendor.is_mapping]
    if not any(vendor["devices"].is_set for vendor in vendors):
        message = f"`{name}` is not a GPU table"
        root.refuse(Code.UNRECOGNISED_FILE, message, f"`gpus.json` has the layout `{_LAYOUT}`")
        root.findings.accepted()

    variants = []
    for vendor in vendors:
        for device_id, device in vendor["devices"].entries(last_wins=True).items():
            entries = device.entries(last_wins=True)
            model, ram, interface = entries["name"], entries["memory_size"], entries["interface"]
            for required in (vendor["name"], model, interface):
                if not required.text:
                    required.refuse_value("a name")
            if whole_gibibytes(ram.text) is None:
                ram.refuse_value("a size such as `80Gi`")
            variants.append(
                Variant(vendor["name"].text, model.text, ram.text, interface.text, (device_id,))
            )
    return GpuTable.of(f"the GPU table in {name}", variants)
