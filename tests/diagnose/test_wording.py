"""What a tired operator reads."""

import pytest

from akash_sim import to_json, to_text
from build import (
    GPU_KEY,
    GPU_LABEL,
    ROOT,
    bid,
    codes,
    decide,
    node,
    provider,
    sdl,
    service,
    volume,
    words,
)

A100 = (ROOT / "sdl_examples" / "a100-40gi.yaml").read_text()
MISSING = (ROOT / "provider_examples" / "ram-token-missing.yaml").read_text()
FIXED = (ROOT / "provider_examples" / "ram-token-fixed.yaml").read_text()

CLIENT = "error", "order-missing-ram-token"
PROVIDER = "error", "provider-too-old"
LABEL = "warning", "gpu-label-missing-ram-token"


@pytest.mark.parametrize(
    ("values", "client", "version", "blamed"),
    [
        (
            MISSING,
            "0.26.1",
            "0.4.6",
            [CLIENT, PROVIDER, ("warning", "gpu-key-missing-ram-token"), LABEL],
        ),
        (MISSING, "0.26.1", None, [CLIENT, ("warning", "gpu-key-missing-ram-token"), LABEL]),
        (MISSING, None, None, [("error", "gpu-key-missing-ram-token"), LABEL]),
        (FIXED, "0.26.1", "0.4.6", [CLIENT, PROVIDER]),
        (FIXED, "0.26.1", None, [CLIENT]),
        (FIXED, None, "0.4.6", [PROVIDER]),
        (FIXED, None, None, []),
    ],
)
def test_the_founding_case_names_whoever_left_out_the_ram_token(values, client, version, blamed):
    group = decide(A100, values, client_version=client, provider_version=version)
    assert [(finding.severity, finding.code) for finding in group.findings] == blamed


def test_the_corrected_key_and_label_get_the_bid():
    key, label = (finding.help[0].literals[0] for finding in decide(A100, MISSING).findings)
    mended = MISSING.replace(f"{GPU_KEY}a100/40Gi", key).replace(f"{GPU_LABEL}a100.40Gi", label)
    group = decide(A100, mended)
    assert (group.verdict, group.findings) == ("bid", ())


def test_a_size_written_into_the_model_is_the_sdls_fault():
    (finding,) = decide(sdl(app=service(cards=["a100/40Gi"])), FIXED).findings
    assert finding.help[0].text == "write the model and its `ram` as two keys"


@pytest.mark.parametrize(
    ("host", "ending"),
    [
        (node(), "a month)"),
        ({"name": "a", "allocatable": node()["allocatable"]}, "if a is idle"),
        ({"name": "a", "allocatable": {"cpu": 4}, "allocated": {}}, "if a has room"),
    ],
)
def test_a_bid_that_rests_on_a_figure_left_out_says_so_in_its_headline(host, ending):
    assert decide(sdl(), provider(host)).headline.endswith(ending)


def test_a_card_that_is_neither_sold_nor_held_is_one_finding():
    report = bid(sdl(app=service(cards=["A100"])), provider(node(cards=["a100"]), sells=["a100"]))
    assert codes(report.groups[0]) == ["gpu-model-misspelt"]
    assert [note.text for note in report.groups[0].findings[0].help] == [
        "the tenant can write `a100`, which is Akash's name for it"
    ]


def test_a_class_that_is_neither_sold_nor_held_is_one_finding():
    wanted = sdl(app=service(volumes=[volume("1Gi", "beta3")]))
    group = decide(wanted, provider(pricing={"strategy": "scale"}))
    assert codes(group) == ["storage-not-advertised"]


def test_the_keys_to_write_get_the_bid():
    volumes = [volume("1Gi", "beta2", "a"), volume("1Gi", "beta3", "b")]
    wanted = sdl(app=service(gpus=1, volumes=volumes))
    cluster = (
        "cluster: {storage: {beta2: 1Ti, beta3: 1Ti}, nodes: [{gpus: [{model: t4}]}]}\n"
        "attributes:\n- {key: capabilities/storage/3/class, value: beta3}\n"
    )
    lines = [line for each in decide(wanted, cluster).findings for line in each.help[0].literals]
    report = bid(wanted, cluster + "\n".join(lines))
    assert (report.verdict, report.groups[0].findings) == ("bid", ())


def test_a_key_that_has_the_wrong_value_is_to_be_changed_not_added():
    values = f"attributes:\n- {{key: {GPU_KEY}t4, value: 4}}"
    finding = decide(sdl(app=service(cards=["t4"])), values).findings[0]
    assert str(finding.span) == "provider.yaml:2"
    assert finding.help[0].text == 'give the value "true" to:'


def test_an_attribute_that_names_the_model_in_another_form_is_shown():
    report = bid(
        sdl(app=service(cards=["t4"])), f"attributes:\n- {{key: {GPU_LABEL}t4, value: true}}"
    )
    assert "this is a node label, not an attribute --> provider.yaml:2" in words(report)


def test_the_audit_to_add_names_the_orders_auditor():
    wanted, values = sdl(signed_by={"anyOf": ["akash1abc"]}), provider()
    lines = decide(wanted, values).findings[0].help[1].literals
    assert decide(wanted, values + "\n".join(lines)).verdict == "bid"


@pytest.mark.parametrize(
    ("mappings", "sentence"),
    [
        ("4090=150,a100=900", "$900 a month: `price_target_gpu_mappings` has no entry `rtx4090`"),
        ("rtx4090=150,a100=900", "$150 a month, by the entry `rtx4090`"),
    ],
)
def test_a_price_above_the_ceiling_says_which_rate_the_card_got(mappings, sentence):
    values = provider(
        node(cards=["rtx4090"]), sells=["rtx4090"], price_target_gpu_mappings=mappings
    )
    assert sentence in words(bid(sdl(app=service(gpus=1, amount=1)), values))


@pytest.mark.parametrize(
    ("host", "remedy"),
    [
        (node(cards=["t4"], cordoned=True), "bring a node back"),
        (node(cards=["t4"], allocatable={"nvidia.com/gpu": 0}), "check its device plugin"),
        ({"labels": [], "allocatable": {"nvidia.com/gpu": 4}}, "has recognised its model"),
    ],
)
def test_a_fault_on_the_node_is_not_laid_on_the_tenant(host, remedy):
    (finding,) = decide(sdl(app=service(gpus=1)), provider(host, sells=["t4"])).findings
    assert remedy in finding.help[0].text


@pytest.mark.parametrize(
    ("services", "nodes", "sentence"),
    [
        (
            {"app": service(gpus=1, memory="32Gi")},
            [node("a", memory="8Gi", cards=["t4"]), node("b", cards=["a100"])],
            "The provider settled on t4 at a, rejected that node, and then accepted no other model",
        ),
        (
            {"app": service(cards=[{"model": "a100", "ram": ram} for ram in ("40Gi", "80Gi")])},
            [node(cards=[("a100", "40Gi", "sxm", 1)])],
            "error[last-ram-wins]: a provider bug means that a100 40Gi is never tried",
        ),
        (
            {"app": service(cards=["*", {"model": "a100", "ram": "40Gi"}])},
            [node(cards=["a100"])],
            "A key that names a card's model hides `*` from that card",
        ),
        (
            {"x": service(cpu=4), "y": service(cpu=2)},
            [node("a", cpu=4), node("b", cpu=2)],
            "error[greedy-order]: `x` would fit alone",
        ),
    ],
)
def test_a_provider_bug_that_causes_the_decline_is_named(services, nodes, sentence):
    report = bid(sdl(**services), provider(*nodes, sells=["a100", "a100/ram/40Gi"]))
    assert report.groups[0].stopped_at == "capacity"
    assert sentence in words(report)


def two_hundred_nodes():
    def varied(n):
        cards = [[], ["a100"], ["h100"], ["h100"]][n % 4]
        used = {"cpu": n % 16, "memory": f"{n % 60}Gi", "nvidia.com/gpu": 1 + n % 3}
        name = f"worker-{n:03}.dc1.provider.example"
        return node(name, cards=cards, allocated=used, ready=n % 37 > 0, cordoned=n % 41 == 0)

    return provider(*map(varied, range(200)), sells=["h100"])


@pytest.mark.parametrize("names", ["a", "ab", "abc"])
def test_a_decline_on_200_nodes_fits_one_screen(names):
    too_big = {name: service(cpu=15.5, memory="63.5Gi", gpus=4, cards=["h100"]) for name in names}
    lines = to_text(bid(sdl(**too_big), two_hundred_nodes())).splitlines()
    assert lines[0].startswith("DECLINE")
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 80


def test_verbose_text_and_json_hold_every_node_with_asked_and_free():
    report = bid(sdl(app=service(cpu=17)), two_hundred_nodes())
    text = to_text(report, verbose=True)
    assert all(f"worker-{n:03}.dc1.provider.example: " in text for n in range(200))

    (placement,) = to_json(report)["groups"][0]["placement"]
    assert len(placement["nodes"]) == 190
    assert placement["nodes"][0]["obstacles"] == [
        {
            "kind": "shortage",
            "message": "CPU 17 asked, 15 free of 16",
            "resource": "cpu",
            "asked": 17_000,
            "free": 15_000,
        }
    ]


def test_a_shortage_of_one_byte_is_visible():
    report = bid(sdl(app=service(memory="1.1Gi")), provider(node(memory=1181116005)))
    assert "memory 1181116006 bytes asked, 1181116005 bytes free" in words(report)


def test_a_key_is_never_broken_even_in_a_narrow_terminal():
    card = {"model": "rtx4090", "ram": "24Gi", "interface": "pcie"}
    text = to_text(bid(sdl(app=service(cards=[card])), "attributes: []"), width=40)
    assert f"{GPU_KEY}rtx4090/ram/24Gi/interface/pcie" in text


@pytest.mark.parametrize("colour", [False, True])
def test_users_text_cannot_steer_the_terminal(colour):
    hostile = "\x1b]0;pwned\x07\nBID\u202e"
    report = bid(sdl(attributes={"region": hostile}, app=service(cpu=99)), provider(node(hostile)))
    text = to_text(report, verbose=True, colour=colour)
    assert "\\x1b]0;pwned\\x07\\nBID\\u202e" in text
    assert not {"\x07", "\u202e"} & set(text)
    assert ("\x1b" in text) == colour
