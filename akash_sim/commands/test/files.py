"""Finding scenario files, and adding counterexamples to them."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from attrs import evolve

from akash_sim.commands.test.report import ScenarioResult
from akash_sim.commands.test.scenario import (
    Example,
    Scenario,
    Settings,
    holds_a_scenario,
    read_scenario,
)
from akash_sim.model.finding import Finding, InputError, usage
from akash_sim.model.money import plain
from akash_sim.reading import unreadable
from akash_sim.records import frozen
from akash_sim.source.edits import EditError, Editor, Item, node_at_key
from akash_sim.source.files import files_in, is_folder, load_file
from akash_sim.source.text import Source, UnreadableError
from akash_sim.source.writing import rewrite, save_new
from akash_sim.workloads.expectation import Expectation, Range

_COUNTEREXAMPLES = "counterexamples"
_EXAMPLES = "examples"


@frozen
class UnsavedExample:
    """A counterexample, as the example that it would be."""

    name: str
    sdl: Source
    settings: Settings
    expectation: Expectation


TestRun = tuple[ScenarioResult, UnsavedExample | None]
"""How a test came out, and the example that `--save` would add for it."""


def load_scenarios(paths: Sequence[str | PathLike[str] | Source]) -> list[Scenario]:
    """Read each scenario once. Raises `InputError` with the faults of them all."""
    if not paths:
        raise usage("no scenario file is given", "give a file, or a folder that holds some")
    scenarios: dict[object, Scenario] = {}
    faults: list[Finding] = []
    for given in paths:
        try:
            texts = _texts(given)
        except UnreadableError as error:
            faults += unreadable(error).findings
            continue
        for source, path in texts:
            try:
                scenario = read_scenario(source, path)
                scenarios.setdefault(path.resolve() if path else source, scenario)
            except InputError as error:
                faults += error.findings
    if faults:
        raise InputError(*faults)
    return list(scenarios.values())


def _texts(given: str | PathLike[str] | Source) -> Sequence[tuple[Source, Path | None]]:
    if isinstance(given, Source):
        return [(given, None)]
    if is_folder(given):
        return _in_folder(Path(given))
    if isinstance(source := load_file(given), Source):
        return [(source, Path(given) if Path(given).is_file() else None)]
    raise UnreadableError(f"`{source.name}` is a list from kubectl, and no scenario file")


def _in_folder(folder: Path) -> list[tuple[Source, Path]]:
    """Return a folder's scenarios, and pass over other files, such as the SDLs they name."""
    texts = ((load_file(path), path) for path in files_in(folder))
    sources = ((source, path) for source, path in texts if isinstance(source, Source))
    found = [(source, path) for source, path in sources if holds_a_scenario(source)]
    if not found:
        remedy = "one has `format_version`, `provider`, and `examples` or `properties`"
        raise UnreadableError(f"`{folder}` holds no scenario file", remedy=remedy)
    return found


def save_counterexamples(scenario: Scenario, runs: Iterable[TestRun]) -> Iterator[ScenarioResult]:
    """Save each counterexample, and yield the results, which say where it went or why not."""
    source, path = scenario.source, scenario.path
    examples = (test for test in scenario.tests if isinstance(test, Example))
    saved = {(example.sdl.file, example.expectation) for example in examples}
    for result, example in runs:
        if example is None:
            yield result
            continue
        try:
            if path is None:
                raise UnreadableError("the scenario was not read from a file")
            sdl_path = save_new(path.parent / _COUNTEREXAMPLES, example.sdl)
            if (sdl_path, example.expectation) not in saved:
                source = _added(path, source, example, sdl_path)
                saved.add((sdl_path, example.expectation))
            yield evolve(result, saved_as=str(sdl_path))
        except UnreadableError as error:
            yield evolve(result, remarks=(*result.remarks, f"not saved: {error.message}"))


def _added(path: Path, scenario: Source, example: UnsavedExample, sdl_path: Path) -> Source:
    item = _as_item(example, sdl_path.relative_to(path.parent).as_posix())
    try:
        edited = _with_example(scenario, item)
    except EditError:
        cause = f"no example can be added to `{path}` as it is laid out; the SDL is `{sdl_path}`"
        raise UnreadableError(cause) from None
    rewrite(path, scenario, edited)
    return edited


def _as_item(example: UnsavedExample, sdl_path: str) -> dict[str, Item]:
    expectation = example.expectation
    expected: dict[str, Item | None] = {
        "verdict": expectation.verdict and expectation.verdict.value,
        "no_finding": [code.value for code in expectation.no_findings],
        "price": _floor(expectation.price),
        "usd_per_month": _floor(expectation.usd_per_month),
        "may_decline": "true" if expectation.may_decline else None,
    }
    settings = {
        key: value if isinstance(value, str) else str(value).lower()
        for key, value in example.settings.items()
    }
    given = {key: value for key, value in expected.items() if value}
    return {"name": example.name, "sdl": sdl_path, **settings, "expect": given}


def _floor(expected: Range | None) -> Item | None:
    return {"min": plain(expected.least)} if expected and expected.least is not None else None


def _with_example(scenario: Source, example: dict[str, Item]) -> Source:
    """Return the scenario with one more example. Raises `EditError` if its layout is lost."""
    editor = Editor(scenario)
    examples = node_at_key(editor.root, _EXAMPLES)
    if examples is None:
        editor.append_list(editor.root, _EXAMPLES, example)
    elif examples.is_null:
        editor.remove(editor.root, examples)
        return _with_example(editor.result().after, example)
    else:
        editor.append(examples, example)
    return editor.result().after
