"""Files as people paste them, whole or cut off."""

import json
import re
import textwrap

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

import akash_sim
from akash_sim import InputError, Source
from build import ROOT, codes, faults, known, sample
from inputs.test_samples import ABOUT_PROVIDER, NAMES, OWNER

PASTED_AS = {
    "prompt": lambda text: f"root@node1:~# cat file\n{text}\nroot@node1:~# ",
    "long command": lambda text: f"[ops@ctl akash]$ kubectl get \\\n  -o json\n{text}",
    "bare command": lambda text: f"curl -sk https://provider.example:8443/status\n{text}",
    "comment": lambda text: f"# kubectl get nodes\n{text}",
    "remark": lambda text: f"// saved on Monday\n{text}",
    "fish": lambda text: f"ops@box ~> cat file\n{text}\nops@box ~> ",
    "git bash": lambda text: f"ops@PC MINGW64 ~\n$ cat file\n{text}\n\nops@PC MINGW64 ~\n$ ",
    "kali": lambda text: f"┌──(ops㉿kali)-[~]\n└─$ cat file\n{text}",
    "starship": lambda text: f"akash on main\n\u276f cat file\n{text}\n\nakash on main\n\u276f ",
    "chat": lambda text: f"see ```{text.removeprefix('---').strip()}```",
    "warnings": lambda text: (
        "WARNING: Kubernetes configuration file is group-readable. Location: /root/.kube/config\n"
        f"E0615 09:30:00.1 7 memcache.go:287] couldn't get resource list for a: b\n{text}"
    ),
    "headers": lambda text: f"HTTP/2 200\ncontent-type: application/json\n\n{text}",
    "powershell": lambda text: f"PS C:\\Users\\ops> type file\n{text}\nPS C:\\Users\\ops>\n",
    "zsh": lambda text: f"(venv) ops@mac akash % cat file\n{text}",
    "fence": lambda text: f"Here it is:\n\n```yaml\n$ cat file\n{text}\n```\nAny idea: why?\n",
    "half a fence": lambda text: f"{text}\n```\n",
    "colours": lambda text: re.sub(r"\w+", lambda word: f"\x1b[1;32m{word[0]}\x1b[0m", text),
    "indented": lambda text: textwrap.indent(text.removeprefix("---\n"), "    "),
    "crlf": lambda text: f"$ cat file\n{text}".replace("\n", "\r\n"),
    "progress": lambda text: (
        "$ curl -k URL\n"
        "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current\n"
        "                                 Dload  Upload   Total   Spent    Left  Speed\n"
        "100   982  100   982    0     0   4910      0 --:--:-- --:--:-- --:--:--  4910\n" + text
    ),
}


def read_provider(text):
    return known(Source("file", text), owner=OWNER).provider


@pytest.mark.parametrize("name", ABOUT_PROVIDER)
def test_a_paste_reads_as_the_file_does(name):
    text = sample(name).text
    expected = read_provider(text)
    assert [way for way, paste in PASTED_AS.items() if read_provider(paste(text)) != expected] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["provider-helm.yaml", "kubectl-describe-nodes.txt"])
def test_windows_saves_the_same_provider(name, encoding, tmp_path):
    (tmp_path / name).write_bytes(sample(name).text.replace("\n", "\r\n").encode(encoding))
    assert akash_sim.inventory(tmp_path / name).provider == known(name).provider


@pytest.mark.parametrize(
    "name", ["provider-helm.yaml", "status-grpc.json", "kubectl-describe-nodes.txt"]
)
def test_a_web_pages_no_break_spaces_are_spaces(name):
    assert read_provider(sample(name).text.replace("  ", "\xa0 ")) == known(name).provider


@pytest.mark.parametrize("width", [80, 97, 132])
@pytest.mark.parametrize(
    "name",
    [
        "status-rest.json",
        "inventory-rest.json",
        "kubectl-nodes-labels.txt",
        "kubectl-describe-nodes.txt",
    ],
)
def test_lines_that_a_terminal_has_wrapped_are_joined(name, width):
    wrapped = re.sub(f"(.{{{width}}})(?=.)", "\\1\n", sample(name).text)
    assert read_provider(wrapped) == known(name).provider


def test_a_description_that_has_lost_its_indentation_is_still_read():
    flat = re.sub("(?m)^ +| +(?= )", "", sample("kubectl-describe-nodes.txt").text)
    assert read_provider(flat) == known("kubectl-describe-nodes.txt").provider


def test_only_the_list_of_attributes_is_enough():
    provider = read_provider("  - key: host\n    value: akash\n")
    assert [(each.key, each.value) for each in provider.attributes] == [("host", "akash")]


@pytest.mark.parametrize("ascii_only", [True, False])
def test_what_json_allows_in_a_string_is_read_as_it_is(ascii_only):
    value = "😀\x85\x7f\u2028 \\ud83d"
    record = {"owner": OWNER, "host_uri": "", "attributes": [{"key": "aa", "value": value}]}
    assert read_provider(json.dumps(record, ensure_ascii=ascii_only)).attributes[0].value == value


def test_each_command_of_a_session_is_an_input_with_the_files_line_numbers():
    session = f"$ cd /tmp\n$ lspci -nn\n{sample('lspci-nn.txt').text}$ cat values\nipoperator: "
    assert [each.kind.name for each in known(Source("s", session + "true")).sources] == [
        "LSPCI",
        "PROVIDER_FILE",
    ]
    (fault,) = faults(known, Source("s", session + "maybe"))
    assert (fault.span.line, fault.span.column) == (8, 13)


def test_a_secret_is_masked_in_a_paste_too():
    (fault,) = faults(known, Source("s", "```\n{key: S3CRET, ipoperator: maybe}\n```"))
    assert "ipoperator: maybe" in akash_sim.to_text(InputError(fault))
    assert "S3CRET" not in akash_sim.to_text(InputError(fault))


@pytest.mark.parametrize(
    ("way", "mark"),
    [
        ("prompt", "a shell prompt"),
        ("bare command", "a command on top"),
        ("fence", "a Markdown fence"),
        ("half a fence", "a Markdown fence"),
        ("colours", "colour codes"),
    ],
)
def test_a_pasted_sdl_stays_refused_with_the_cause(way, mark):
    (fault,) = faults(akash_sim.order, Source("sdl", PASTED_AS[way](sample("deploy.yaml").text)))
    assert (fault.code, fault.message.endswith(mark)) == ("pasted-sdl", True)


def test_an_sdl_may_hold_what_looks_like_the_marks_of_a_paste():
    web = (ROOT / "sdl_examples" / "web.yaml").read_text()
    odd = web.replace("    image:", '    args: ["a\n$ b\n```\n  ...\n"]\n    image:')
    assert akash_sim.order(Source("sdl", "# cat web.yaml\n" + odd)).orders == (
        akash_sim.order(Source("sdl", web)).orders
    )


def read_either(source):
    return akash_sim.order(source) if "order" in source.name else known(source, owner=OWNER)


@for_all(
    name=st.sampled_from([n for n in NAMES if n.endswith(".json")]), share=st.floats(0.02, 0.99)
)
def test_json_that_is_cut_anywhere_is_named_as_cut_off(name, share):
    text = sample(name).text.rstrip()
    (fault,) = faults(read_either, Source(name, text[: int(len(text) * share)]))
    assert fault.code == "cut-off"


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("kubectl-nodes.yaml", "    capacity:"),
        ("kubectl-storageclasses.yaml", "- apiVersion: storage"),
        ("kubectl-describe-nodes.txt", "Allocatable:"),
        ("kubectl-describe-nodes.txt", "  memory             1Gi (0%)"),
        ("kubectl-describe-nodes.txt", "Events:"),
        ("kubectl-nodes-labels.txt", "gpu.present"),
        ("query-order-get.txt", "      - attributes:\n"),
        ("query-order-list.txt", "- created_at"),
        ("query-provider-get.txt", "info:"),
        ("query-provider-list.txt", "  host_uri:"),
        ("query-audit-get.txt", "  - key: tier"),
        ("nvidia-smi.txt", "|   1  NVIDIA"),
    ],
)
def test_text_that_ends_early_is_named_as_cut_off(name, before):
    text = sample(name).text
    ending = text.rindex(before) - (name == "nvidia-smi.txt") * 100
    try:
        report = read_either(Source(name, text[:ending]))
    except InputError as error:
        report = error
    assert "cut-off" in codes(report)


@pytest.mark.parametrize("dots", ["...", "    ...", "  - ...", "      …", "[...]"])
@pytest.mark.parametrize(
    ("name", "line"),
    [("provider-helm.yaml", 15), ("status-grpc.json", 9), ("kubectl-describe-nodes.txt", 4)],
)
def test_lines_that_were_left_out_are_pointed_at(name, line, dots):
    lines = sample(name).text.splitlines()
    (fault,) = faults(known, Source(name, "\n".join([*lines[: line - 1], dots, *lines[line:]])))
    assert (fault.code, fault.span.line) == ("cut-off", line)


def test_dots_in_a_long_text_are_no_cut():
    assert read_provider("notes: |\n  a\n  ...\nattributes: []\n...\n").attributes == ()


def test_one_page_of_a_list_is_named_as_such():
    (warning,) = known("rest-providers.json", owner=OWNER).findings
    assert warning.message == "this is one page of a longer list: it holds 2 of 3 entries"


def test_a_second_document_in_a_dump_is_not_dropped():
    status = sample("status-rest.json").text
    (fault,) = faults(known, Source("twice", f"{status}\n{status}"))
    assert "a second starts here" in fault.message


@pytest.mark.parametrize("ending", ["root@node1:~# ", "%\n", "root@node1:~# ls\n"])
def test_a_prompt_may_follow_curls_output_on_the_same_line(ending):
    status = sample("status-rest.json").text.strip()
    assert read_provider(status + ending) == known("status-rest.json").provider


def test_a_command_of_no_use_does_not_spoil_a_session():
    session = "$ kubectl get nodes\nNAME STATUS ROLES\na Ready none\n$ cat values\nattributes: []"
    report = known(Source("session", session))
    assert (report.provider.attributes, codes(report)) == ((), ["unrecognised-file"])


def test_files_that_were_run_together_lose_nothing_in_silence():
    def both(*names):
        return Source("both", "".join(sample(name).text for name in names))

    names = "kubectl-describe-nodes.txt", "query-provider-get.txt"
    assert known(both(*names)).provider == known(*names).provider
    (fault,) = faults(known, both("query-provider-get.txt", "query-audit-get.txt"))
    assert fault.message == "this file holds audit records, and a provider's record too"
    (fault,) = faults(known, both("provider-helm.yaml", "query-audit-get.txt"))
    assert fault.message == "this file holds audit records, and Helm values too"


@pytest.mark.parametrize(
    ("name", "part"),
    [("status-grpc.json", lambda i: i), ("status-rest.json", lambda i: i["available"])],
)
def test_a_part_of_a_status_is_named_as_such(name, part):
    inventory = json.loads(sample(name).text)["cluster"]["inventory"]
    (fault,) = faults(known, Source("part", json.dumps(part(inventory))))
    assert "only a part of a status" in fault.message


@pytest.mark.parametrize(
    ("name", "resaved"),
    [
        ("lspci-nn.txt", lambda text: text.replace("\n", "\r")),
        ("kubectl-nodes-labels.txt", lambda text: text.replace(" ", "\N{NO-BREAK SPACE}")),
        ("nvidia-smi-query.csv", lambda text: text.replace(" ", "\N{NO-BREAK SPACE}")),
        ("nvidia-smi-query.csv", lambda text: text.replace(",", ", ")),
        ("nvidia-smi-query.csv", lambda text: re.sub("[^,\n]+", r'"\g<0>"', text)),
    ],
)
def test_a_table_from_a_web_page_or_a_spreadsheet_is_the_same(name, resaved):
    assert known(Source(name, resaved(sample(name).text))).provider == known(name).provider
