"""`lint`: both clients, the chain and what few providers match, with no provider at hand."""

import json

import pytest

import akash_sim
from akash_sim import Source
from build import ROOT, order, run, sdl, service, volume
from schema import assert_valid

AUDITOR = "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63"
MOUNTED = "    image: app\n    params: {storage: {data: {mount: /d}}}\n"
SHM = sdl(app=service(volumes=[volume("1Gi", "ram")])).replace("    image: app\n", MOUNTED)


def lint(text, **options):
    report = akash_sim.lint(Source("deploy.yaml", text), **options)
    assert_valid(akash_sim.to_json(report), "lint")
    return report


def found(text, **options):
    return [f"{finding.severity} {finding.code}" for finding in lint(text, **options).all_findings]


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (sdl(), []),
        (sdl(app=service(memory="1GiB")), ["error invalid-quantity"]),
        (sdl(app=service(cpu=999)), ["error out-of-bounds"]),
        (sdl(min_window="5m"), ["error chain-refuses"]),
        (sdl(denom="uakt"), ["warning denom-not-uact"]),
        (sdl(app=service(cards=["A100"])), ["warning gpu-model-misspelt"]),
        (sdl(app=service(cards=["h1000"])), ["warning gpu-model-unknown"]),
        (sdl(app=service(cards=["h1000", "h100"])), ["note gpu-model-unknown"]),
        (sdl(app=service(cards=[{"model": "h100", "ram": "40Gi"}])), ["warning gpu-ram-misspelt"]),
        (sdl(attributes={"location-region": "us-west"}), ["warning region-unknown"]),
        (sdl(attributes={"location-region": "na-us-west"}), []),
        (sdl(signed_by={"anyOf": ["akash1other"]}), ["warning auditor-misspelt"]),
        (sdl(signed_by={"anyOf": ["akash1other", AUDITOR]}), []),
        (sdl(app=service(cards=["h100"], amount=1000)), ["warning ceiling-too-low"]),
        (sdl(app=service(cards=["h100", "t4"], amount=1000)), []),
        (
            sdl(app=service(gpus=1)).replace("nvidia: null", "nvidia: []"),
            ["warning gpu-model-missing"],
        ),
    ],
)
def test_what_it_finds(text, findings):
    assert found(text) == findings


def test_an_error_says_who_refuses_and_how_the_other_reads_it():
    (finding,) = lint(sdl(app=service(memory="1GiB"))).all_findings
    assert finding.message.endswith("(refused by the command line)")
    assert "in powers of 1000" in finding.notes[0].text


@pytest.mark.parametrize(
    ("written", "mended", "is_safe"),
    [
        (sdl(app=service(memory="1GiB")), sdl(), True),
        (sdl(app=service(memory="2GB")), sdl(app=service(memory="2G")), True),
        (sdl().replace("'2.1'", "2.1"), sdl().replace("'2.1'", '"2.1"'), True),
        (sdl().replace("global: true", "global: yes"), sdl(), True),
        (
            sdl().replace("attributes: {}", "attributes:"),
            sdl().replace("      attributes: {}\n", ""),
            True,
        ),
        (
            sdl(app=service(cards=[{"model": "a100", "ram": 80}])),
            sdl(app=service(cards=[{"model": "a100", "ram": "80Gi"}])),
            True,
        ),
        (
            sdl(app=service(cards=[{"model": 4090}])),
            sdl(app=service(cards=["rtx4090"])).replace("rtx4090", '"rtx4090"'),
            True,
        ),
        (sdl().replace("image: app", "image: app\n    depends_on: [db]"), sdl(), False),
        (sdl(denom="uakt"), sdl(), False),
        (sdl(signed_by={"anyOf": ["akash-network"]}), sdl(signed_by={"anyOf": [AUDITOR]}), False),
        (
            sdl(attributes={"region": "us-west"}),
            sdl(attributes={"location-region": "na-us-west"}),
            False,
        ),
    ],
)
def test_what_it_mends(written, mended, is_safe, tmp_path):
    path = tmp_path / "deploy.yaml"
    path.write_text(written)
    akash_sim.lint(path, fix=True)
    assert path.read_text() == (mended if is_safe else written)
    report = akash_sim.lint(path, fix=True, unsafe_fixes=True)
    assert (path.read_text(), report.all_findings) == (mended, ())


def test_a_safe_fix_keeps_the_order_of_the_client_that_took_the_file():
    written = SHM.replace("            persistent: false\n", "")
    (fix,) = lint(written).files[0].fixes
    assert (
        order(fix.edited["deploy.yaml"], client_version="console").orders == order(written).orders
    )


def test_exit_statuses_and_ignore(tmp_path):
    (tmp_path / "warns.yaml").write_text(sdl(denom="uakt"))
    assert run("lint", tmp_path).exit_code == 0
    assert run("lint", tmp_path, "--strict").exit_code == 1
    assert run("lint", tmp_path, "--strict", "--ignore", "denom-not-uact").exit_code == 0
    (tmp_path / "broken.yml").write_text(sdl().replace("image: app", "image: a: b"))
    assert run("lint", tmp_path).exit_code == 1
    assert run("lint", tmp_path / "absent.yaml").exit_code == 2
    assert run("lint", ROOT / "provider_examples").exit_code == 2
    assert run("lint", ROOT / "provider_examples" / "small-cluster.yaml").exit_code == 2


def test_a_folder_has_other_files_too(tmp_path):
    (tmp_path / "deploy.yaml").write_text(sdl())
    (tmp_path / "compose.yaml").write_text("services:\n  web:\n    profiles: [dev]\n")
    (tmp_path / "latin.yaml").write_bytes(sdl().encode() + b"# caf\xe9\n")
    report = akash_sim.lint(tmp_path, tmp_path / "deploy.yaml")
    assert (len(report.files), report.passed_over) == (1, 1)
    assert [finding.code for finding in report.findings] == ["file-skipped"]


def test_many_files_get_a_summary_by_code_and_every_finding(tmp_path):
    for number in range(1, 21):
        (tmp_path / f"{number}.yaml").write_text(sdl(app=service(memory=f"{number}GB")))
    text = run("lint", tmp_path).stdout
    assert text.splitlines()[3].split() == ["error[invalid-quantity]", "20", "20"]
    assert all(f"`{number}GB`" in text for number in range(1, 21))
    assert "`--fix` has a tested fix for 20 files" in text


def test_formats_for_ci_name_the_line_and_no_secret(tmp_path):
    path = tmp_path / "deploy.yaml"
    path.write_text(sdl().replace("image: app", "image: app\n    env: [12345678]"))
    outputs = {
        name: run("lint", path, "--format", name).stdout
        for name in ("sarif", "github", "json", "text")
    }
    (result,) = json.loads(outputs["sarif"])["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 5
    assert outputs["github"].startswith(f"::error file={path},line=5,")
    assert not [name for name, text in outputs.items() if "12345678" in text]


@pytest.mark.parametrize(
    ("written", "remedy"),
    [
        ("us-west-2", "write `location-region: na-us-west`"),
        ("eu-centrl", "write `location-region: eu-central`"),
        ("us-east", "such as `na-us-southeast` or `na-us-northeast`"),
        ("au-east", "such as `eu-central` or `na-us-west`"),
    ],
)
def test_no_other_country_or_continent_is_written_for_a_region(written, remedy):
    (finding,) = lint(sdl(attributes={"location-region": written})).all_findings
    assert finding.help[0].text.endswith(remedy)
    assert bool(finding.proposals) == remedy.startswith("write")


@pytest.mark.parametrize("line_break", ["\r", "\r\n"])
def test_an_sdl_is_known_by_its_sections_with_any_line_break(line_break):
    assert akash_sim.lint(Source("deploy.yaml", sdl().replace("\n", line_break))).passed


@pytest.mark.parametrize(
    "pasted",
    [f"```yaml\n{sdl()}```\n", f"$ cat deploy.yaml\n---\n{sdl()}", sdl().replace("  ", "\xa0\xa0")],
)
def test_the_marks_of_a_paste_are_named_and_nothing_else_is_blamed(pasted):
    (finding,) = akash_sim.lint(Source("deploy.yaml", pasted)).all_findings
    assert finding.code == "pasted-sdl"
