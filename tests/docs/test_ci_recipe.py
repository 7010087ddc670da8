"""The workflow and the hook of docs/ci.md, run on a provider's repository."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from build import ROOT, run

PAGE = (ROOT / "docs" / "ci.md").read_text()
VALUES = (ROOT / "provider_examples" / "small-cluster.yaml").read_text()
SCENARIO = """\
format_version: 1
provider: ../provider.yaml
properties: [every-card-gets-a-bid]
"""


def block(name):
    return yaml.safe_load(re.search(rf"```yaml\n# {name}\n(.*?)```", PAGE, re.DOTALL)[1])


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "provider.yaml").write_text(VALUES)
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "cards.yaml").write_text(SCENARIO)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in ("init -q", "add .", "commit -q -m values"):
        subprocess.run([*git, *command.split()], check=True)
    return tmp_path


@pytest.mark.parametrize(
    ("values", "statuses"),
    [(VALUES + "# a comment\n", [0, 0, 0]), (VALUES.replace("ram/80Gi\n", "80Gi\n"), [1, 1, 1])],
    ids=["harmless", "a lost ram token"],
)
def test_the_workflow(repository, values, statuses):
    (repository / "provider.yaml").write_text(values)
    (job,) = block(".github/workflows/provider.yml")["jobs"].values()
    _install, *scripts = (step["run"] for step in job["steps"] if "run" in step)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "BASE": "HEAD", "RUNNER_TEMP": str(repository)}
    results = (
        subprocess.run(["bash", "-ec", script], env=environment, capture_output=True)
        for script in scripts
    )
    assert [each.returncode for each in results] == statuses
    assert (repository / "scenarios.xml").exists()


def test_the_hook(repository):
    hook, _ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (used,) = block(".pre-commit-config.yaml")["repos"][0]["hooks"]
    program, *command = shlex.split(hook["entry"])
    assert (program, used["id"]) == ("akash-sim", hook["id"])
    assert run(*command, *used["args"]).exit_code == 0

    (repository / "provider.yaml").write_text(VALUES.replace("ram/80Gi\n", "80Gi\n"))
    assert run(*command, *hook["args"]).exit_code == 1


def test_the_lint_hook_passes_over_other_yaml(repository):
    _, hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = shlex.split(hook["entry"])[1:]
    assert run(*command, "provider.yaml").exit_code == 0

    sdl = (ROOT / "sdl_examples" / "web.yaml").read_text()
    (repository / "web.yaml").write_text(sdl.replace("Mi", "MB"))
    assert run(*command, "provider.yaml", "web.yaml").exit_code == 1
