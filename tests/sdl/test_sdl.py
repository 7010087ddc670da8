"""What the SDL reader says. That it accepts and builds as Go does is in test_recordings.py."""

import pytest

from build import codes, faults, order, sdl, service, volume

SDL = """\
version: "2.0"
services:
  web:
    image: nginx
    expose:
      - port: 80
        to: [{global: true}]
profiles:
  compute:
    web:
      resources:
        cpu: {units: 1}
        memory: {size: 1Gi}
        storage: {size: 2Gi}
        gpu:
          units: 1
          attributes:
            vendor:
              nvidia:
                - {model: a100, ram: 80Gi}
  placement:
    dcloud:
      signedBy: {anyOf: [akash1auditor]}
      pricing:
        web: {denom: uact, amount: 1000}
deployment:
  web:
    dcloud: {profile: web, count: 1}
"""


def edited(*replacements):
    text = SDL
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text


def told(finding):
    return finding.span.line, finding.message, *(note.text for note in finding.help)


def test_a_correct_sdl_draws_no_finding():
    assert order(SDL).findings == ()


def test_every_fault_is_reported_at_once_with_its_line():
    text = edited(
        ("image: nginx", "image: nginx\n    env: {A: b}"),
        ("port: 80", 'port: "80"'),
        ("units: 1}", "units: 500}"),
        ("1Gi", "512MB"),
        ("ram: 80Gi", "interface: SXM4"),
        ("amount: 1000", "amount: 0"),
    )
    assert [(fault.span.line, fault.code) for fault in faults(order, text)] == [
        (5, "wrong-shape"),
        (7, "invalid-value"),
        (13, "out-of-bounds"),
        (14, "invalid-quantity"),
        (21, "invalid-value"),
        (26, "invalid-value"),
    ]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("512MB", "512Mi"), ("512mi", "512Mi"), ("1GiB", "1Gi"), ("1.5 gb", "1.5Gi"), ("8K", "8Ki")],
)
def test_a_size_gets_its_right_spelling(written, meant):
    (fault,) = faults(order, edited(("1Gi", written)))
    line, message, remedy = told(fault)
    assert (line, message) == (13, f"`{written}` is not a size that the client can read")
    assert remedy.startswith(f"write `{meant}`")
    assert order(edited(("1Gi", meant.replace("8Ki", "8Mi")))).orders


@pytest.mark.parametrize(
    ("old", "new", "line", "remedy"),
    [
        ("services:", "Services:", 2, "did you mean `services`?"),
        ("{units: 1}", "1", 12, "write it as `cpu: {units: 1}`"),
        (
            "{size: 1Gi}",
            "{size: 512}",
            13,
            "a bare number is bytes: add a unit such as `Mi` or `Gi`",
        ),
        ("ram: 80Gi", "ram: 80GB", 20, "write `80Gi`"),
        ("ram: 80Gi", "interface: PCIe", 20, "write `pcie`"),
        ("profile: web", "profile: wbe", 28, "it has `web`"),
        ("[{global: true}]", "{global: true}", 7, "start each item with `- `"),
        ("global: true", 'global: "true"', 7, "remove the quotes"),
        ("port: 80", "port: 80\n        proto: http", 7, "write `tcp`"),
        ("port: 80", "port: 80\n        accept: [https://A.example/]", 7, "write `a.example`"),
        ("count: 1", "count: 0", 28, "set `count` to 1 or more"),
        ("    image: nginx", "\timage: nginx", 4, "indent with spaces, not tabs"),
    ],
)
def test_one_slip_is_one_fault_with_its_remedy(old, new, line, remedy):
    (fault,) = faults(order, edited((old, new)))
    assert (fault.span.line, fault.help[0].text) == (line, remedy)


def test_a_bound_that_is_barely_broken_shows_the_difference():
    (fault,) = faults(order, edited(("1Gi", "2049Gi")))
    assert fault.message == "the memory of `web` is 2049Gi, above the maximum of 2Ti"


def test_reading_stops_after_a_hundred_faults():
    text = edited(("image: nginx", "image: nginx\n    args: [" + "[], " * 5000 + "]"))
    assert len(faults(order, text)) == 100


@pytest.mark.parametrize(
    ("old", "new", "key", "warning"),
    [
        (
            "nvidia:",
            "amd:",
            "vendor/nvidia/model/*",
            (
                19,
                "the client reads only the vendor `nvidia`, not `amd`: "
                "the order asks for any NVIDIA card",
            ),
        ),
        (
            "ram: 80Gi",
            "ram: 80",
            "vendor/nvidia/model/a100/ram/0Gi",
            (
                20,
                "the client turns `80` into `0Gi`, so no provider bids",
                "a bare number is bytes: write `80Gi`",
            ),
        ),
        (
            "ram:",
            "vram:",
            "vendor/nvidia/model/a100",
            (20, "the client ignores `vram` here, so it has no effect", "did you mean `ram`?"),
        ),
        (
            "signedBy",
            "signedby",
            "vendor/nvidia/model/a100/ram/80Gi",
            (
                23,
                "the client ignores `signedby` here, so it has no effect",
                "did you mean `signedBy`?",
            ),
        ),
    ],
)
def test_what_the_client_silently_changes_is_warned_of(old, new, key, warning):
    report = order(edited((old, new)))
    assert [each.key for each in report.orders[0].units[0].gpu_attributes] == [key]
    assert [told(finding) for finding in report.findings] == [warning]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("model: a100, ", "", "gpu-model-missing"),
        ("ram: 80Gi", "ram: 24564Mi", "gpu-ram-rounded"),
        ("count: 1", "count: 010", "number-changed"),
        ("count: 1", "count: 2.5", "number-changed"),
        ("{size: 2Gi}", "{name: data, size: 2Gi}", "ignored"),
        ("anyOf", "any_of", "ignored"),
        ("services:", "services:\n  idle: {image: x}", "ignored"),
        ("count: 1}\n", "count: 1}\n---\nversion: 2\n", "ignored"),
        ("denom: uact", "denom: uakt", "denom-not-uact"),
        ("deployment:", "reclamation: {min_window: 5m}\ndeployment:", "chain-refuses"),
    ],
)
def test_other_surprises_are_warnings(old, new, code):
    report = order(edited((old, new)))
    assert [(finding.severity, finding.code) for finding in report.findings] == [("warning", code)]


def test_a_key_that_holds_an_anchor_is_not_a_slip():
    report = order(edited(("image: nginx", "base: &image nginx\n    image: *image")))
    assert codes(report) == ["other-client-refuses"]


def test_the_old_client_says_which_keys_it_does_not_know():
    report = order(edited(("ram: 80Gi", "interface: sxm")), client_version="0.26.1")
    assert report.findings[0].message == "client 0.26.1 does not know `interface` and ignores it"


def test_a_fifth_volume_is_accepted_with_a_warning():
    volumes = [volume("1Gi", "beta3", name) for name in "abcd"]
    assert "too-many-volumes" in codes(order(sdl(app=service(volumes=volumes))))


def test_limits_of_another_release_are_the_chains_to_refuse():
    report = order(edited(("units: 1\n", "units: 30\n")), client_version="0.26.1")
    assert codes(report) == ["chain-refuses"]


def test_an_alias_inside_itself_matters_only_where_it_is_read():
    assert order(edited(("image: nginx", "image: nginx\n    x-loop: &a [*a]"))).orders
    (fault,) = faults(order, edited(("image: nginx", "image: nginx\n    args: &a [*a]")))
    assert "an alias that contains itself" in fault.message
