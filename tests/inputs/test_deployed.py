"""The objects of the charts show what is deployed, and that beats a file."""

import json
from base64 import b64encode

import pytest

import akash_sim
from akash_sim import Source
from akash_sim.model.provider import CustomScript, ScalePricing
from build import codes, edited, given, known, outcome, sample, words

OLDER, NEWER = "running/kubectl-chart-19.0.2.json", "running/kubectl-chart-19.1.0.json"
VALUES = sample("provider-helm.yaml").text


def named(objects, kind, start):
    items = (item for item in objects["items"] if item["kind"] == kind)
    return next(item for item in items if item["metadata"]["name"].startswith(start))


def settings_in(objects):
    return named(objects, "ConfigMap", "akash-provider-main")["data"]


@pytest.mark.parametrize(("name", "version"), [(OLDER, "0.16.2"), (NEWER, "0.16.5")])
def test_each_chart_layout_gives_what_the_values_meant(name, version):
    deployed, written = known(name), known("provider-helm.yaml").provider
    provider = deployed.provider
    assert (provider.rules.version, provider.owner) == (version, written.owner)
    assert (provider.ip_operator, provider.pricing) == (True, CustomScript())
    assert set(provider.attributes) >= {a for a in written.attributes if a.key.startswith("host")}
    assert codes(deployed) == []


def test_what_is_deployed_beats_the_file_and_the_difference_is_named():
    report = known(NEWER, VALUES.replace("ipoperator: true", "ipoperator: false"))
    assert report.provider.ip_operator is True
    assert "`ipoperator` is `false` here, and `true` as deployed" in words(report)


def test_after_an_upgrade_the_file_counts():
    values = VALUES.replace("ipoperator: true", "ipoperator: false")
    assert akash_sim.check(*given(NEWER, values), after_upgrade=True).provider.ip_operator is False


def test_a_provider_deployed_without_its_script_gives_gpus_away():
    def lose_the_script(objects):
        settings_in(objects)["AKASH_BID_PRICE_STRATEGY"] = "scale"

    report = akash_sim.check(
        *given("provider-helm.yaml", edited(NEWER, lose_the_script), "status-grpc.json")
    )
    assert isinstance(report.provider.pricing, ScalePricing)
    assert {"not-deployed", "sold-for-nothing"} <= set(codes(report))
    assert {str(probe.usd_per_month) for probe in report.probes if "a100" in probe.title} == {
        "2.92"
    }


def test_a_variable_with_the_prefix_ap_is_the_stronger():
    objects = edited(NEWER, lambda objects: settings_in(objects).update(AP_IP_OPERATOR="false"))
    assert known(objects).provider.ip_operator is False


@pytest.mark.parametrize("one_line", [False, True])
def test_nothing_secret_in_the_objects_is_printed(one_line):
    objects = json.loads(sample(NEWER).text)
    settings_in(objects).update(
        AKASH_NODE="https://me:hunter2@rpc.example:443/?k=hunter2",
        AKASH_AUTH_PEM="hunter2",
        WHITELIST_URL="https://list.example/?token=hunter2",
    )
    named(objects, "ConfigMap", "akash-provider-script")["data"]["price_script.sh"] = "echo hunter2"
    files = given(
        "provider-helm.yaml", Source("objects", json.dumps(objects, indent=None if one_line else 1))
    )
    check, inventory = akash_sim.check(*files), akash_sim.inventory(*files)
    assert "not-deployed" in codes(check)
    printed = words(check) + json.dumps(akash_sim.to_json(check)) + inventory.snapshot()
    assert "hunter2" not in printed
    assert b64encode(b"echo hunter2").decode() not in printed


def test_the_version_page_beats_the_default_and_a_file():
    assert known("running/provider-version.json").provider.rules.version == "0.14.1-rc0"
    report = known("running/provider-version.json", "provider_version: 0.16.5")
    assert (report.provider.rules.version, codes(report)) == ("0.14.1-rc0", ["not-deployed"])
    assert known(NEWER, provider_version="0.6.9").provider.rules.version == "0.6.9"


def test_a_script_that_is_not_base64_prices_nothing():
    group = outcome("deploy.yaml", VALUES + "\nbidpricescript: '#!/bin/sh -e'", "status-grpc.json")
    assert "base64" in next(
        found.message for found in group.findings if found.code == "pricing-fails"
    )
