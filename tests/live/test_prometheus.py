"""`watch` as a process, and its rules and dashboard against a real Prometheus."""

import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import yaml

from api_server import free_ports
from build import ROOT, run
from watched import A_MINUTE, VALUES, watched

SHIPPED = ROOT / "examples" / "watch"
UNIT_TESTS = Path(__file__).with_name("alerts_test.yaml")

needs_prometheus = pytest.mark.skipif(
    not (shutil.which("prometheus") and shutil.which("promtool")),
    reason="needs prometheus and promtool on the PATH: Debian's package prometheus has both",
)


def rules():
    return yaml.safe_load((SHIPPED / "alerts.yaml").read_text())["groups"][0]["rules"]


def promtool(*arguments, given=None):
    done = subprocess.run(["promtool", *arguments], input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def eventually(read):
    """Return what `read` gives as soon as that is anything."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            if answer := read():
                return answer
        time.sleep(0.1)
    raise TimeoutError


@contextmanager
def running(*command, **streams):
    with subprocess.Popen(list(map(str, command)), text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def watching(world, *flags):
    command = Path(sys.executable).with_name("akash-sim"), "watch", VALUES, *world.flags, *flags
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running(*command, "--listen=127.0.0.1:0", "--interval=0.2", **streams) as process:
        process.url = process.stderr.readline().split()[-1]
        yield process


@contextmanager
def prometheus(target, folder):
    """Run the shipped settings, only faster. Yield a function that answers a query."""
    settings = (SHIPPED / "prometheus.yaml").read_text().replace("30s", "250ms")
    (folder / "prometheus.yml").write_text(settings.replace("127.0.0.1:9754", target))
    shutil.copy(SHIPPED / "alerts.yaml", folder)
    address = f"127.0.0.1:{free_ports(1)[0]}"
    flags = "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=error"

    def query(text):
        answer = httpx.get(f"http://{address}/api/v1/query", params={"query": text})
        return answer.raise_for_status().json()["data"]["result"]

    with running("prometheus", *flags, f"--web.listen-address={address}", cwd=folder):
        yield query


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("hangs", [False, True])
def test_it_stops_cleanly_even_while_a_source_hangs(stop, hangs):
    with watched() as world, watching(world, "--format=json") as process:
        assert json.loads(process.stdout.readline())["round"] == 1
        if hangs:
            waiting = []
            world.instead["/status"] = lambda handler: (waiting.append(1), handler.rfile.read(1))
            eventually(lambda: waiting)
        process.send_signal(stop)
        assert (process.wait(10), process.stderr.read()) == (0, "")


@pytest.mark.parametrize("rule", rules(), ids=lambda rule: rule["alert"])
def test_an_alert_says_what_to_run_and_where_to_read_and_is_tested(rule):
    about = rule["annotations"]
    assert about["summary"]
    page, _, anchor = about["manual"].partition("#")
    manual = (ROOT / page).read_text()
    assert f"## {anchor.replace('-', ' ')}\n" in manual.lower()
    assert rule["alert"] in manual
    for arguments in re.findall(r"(?:^|\| )akash-sim (.*)", about["command"]):
        assert run(*shlex.split(arguments), "--help").exit_code == 0
    assert f"alertname: {rule['alert']}" in UNIT_TESTS.read_text()


@needs_prometheus
def test_the_rules_pass_their_unit_tests(tmp_path):
    promtool("check", "config", SHIPPED / "prometheus.yaml")
    bare = [{**rule, "annotations": {}} for rule in rules()]
    (tmp_path / "rules.yaml").write_text(yaml.dump({"groups": [{"name": "a", "rules": bare}]}))
    (tmp_path / "test.yaml").write_text(f"rule_files: [rules.yaml]\n{UNIT_TESTS.read_text()}")
    promtool("test", "rules", tmp_path / "test.yaml")


@needs_prometheus
def test_a_provider_falls_silent_and_the_alert_fires_and_clears(tmp_path):
    with (
        watched() as world,
        watching(world) as process,
        prometheus(httpx.URL(process.url).netloc.decode(), tmp_path) as query,
    ):

        def firing():
            alerts = query('ALERTS{alertstate="firing"}')
            return [alert["metric"]["alertname"] for alert in alerts]

        eventually(lambda: query("akash_sim_missed_bids_total"))
        world.bid(world.order())
        world.height += A_MINUTE
        eventually(lambda: query('akash_sim_bids_total{predicted="that-bid"} == 1'))
        assert firing() == []

        for _ in range(3):
            world.order()
        world.height += A_MINUTE
        assert eventually(firing) == ["AkashProviderStoppedBidding"]

        world.bid(world.order())
        world.height += A_MINUTE
        eventually(lambda: not firing())

        world.balances = {"uakt": 600_000}
        eventually(lambda: query('akash_sim_findings{code="wallet-low"}'))
        metrics = httpx.get(process.url).text
        promtool("check", "metrics", given=metrics)
        named = re.findall(r"akash_sim_\w+", " ".join(rule["expr"] for rule in rules()))
        assert [name for name in named if f"\n{name}" not in metrics] == []

        dashboard = json.loads((SHIPPED / "dashboard.json").read_text())
        asked = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
        assert [text for text in asked if not query(text.replace("$job", "akash-sim"))] == []
        jobs = re.fullmatch(
            r"label_values\((\w+), job\)", dashboard["templating"]["list"][1]["query"]
        )
        assert query(jobs[1])[0]["metric"]["job"] == "akash-sim"

        process.terminate()
        labels = [line.split()[1] for line in process.stdout]
        assert labels[labels.index("now") + 1 :] == [*["missed"] * 3, "resumed", "found"]
