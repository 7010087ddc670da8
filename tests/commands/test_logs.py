"""`logs`: every style, the causes, the replays, and what a log shows of the provider's health."""

import gzip
import json
import re

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

import akash_sim
from akash_sim import Source
from akash_sim.commands.logs import ledger, scan
from build import SAMPLES, cases, codes, edited, faults, given, run, sample, sdl, service, words
from schema import assert_valid

STYLES = sorted(path.name for path in (SAMPLES / "logs").iterdir())
CONSOLE = sample("logs/log-console.txt").text
TENANT = "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7"
FILES = ("provider-helm.yaml", "status-grpc.json", "query-audit-get.json")
OUTCOMES = [
    ("24000101", "bid", None),
    ("24000102", "decline", "capabilities"),
    ("24000103", "decline", "capacity"),
    ("24000104", "decline", "pricing"),
    ("24000105", "decline", "provider-attributes"),
]


def logs(text, *files, **options):
    report = akash_sim.logs(Source("provider.log", text), *given(*files), **options)
    assert_valid(akash_sim.to_json(report), "logs")
    return report


def outcomes(report):
    return sorted((each.id.split("/")[1], each.verdict, each.stopped_at) for each in report.orders)


def line(message, dseq=1, time="9:30AM", **fields):
    pairs = {**fields, "order": f"{TENANT}/{dseq}/1/1"} if dseq else fields
    return f"{time} INF {message} {' '.join(f'{k}={v}' for k, v in sorted(pairs.items()))}\n"


def cause_at(gate, report):
    (cause,) = (each for each in report.causes if each.gate == gate)
    return cause


@pytest.mark.parametrize("case", cases("logs.jsonl"))
def test_the_outcomes_are_those_of_the_go_provider(case):
    report = logs(case["log"])
    got = {each.id: (each.verdict, each.stopped_at) for each in report.orders}
    assert got == {each["id"]: (each["verdict"], each["stopped_at"]) for each in case["orders"]}
    assert (report.lines.cut_short, report.lines.unknown_style, report.findings) == (0, 0, ())
    assert all(each.blocker for each in report.causes if each.gate == "capabilities")


@pytest.mark.parametrize("name", STYLES)
def test_a_sample_alone_names_the_unmet_key_and_replays_the_lack_of_room(name):
    report = logs(sample(f"logs/{name}").text)
    assert outcomes(report) == OUTCOMES
    price = "1055.39777" if "tendermint" in name else "2110.79554"
    assert next(iter(report.orders)).price.startswith(price)
    assert codes(cause_at("capabilities", report)) == ["gpu-key-out-of-order"]
    said = words(report)
    assert "vendor/nvidia/model/rtx4090/ram/24Gi/interface/pcie" in said
    assert "gpu-1: GPUs 2 asked, 1 free of 2" in said
    assert re.search("min expected (596.986804uact|298.493402uakt)", said)


@pytest.mark.parametrize("name", STYLES)
def test_a_sample_agrees_with_the_providers_files(name):
    report = logs(sample(f"logs/{name}").text, *FILES, akt_usd=2)
    assert report.findings == ()
    assert codes(cause_at("capacity", report)) == ["nodes-busy"]
    assert "by the entry `rtx4090`" in words(report)


@pytest.mark.parametrize("name", ["log-console.txt", "log-tendermint.txt"])
@pytest.mark.parametrize("start", ["^", "unable to", "(wanted|have)="])
@pytest.mark.parametrize("has_an_id", [True, False])
def test_wanted_and_have_alone_name_the_unmet_key(name, start, has_an_id):
    (text,) = (each for each in sample(f"logs/{name}").text.splitlines() if "wanted=" in each)
    text = text if has_an_id else re.sub(r" order=\S+", "", text)
    pasted = Source("pasted", text[re.search(start, text).start() :])
    report = akash_sim.logs(*given("status-grpc.json"), pasted)
    assert_valid(akash_sim.to_json(report), "logs")
    assert codes(cause_at("capabilities", report)) == ["gpu-key-out-of-order"]
    assert has_an_id or "1 order, line 1: unable to fulfill" in words(report)


def test_an_order_from_the_chain_names_the_unmet_attribute():
    assert "order get --owner" in words(logs(CONSOLE))
    cause = cause_at("provider-attributes", logs(CONSOLE, "query-order-list.json"))
    assert cause.blocker == "the attribute `region: us-west`"


def test_a_status_stands_in_for_the_dump():
    without_dump = CONSOLE.partition("\n")[2]
    assert codes(cause_at("capacity", logs(without_dump))) == ["missing-fact"]
    assert codes(cause_at("capacity", logs(without_dump, "status-grpc.json"))) == ["nodes-busy"]


def test_the_dump_beats_a_status_from_another_time():
    def emptied(status):
        for node in status["cluster"]["inventory"]["cluster"]["nodes"]:
            node["resources"]["gpu"]["quantity"]["allocated"] = {"string": "0"}

    report = logs(CONSOLE, edited("status-grpc.json", emptied))
    assert (codes(cause_at("capacity", report)), report.findings) == (["nodes-busy"], ())


WRAPPERS = {
    "--timestamps": lambda text: f"2026-06-15T09:30:00.123456789Z {text}",
    "--prefix": lambda text: f"[pod/akash-provider-0/provider] {text}",
    "journald": lambda text: f"Jun 15 09:30:00 node-1 provider-services[812]: {text}",
    "Loki": lambda text: f'{{app="akash-provider"}} {text}',
    "Docker": lambda text: json.dumps({"log": text + "\n", "stream": "stderr"}),
    "Vector": lambda text: json.dumps({"message": text, "timestamp": "2026-06-15T09:30:00Z"}),
    "Vector with a level": lambda text: json.dumps({"message": text, "level": "info"}),
    "journald's JSON": lambda text: json.dumps({"MESSAGE": text}),
    "journald's bytes": lambda text: json.dumps({"MESSAGE": list(text.encode())}),
    "Loki's JSON": lambda text: json.dumps({"labels": {"app": "provider"}, "line": text}),
    "CRLF": lambda text: text + "\r",
}


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_prefix_or_a_wrapper_changes_nothing(name, wrap):
    text = sample(f"logs/{name}").text
    wrapped = "".join(wrap(each) + "\n" for each in text.splitlines())
    assert words(logs(wrapped)) == words(logs(text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding, tmp_path):
    (tmp_path / "log").write_text(CONSOLE, encoding=encoding, newline="\r\n")
    assert outcomes(akash_sim.logs(SAMPLES / "provider-helm.yaml", tmp_path / "log")) == OUTCOMES


def test_a_pipe_is_read_and_a_stray_byte_spoils_nothing():
    result = run(
        "logs", SAMPLES / "status-grpc.json", "-", stdin=b"\xff\xc3 x\n" + CONSOLE.encode()
    )
    assert result.exit_code == 0
    assert "skipped      1 in no known style; the first is <stdin>:1" in result.stdout


@for_all(st.randoms(use_true_random=True))
def test_orders_may_interleave_in_any_way(random):
    dump, *rest = CONSOLE.splitlines(keepends=True)
    queues = [[each for each in rest if f"/{dseq}/" in each] for dseq, _, _ in OUTCOMES]
    turns = [queue for queue in queues for _ in queue]
    random.shuffle(turns)
    text = dump + "".join(queue.pop(0) for queue in turns)
    assert outcomes(akash_sim.logs(Source("log", text))) == OUTCOMES


@for_all(st.sampled_from(STYLES), st.data())
def test_a_line_cut_anywhere_ends_no_run_and_touches_no_other_order(name, data):
    lines = sample(f"logs/{name}").text.splitlines()
    number = data.draw(st.integers(0, len(lines) - 1))
    whole = lines[number]
    lines[number] = whole[: data.draw(st.integers(1, len(whole) - 1))]
    found = outcomes(logs("\n".join(lines), *FILES[: data.draw(st.sampled_from([0, 3]))]))
    assert all(each in found for each in OUTCOMES if f"/{each[0]}/" not in whole)


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize("marker", ["dump=", "resources=", "wanted", "group fetched"])
def test_a_line_cut_short_is_counted(name, marker):
    lines = sample(f"logs/{name}").text.splitlines()
    number = next(n for n, each in enumerate(lines) if marker in each)
    lines[number] = lines[number][
        : lines[number].index(marker) + len(marker) + (0 if " " in marker else 40)
    ]
    counts = logs("\n".join(lines)).lines
    assert (counts.cut_short, counts.first_skipped) == (1, f"provider.log:{number + 1}")


@pytest.mark.parametrize(
    "odd",
    [
        "panic: runtime error\n\ngoroutine 1 [running]:",
        '{"a": 1}',
        '{"level": "info", "message": 7}',
        '{"level": "info", "message": "order detected", "order": {"dseq": 1}}',
        line("reservation requested.", resources="[" * 5000),
        line("reservation requested.", resources='[{"count": "many"}]')
        + line("reserving resources"),
        line("unable to fulfill: incompatible attributes for resources requirements", wanted="7"),
        line("cluster resources", None, dump="[]") + CONSOLE.partition("\n")[2],
        line("cluster resources", None, dump='{"nodes":[{}]}') + CONSOLE.partition("\n")[2],
        "I[2025-99-99|99:99:99.000] order detected",
    ],
    ids=range(10),
)
def test_an_odd_line_ends_no_run(odd):
    found = outcomes(logs(f"{CONSOLE}{odd}\n", *FILES))
    assert all(each in found for each in OUTCOMES)


def test_a_line_past_the_limit_is_dropped_to_its_end(tmp_path):
    (tmp_path / "log").write_text("x" * 10**7 + "\n" + CONSOLE)
    report = akash_sim.logs(tmp_path / "log")
    assert (outcomes(report), report.lines.total) == (OUTCOMES, 34)


NO_OPERATOR = '"inventory error: no leased IPs available"'


@pytest.mark.parametrize(
    ("lines", "verdict", "gate"),
    [
        ([line("unable to fulfill: incompatible attributes")], "decline", "provider-attributes"),
        ([line("unable to fulfill: incompatible order attributes")], "decline", "order-attributes"),
        ([line("unable to fulfill: group validation error")], "decline", "group-validation"),
        ([line("reserving resources", err=NO_OPERATOR)], "decline", "leased-ips"),
        (
            [
                line("insufficient number of IP addresses available", None),
                line(
                    "reserving resources", err='"insufficient number of IPs: unable to reserve 2"'
                ),
            ],
            "decline",
            "leased-ips",
        ),
        ([line("Unsupported Denomination")], "decline", "pricing"),
        ([line("Price too high, not bidding", price="9.5uact")], "decline", "max-price"),
        ([line("submitting fulfillment"), line("bid failed")], "decline", "chain-bid"),
        ([line("declined to bid")], "decline", None),
        ([line("submitting fulfillment")], "unknown", None),
        ([line("order closed")], "unknown", None),
        ([line("lease won")], "bid", None),
        (
            [
                line(each)
                for each in ("bid failed", "shutting down", "group fetched", "bid complete")
            ],
            "bid",
            None,
        ),
    ],
)
def test_what_a_message_means(lines, verdict, gate):
    report = logs(line("group fetched") + "".join(lines))
    assert (outcomes(report), report.lines.cut_short) == ([("1", verdict, gate)], 0)


@pytest.mark.parametrize(
    ("error", "causes"),
    [
        ("insufficient capacity", [("capacity", "reserving resources")]),
        (
            "no leased IPs available",
            [("leased-ips", "reserving resources: no leased IPs available")],
        ),
        ("not running", [(None, "reserving resources: not running")]),
        ("context canceled", []),
    ],
)
def test_a_failure_to_reserve_counts_by_its_error_and_in_the_providers_words(error, causes):
    report = logs(line("requesting reservation") + line("reserving resources", err=f'"{error}"'))
    assert [(each.gate, each.message) for each in report.causes] == causes


def test_a_reservation_that_is_cancelled_after_a_long_wait_has_stalled():
    cancelled = line("reserving resources", 1, "9:50AM", err='"context canceled"')
    assert codes(logs(line("requesting reservation") + cancelled)) == ["orders-stall"]


def test_causes_are_ranked_and_errors_alike_but_for_figures_are_one():
    mismatches = (
        line("bid failed", n, err=f'"account sequence mismatch, expected {n}"') for n in (7, 8, 900)
    )
    text = line("attribute signature requirements not met") + "".join(mismatches)
    text += line("bid failed", 2, err='"post https://rpc.example/key/hunter2: EOF"')
    report = logs(text)
    assert [(each.gate, each.orders) for each in report.causes] == [
        ("chain-bid", 3),
        ("auditors", 1),
        ("chain-bid", 1),
    ]
    assert "hunter2" not in words(report) + words(logs(text, order=2))


def test_the_chains_errors_are_told_apart_by_their_own_words():
    before = "rpc error: code = Unknown desc = " * 2 + "failed to execute message; message index: 0"
    after = " [cosmos/baseapp.go:781] With gas wanted: '0' and gas used: '9' : unknown request"
    errors = ["too many existing bids", f"too many existing bids{after}", "capabilities mismatch"]
    lines = (line("bid failed", n, err=f'"{before}: {each}"') for n, each in enumerate(errors, 1))
    assert [(each.message, each.orders) for each in logs("".join(lines)).causes] == [
        ("bid failed: too many existing bids", 2),
        ("bid failed: capabilities mismatch", 1),
    ]


def cpus(dseq, cores, *ending):
    resource = {
        "id": 1,
        "cpu": {"units": {"val": f"{cores}000"}},
        "memory": {"size": {"val": 2**30}},
    }
    units = [{"resource": resource, "count": 1, "price": {"denom": "uact", "amount": "9"}}]
    asked = f"resources={json.dumps(units, separators=(',', ':'))}"
    text = f"9:30AM DBG reservation requested. order={TENANT}/{dseq}/1/1, {asked}\n"
    return text + "".join(line(message, dseq) for message in ending)


DUMP = CONSOLE.splitlines(keepends=True)[0]  # the largest node has 55.4 CPUs free
NO_ROOM = "insufficient capacity for reservation"


def test_open_bids_are_subtracted_from_the_dump():
    earlier = cpus(1, 40, "Reservation fulfilled", "bid complete")
    report = logs(DUMP + earlier + cpus(2, 40, NO_ROOM) + line("lease lost"))
    assert (report.causes[0].blocker, report.findings) == ("room that open bids held", ())
    assert "but for 1 open bid" in words(report)

    ended_before = logs(DUMP + earlier + line("lease lost") + cpus(2, 40, NO_ROOM))
    assert codes(ended_before) == ["log-disagrees"]


def test_a_lease_won_since_the_dump_is_subtracted_from_it():
    won = cpus(1, 40, "Reservation fulfilled", "bid complete", "lease won", "shutting down")
    report = logs(DUMP + won + cpus(2, 40, NO_ROOM))
    assert (report.causes[0].blocker, report.findings) == ("room that new leases held", ())
    assert "but for 1 new lease" in words(report)

    assert codes(logs(won + DUMP + cpus(2, 40, NO_ROOM))) == ["log-disagrees"]


@pytest.mark.parametrize("dump", [DUMP, ""], ids=["with a dump", "without"])
def test_a_status_that_is_given_is_not_asked_for(dump):
    report = logs(dump + cpus(1, 1, NO_ROOM), "status-grpc.json")
    assert codes(report) == ["log-disagrees"]
    assert "gRPC status" not in words(report)


@pytest.mark.parametrize(
    ("file", "idle"), [("kubectl-nodes.json", False), ("status-grpc.json", True)]
)
def test_room_on_nodes_that_are_taken_to_be_idle_is_no_disagreement(file, idle):
    assert "log-disagrees" not in codes(logs(cpus(1, 1, NO_ROOM), file, idle=idle))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("interface/pcie/ram/24Gi", "ram/24Gi/interface/pcie", "failed `capabilities` in the log"),
        ("a100/ram/80Gi\n", "a100/80Gi\n", "passed `capabilities` in the log, and fails"),
        ("a100.80Gi=900", "a100.80Gi=800", "It is 2110.79554 uact in the log, and 1878.188175"),
        ("rtx4090=250", "rtx4090=25", "failed `pricing` in the log, and passes"),
    ],
)
def test_it_says_when_the_log_disagrees_with_the_files(old, new, said):
    values = Source("values", sample("provider-helm.yaml").text.replace(old, new))
    report = logs(CONSOLE, values, "status-grpc.json")
    assert codes(report) == ["log-disagrees"]
    assert said in words(report)
    assert "The log shows this for " in words(report)


def idle_at(time):
    return line("syncing sequence", None, time)


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (idle_at("11:50PM") + idle_at("1:55AM"), "no-order-arrives", "in the log's 2 hours"),
        (idle_at("9:30AM") + idle_at("9:35AM"), "partial-input", "covers only 5 minutes"),
        (CONSOLE + idle_at("10:05AM"), "no-order-arrives", "in the last 35 minutes"),
    ],
)
def test_it_says_when_no_order_arrives_and_only_then_advises_a_restart(text, code, said):
    report = logs(text)
    assert codes(report) == [code]
    assert said in words(report)
    assert ("delete pod" in words(report)) == (code == "no-order-arrives")


@pytest.mark.parametrize(
    ("step", "suspect"),
    [
        ("order detected", "RPC node"),
        ("requesting reservation", "IP operator"),
        ("submitting fulfillment", "The bid is sent"),
    ],
)
def test_it_says_when_orders_stall_but_not_of_one_that_is_under_way(step, suspect):
    assert codes(logs(line(step) + idle_at("9:31AM"))) == []
    report = logs(line(step) + line(step, 2, "9:33AM"))
    assert f"2 orders stall after `{step}`" in words(report)
    assert suspect in words(report)


@pytest.mark.parametrize("step", ["group fetched", "requesting reservation"])
@pytest.mark.parametrize("end", ["order closed", "lease lost", "shutting down"])
def test_orders_that_are_ended_while_they_wait_have_stalled(step, end):
    def ended_at(time):
        return logs(line(step) + line(step, 2) + line(end, 1, time) + line(end, 2, time))

    assert codes(ended_at("9:55AM")) == ["orders-stall"]
    assert f"2 orders stall after `{step}`" in words(ended_at("9:55AM"))
    assert "orders-stall" not in codes(ended_at("9:31AM"))


@pytest.mark.parametrize("order", [None, 1])
@pytest.mark.parametrize("answer", ["Reservation fulfilled", NO_ROOM])
def test_a_step_that_a_later_order_passes_is_not_stuck(answer, order):
    step = "requesting reservation"
    text = line(step) + line(step, 2, "9:40AM") + line(answer, 2, "9:40AM")
    assert codes(logs(text, order=order)) == []


def test_the_end_of_an_earlier_bid_does_not_hide_a_stall():
    text = line("requesting reservation") + line("lease won", 2, "9:40AM")
    assert codes(logs(text)) == ["orders-stall"]


def test_a_bid_from_before_a_restart_is_no_stall():
    text = line("Reservation fulfilled") + line("Fulfillment already exists")
    report = logs(text + line("lease lost", 1, "9:40AM"))
    assert (outcomes(report), codes(report)) == ([("1", "bid", None)], [])


def test_a_log_without_its_debug_lines_is_named():
    info = "".join(each for each in CONSOLE.splitlines(keepends=True) if " DBG " not in each)
    said = "the log gives no reason for 2 orders that ended after `group fetched`"
    assert said in words(logs(info))


def test_one_order_is_traced_in_full():
    report = logs(CONSOLE, *FILES, order=24000103)
    (trace,) = report.traces
    assert [event.line for event in trace.events] == list(range(14, 21))
    said = words(report)
    assert "19 | 9:30AM reserving resources err=insufficient capacity" in said
    assert said.count("error[nodes-busy]") == 1
    assert "fail capacity (the provider stops here)" in said
    assert "gpu-1: GPUs 2 asked, 1 free of 2 (provider.log:1)" in said


def test_the_sdl_may_stand_for_the_order_that_is_traced():
    wanted = Source("deploy.yaml", sdl(app=service(gpus=1), attributes={"region": "us-west"}))
    assert "requires the attribute `region: us-west`" in words(
        logs(CONSOLE, wanted, order="24000105")
    )


def test_a_long_log_is_counted_whole_though_only_its_end_is_kept(monkeypatch):
    monkeypatch.setattr(scan, "_MOST_OPEN", 10)
    monkeypatch.setattr(ledger, "_MOST_REPLAYS", 6)
    monkeypatch.setattr(ledger, "_CHUNK", 7)
    copies = (
        CONSOLE.replace("/2400010", f"/{n}").replace("4294967296", str(2**32 + n))
        for n in range(1, 21)
    )
    report = akash_sim.logs(*(Source("log", each) for each in copies))
    assert len({each.id for each in report.orders}) == 100
    assert (report.verdicts["bid"], sum(each.orders for each in report.causes)) == (20, 80)
    assert "34 older ones count by the log's words" in words(report)


@pytest.mark.parametrize(
    ("text", "files", "options", "said"),
    [
        ("", [], {}, "`provider.log` is empty"),
        ("attributes: []\n", [], {}, "`provider.log` is no provider's log"),
        (CONSOLE, [], {"order": 5}, "no line of the log tells of the order 5"),
        (CONSOLE, [], {"order": "five"}, "`--order` must be a dseq"),
        (CONSOLE, ["deploy.yaml"], {}, "an SDL has no dseq"),
    ],
    ids=range(5),
)
def test_bad_usage_is_named(text, files, options, said):
    (fault,) = faults(logs, text, *files, **options)
    assert said in fault.message


def test_a_gzip_file_gets_the_command_that_unpacks_it(tmp_path):
    packed = tmp_path / "log.gz"
    packed.write_bytes(gzip.compress(CONSOLE.encode()))
    (fault,) = faults(akash_sim.logs, SAMPLES / "provider-helm.yaml", packed)
    assert fault.message == f"`{packed}` is compressed with gzip"

    piped = run("logs", "-", stdin=packed.read_bytes())
    assert piped.exit_code == 2
    assert "`zcat FILE | akash-sim logs -`" in piped.stderr


def test_a_log_given_to_another_command_points_here():
    assert "`akash-sim logs`" in run("check", SAMPLES / "logs" / "log-console.txt").stderr


def test_a_lack_of_room_has_the_same_code_with_the_cards_guessed_or_known():
    for files in ((), FILES):
        (finding,) = cause_at("capacity", logs(CONSOLE, *files)).findings
        assert finding.code == "nodes-busy"


def test_a_misspelt_key_is_pointed_at_in_the_values_that_have_it():
    (finding,) = cause_at("capabilities", logs(CONSOLE, "provider-helm.yaml")).findings
    assert finding.span.source.name == "provider-helm.yaml"


def test_a_trace_says_that_it_takes_the_sdl_on_trust():
    said = words(logs(CONSOLE, "deploy.yaml", "provider-helm.yaml", order=24000101))
    assert "assumed the SDL that is given is the one that made this order" in said
    assert "the provider bid 2110.795540uact" in said
