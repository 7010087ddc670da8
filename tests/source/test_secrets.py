"""No output holds a secret, whatever is wrong on its line."""

import base64
import pickle

import attrs
import pytest

import akash_sim
from akash_sim import Source
from build import ROOT, SAMPLES, faults, run

SECRET = "Zm9vS3cr3tYmFy"
SDL = (ROOT / "sdl_examples" / "web.yaml").read_text()
PROVIDER = (ROOT / "provider_examples" / "small-cluster.yaml").read_text()

IN_A_SERVICE = [
    "env: [TOKEN=$S]",
    "env: [bad name=$S]",
    "env: [$S and no equals sign]",
    'env: ["TOKEN: $S=="]',
    "env: {TOKEN: $S}",
    "env:\n      - TOKEN: $S",
    "env: TOKEN=$S",
    'env: ["TOKEN=$S]',
    "env: [*$S]",
    "env: [TOKEN=$S]\n    env: [TOKEN=$S]",
    "environment: {db: $S}",
    "DB_URL: $S",
    "entrypoint: redis-server --requirepass $S",
    "comand: [mysql, -p$S]",
    "imge: x  # the password is $S",
    "dependencies: db  # the password is $S",
    "dependencies: [TOKEN=$S]",
    "credentials: {host: h, password: $S}",
    "credentials: {host: h, username: u, password:$S}",
    "credentials: {host: h, username: u, pasword: $S}",
    "credentials: {host: h, username: u, password: [$S]}",
    "credentials: $S",
    "credentials:\n      password: $S: x",
    "credentials:\n      password: @$S",
    "password: $S  # or $S",
    "x-pw: &pw $S\n    env: [*pw]\n    dependencies: *pw",
    "env: [&pw $S]\n    params: {tee: *pw}",
    "params: {tee: nope}\n    env: [A=$S]",
]
IN_HELM_VALUES = [
    "key: $S\nkeysecret: $S",
    "key: $S\nkey: $S",
    'keysecret: "$S',
    "keysecret: $S: x",
    "keysecret:$S",
    "keysecret: *$S",
    "\tkeysecret: $S",
    "keysecret: &s $S\nipoperator: *s",
    "letsEncrypt: {enabled: true, enabled: false, providers: {cloudflare: {apiToken: $S}}}",
    "whitelist_url: https://list.example/?t=$S",
    "whitelist_url: [https://list.example/?t=$S]",
    "bidpricescript: $S",
    "bidpricescript: {$S}",
    "whitlist_url: $S",
    "nodes: https://rpc.example/$S",
    "attributes:\n  - key: $S+a==\n    keysecret: $S",
    "node: https://user:$S@rpc.example\nnode: x",
    "overcommit_pct_cpu: 'x\nkeysecret: $S'",
    "attributes:\n  host: akash\n  keysecret: $S",
    "attributes:\n  host: akash\n  key: $S",
    "attributes:\n  - key: host\n    value: akash\n    key: $S",
    "attributes:\n  - key: host\n    value: akash\n    keysecret: $S",
    "nodes:\n  - name: a\n    keysecret: $S",
    "---\nkeysecret: $S",
    "extraEnvs: [{name: AKASH_KEYRING_PASSWORD, value: $S}]",
    "extraArgs: [--password=$S]",
]


def assert_no_secret(tmp_path, sdl, provider):
    (tmp_path / "sdl").write_text(sdl.replace("$S", SECRET))
    (tmp_path / "provider").write_text(provider.replace("$S", SECRET))
    commands = [
        ["bid", "-v", tmp_path / "sdl", tmp_path / "provider"],
        ["order", tmp_path / "sdl"],
        ["inventory", tmp_path / "provider"],
    ]
    for command in commands:
        for output in ("text", "json"):
            result = run(*command, "--format", output)
            assert result.output.strip()
            assert SECRET.lower() not in result.output.lower()

    for call in (akash_sim.bid, akash_sim.market, akash_sim.inventory, akash_sim.check):
        files = ["sdl", "provider"] if call in (akash_sim.bid, akash_sim.market) else ["provider"]
        try:
            report = call(*(tmp_path / name for name in files))
        except akash_sim.InputError as error:
            report = error
        assert_carries_no_secret(report)
        assert akash_sim.to_json(copied(report)) == akash_sim.to_json(report)


def copied(report):
    return pickle.loads(pickle.dumps(report))


def assert_carries_no_secret(report, secret=SECRET):
    plain = [attrs.asdict(part) for part in (report, *report.all_findings) if attrs.has(type(part))]
    assert secret.encode() not in pickle.dumps(report)
    assert secret.encode() not in pickle.dumps(plain)
    assert secret not in repr(plain)


@pytest.mark.parametrize("lines", IN_A_SERVICE)
def test_an_sdls_secrets_are_never_printed(lines, tmp_path):
    assert_no_secret(tmp_path, SDL.replace("    expose:", f"    {lines}\n    expose:"), PROVIDER)


@pytest.mark.parametrize("lines", IN_HELM_VALUES)
def test_a_providers_secrets_are_never_printed(lines, tmp_path):
    assert_no_secret(tmp_path, SDL, f"{PROVIDER}{lines}\ndomain: x\n")


def test_the_rest_of_a_line_is_shown_around_its_secret(tmp_path):
    (tmp_path / "values").write_text(f"{{key: {SECRET}, ipoperator: maybe}}")
    lines = run("inventory", tmp_path / "values").stderr.splitlines()
    assert lines[2:4] == [
        "  1 | {key: ****, ipoperator: maybe}",
        "    |                         ^^^^^",
    ]


def test_a_placement_attribute_is_public_whatever_its_name(tmp_path):
    attributes = "    dcloud:\n      attributes: {env: prod, API_KEY: x}\n"
    (tmp_path / "sdl").write_text(SDL.replace("    dcloud:\n", attributes, 1))
    assert "env: prod" in run("order", tmp_path / "sdl").stdout


def test_a_files_text_given_as_its_name_is_not_repeated():
    (fault,) = faults(akash_sim.inventory, f"keysecret: {SECRET}\n")
    assert fault.message == "a text was given in place of a file's name"


@pytest.mark.parametrize("command", ["attributes", "check", "inventory"])
@pytest.mark.parametrize("output", ["text", "json"])
def test_a_secret_that_is_indented_into_an_attribute_stays_hidden(command, output):
    values = "attributes:\n- key: org\n  value: ours\n    keysecret:hunter2\nnodes: [{name: a}]\n"
    result = run(command, "-", "--format", output, stdin=values)
    assert result.exit_code == 2
    assert "hunter2" not in result.output


@pytest.mark.parametrize(
    "lines",
    [
        "# key: $S",
        'domain: "a\nkeysecret: $S\nemail: b"',
        "domain: x  # keysecret: $S",
        "kye: $S" + "A" * 200,
        "key: |\n  $S\n  $S",
    ],
)
def test_a_pickle_has_no_key_that_is_commented_out_misspelt_or_on_several_lines(lines):
    values = Source("values", f"{PROVIDER}{lines}\n".replace("$S", SECRET))
    report = akash_sim.inventory(values)
    assert_carries_no_secret(report)
    assert copied(report).snapshot() == report.snapshot()


def test_a_copy_has_its_spans_in_the_same_places():
    text = f"key: {SECRET}  # the wallet\n{PROVIDER}"
    provider = akash_sim.inventory(Source("values", text)).provider
    for ours, theirs in zip(provider.attributes, copied(provider).attributes, strict=True):
        assert (theirs.span.start, theirs.span.text) == (ours.span.start, ours.span.text)


def test_a_source_on_its_own_stays_whole_so_that_a_worker_can_read_it():
    assert copied(Source("values", f"key: {SECRET}")).text == f"key: {SECRET}"


def test_an_embedded_script_stays_behind_and_the_copy_has_no_price():
    script = base64.b64encode(f"#!/bin/sh\necho 1 # {SECRET}".encode()).decode()
    files = Source("sdl", SDL), Source("values", f"{PROVIDER}bidpricescript: {script}\n")
    report = akash_sim.bid(*files, run_embedded_script=True)
    assert_carries_no_secret(report)
    assert_carries_no_secret(report, script)

    order, provider = report.groups[0].decision.order, copied(report).provider
    assert (report.verdict, akash_sim.decide(order, provider).verdict) == ("bid", "unknown")


def test_the_report_of_a_log_keeps_none_of_its_lines():
    log = (SAMPLES / "logs" / "log-console.txt").read_text()
    log = log.replace("group fetched", f"group fetched rpc=https://rpc.example/{SECRET}")
    assert SECRET in log
    assert_carries_no_secret(akash_sim.logs(Source("provider.log", log)))
