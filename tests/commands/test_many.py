"""Hundreds of attributes, cards or groups: searches are bounded, say so, and output is folded."""

import akash_sim
from akash_sim import Source
from build import bid, node, provider, sdl, words


def features(count):
    return {f"feature-{number}": "offered" for number in range(count)}


def lines(report):
    return len(akash_sim.to_text(report).splitlines())


def test_an_order_with_many_unmet_attributes():
    report = bid(sdl(attributes=features(150)), provider())
    assert len(report.groups[0].findings) == 150
    assert "and 138 more of `attribute-unmet`" in words(report)
    assert "fixes for more than the first 100 of 150 faults" in report.not_checked
    assert lines(report) < 120


def test_a_check_of_many_models():
    models = [f"x{number}" for number in range(110)]
    nodes = (node(model, cards=[model]) for model in models)
    report = akash_sim.check(Source("provider.yaml", provider(*nodes, sells=models)))
    assert "fixes for more than the first 100 of 110 faults" in report.not_checked
    assert "more lines, which `--format json` has" in words(report)


def test_a_diff_of_many_attributes():
    sides = (
        Source(name, provider(attributes=features(count)))
        for name, count in (("old", 130), ("new", 0))
    )
    report = akash_sim.diff(*sides, draws=0)
    assert (report.passed, len(report.differences)) == (False, 100)
    assert "how 30 more orders differ" in words(report)
    assert lines(report) < 400
