"""Which reader takes which kind of input."""

from akash_sim.inputs import formats
from akash_sim.inputs.facts import Directory, Facts
from akash_sim.inputs.helm import PRICE_TARGETS
from akash_sim.inputs.provider_file import read_provider_file
from akash_sim.inputs.recognise import peek
from akash_sim.model.finding import Code, Finding, InputError
from akash_sim.model.order import Order
from akash_sim.model.report import Kind
from akash_sim.reading import Field, Findings, read_document
from akash_sim.source.text import Source

Content = Source | tuple[Order, ...] | Facts | Directory
"""An SDL stays text, since its reading depends on the client's version."""


def content_of(
    source: Source, kind: Kind, findings: Findings, request: str, asked_for: str | None
) -> Content:
    match kind:
        case Kind.DESCRIBE:
            return formats.kubectl_text.read_described_nodes(source, findings)
        case Kind.NODE_LABELS:
            return formats.kubectl_text.read_label_listing(source, findings)
        case Kind.NVIDIA_SMI:
            return formats.nvidia.read_nvidia_smi(source, findings)
        case Kind.PLUGIN_LOG:
            return formats.nvidia.read_plugin_log(source, findings)
        case Kind.LSPCI:
            return formats.pci.read_lspci(source, findings)
        case Kind.PSUTIL:
            return formats.pci.read_psutil(source, findings)
        case _:
            return _content_of_document(_root(source, kind, findings), kind, request, asked_for)


def _content_of_document(root: Field, kind: Kind, request: str, asked_for: str | None) -> Content:
    match kind:
        case Kind.PROVIDER_FILE:
            return read_provider_file(root)
        case Kind.ORDERS:
            return formats.orders.read_orders(root)
        case Kind.REGISTRATION:
            return formats.chain.read_registration(root)
        case Kind.CHAIN_RECORD:
            return formats.chain.read_providers(root)
        case Kind.AUDITS:
            return formats.chain.read_audits(root, request)
        case Kind.CONSOLE:
            return formats.console.read_console(root)
        case Kind.STATUS:
            return formats.status.read_status(root)
        case Kind.GRPC_STATUS:
            return formats.inventory.read_grpc_status(root)
        case Kind.INVENTORY:
            return formats.inventory.read_inventory(root)
        case Kind.OPERATOR_SETTINGS:
            return formats.operator_settings.read_operator_settings(root)
        case Kind.KUBECTL:
            return formats.kubectl.read_objects(root, asked_for)
        case _:
            raise AssertionError(f"{kind} is no document")


def _root(source: Source, kind: Kind, findings: Findings) -> Field:
    node, further = read_document(source)
    if further:
        message = "this file should hold one document, and a second starts here"
        remedy = "remove any `---` above it, and indent it like the first line"
        findings.add(Finding(Code.WRONG_SHAPE, message, further, help=[remedy]))
    root = Field(findings, node)
    _refuse_stray_values(root, kind)
    return root


def _refuse_stray_values(root: Field, kind: Kind) -> None:
    """Two YAML files that were run together are still one valid mapping."""
    top = peek(Field(Findings(), root.node))
    stray = next((top[key] for key in ("from", "domain", *PRICE_TARGETS) if key in top), None)
    if stray and kind not in (Kind.PROVIDER_FILE, Kind.OPERATOR_SETTINGS):
        message = f"this file holds {kind.value}, and Helm values too"
        remedy = "give each as a file of its own"
        raise InputError(
            Finding(Code.WRONG_SHAPE, message, stray.key_span, help=[remedy], quotes_line=False)
        )
