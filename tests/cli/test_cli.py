"""Exit statuses, streams, and input that cannot be used."""

import json
import os
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

import akash_sim
from akash_sim import cli
from build import ROOT, run
from schema import SCHEMA, assert_valid

SDLS, PROVIDERS = ROOT / "sdl_examples", ROOT / "provider_examples"
WEB, CLUSTER = SDLS / "web.yaml", PROVIDERS / "small-cluster.yaml"


@pytest.mark.parametrize(
    ("sdl", "provider", "status", "stopped_at"),
    [
        ("a100-40gi", "ram-token-missing", 1, "capabilities"),
        ("a100-40gi", "ram-token-fixed", 0, None),
        ("web", "small-cluster", 0, None),
        ("web", "helm-values-only", 3, None),
        ("database", "small-cluster", 0, None),
        ("database", "ram-token-fixed", 1, "capabilities"),
        ("four-h100", "small-cluster", 1, "capacity"),
        ("low-ceiling", "small-cluster", 1, "pricing"),
    ],
)
def test_each_example_does_what_its_comment_says(sdl, provider, status, stopped_at):
    result = run("bid", SDLS / f"{sdl}.yaml", PROVIDERS / f"{provider}.yaml", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["groups"][0]["stopped_at"]) == (status, stopped_at)
    assert result.stderr == ""
    assert_valid(report, "bid")


def test_the_published_schema_is_a_schema():
    Draft202012Validator.check_schema(SCHEMA)
    assert not Draft202012Validator(SCHEMA).is_valid({"schema": 1})


@pytest.mark.parametrize("path", sorted(PROVIDERS.iterdir()), ids=lambda path: path.name)
def test_inventory_prints_text_and_json(path):
    assert run("inventory", path).stdout.startswith("PROVIDER  0.16.2")
    assert_valid(json.loads(run("inventory", path, "--format", "json").stdout), "inventory")


def test_order_prints_json_or_refuses_in_json():
    assert_valid(
        json.loads(run("order", SDLS / "database.yaml", "--format", "json").stdout), "order"
    )
    refused = run("order", SDLS / "slips.yaml", "--format", "json")
    assert (refused.exit_code, refused.stderr) == (2, "")
    assert_valid(json.loads(refused.stdout), "refusal")


def test_files_come_in_any_order_and_from_standard_input():
    assert run("bid", "-", WEB, stdin=CLUSTER.read_text()).stdout == run("bid", WEB, CLUSTER).stdout


def test_over_several_groups_decline_beats_unknown(tmp_path):
    far = "    far: {attributes: {region: moon}, pricing: {web: {denom: uact, amount: 99}}}\n"
    text = WEB.read_text().replace("  placement:\n", "  placement:\n" + far)
    (tmp_path / "sdl").write_text(text + "    far: {profile: web, count: 1}\n")
    result = run("bid", tmp_path / "sdl", PROVIDERS / "helm-values-only.yaml")
    assert result.exit_code == 1
    assert result.stdout.startswith(
        "2 groups, each decided on its own: dcloud (unknown) and far (decline)"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read `file`: No such file or directory"),
        (b"", "`file` is empty"),
        (b"# only a comment\n", "`file` is empty"),
        (b"\x89PNG\r\n\x1a\n", "`file` is not a text file"),
        (b"\x7fELF\x02\x01", "`file` is not plain text"),
        (b"just some words", "`file` is in no format that akash-sim reads"),
        (b"atributes: []", "did you mean the key `attributes`?"),
        (b"<!DOCTYPE html>\n<html>", "`file` is a web page"),
        (b"NAME   STATUS   ROLES\ngpu-1  Ready    <none>\n", "use `kubectl describe nodes`"),
        (b"17:00.0 3D controller: NVIDIA Corporation GA100\n", "use `lspci -nn`"),
        (b"9:30AM DBG declined to bid module=bidengine\n", "`file` is a provider's log"),
        (b"apiVersion: v1\nkind: Secret\n", "storage classes and Akash's are read"),
        (b"Error: post failed: connection refused\n", "holds an error message"),
        (WEB.read_bytes(), "each hold an SDL or orders"),
    ],
)
def test_a_file_that_cannot_be_used_gets_one_message(content, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    result = run("bid", WEB, "file")
    assert (result.exit_code, result.stdout, result.stderr.count("error[")) == (2, "", 1)
    assert message in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bid", WEB], "no provider file is given"),
        (["bid", CLUSTER], "no SDL is given"),
        (["bid", WEB, PROVIDERS], "Is a directory"),
        (["order", CLUSTER], "this file holds a provider file"),
        (["inventory", WEB], "holds an SDL, and nothing of a provider"),
    ],
)
def test_the_wrong_kind_of_file_gets_one_message(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stderr.count("error[")) == (2, 1)
    assert message in " ".join(result.stderr.split())


def test_a_fault_of_ours_exits_70_without_its_message(monkeypatch, capsys):
    def fail(*files, **options):
        raise KeyError("hunter2")

    monkeypatch.setattr(akash_sim, "bid", fail)
    monkeypatch.setattr(sys, "argv", ["akash-sim", "bid", "a", "b"])
    with pytest.raises(SystemExit) as stop:
        cli.main()
    message = capsys.readouterr().err
    assert stop.value.code == 70
    assert "KeyError" in message
    assert "hunter2" not in message


def as_process(stdout, **environment):
    command = [sys.executable, "-c", "from akash_sim.cli import main; main()", "bid", WEB, CLUSTER]
    inherited = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=inherited | environment
    )


def test_a_closed_pipe_does_not_turn_a_bid_into_a_decline():
    reader, writer = os.pipe()
    os.close(reader)
    result = as_process(writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_follows_the_terminal_and_no_color(environment, coloured):
    screen, terminal = os.openpty()
    as_process(terminal, **environment)
    printed = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in printed) == coloured


def test_a_check_that_settles_nothing_says_so():
    result = run("check", PROVIDERS / "helm-values-only.yaml")
    assert result.exit_code == 0
    assert "cannot show that anything gets a bid" in result.stdout.splitlines()[0]


def test_a_gate_is_told_from_the_code_of_a_finding():
    result = run("explain", "capacity")
    assert result.exit_code == 2
    assert "`capacity` is a gate" in result.stderr
