"""Files, URLs and the cluster, read into inputs.

A file that cannot be read ends the run. A live source that fails is named, and the run goes on.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from attrs import evolve

from akash_sim.api.options import File, Remote, check_remote, checked_file, usage
from akash_sim.inputs.facts import Directory, Facts
from akash_sim.inputs.gpu_table import read_gpu_table
from akash_sim.inputs.merge.owners import owner_of
from akash_sim.inputs.read import Input, read_inputs
from akash_sim.inputs.values import HOST_URI
from akash_sim.live import SourceError
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.gpu_table import GpuTable
from akash_sim.model.report import Consulted
from akash_sim.model.wording import listed
from akash_sim.reading import unreadable, unreadable_as_input_error
from akash_sim.source.files import STANDARD_INPUT, load, loaded_from, opened
from akash_sim.source.long_list import LongList
from akash_sim.source.secrets import masked
from akash_sim.source.text import Source, UnreadableError

_HELM_OUTPUT = re.compile(r"\s*(?:USER-SUPPLIED|COMPUTED) VALUES:")


class Sources:
    def __init__(self, files: Iterable[File], remote: Remote, owner: str | None = None) -> None:
        check_remote(remote)
        self.inputs: list[Input] = []
        self.saved: dict[Source, Path] = {}  # the user's own files, which a fix may rewrite
        self._by_file: dict[File, list[Input]] = {}
        self._remote = remote
        self._failed: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._unusable: list[Finding] = []

        # Nothing is asked of the network while a file is still to be mended.
        given = list(dict.fromkeys(map(checked_file, files)))
        self._read_files(file for file in given if not _is_url(file))
        for url in filter(_is_url, given):
            read_before = len(self.inputs)
            self._fetch(url, remote.insecure)
            self._by_file[url] = self.inputs[read_before:]
        if remote.kube:
            self._ask_the_cluster()
        if remote.live:
            self._look_up(owner)

    @property
    def about_provider(self) -> list[Facts | Directory]:
        contents = (each.content for each in self.inputs)
        return [content for content in contents if isinstance(content, Facts | Directory)]

    @property
    def consulted(self) -> tuple[Consulted, ...]:
        return tuple(Consulted(each.name, each.kind) for each in self.inputs)

    @property
    def failures(self) -> list[Finding]:
        """Sources that failed alike are named together."""
        failed = (
            Finding(
                Code.SOURCE_FAILED,
                f"{listed(names)} failed: {cause}",
                severity=Severity.WARNING,
                help=[remedy],
            )
            for (cause, remedy), names in self._failed.items()
        )
        return [*failed, *self._unusable]

    @property
    def findings(self) -> list[Finding]:
        return [*self.failures, *(finding for each in self.inputs for finding in each.findings)]

    def inputs_of(self, file: File) -> list[Input]:
        return self._by_file[file]

    def with_only(self, inputs: Iterable[Input]) -> "Sources":
        """Nothing is read again, as standard input could not be."""
        some = copy(self)
        some.inputs = list(inputs)
        return some

    def lacking(self, refusal: InputError) -> InputError:
        """If a source has failed, that is why something is lacking."""
        failures = [evolve(each, severity=Severity.ERROR) for each in self.failures]
        return InputError(*failures) if failures else refusal

    def _read_files(self, files: Iterable[File]) -> None:
        faults: list[Finding] = []
        for file in files:
            try:
                inputs = read_inputs(file) if isinstance(file, Source) else self._read(file)
                self.inputs += self._by_file.setdefault(file, inputs)
            except InputError as error:
                faults += error.findings
        if faults:
            raise InputError(*faults)

    def _read(self, path: str | PathLike[str]) -> list[Input]:
        with unreadable_as_input_error(), opened(path) as (name, stream):
            loaded = load(name, stream)
            inputs = read_inputs(loaded)
        text = inputs[0].own_text
        if (
            text
            and text is loaded
            and path != STANDARD_INPUT
            and Path(path).is_file()
            and not _HELM_OUTPUT.match(text.text)
        ):
            self.saved[text] = Path(path)
        return inputs

    def _fetch(self, url: str, insecure: bool) -> None:
        from akash_sim.live.http import download  # httpx is slow to import

        name = masked(url)
        try:
            answer = download(url, timeout=self._remote.timeout, insecure=insecure)
            if answer.stopped_by:
                self._failed[answer.stopped_by.cause, answer.stopped_by.remedy].append(f"`{name}`")
            self.inputs += read_inputs(load(name, BytesIO(answer.body)))
        except (SourceError, UnreadableError, InputError) as error:
            self._note_failure(name, error)

    def _ask_the_cluster(self) -> None:
        from akash_sim.live.kube import QUERIES, answer_to

        for query in QUERIES:
            try:
                with answer_to(query, self._remote.context, self._remote.timeout) as answer:
                    self.inputs += read_inputs(load(query.name, answer), query.listed)
            except (SourceError, UnreadableError, InputError) as error:
                self._note_failure(query.name, error)

    def _note_failure(self, name: str, error: SourceError | UnreadableError | InputError) -> None:
        if isinstance(error, SourceError):
            self._failed[error.cause, error.remedy].append(f"`{name}`")
            return
        faults = (error if isinstance(error, InputError) else unreadable(error)).findings
        message = f"the answer of `{name}` cannot be used: {faults[0].message}"
        self._unusable.append(
            evolve(faults[0], code=Code.SOURCE_FAILED, message=message, severity=Severity.WARNING)
        )

    def _look_up(self, chosen: str | None) -> None:
        """The status names the provider's address, and Console its host, so either will do."""
        remote = self._remote
        host = remote.provider_url or self._host_uri(chosen)
        if host:
            self._fetch_status(host)
        owner = chosen or owner_of(self.about_provider)
        if not host and not owner:
            raise usage(
                "`--live` needs to know the provider",
                "give Helm values with its `domain` or its address in `from`, or `--owner ADDRESS`;"
                " `akash-sim market SDL --live` asks every provider",
            )

        if owner:
            self._fetch(f"{remote.console_url.rstrip('/')}/v1/providers/{owner}", insecure=False)
        else:
            cause, remedy = "the provider's address is not known", "pass `--owner ADDRESS`"
            self._failed[cause, remedy].append("the request to Console")
        if not host and (host := self._host_uri(owner)):
            self._fetch_status(host)
        elif not host:
            cause, remedy = "no input gives a usable `domain`", "pass `--provider-url URL`"
            self._failed[cause, remedy].append("the request for the provider's status")

    def _fetch_status(self, host: str) -> None:
        self._fetch(host.rstrip("/").removesuffix("/status") + "/status", self._remote.insecure)

    def _host_uri(self, chosen: str | None) -> str | None:
        owner = chosen or owner_of(self.about_provider) or ""
        records = (
            each if isinstance(each, Facts) else each.by_owner.get(owner)
            for each in self.about_provider
        )
        uris = (record.host_uri.value for record in records if record and record.host_uri)
        return next(filter(HOST_URI.fullmatch, uris), None)


def _is_url(file: File) -> TypeGuard[str]:
    return isinstance(file, str) and file.lower().startswith(("http://", "https://"))


def gpu_table_from(file: File, remote: Remote) -> GpuTable:
    """A table that was asked for and cannot be had ends the run, even if it is at a URL."""
    loaded: Source | LongList
    try:
        if _is_url(file):
            from akash_sim.live.http import download

            body = download(file, timeout=remote.timeout, insecure=remote.insecure).body
            loaded = load(masked(file), BytesIO(body))
        else:
            loaded = file if isinstance(file, Source) else loaded_from(file)
    except UnreadableError as error:
        raise unreadable(error) from None
    except SourceError as error:
        message = f"the GPU table cannot be fetched: {error.cause}"
        raise InputError(Finding(Code.SOURCE_FAILED, message, help=[error.remedy])) from None
    if isinstance(loaded, LongList):
        raise usage(f"`{loaded.name}` is a list from kubectl, not a GPU table")
    return read_gpu_table(loaded)
