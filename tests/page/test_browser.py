"""The built site in a real Chromium."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, expect

import akash_sim
from browser import CHROMIUM, PATIENCE, WEB, build_site, chromium, hosted, settled, write
from build import ROOT, RUNS, SAMPLES, cases, run

pytestmark = [
    pytest.mark.skipif(
        not CHROMIUM or not (WEB / "node_modules").exists(),
        reason="needs chromium on the PATH, and the packages that `make site` installs",
    ),
    pytest.mark.xdist_group("browser"),
]
expect.set_options(timeout=PATIENCE)

SERVER = (ROOT / "examples" / "model-server.yaml").read_text()
MARKET = (ROOT / "examples" / "market.json").read_text()
WIDE, NARROW = {"width": 1360, "height": 860}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with hosted(build_site(tmp_path_factory.mktemp("web") / "akash-sim")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def visit(browser, site):
    """Yield a page that must ask no other origin, break no policy and store nothing."""
    with browser.new_context(
        viewport=WIDE, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        page, asked, errors = context.new_page(), [], []
        page.set_default_timeout(PATIENCE)
        context.on("request", lambda request: asked.append(request.url.removeprefix("blob:")))
        page.on("pageerror", errors.append)
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.errors = errors
        yield page

        origin = site.url.removesuffix("akash-sim/")
        assert [url for url in asked if not url.startswith((origin, "data:")) or "?" in url] == []
        assert page.url == site.url
        assert context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}
        assert page.evaluate("sessionStorage.length") == 0


@pytest.fixture(scope="module")
def loaded(browser, site):
    with visit(browser, site) as page:
        page.goto(site.url)
        settled(page)
        yield page


@pytest.fixture
def page(loaded):
    """One page for most tests, as the simulator takes seconds to start."""
    loaded.keyboard.press("Escape")
    loaded.set_viewport_size(WIDE)
    loaded.emulate_media(color_scheme="light")
    loaded.get_by_role("button", name="Will it get bids?").click()
    loaded.select_option(".client", "console")
    yield loaded
    errors, loaded.errors[:] = list(loaded.errors), []
    assert errors == []


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).first.click()


def downloaded(page, name="Download"):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


def open_files(page, files):
    """Start afresh in the operator's tab. An empty paste makes way for the files."""
    page.click("#founding")
    press(page, "New paste")
    given = [
        {
            "name": name,
            "mimeType": "text/plain",
            "buffer": text if isinstance(text, bytes) else text.encode(),
        }
        for name, text in files.items()
    ]
    page.set_input_files("#operator [type=file]", given)
    page.get_by_role("button", name=f"Close {next(iter(files))}").wait_for()
    return settled(page, "operator")


def serious_faults(page):
    page.evaluate((WEB / "node_modules" / "axe-core" / "axe.min.js").read_text())
    found = page.evaluate("axe.run({preload: false})")["violations"]
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def test_the_editor_works_before_the_simulator_has_come_and_a_failure_is_said(browser, site):
    with visit(browser, site) as page:
        held = []
        page.context.route("**/*.wasm", lambda route: held.append(route))
        page.goto(site.url)
        expect(page.locator("#tenant .cm-content")).to_contain_text("vllm")
        expect(page.locator("header .market")).to_have_text(re.compile("Invented .* 1 Dec 2026"))
        expect(page.locator("#tenant progress")).not_to_have_attribute("value", "0")
        write(page, "typed: early")
        assert (downloaded(page), serious_faults(page)) == (b"typed: early", [])

        held[0].fulfill(status=503)
        expect(page.get_by_role("alert")).to_contain_text("HTTP 503")


def test_the_market_answers_and_a_provider_opens_by_keyboard(page):
    write(page, SERVER)
    results = settled(page)
    expect(results.locator(".headline")).to_contain_text("LIKELY 2 of 8 providers will likely bid")
    expect(results.locator(".offer").first).to_contain_text("$1,360.83 a month")
    widths = [bar.bounding_box()["width"] for bar in results.locator(".offer rect.full").all()]
    assert widths[0] / widths[3] == pytest.approx(1360.83 / 1998.49, abs=0.01)

    results.get_by_role("button", name="provider.hazel.example").focus()
    page.keyboard.press("Enter")
    expect(page.locator("dialog .gates li")).to_have_count(len(akash_sim.Gate))
    expect(page.locator("dialog .node.chosen")).to_contain_text(
        re.compile("gpu-2.*takes 1 replica")
    )
    page.keyboard.press("Escape")
    expect(results.get_by_role("button", name="provider.hazel.example")).to_be_focused()

    press(page, "provider.maple.example")
    expect(page.locator("dialog .gates .bad")).to_have_text("Its nodes have room no")


def test_a_finding_is_underlined_and_its_fix_is_applied_and_undone(page):
    typed = SERVER.replace("32Gi", "32MB")
    write(page, typed)
    settled(page)
    expect(page.locator("#tenant .cm-lintRange-error")).to_have_text("32MB")
    press(page, "Apply", page.locator(".findings"))
    expect(page.locator(".findings")).to_contain_text("both accept this SDL")
    assert b"size: 32M\n" in downloaded(page)
    press(page, "Undo")
    assert downloaded(page).decode() == typed


def test_advice_is_applied_with_one_click(page):
    page.select_option(".examples", "lowCeiling")
    results = settled(page)
    expect(results.locator(".headline")).to_contain_text("NO BIDS")
    press(page, "Apply", results)
    expect(results.locator(".headline")).to_contain_text("1 of 8 providers will likely bid")


def test_the_client_is_consoles_unless_another_is_chosen(page):
    write(page, SERVER.replace("32Gi", "32GB"))
    expect(settled(page).locator(".headline")).to_contain_text("LIKELY")
    page.select_option(".client", "cli")
    expect(settled(page)).to_contain_text(re.compile("BAD INPUT.*deploy.yaml:19"))
    press(page, "deploy.yaml:19:17", settled(page))
    page.keyboard.type("#")
    assert downloaded(page).splitlines()[18].startswith(b"#")


def test_an_old_answer_never_replaces_a_newer_one_nor_is_its_fix_applied(page):
    page.select_option(".examples", "lowCeiling")
    settled(page).get_by_role("button", name="Apply").wait_for()
    page.evaluate("""() => {
      const panel = document.querySelector("#tenant .results");
      const old = panel.querySelector(".apply");
      window.seen = [];
      new MutationObserver(() => seen.push(panel.textContent)).observe(panel, {childList: true});
      const examples = document.querySelector(".examples");
      for (const name of ["slips", "web", "modelServer"]) {
        examples.value = name;
        examples.dispatchEvent(new Event("change"));
      }
      old.click();
    }""")
    settled(page)
    assert ["$1,805.62" in text for text in page.evaluate("seen")] == [True]
    assert downloaded(page).decode() == SERVER


def test_the_founding_case_is_one_click_away_and_one_more_mends_it(page):
    page.click("#founding")
    results = settled(page, "operator")
    expect(results.locator(".headline").first).to_contain_text("DECLINE")
    expect(page.locator("#operator .cm-lintRange-error")).to_have_text("40Gi")
    press(page, "Apply", results)
    expect(results.locator(".headline").first).to_contain_text("BID dcloud: 2099.327997 uact")
    assert b"model/a100/ram/40Gi" in downloaded(page)


def test_values_from_windows_are_mended_and_no_secret_is_shown_or_copied(page):
    values = (ROOT / "provider_examples" / "ram-token-missing.yaml").read_text()
    values = f"{values}keysecret: aHVudGVyMg==\n".replace("\n", "\r\n")
    results = open_files(page, {"<b>my values.yaml": values.encode("utf-16")})
    expect(results.get_by_role("row", name="with 1 a100 a bid")).to_contain_text("$952.47")
    press(page, "Copy as Markdown")
    expect(page.get_by_role("status")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("### FAIL")
    assert "aHVudGVyMg" not in copied + results.inner_html()
    assert results.locator("b", has_text="my values").count() == 0

    press(page, "Apply", results)
    assert downloaded(page).decode() == values.replace("a100/40Gi", "a100/ram/40Gi")


def test_a_log_is_dropped_and_kubectls_output_is_pasted(page):
    page.click("#founding")
    log = (SAMPLES / "running" / "log-json-info.jsonl").read_text()
    dragged = page.evaluate_handle(
        """(log) => {
          const data = new DataTransfer();
          data.items.add(new File([log], "a.log"));
          return data;
        }""",
        log,
    )
    page.dispatch_event("#operator .cm-content", "drop", {"dataTransfer": dragged})
    expect(settled(page, "operator").locator(".question")).to_have_text(["What does the log show?"])

    press(page, "New paste")
    page.keyboard.insert_text((SAMPLES / "kubectl-nodes-labels.txt").read_text())
    expect(settled(page, "operator")).to_contain_text("pasted-1.txt: a listing of node labels")
    press(page, "Close a.log")
    expect(settled(page, "operator").locator(".question")).to_have_text(["Is it ready to earn?"])


def test_the_users_files_replace_an_example_and_none_is_lost_to_a_slip(page):
    def open_one(text):
        page.set_input_files(
            "#operator [type=file]", {"name": "v.yaml", "mimeType": "", "buffer": text}
        )
        expect(page.locator("#operator .cm-content")).to_have_text(text.decode())

    page.click("#founding")
    press(page, "Apply", settled(page, "operator"))
    open_one(b"domain: one.example")
    expect(page.locator(".files li")).to_have_count(1)
    open_one(b"domain: two.example")
    press(page, "Close v.yaml")
    press(page, "Undo")
    assert downloaded(page) == b"domain: two.example"
    press(page, "Undo")
    assert downloaded(page) == b"domain: one.example"


def test_what_needs_a_compiled_package_is_said_plainly(page):
    binary = (SAMPLES / "market" / "status-grpc.bin").read_bytes()
    expect(open_files(page, {"status.bin": binary})).to_contain_text("the command line reads them")


def recorded_runs():
    for case in (each.values[0] for each in cases("bids.jsonl")[::23]):
        provider = f"{case['provider']}\nprovider_version: '{case['provider_version']}'\n"
        yield "bid", {"deploy.yaml": case["sdl"], "provider.yaml": provider}
    for case in (each.values[0] for each in cases("logs.jsonl")):
        yield "logs", {"provider.log": case["log"]}
    yield "logs", {"a.log": (SAMPLES / "running" / "log-json-debug.jsonl").read_text()}
    names = "provider-helm.yaml", "status-grpc.json", "kubectl-describe-nodes.txt"
    yield "check", {name: (SAMPLES / name).read_text() for name in names}


def printed(folder, command, files, *more):
    for name, text in files.items():
        (folder / name).write_text(text)
    report = run(command, *files, *more, "--format", "json").stdout
    return json.loads(report)


def test_the_json_is_that_of_the_command_line(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, files in recorded_runs():
        open_files(page, files)
        assert json.loads(downloaded(page, "Save as JSON")) == printed(tmp_path, command, files)

    press(page, "Will it get bids?")
    for sdl in (SERVER, *(each.values[0]["sdl"] for each in cases("console.jsonl")[::97])):
        write(page, sdl)
        expected = printed(
            tmp_path, "market", {"deploy.yaml": sdl, "market.json": MARKET}, "--via-console"
        )
        assert json.loads(downloaded(page, "Save as JSON")) == expected


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "light"), (NARROW, "dark")])
def test_each_view_passes_axe_and_fits_the_screen(page, size, scheme):
    def check():
        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        page.mouse.wheel(0, 2000)
        expect(page.locator("header .market")).to_be_in_viewport()

    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.select_option(".examples", "slips")
    settled(page)
    check()
    page.select_option(".examples", "modelServer")
    settled(page).get_by_role("button", name="Apply").first.wait_for()
    check()
    press(page, "provider.alder.example")
    page.locator("dialog[open]").wait_for()
    check()
    press(page, "Close")
    page.click("#founding")
    settled(page, "operator")
    check()


def test_the_policy_stops_a_script_and_holds_in_a_worker(browser, site):
    # The same server, under a name that makes it another origin.
    elsewhere = site.url.replace("127.0.0.1", "localhost") + "icon.svg"
    attempt = f"""fetch("{elsewhere}", {{mode: "no-cors"}})
      .then(() => "it was sent", () => "it was refused")
      .then((cause) => postMessage({{type: "failed", cause}}));"""
    with browser.new_page() as page:
        script = {"body": attempt, "content_type": "text/javascript"}
        page.context.route("**/worker.js", lambda route: route.fulfill(**script))
        page.goto(site.url)
        expect(page.get_by_role("alert")).to_contain_text("it was refused")
        with pytest.raises(Error, match="Content Security Policy"):
            page.add_script_tag(content="window.ran = true")


def test_a_saved_report_needs_nothing_else_and_passes_axe(browser, monkeypatch):
    monkeypatch.chdir(ROOT)
    with browser.new_page() as page:
        said = []
        page.on("console", lambda message: said.append(message.text))
        page.on("request", lambda request: said.append(request.url))
        for command in RUNS[0], RUNS[4], RUNS[6]:
            page.set_content(run(*command.split(), "--format", "html").stdout)
            expect(page.locator(".badge").first).to_have_css("font-weight", "700")
            assert (serious_faults(page), said) == ([], [])
