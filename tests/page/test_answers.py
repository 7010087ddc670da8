"""The page's answers, without a browser."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import akash_sim
from akash_sim.page import Page
from build import ROOT, SAMPLES, sdl
from invented import Job, Market

MARKET = ROOT / "examples" / "market.json"
SERVER = (ROOT / "examples" / "model-server.yaml").read_text()
PAGE = Page(str(MARKET))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ask(kind, text, page=PAGE, **more):
    Path("deploy.yaml").write_text(text)  # as the worker does
    files = [{"name": "deploy.yaml", "text": text}]
    return json.loads(
        page.answer(json.dumps({"kind": kind, "files": files, "client": "console", **more}))
    )


@pytest.mark.parametrize("kind", ["findings", "verdicts", "advice", "provider", "check"])
@pytest.mark.parametrize("text", ["", " \n", "hello", "a: [", "services: 3", "\0", "attributes: 7"])
def test_bad_input_is_explained_in_the_pages_own_terms(kind, text):
    html = ask(kind, text, choice="0 0")["html"]
    assert "error[" in html
    assert "fault of its own" not in html
    assert "who_bids" not in html


@pytest.mark.parametrize(
    "path", sorted((ROOT / "sdl_examples").glob("*")), ids=lambda path: path.name
)
@pytest.mark.parametrize("client", ["console", "trial", "cli"])
def test_every_provider_of_every_example_can_be_opened(path, client):
    for number in range(8):
        html = ask("provider", path.read_text(), client=client, choice=f"0 {number}")["html"]
        assert "Every gate" in html or "deploy.yaml:" in html


def test_each_group_has_its_own_verdict_and_advice():
    second = "    other:\n      pricing: {model: {denom: uact, amount: 1}}\n\ndeployment:"
    text = SERVER.replace("\ndeployment:", second) + "    other: {profile: model, count: 1}\n"
    html = ask("advice", text)["html"]
    assert "dcloud: 2 of 8 providers will likely bid" in html
    assert "other: None of 8" in html
    assert html.count('class="advice"') == 2
    assert "other: bids if" in ask("provider", text, choice="1 0")["html"]


def test_a_provider_whose_room_is_unknown_is_no_more_than_maybe(tmp_path):
    market = Market.drawn()
    akash_sim.market(market.files()[0], *market.past(), save=tmp_path / "market.json")
    page = Page(str(tmp_path / "market.json"))
    assert "MAYBE" in ask("verdicts", sdl(), page)["html"]
    assert "only its totals" in ask("provider", sdl(), page, choice="0 0")["html"]


def test_a_bid_that_needs_an_ip_of_which_nothing_is_known_is_no_more_than_maybe():
    text = SERVER.replace("- global: true", "- {global: true, ip: own}")
    assert "MAYBE" in ask("verdicts", text + "endpoints: {own: {kind: ip}}\n")["html"]


def test_a_ceiling_in_another_denomination_makes_no_bid_likely():
    html = ask("verdicts", SERVER.replace("uact", "uakt"))["html"]
    assert ("MAYBE" in html, "if you write that, your ceiling is $1,805.62" in html) == (True, True)


def test_a_provider_that_is_opened_has_the_word_of_the_list():
    assert ">LIKELY<" in ask("provider", SERVER, choice="0 3")["html"]
    assert ">UNLIKELY<" in ask("provider", SERVER, choice="0 0")["html"]


def test_advice_that_takes_something_away_has_another_button():
    html = ask("advice", SERVER.replace("units: 1", "units: 8"))["html"]
    assert html.count("the workload loses") == html.count("accept the loss") > 0


@pytest.mark.parametrize(
    "around", ["Here it is:\n```\n{}```\n", "{}$ nvidia-smi -L\nGPU 0: Tesla T4 (UUID: GPU-1)\n"]
)
def test_no_fix_is_applied_that_would_lose_the_rest_of_a_paste(around):
    values = (ROOT / "provider_examples" / "ram-token-missing.yaml").read_text()
    assert ask("check", values)["fixes"]
    answer = ask("check", around.format(values))
    assert (answer["fixes"], "give that file alone" in answer["html"]) == ([], True)


def test_a_pass_that_shows_no_bid_is_not_green():
    assert 'badge doubt">PASS' in ask("check", (SAMPLES / "status-rest.json").read_text())["html"]


@pytest.mark.parametrize("kind", ["findings", "verdicts"])
def test_a_fence_around_an_sdl_is_named(kind):
    assert "pasted-sdl" in ask(kind, f"```\n{SERVER}```")["html"]


def test_an_sdls_text_stays_text_and_its_secrets_are_only_in_the_fix():
    text = SERVER.replace("    expose:", "    env: [TOKEN=hunter2]\n    expose:")
    text = text.replace("      pricing:", "      attributes: {<script>: <img>}\n      pricing:")
    for kind in ("findings", "advice", "provider"):
        answer = ask(kind, text, choice="0 0")
        assert not [bad for bad in ("<script", "<img", "hunter2") if bad in answer["html"]]
        assert "hunter2" not in answer["markdown"]
    assert "&lt;script&gt;" in answer["html"]
    assert "hunter2" in answer["fixes"][0]["deploy.yaml"]


def test_a_fault_of_our_own_shows_none_of_its_text(monkeypatch):
    monkeypatch.setattr(akash_sim, "lint", lambda sdl, ignore: {}["hunter2"])
    html = ask("findings", SERVER)["html"]
    assert ("fault of its own: KeyError" in html, "hunter2" in html) == (True, False)


WITHOUT_COMPILED_PACKAGES = """
import json, pathlib, sys
sys.modules.update(dict.fromkeys(["numpy", "orjson", "google", "yaml._yaml", "httpx", "typer"]))
from akash_sim.page import Page
page = Page(sys.argv[1])
for line in sys.stdin:
    pathlib.Path("deploy.yaml").write_text(json.loads(line)["files"][0]["text"])
    print(page.answer(line))
"""


def test_it_answers_alike_without_any_compiled_package(tmp_path):
    market, path = Market.drawn(), tmp_path / "market.json"
    for cpu in (0.1, 0.2, 0.3, 0.4):  # the newest bids are at a minimum, and so left out of the fit
        market.hold(Job(cpu=cpu), 29_000_000, {market.sellers[0].owner: 1})
    akash_sim.market(*market.files(), save=path)
    logs = [*(SAMPLES / "running").glob("log-*"), *(SAMPLES / "logs").glob("*")]
    questions = [("advice", SERVER), *(("check", log.read_text()) for log in logs)]
    lines = (
        json.dumps(
            {"kind": kind, "files": [{"name": "deploy.yaml", "text": text}], "client": "console"}
        )
        for kind, text in questions
    )
    command = [sys.executable, "-c", WITHOUT_COMPILED_PACKAGES, path]
    printed = subprocess.check_output(command, input="\n".join(lines), text=True)
    page = Page(str(path))
    assert list(map(json.loads, printed.splitlines())) == [ask(*asked, page) for asked in questions]
