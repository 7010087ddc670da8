"""Asking the user's own kubectl. Every command here only reads."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from akash_sim.inputs.formats.kubectl import NODE, POD, STORAGE_CLASS
from akash_sim.live import SourceError
from akash_sim.records import frozen
from akash_sim.source.secrets import masked

_INVENTORY = "/api/v1/namespaces/akash-services/services/operator-inventory:rest/proxy/v1/inventory"


@frozen
class Query:
    name: str
    arguments: tuple[str, ...]
    listed: str | None = None  # the kind of object in the answer


QUERIES = (
    Query("kubectl:nodes", ("get", "nodes", "-o", "json"), NODE),
    Query("kubectl:pods", ("get", "pods", "-A", "-o", "json"), POD),
    Query("kubectl:storageclasses", ("get", "storageclass", "-o", "json"), STORAGE_CLASS),
    Query("kubectl:operator-inventory", ("get", "--raw", _INVENTORY)),
)


@contextmanager
def answer_to(query: Query, context: str | None, timeout: float) -> Iterator[IO[bytes]]:
    """Yield kubectl's answer in a nameless file, as it can be long. Raises `SourceError`."""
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

        if status:
            errors.seek(0)
            said = errors.read(2**20).decode(errors="replace").strip().rpartition("\n")[2]
            raise SourceError(masked(said)[:300] or f"kubectl ended with status {status}")
        output.seek(0)
        yield output
