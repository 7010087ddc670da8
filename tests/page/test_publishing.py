"""The scheduled workflow's choice of a market, against a network on loopback."""

import json
from runpy import run_path

import httpx
import pytest
import yaml

from build import ROOT
from invented import Market
from network import network
from server import serving

choose = run_path(str(ROOT / "web" / "market.py"))["main"]
market_label = run_path(str(ROOT / "web" / "build.py"))["market_label"]
EXAMPLE = (ROOT / "examples" / "market.json").read_text()
LAST = EXAMPLE.replace('"invented": true', '"invented": false')


def chosen(folder, on_the_site, failing=None):
    with network(Market.drawn()) as live, serving({"/market.json": on_the_site}) as site:
        for path in (path for path in live.answers if failing and failing in path):
            live.answers[path] = 404
        choose(site.url, folder / "market.json", *live.flags[1:])
    return (folder / "market.json").read_text()


@pytest.mark.parametrize("on_the_site", [404, LAST], ids=["first", "later"])
def test_a_good_fetch_is_published(tmp_path, on_the_site):
    saved = json.loads(chosen(tmp_path, on_the_site))
    assert saved["taken"] != json.loads(LAST)["taken"]
    assert "Invented" not in market_label(tmp_path / "market.json")


@pytest.mark.parametrize("failing", ["/v1/providers", "/bids/", "/certificates/"])
def test_a_failed_fetch_keeps_the_last_good_snapshot(tmp_path, failing):
    assert chosen(tmp_path, LAST, failing) == LAST


def test_with_neither_the_site_has_the_example_and_says_so(tmp_path):
    assert chosen(tmp_path, 404, "/") == EXAMPLE
    assert "Invented market" in market_label(tmp_path / "market.json")


def test_nothing_is_published_while_the_last_snapshot_cannot_be_had(tmp_path):
    with pytest.raises(httpx.HTTPStatusError):
        chosen(tmp_path, 503)


def test_the_workflow_is_scheduled_and_publishes_what_it_has_built():
    workflow = yaml.safe_load((ROOT / ".github" / "workflows" / "pages.yml").read_text())
    *_, saving, building, uploading = workflow["jobs"]["build"]["steps"]
    assert workflow[True]["schedule"]  # YAML reads `on` as true
    assert saving["run"].split()[-1] == building["run"].partition("MARKET=")[2]
    assert uploading["with"]["path"] == "web/dist"
