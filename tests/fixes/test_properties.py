"""Laws of fixes and of `attributes`, on providers with slips in their attributes."""

import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

import akash_sim
from build import GPU_KEY, GPU_LABEL, bid, codes, dump, given, node, provider, sdl, service, volume

CARDS = [("a100", "80Gi", "sxm", 2), ("a100", "40Gi", "pcie", 1), ("t4", "16Gi", "pcie", 4)]
SPELLINGS = [
    GPU_KEY + "{0}",
    GPU_KEY + "{0}/{1}",
    GPU_KEY + "{0}/ram/{1}",
    GPU_KEY + "{0}/interface/{2}/ram/{1}",
    GPU_KEY + "{0}/ram/{1}/interface/{2}4",
    GPU_LABEL + "{0}.ram.{1}",
]
cards = st.sampled_from(CARDS)

# Each example reads its files again for every fix that is tried.
fewer_examples = settings(max_examples=settings.default.max_examples // 3)


@st.composite
def nodes(draw):
    held = draw(st.lists(st.lists(cards, max_size=1), min_size=1, max_size=3))
    return [node(f"n{n}", cpu=8, cards=each, classes=["beta3"]) for n, each in enumerate(held)]


@st.composite
def providers(draw):
    keys = st.builds(lambda form, card: form.format(*card), st.sampled_from(SPELLINGS), cards)
    attributes = draw(st.dictionaries(keys, st.sampled_from([True, True, "True"]), max_size=4))
    if draw(st.booleans()):
        attributes["capabilities/storage/0/persistent"] = "True"
    return provider(*draw(nodes()), attributes=attributes, storage={"beta3": "1Ti"})


@st.composite
def sdls(draw):
    card = dict(
        zip(("model", "ram", "interface"), draw(cards)[: draw(st.integers(1, 3))], strict=False)
    )
    wanted = service(
        cpu=draw(st.sampled_from([1, 1, 9])),
        cards=[card],
        volumes=draw(st.sampled_from([[], [volume("1Gi", "beta3")]])),
        amount=draw(st.sampled_from([1, 100_000])),
    )
    return sdl(app=wanted, attributes=draw(st.sampled_from([{}, {}, {"region": "west"}])))


def patched(texts, diff):
    """Applies a diff as `patch` would, so that the law is about what is shown."""
    files = {name: text.splitlines(keepends=True) for name, text in texts.items()}
    for name, hunks in re.findall(
        r"^--- (\S+)\n\+\+\+ .*\n((?:(?!--- ).*\n)*)", diff, re.MULTILINE
    ):
        found = re.findall(r"^@@ -(\d+).*\n((?:[-+].*\n)*)", hunks, re.MULTILINE)
        for line, body in reversed(found):
            old, new = ([e[1:] for e in body.splitlines(True) if e[0] == sign] for sign in "-+")
            start = int(line) - bool(old)
            assert files[name][start : start + len(old)] == old
            files[name][start : start + len(old)] = new
    return ["".join(lines) for lines in files.values()]


def test_a_shown_fix_gives_the_verdict_that_it_claims():
    tested = Counter()

    @fewer_examples
    @for_all(sdls(), providers())
    def holds(wanted, values):
        for fix in bid(wanted, values).groups[0].fixes:
            edited = patched({"deploy.yaml": wanted, "provider.yaml": values}, fix.diff)
            assert edited != [wanted, values]
            assert bid(*edited).verdict == fix.verdict_after
            tested.update([*fix.sides, fix.verdict_after])

    holds()
    # The law would also hold if no fix were offered.
    assert min(tested[kind] for kind in ("operator", "tenant", "bid")) >= 5


@fewer_examples
@for_all(cards, st.sampled_from([SPELLINGS[1], SPELLINGS[5]]))
def test_a_misspelt_key_of_a_card_that_is_there_always_gets_a_safe_fix(card, spelling):
    wanted = sdl(app=service(cards=[{"model": card[0], "ram": card[1]}]))
    values = provider(node(cards=[card]), attributes={spelling.format(*card): True})
    fix, *_ = bid(wanted, values).groups[0].fixes
    assert (fix.safety, fix.verdict_after) == ("safe", "bid")


def test_fixing_twice_is_fixing_once():
    changed = []

    @fewer_examples
    @for_all(sdls(), providers(), st.sampled_from(["tenant", "operator", "check"]), st.booleans())
    def holds(wanted, values, who, unsafe):
        with TemporaryDirectory() as folder:
            deploy, operator = Path(folder, "deploy.yaml"), Path(folder, "provider.yaml")
            deploy.write_text(wanted)
            operator.write_text(values)
            target = deploy if who == "tenant" else operator
            call, files = akash_sim.bid, [deploy, operator]
            if who == "check":
                call, files = akash_sim.check, [operator]

            call(*files, fix=target, unsafe_fixes=unsafe)
            once = target.read_text()
            call(*files, fix=target, unsafe_fixes=unsafe)
            assert target.read_text() == once
            changed.append(once not in (wanted, values))

    holds()
    assert sum(changed) >= 5


@for_all(nodes(), st.booleans())
def test_the_output_of_attributes_passes_check(hosts, has_pool):
    pools = {"beta3": {"allocatable": "1Ti"}} if has_pool else {}
    cluster = dump({"cluster": {"nodes": hosts, "storage": pools}})
    listed = akash_sim.to_text(akash_sim.attributes(*given(cluster)))
    report = akash_sim.check(*given(listed, cluster, "price_target_gpu_mappings: a100=900,t4=50"))
    assert codes(report) == []
    assert all(probe.verdict == "bid" for probe in report.probes)
