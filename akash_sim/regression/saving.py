"""A counterexample, added to its scenario file as an example. The rest stays as it is."""

from akash_sim.model.money import plain
from akash_sim.regression.expectation import Expectation, Range
from akash_sim.regression.scenario import Settings
from akash_sim.source.edits import Editor, Item, value_of
from akash_sim.source.text import Source

_EXAMPLES = "examples"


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
