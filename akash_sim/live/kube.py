"""Asking the user's own kubectl. Every command here only reads."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from akash_sim.inputs.deployed.objects import POD
from akash_sim.inputs.formats.kubectl import CHART_OBJECTS, NODE, STORAGE_CLASS
from akash_sim.live import SourceError
from akash_sim.model.installation import NAMESPACE
from akash_sim.model.report import LiveSource
from akash_sim.records import frozen
from akash_sim.source.secrets import masked

_OF_CHARTS = "statefulset,deployment,pod,configmap"
_INVENTORY = f"/api/v1/namespaces/{NAMESPACE}/services/operator-inventory:rest/proxy/v1/inventory"


@frozen
class Query:
    name: str
    arguments: tuple[str, ...]
    listed: str | None = None  # the kind of object in the answer
    source: LiveSource = LiveSource.KUBERNETES


QUERIES = (
    Query("kubectl:nodes", ("get", "nodes", "-o", "json"), NODE),
    Query("kubectl:pods", ("get", "pods", "-A", "-o", "json"), POD),
    Query("kubectl:storageclasses", ("get", "storageclass", "-o", "json"), STORAGE_CLASS),
    Query("kubectl:operator-inventory", ("get", "--raw", _INVENTORY), source=LiveSource.INVENTORY),
    # Never a Secret, nor Helm's record of the release, which is one and holds the wallet's key.
    Query(
        f"kubectl:{NAMESPACE}", ("get", _OF_CHARTS, "-n", NAMESPACE, "-o", "json"), CHART_OBJECTS
    ),
)


@frozen
class Answer:
    output: IO[bytes]  # a nameless file, as it can be long
    refusal: str | None = None  # why some of the kinds that were asked for are not in it


@contextmanager
def answer_to(query: Query, context: str | None, timeout: float) -> Iterator[Answer]:
    """Yield kubectl's answer. Raises `SourceError`."""
    command = ["kubectl", *query.arguments, *([f"--context={context}"] if context else [])]
    with TemporaryFile() as output, TemporaryFile() as errors:
        try:
            status = subprocess.call(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, timeout=timeout
            )
        except subprocess.TimeoutExpired:
            remedy = "`--timeout SECONDS` allows more time"
            raise SourceError("kubectl did not finish in time", remedy) from None
        except OSError as error:
            remedy = "`--kube` needs kubectl on the PATH"
            raise SourceError(f"kubectl cannot be run: {error.strerror}", remedy) from None

        errors.seek(0)
        said = errors.read(2**20).decode(errors="replace").strip().rpartition("\n")[2]
        refusal = (masked(said)[:300] or f"kubectl ended with status {status}") if status else None
        # Asked for several kinds, kubectl prints those that the role allows, and then fails.
        output.seek(0)
        if refusal and b'"metadata"' not in output.read(2**12).partition(b'"kind": "List"')[0]:
            raise SourceError(refusal)
        output.seek(0)
        yield Answer(output, refusal)
