"""Finding scenario files, and adding counterexamples to them."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from attrs import evolve

from akash_sim.commands.test.report import ScenarioResult
from akash_sim.commands.test.scenario import Scenario, Settings, holds_a_scenario, read_scenario
from akash_sim.model.finding import Finding, InputError, usage
from akash_sim.model.money import plain
from akash_sim.reading import unreadable
from akash_sim.records import frozen
from akash_sim.source.edits import EditError, Editor, Item, value_of
from akash_sim.source.files import files_in, is_folder, loaded_from
from akash_sim.source.text import Source, UnreadableError
from akash_sim.source.writing import rewrite, save_new
from akash_sim.workloads.expectation import Expectation, Range

_COUNTEREXAMPLES = "counterexamples"

_EXAMPLES = "examples"


@frozen
class ScenarioFile:
    scenario: Scenario
    path: Path | None  # None: it is no file that could be written to


@frozen
class UnsavedExample:
    """A counterexample, as the example that it would be."""

    name: str
    sdl: Source
    settings: Settings
    expectation: Expectation


@frozen
class TestRun:
    judged: ScenarioResult
    unsaved: UnsavedExample | None = None


def load_scenarios(paths: Sequence[str | PathLike[str] | Source]) -> list[ScenarioFile]:
    """Raises `InputError` with the faults of them all."""
    if not paths:
        raise usage("no scenario file is given", "give a file, or a folder that holds some")
    loaded: dict[object, ScenarioFile] = {}
    faults: list[Finding] = []
    for given in paths:
        try:
            texts = list(_texts(given))
        except UnreadableError as error:
            faults += unreadable(error).findings
            continue
        for source, path in texts:
            try:
                scenario = read_scenario(source, path.parent if path else Path())
                loaded.setdefault(path.resolve() if path else source, ScenarioFile(scenario, path))
            except InputError as error:
                faults += error.findings
    if faults:
        raise InputError(*faults)
    return list(loaded.values())


def _texts(given: str | PathLike[str] | Source) -> Iterator[tuple[Source, Path | None]]:
    if isinstance(given, Source):
        yield given, None
    elif is_folder(given):
        yield from _in_folder(Path(given))
    elif isinstance(source := loaded_from(given), Source):
        yield source, Path(given) if Path(given).is_file() else None
    else:
        raise UnreadableError(f"`{source.name}` is a list from kubectl, and no scenario file")


def _in_folder(folder: Path) -> list[tuple[Source, Path]]:
    """Its other files, such as the SDLs that the scenarios name, are passed over."""
    texts = ((loaded_from(path), path) for path in files_in(folder))
    found = [(e, path) for e, path in texts if isinstance(e, Source) and holds_a_scenario(e)]
    if not found:
        remedy = "one has `format_version`, `provider`, and `examples` or `properties`"
        raise UnreadableError(f"`{folder}` holds no scenario file", remedy=remedy)
    return found


def save_counterexamples(
    loaded: ScenarioFile, outcomes: Iterable[TestRun]
) -> Iterator[ScenarioResult]:
    """One that cannot be saved is still reported, with the reason."""
    source = loaded.scenario.source
    saved = {(each.sdl.file, each.expectation) for each in loaded.scenario.examples}
    for outcome in outcomes:
        judged, example = outcome.judged, outcome.unsaved
        if example is None:
            yield judged
            continue
        try:
            if loaded.path is None:
                raise UnreadableError("the scenario was not read from a file")
            sdl_path = save_new(loaded.path.parent / _COUNTEREXAMPLES, example.sdl)
            if (sdl_path, example.expectation) not in saved:
                source = _added(loaded.path, source, example, sdl_path)
                saved.add((sdl_path, example.expectation))
            yield evolve(judged, saved_as=str(sdl_path))
        except UnreadableError as error:
            yield evolve(judged, remarks=(*judged.remarks, f"not saved: {error.message}"))


def _added(path: Path, scenario: Source, example: UnsavedExample, sdl_path: Path) -> Source:
    relative = sdl_path.relative_to(path.parent).as_posix()
    item = as_example(example.name, relative, example.settings, example.expectation)
    try:
        edited = with_example(scenario, item)
    except EditError:
        cause = f"no example can be added to `{path}` as it is laid out; the SDL is `{sdl_path}`"
        raise UnreadableError(cause) from None
    rewrite(path, scenario, edited)
    return edited


def as_example(
    name: str, sdl_path: str, settings: Settings, expectation: Expectation
) -> dict[str, Item]:
    expected: dict[str, Item | None] = {
        "verdict": expectation.verdict and expectation.verdict.value,
        "no_finding": [code.value for code in expectation.no_findings],
        "price": _floor(expectation.price),
        "usd_per_month": _floor(expectation.usd_per_month),
        "may_decline": "true" if expectation.may_decline else None,
    }
    own = {key: v if isinstance(v, str) else str(v).lower() for key, v in settings.items()}
    given = {key: value for key, value in expected.items() if value}
    return {"name": name, "sdl": sdl_path, **own, "expect": given}


def _floor(expected: Range | None) -> Item | None:
    return {"min": plain(expected.least)} if expected and expected.least is not None else None


def with_example(scenario: Source, example: dict[str, Item]) -> Source:
    """Raises `EditError` if the file is laid out in a way that cannot be kept."""
    editor = Editor(scenario)
    examples = value_of(editor.root, _EXAMPLES)
    if examples is None:
        editor.append_list(editor.root, _EXAMPLES, example)
    elif examples.is_null:
        editor.remove(editor.root, examples)
        return with_example(editor.result().after, example)
    else:
        editor.append(examples, example)
    return editor.result().after
