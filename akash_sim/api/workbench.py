"""The inputs of one call, which can be taken again with some of their files edited."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from os import PathLike

from attrs import evolve

from akash_sim.api.known import Known, known_provider, with_script
from akash_sim.api.options import Choices, usage
from akash_sim.api.sources import Sources, gpu_table_from
from akash_sim.fixes.editing import Editable
from akash_sim.fixes.search import Edited
from akash_sim.inputs.facts import Directory, Facts
from akash_sim.inputs.read import Input, read_inputs
from akash_sim.model.fix import Fix, Safety
from akash_sim.model.kinds import Kind
from akash_sim.model.missing import Missing
from akash_sim.reading import unreadable_as_input_error
from akash_sim.source.rewrite import rewrite
from akash_sim.source.text import Source


class Workbench:
    def __init__(self, sources: Sources, choices: Choices) -> None:
        self.sources, self._choices = sources, choices
        table = choices.gpu_table
        self._table = None if table is None else gpu_table_from(table, choices.remote)
        self._known: dict[tuple[object, ...], Known] = {}

    def of_one_provider(self, inputs: Iterable[Input], owner: str | None) -> "Workbench":
        """The GPU table is not read again."""
        part = copy(self)
        part.sources, part._known = self.sources.with_only(inputs), {}
        part._choices = evolve(self._choices, owner=owner or self._choices.owner)
        return part

    def inputs(self, edited: Edited) -> list[Input]:
        """Raises `InputError` if an edited file is refused."""
        again = {before: read_inputs(after)[0] for before, after in edited.items()}
        return [
            again.get(each.own_text, each) if each.own_text else each
            for each in self.sources.inputs
        ]

    def known(self, edited: Edited, *, registered: Source | None = None) -> Known:
        """With `registered`, as after `helm upgrade`: the chain then has that file's attributes."""
        inputs = [each for each in self.inputs(edited) if not each.kind.is_order]
        holder = edited.get(registered, registered) if registered else None
        if any(each.own_text == holder and _is_rejected(each.content) for each in inputs):
            holder = None  # the chain then keeps the list that it has
        contents = [
            each.content if holder in (None, each.own_text) else _without_attributes(each.content)
            for each in inputs
            if isinstance(each.content, Facts | Directory)
        ]
        # Most trials edit only the SDL, or have no other attributes to set aside.
        is_upgraded = any(a is not b.content for a, b in zip(contents, inputs, strict=True))
        key = (is_upgraded, *(each.own_text for each in inputs))
        if key not in self._known:
            self._known[key] = with_script(
                known_provider(contents, self._choices, self._table), self._choices
            )
        return self._known[key]

    def after_upgrade(self) -> Known:
        return self.known({}, registered=self.editable({}).attributes)

    def editable(self, edited: Edited, only: Source | None = None) -> Editable:
        """As they stand after `edited`. Helm values come before a registration file."""
        inputs = [
            each for each in self.sources.inputs if each.own_text and only in (None, each.own_text)
        ]

        def texts(kind: Kind, *, with_attributes: bool = False) -> list[Source]:
            return [
                edited.get(each.own_text, each.own_text)
                for each in inputs
                if each.kind is kind and each.own_text
                if not with_attributes
                or (isinstance(each.content, Facts) and each.content.attributes)
            ]

        holders = (
            texts(kind, with_attributes=True) for kind in (Kind.PROVIDER_FILE, Kind.REGISTRATION)
        )
        return Editable(
            sdl=next(iter(texts(Kind.SDL)), None),
            attributes=next((found[0] for found in holders if found), None),
            values=texts(Kind.PROVIDER_FILE),
        )

    def with_its_file(self, fix: Fix) -> Fix:
        """Naming the file to give to `--fix`, if that would apply it."""
        paths = [self.sources.saved.get(source) for source in fix.edited]
        can_apply = len(paths) == 1 and paths[0] and fix.safety is not Safety.ADVICE
        return evolve(fix, file=next(iter(fix.edited)).name) if can_apply else fix

    def to_fix(self, file: str | PathLike[str]) -> Source:
        """Raises `InputError` unless `file` is one of the user's own among the inputs."""
        for source, path in self.sources.saved.items():
            with suppress(OSError, ValueError):
                if path.samefile(file):
                    return source
        raise usage(
            "`--fix` must name your own SDL or provider file, and one that is among the inputs",
            "a command's output, a paste, a URL and standard input are never edited",
        )

    def save(self, fix: Fix) -> None:
        """From here on, the edited files are the inputs."""
        for before, after in fix.edited.items():
            with unreadable_as_input_error():
                rewrite(self.sources.saved[before], before, after)
            self.sources.saved[after] = self.sources.saved.pop(before)
        self.sources.inputs = self.inputs(fix.edited)
        self._known.clear()


def _is_rejected(content: object) -> bool:
    stated = content.attributes if isinstance(content, Facts) else None
    return stated is not None and stated.value is Missing.ATTRIBUTES


def _without_attributes(content: Facts | Directory) -> Facts | Directory:
    if isinstance(content, Facts):
        return evolve(content, attributes=None) if content.attributes else content
    if not any(each.attributes for each in content.by_owner.values()):
        return content
    records = {owner: evolve(each, attributes=None) for owner, each in content.by_owner.items()}
    return evolve(content, by_owner=records)
