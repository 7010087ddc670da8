"""`akash-sim ray`: its inputs, diagnoses, options and limits."""

import json
import shlex

import pytest
import yaml

import akash_sim
from akash_sim import RayDemand, Source, to_json, to_text
from build import ROOT, codes, dump, faults, order, run

FIELD = ROOT / "tests" / "recordings" / "field"
HIDING = (FIELD / "ray-num-gpus-hides-cards" / "raycluster.yaml").read_text()
OLD_CLUSTER_FILE = (FIELD / "ray-worker-never-joined" / "cluster.yaml").read_text()
IN_USE, UNDECLARED, VERBOSE, CLUSTER_FILE = (
    (ROOT / "tests" / "ray_samples" / name).read_text()
    for name in (
        "ray-status-gpu-in-use.txt",
        "ray-status-missing-custom-resource.txt",
        "ray-status-verbose-three-nodes.txt",
        "cluster-with-node-types.yaml",
    )
)
SUMS = VERBOSE[: VERBOSE.index("Node: ")]
GI = 2**30


def ask(*texts, **demand):
    files = (Source(f"file-{number}", text) for number, text in enumerate(texts, start=1))
    return akash_sim.ray_placement(*files, demand=RayDemand(**demand))


def answer(*texts, **demand):
    """The report on the only demand."""
    (only,) = ask(*texts, **demand).demands
    return only


def messages(report):
    return [finding.message for finding in report.findings]


def fixes(report):
    return {fix.title: fix.outcome for fix in report.fixes}


def nodes(*resources, **more):
    named = [{"name": name, "resources": e} for name, e in zip("abcdefgh", resources, strict=False)]
    return dump({"nodes": named, **more})


def template(resources, **container):
    return {"spec": {"containers": [{"image": "ray", "resources": resources, **container}]}}


def cluster(limits=None, *, container=None, autoscales=None, **group):
    """A head with 1 CPU, and two workers with 8 CPU and 4 GPUs."""
    limits = limits or {"cpu": 8, "memory": "32Gi", "nvidia.com/gpu": 4}
    workers = template({"limits": limits}, **container or {})
    spec = {
        "headGroupSpec": {"template": template({"limits": {"cpu": 1, "memory": "4Gi"}})},
        "workerGroupSpecs": [{"groupName": "gpu", "replicas": 2, "template": workers, **group}],
    }
    return spec if autoscales is None else {"enableInTreeAutoscaling": autoscales, **spec}


def manifest(*limits, **settings):
    return dump({"kind": "RayCluster", "spec": cluster(*limits, **settings)})


class TestStatus:
    def test_a_gpu_in_use_is_worth_waiting_for(self):
        report = answer(IN_USE)
        assert (report.verdict, report.is_reported, report.waiting_helps) == ("pending", True, True)
        assert report.nodes == (("the node", "GPU 1 asked, 0 free of 1"),)

    def test_tasks_that_wait_for_their_group_are_not_counted_again(self):
        report = answer(UNDECLARED)
        assert report.demand.startswith("a STRICT_PACK group")
        assert (codes(report), report.waiting_helps) == (["ray-resource-undeclared"], False)

    def test_verbose_output_gives_each_node(self):
        assert messages(answer(VERBOSE)) == ["the cluster has too little: 3 GPU asked, 2 free"]
        assert answer(VERBOSE, resources="GPU=1", count=2).nodes == (
            ("node b5b83fe6 and node 77bb3602", "takes 1 x task or actor"),
        )

    @pytest.mark.parametrize(
        "respelt",
        [
            lambda text: text.replace("Active:", "Healthy:"),
            lambda text: text.replace("Pending:", "Idle:\n (no idle nodes)\nPending:"),
            lambda text: text.replace("Usage:", "Total Usage:").replace(
                "Demands:",
                "Total Constraints:\n (no request_resources() constraints)\nTotal Demands:",
            ),
            lambda text: text.replace("Usage:", "Total Usage:").replace(
                "Demands:",
                "From request_resources:\n {'CPU': 9.0}: 1 from request_resources()\n"
                "Pending Demands:",
            ),
            lambda text: text.replace("\n", "  \r\n"),
            lambda text: text.replace("Usage:", "\x1b[1mUsage:\x1b[0m"),
            lambda text: f"Here it is:\n```\n$ ray status\n{text}```\nAny idea?\n",
            lambda text: UNDECLARED + text,
        ],
        ids=["2023", "v2", "2.46", "2.61", "blanks", "colour", "chat", "the last of two"],
    )
    def test_every_layout_reads_the_same(self, respelt):
        report = answer(respelt(IN_USE))
        assert report.demand == "1 x task or actor `{CPU: 1, GPU: 1}`"
        assert report.nodes == (("the node", "GPU 1 asked, 0 free of 1"),)

    def test_sums_prove_a_shortage_and_never_a_fit(self):
        assert answer(SUMS, resources="CPU=21").verdict == "pending"
        assert answer(SUMS, resources="CPU=1").verdict == "unknown"

    def test_what_a_group_has_reserved_is_not_free(self):
        status = IN_USE.replace("6.0 CPU", "6.0 CPU (1.0 used of 4.0 reserved in placement groups)")
        assert answer(status, resources="CPU=3").nodes == (
            ("the node", "CPU 3 asked, 2 free of 6"),
        )

    def test_only_verbose_output_proves_that_a_gpu_model_is_absent(self):
        idle = IN_USE.replace("1.0/1.0 GPU", "0.0/1.0 GPU")
        assert answer(idle, accelerator_type="A100").verdict == "unknown"
        assert answer(VERBOSE, accelerator_type="A100").verdict == "pending"

    def test_a_node_that_is_cut_short_is_not_taken_for_empty(self):
        cut = VERBOSE[: VERBOSE.rindex("  0.0/8.0 CPU")]
        assert answer(cut, resources="CPU=1", count=20).verdict == "unknown"

    def test_a_status_that_ends_early_draws_a_warning(self):
        report = ask(IN_USE[: IN_USE.index(" 1.0/1.0 GPU")], resources="GPU=1")
        assert messages(report) == [
            "this status ends before its demands, so it may lack resources too"
        ]

    def test_the_demands_alone_go_with_a_manifest(self):
        report = answer(SUMS[SUMS.index("Total Demands") :], HIDING)
        assert (report.is_reported, codes(report)[0]) == (True, "ray-gpus-hidden")

    def test_a_reported_demand_is_pending_even_if_the_figures_fit(self):
        report = answer(IN_USE.replace("1.0/1.0 GPU", "0.0/1.0 GPU"))
        assert (report.verdict, codes(report)) == ("pending", ["sources-disagree"])

    @pytest.mark.parametrize(
        ("line", "waiting_helps"),
        [
            ("No available node types can fulfill resource request {'GPU': 2.0}. Add", False),
            ("No available node types can fulfill resource requests {'GPU': 2.0}*3. Add", False),
            (
                "Warning: This resource request cannot be scheduled right now: {'GPU': 2.0}.",
                True,
            ),
            ("It requires {GPU: 2.000000} for placement, however the cluster cannot", None),
        ],
    )
    def test_a_warning_gives_its_demand(self, line, waiting_helps):
        report = answer(line + "\n")
        assert (report.demand, report.verdict) == ("1 x task or actor `{GPU: 2}`", "pending")
        assert report.waiting_helps is waiting_helps

    def test_a_warning_about_a_group_is_not_split_into_its_bundles(self):
        line = (
            "No available node types can fulfill placement group requests (detail=7f3a): "
            "{'GPU': 1.0, 'CPU': 3.0}*3, {'CPU': 1.0}*1\n"
        )
        assert answer(line).demand == "a PACK group of 3 x `{GPU: 1, CPU: 3}` and 1 x `{CPU: 1}`"
        assert answer(VERBOSE, line).autoscaling_helps is False


class TestManifests:
    @pytest.mark.parametrize(
        "text",
        [
            manifest(),
            dump({"kind": "RayJob", "spec": {"rayClusterSpec": cluster()}}),
            dump({"kind": "RayService", "spec": {"rayClusterConfig": cluster()}}),
            json.dumps({"kind": "List", "items": [{"kind": "RayCluster", "spec": cluster()}]}),
            f"kind: ConfigMap\n---\n{manifest()}",
        ],
        ids=["RayCluster", "RayJob", "RayService", "list", "beside a ConfigMap"],
    )
    def test_each_kind_gives_its_pods(self, text):
        assert answer(text, resources="GPU=4", count=2).nodes == (
            ("gpu-1 and gpu-2", "takes 1 x task or actor"),
        )
        assert answer(text, resources="GPU=4", count=3).verdict == "pending"

    @pytest.mark.parametrize(
        ("text", "resources", "most"),
        [
            (manifest({"cpu": "2500m"}), "CPU=3", 2),
            (manifest(), "memory=16Gi", 4),
            (manifest(minReplicas=3), "GPU=4", 3),
            (manifest(maxReplicas=1), "GPU=4", 1),
            (manifest(numOfHosts=3), "GPU=4", 6),
            (manifest(rayStartParams={"num-cpus": "20"}), "CPU=10", 4),
            (manifest(rayStartParams={"resources": r'"{\"disk\": 3}"'}), "disk=1", 6),
            (manifest(resources={"gpu": "2"}), "GPU=1", 4),
            (manifest({"cpu": 8, "nvidia.com/mig-1g.5gb": 3}), "GPU=1", 6),
            (manifest({"cpu": 8, "google.com/tpu": 4}), "TPU=4", 2),
        ],
        ids=lambda value: "" if "\n" in str(value) else None,
    )
    def test_a_group_offers_what_kuberay_would_start(self, text, resources, most):
        assert answer(text, resources=resources, count=most).verdict == "placed"
        assert answer(text, resources=resources, count=most + 1).verdict == "pending"

    def test_a_suspended_group_has_no_pods(self):
        assert answer(manifest(suspend=True), resources="GPU=1").nodes == (("head", "no `GPU`"),)

    def test_a_command_of_its_own_leaves_the_resources_unknown(self):
        report = ask(manifest(container={"args": ["ray start --block"]}), resources="GPU=1")
        assert (report.verdict, codes(report)) == ("unknown", ["partial-input"])

    @pytest.mark.parametrize(
        ("count", "verdict", "helps"),
        [(1, "placed", None), (3, "pending", True), (4, "pending", False)],
    )
    def test_node_types_grow_up_to_the_limit_of_the_whole_cluster(self, count, verdict, helps):
        report = answer(CLUSTER_FILE, resources="GPU=1", count=count)
        assert (report.verdict, report.autoscaling_helps) == (verdict, helps)

    def test_an_old_cluster_file_has_no_figures(self):
        report = answer(OLD_CLUSTER_FILE, resources="GPU=1")
        assert report.verdict == "unknown"
        assert report.nodes == (("head and worker-1", "its `CPU` and `GPU` are not known"),)


class TestDiagnoses:
    def test_an_undeclared_resource(self):
        report = answer(nodes({"CPU": 4}), resources="disk=1.5", count=2)
        assert messages(report) == ["no node declares the resource `disk`"]
        assert report.findings[0].help[0].literals == ("""ray start --resources='{"disk": 3}'""",)
        assert fixes(report) == {
            "declare `disk`": "placed on a",
            "drop `disk` from the demand": "placed on a",
        }

    @pytest.mark.parametrize(
        ("asked", "meant"),
        [
            ("gpu", "GPU"),
            ("num_gpus", "GPU"),
            ("fast-disk", "fast_disk"),
            ("accelerator_type:a100", "accelerator_type:A100"),
        ],
    )
    def test_a_near_miss_in_a_name(self, asked, meant):
        report = answer(nodes({"CPU": 4, meant: 1}), resources=f"{asked}=1")
        assert messages(report) == [f"no node declares `{asked}`, but there is `{meant}`"]
        assert fixes(report) == {f"ask for `{meant}`, if that is meant": "placed on a"}

    def test_gpu_in_small_letters_is_never_to_be_declared(self):
        report = answer(nodes({"CPU": 4}), resources="gpu=1")
        assert messages(report) == ["no node declares `gpu`, but Ray's own name is `GPU`"]
        assert report.fixes == ()

    def test_two_near_misses_are_mended_together(self):
        assert fixes(answer(nodes({"CPU": 4, "GPU": 1}), resources="cpu=2,gpu=1")) == {
            "ask for `CPU`, if that is meant, and ask for `GPU`, if that is meant": "placed on a"
        }

    def test_hidden_gpus(self):
        report = answer(manifest(rayStartParams={"num-gpus": "0"}), resources="GPU=1")
        assert messages(report)[0] == "Ray sees 0 of the 8 GPUs that the pods of `gpu` hold"
        assert fixes(report) == {"let Ray see all GPUs of `gpu`": "placed on gpu-1"}

    def test_hidden_gpus_are_only_a_warning_where_nothing_is_short(self):
        report = ask(HIDING, resources="GPU=1", accelerator_type="A100")
        assert (report.verdict, report.demands[0].fixes) == ("unknown", ())
        assert (report.findings[0].code, report.findings[0].severity) == (
            "ray-gpus-hidden",
            "warning",
        )

    def test_a_bundle_larger_than_any_node(self):
        report = answer(manifest(maxReplicas=9, autoscales=True), bundles=["CPU=2,GPU=6"])
        assert messages(report) == [
            "`{CPU: 2, GPU: 6}` fits no node, however many such nodes are added"
        ]
        assert report.findings[0].notes[0].text == "The most that one node has is 4 GPU."
        assert (report.waiting_helps, report.autoscaling_helps) == (False, False)
        assert fixes(report) == {
            "ask for at most `{CPU: 2, GPU: 4}` in one piece": "placed on gpu-1"
        }

    def test_a_strict_pack_larger_than_any_node(self):
        report = answer(manifest(), bundles=["GPU=3*2"], strategy="STRICT_PACK")
        assert codes(report) == ["ray-bundle-too-large"]
        assert fixes(report) == {"use the strategy PACK": "placed on gpu-1 and gpu-2"}

    def test_stranded_fractions(self):
        running = [{"node": "a", "resources": {"GPU": 0.6}}] * 2
        report = answer(nodes({"CPU": 4, "GPU": 2}, running=running), resources="GPU=0.6")
        assert messages(report) == ["0.6 GPU is asked for and 0.8 is free, but in pieces"]
        assert report.nodes == (("a", "GPU 0.6 asked, 0.8 free, but in pieces on 2 devices"),)
        assert report.waiting_helps is True
        assert fixes(report) == {"ask for at most `{GPU: 0.4}` in one piece": "placed on a"}

    @pytest.mark.parametrize("switch", [None, False])
    def test_max_replicas_without_autoscaling(self, switch):
        report = answer(manifest(maxReplicas=3, autoscales=switch), resources="GPU=4", count=3)
        assert "autoscaling is off, so `maxReplicas` adds nothing to `gpu`" in messages(report)
        assert fixes(report)["turn on autoscaling"] == "placed once the autoscaler has added pods"
        assert "+  enableInTreeAutoscaling: true" in report.fixes[-1].diff

    def test_autoscaling_is_no_fix_beyond_max_replicas(self):
        report = answer(manifest(maxReplicas=3), resources="GPU=4", count=4)
        assert fixes(report) == {"run 2 at a time": "placed on gpu-1 and gpu-2"}

    def test_autoscaling_does_not_free_what_is_in_use(self):
        report = answer(VERBOSE.replace("0.0/1.0 GPU", "1.0/1.0 GPU"), HIDING, resources="GPU=1")
        assert fixes(report)["turn on autoscaling"] == "placed once the autoscaler has added pods"

    def test_two_edits_that_help_only_together(self):
        report = answer(HIDING, bundles=["GPU=4*3"])
        assert fixes(report)["let Ray see all GPUs of `trainers`, and turn on autoscaling"] == (
            "placed once the autoscaler has added pods"
        )

    def test_fewer_live_workers_than_configured(self):
        report = answer(IN_USE.replace("(no pending nodes)", "trainers, 2 launching"), HIDING)
        assert messages(report) == [
            "2 workers should be up, and there are 0",
            "the cluster has too little: 1 GPU asked, 0 free",
        ]
        assert report.findings[0].notes[0].rows == ("trainers, 2 launching",)
        assert fixes(report) == {"bring up every worker": "placed on trainers-1"}


class TestOptions:
    @pytest.mark.parametrize(
        ("options", "status", "first"),
        [
            ("", 3, "UNKNOWN there is nothing to place"),
            ("--resources GPU=0.5 --count 16", 0, "PLACED 16 x task or actor `{CPU: 1, GPU: 0.5}`"),
            ("--resources GPU=0.5 --count 17", 1, "PENDING 17 x"),
            (
                """--resources '{"CPU": 2, "GPU": 1}'""",
                0,
                "PLACED 1 x task or actor `{CPU: 2, GPU: 1}`",
            ),
            ("--resources 'CPU=0, memory=33Gi'", 1, "PENDING 1 x task or actor `{memory: 33Gi}`"),
            ("--resources GPU=1.5", 1, "REJECTED"),
            (
                "--accelerator-type A100",
                3,
                "UNKNOWN 1 x task or actor `{CPU: 1, accelerator_type:A100: 0.001}`",
            ),
            (
                "--bundle CPU=1 --bundle GPU=4*2",
                0,
                "PLACED a PACK group of 1 x `{CPU: 1}` and 2 x `{GPU: 4}`",
            ),
            ("--bundle CPU=1*3 --strategy strict_spread", 0, "PLACED a STRICT_SPREAD group"),
            ("--bundle CPU=1*4 --strategy STRICT_SPREAD", 1, "PENDING a STRICT_SPREAD group"),
            ("--bundle CPU=1*4 --strategy SPREAD", 0, "PLACED a SPREAD group"),
            ("--bundle CPU=0", 1, "REJECTED"),
            ("--train-workers 2", 0, "PLACED a PACK group of 2 x `{CPU: 1}`"),
            ("--train-workers 9 --use-gpu", 1, "PENDING a PACK group of 9 x `{GPU: 1}`"),
        ],
    )
    def test_the_exit_status_goes_with_the_verdict(self, options, status, first):
        result = run("ray", "-", *shlex.split(options), stdin=manifest())
        assert result.exit_code == status
        assert " ".join(result.stdout.split()).startswith(first)

    @pytest.mark.parametrize(
        ("version", "bundles"),
        [
            ("2.9.3", "1 x `{CPU: 1}` and 2 x `{GPU: 1, CPU: 3}`"),
            ("2.12.0", "1 x `{GPU: 1, CPU: 4}` and 1 x `{GPU: 1, CPU: 3}`"),
            ("2.44.1", "1 x `{GPU: 1, CPU: 4}` and 1 x `{GPU: 1, CPU: 3}`"),
            ("2.61.0", "2 x `{GPU: 1, CPU: 3}`"),
        ],
    )
    def test_trains_coordinator_depends_on_the_version(self, version, bundles):
        report = ask(HIDING, train_workers=2, use_gpu=True, resources="CPU=3", ray_version=version)
        assert report.demands[0].demand == f"a PACK group of {bundles}"
        assert report.assumptions[0].startswith(f"Ray Train {version} adds")

    @pytest.mark.parametrize(
        ("options", "said"),
        [
            ("--sdl --count 2", "`--sdl` writes the manifest's pods, and takes no demand"),
            ("--resources 'CPU=1 GPU=1'", "put commas between them"),
            ("--resources memory=16GB", "as in `CPU=1,memory=16Gi`"),
            ("--resources GPU=nan", "`GPU=nan` is not a resource with an amount"),
            ("--resources accelerator_type=A100", "as in `--accelerator-type A100`"),
            ("--bundle CPU=1,CPU=2", "`CPU` is given twice"),
            ("""--bundle '[{"CPU": 1}, {"GPU": 1}]'""", "repeat `--bundle`"),
            ("--bundle CPU=1 --resources CPU=1", "give `--bundle`, or else `--resources`"),
            ("--bundle CPU=1 --count 2", "`--count` is for tasks and actors"),
            ("--bundle CPU=1 --strategy tight", "`--strategy` must be `PACK`"),
            ("--strategy PACK", "`--strategy` needs `--bundle` or `--train-workers`"),
            ("--use-gpu", "need `--train-workers`"),
            ("--train-workers 1 --ray-version nightly", "must be such as `2.12.0`"),
            ("--count 0", "must be at least 1"),
            ("--count 99999999999999999999999", "the limit for `--count` is 1,000,000,000"),
            ("--bundle CPU=1*99999999999", "the limit is 10,000 bundles"),
            ("--train-workers 10001", "the limit is 10,000 bundles"),
        ],
    )
    def test_a_misuse_is_refused(self, options, said):
        result = run("ray", "-", *shlex.split(options), stdin=manifest())
        assert (result.exit_code, result.stdout) == (2, "")
        assert said in " ".join(result.stderr.split())

    def test_an_amount_from_python_must_be_a_number(self):
        (fault,) = faults(ask, manifest(), resources={"GPU": float("inf")})
        assert fault.message == "the amount of `GPU` must be a number"


class TestLimits:
    def test_the_search_gives_up_and_says_so(self):
        # Every bundle is even and every node odd, so only the sum fits.
        sizes = [2 * (50 + number) for number in range(40)]
        rooms = [545, 549, 553, 557, 561, 565, 1111, 1119]
        assert sum(rooms) == sum(sizes)
        report = answer(nodes(*({"CPU": e} for e in rooms)), bundles=[{"CPU": e} for e in sizes])
        assert report.verdict == "unknown"
        assert messages(report) == ["the search for a placement gave up after 300,000 steps"]

    @pytest.mark.parametrize(
        ("strategy", "verdict"),
        [("STRICT_PACK", "pending"), ("STRICT_SPREAD", "unknown")],
    )
    def test_the_most_bundles_on_the_most_nodes_are_answered(self, strategy, verdict):
        bundles = ["GPU=1*5000", "CPU=1*5000"]
        assert (
            answer(manifest(replicas=9999), bundles=bundles, strategy=strategy).verdict == verdict
        )

    def test_only_the_first_of_many_undeclared_names_are_explained(self):
        report = answer(nodes({"CPU": 1}), resources={f"r{number}": 1 for number in range(3000)})
        assert codes(report) == ["ray-resource-undeclared"] * 10

    def test_a_billion_tasks_are_answered(self):
        report = answer(manifest(autoscales=True), resources="GPU=1", count=10**9)
        assert messages(report) == [
            "the cluster has too little: 1000000000 CPU asked, 17 free and "
            "1000000000 GPU asked, 8 free"
        ]
        assert report.autoscaling_helps is None


class TestBadInput:
    @pytest.mark.parametrize(
        ("text", "line", "message"),
        [
            ("nodes: 3\n", 1, "`nodes` must be a list, not `3`"),
            ("nodes:\n- resources: {CPU: .inf}\n", 2, "`CPU` must be a number, not `.inf`"),
            ("nodes:\n- {name: a}\n- {name: a}\n", 3, "two nodes are named `a`"),
            ("nodes: []\ndemands: {}\n", 2, "`demands` is not allowed at the top level"),
            ("demand: {bundles: [], count: 2}\n", 1, "a placement group has no `count`"),
            ("nodes: [{name: a}]\nrunning: [{node: b}]\n", 2, "no node is named `b`"),
            (
                "nodes: [{name: a, resources: {GPU: 1}}]\n"
                "running: [{node: a, resources: {GPU: 2}}]",
                2,
                "`{GPU: 2}` cannot be running on `a`: there is no room",
            ),
            ("kind: RayCluster\nspec: {}\n", 2, "`headGroupSpec` is missing from `spec`"),
            ("kind: RayJob\nspec: {}\n", 2, "`rayClusterSpec` is missing from `spec`"),
            (HIDING.replace("RayCluster", "raycluster"), 2, "`kind` must be `RayCluster`"),
            (HIDING.replace("replicas: 2", "replicas: two"), 20, "`replicas` must be a whole"),
            (HIDING.replace("32Gi", "32GB"), 37, "`32GB` is not a Kubernetes quantity"),
            (HIDING.replace('num-gpus: "1"', "resources: '{\"a\": 1}'"), 24, "the shell mangles"),
            (
                HIDING.replace("replicas: 2", "replicas: 2\n      numOfHosts: 1000000000"),
                18,
                "this asks for 2,000,000,001 nodes, and the limit is 10,000",
            ),
            (
                CLUSTER_FILE.replace("type: head", "type: main"),
                4,
                "`head_node_type` must be `head`",
            ),
            (IN_USE.replace("1.0/6.0", "1,0/6,0"), 14, "this is not a line of usage"),
            (IN_USE.replace("'GPU'", "GPU"), 20, "this is not resources"),
            (IN_USE[: IN_USE.index("Usage")], 1, "`file-1` is cut off"),
        ],
        ids=lambda value: "" if "\n" in str(value) else None,
    )
    def test_a_fault_has_its_file_line_and_cause(self, text, line, message):
        (fault,) = faults(ask, text)
        assert str(fault.span) == f"file-1:{line}"
        assert fault.message.startswith(message)

    @pytest.mark.parametrize("text", ["", "hello\n", "kind: Pod\n"])
    def test_another_kind_of_file_is_named(self, text):
        (fault,) = faults(ask, text)
        assert fault.message == "`file-1` is in no format that `akash-sim ray` reads"

    def test_two_clusters_are_not_combined(self):
        assert [fault.code for fault in faults(ask, HIDING, CLUSTER_FILE)] == ["conflict"]

    @pytest.mark.parametrize("output", ["text", "json"])
    @pytest.mark.parametrize("options", ["--resources GPU=2", "--bundle GPU=1*3", "--sdl"])
    @pytest.mark.parametrize("write", [dump, json.dumps])
    @pytest.mark.parametrize("cpu", [8, "many"])
    def test_nothing_from_env_is_printed(self, cpu, write, options, output):
        env = [{"name": "HUB", "value": "hunter2"}]
        spec = cluster({"cpu": cpu, "nvidia.com/gpu": 4}, container={"env": env}, maxReplicas=9)
        spec["workerGroupSpecs"][0]["rayStartParams"] = {
            "redis-password": "hunter2",
            "num-gpus": "1",
        }
        text = write({"kind": "RayCluster", "spec": spec})

        result = run("ray", "-", *options.split(), "--format", output, stdin=text)
        assert result.exit_code == (2 if cpu == "many" else 0 if options == "--sdl" else 1)
        assert "hunter2" not in result.output

    def test_control_characters_are_spelt_out(self):
        stated = nodes({"CPU": 1}).replace("name: a", r'name: "a\e[2J"')
        text = to_text(ask(stated, resources={"disk\a": 1}))
        assert r"a\x1b[2J: no `disk\x07`" in text
        assert text.replace("\n", "").isprintable()


class TestSdl:
    def written(self, text):
        return akash_sim.ray_sdl(Source("raycluster.yaml", text))

    def test_it_orders_the_resources_of_the_pods(self):
        result = run("ray", "-", "--sdl", stdin=HIDING)
        assert result.exit_code == 0
        assert "not-carried-over" in result.stderr
        assert run("order", "-", stdin=result.stdout).exit_code == 0

        (group,) = to_json(order(result.stdout))["groups"]
        assert [
            (
                each["count"],
                int(each["resource"]["cpu"]["units"]["val"]),
                int(each["resource"]["memory"]["quantity"]["val"]),
                int(each["resource"]["gpu"]["units"]["val"]),
            )
            for each in group["resources"]
        ] == [(1, 4000, 16 * GI, 0), (2, 8000, 32 * GI, 4)]

    def test_it_says_what_it_could_not_carry_over(self):
        assert messages(self.written(HIDING)) == [
            "`head` gives no figure, so it gets `ephemeral-storage: 10Gi`",
            "left behind of `trainers`: `rayStartParams`",
            "`trainers` gives no figure, so it gets `ephemeral-storage: 10Gi`",
            "`trainers` names no GPU model, so it takes any NVIDIA card",
        ]

    @pytest.mark.parametrize(
        ("text", "said"),
        [
            (manifest(autoscales=True), "a lease does not autoscale: each group keeps its count"),
            (manifest(replicas=0), "`gpu` has no pods now, and is left out"),
            (manifest({"google.com/tpu": 4}), "an SDL cannot ask for `google.com/tpu`"),
            (manifest(container={"env": [{"name": "A"}]}), "left behind of `gpu`: `env`"),
        ],
        ids=["autoscaling", "no pods", "TPU", "env"],
    )
    def test_each_loss_is_named(self, text, said):
        assert said in messages(self.written(text))

    def test_a_node_selector_gives_the_gpu_model(self):
        spec = cluster()
        selector = {"nvidia.com/gpu.product": "NVIDIA-A100-SXM4-80GB"}
        spec["workerGroupSpecs"][0]["template"]["spec"]["nodeSelector"] = selector
        sdl = self.written(dump({"kind": "RayJob", "spec": {"rayClusterSpec": spec}})).sdl
        assert yaml.safe_load(sdl)["profiles"]["compute"]["gpu"]["resources"]["gpu"] == {
            "units": 4,
            "attributes": {"vendor": {"nvidia": [{"model": "a100"}]}},
        }

    def test_a_cluster_beyond_akashs_limits_is_refused(self):
        assert faults(self.written, manifest(replicas=2_000_000_000))[0].message.startswith(
            "Akash would refuse this cluster: "
        )

    def test_it_needs_a_manifest(self):
        (fault,) = faults(self.written, IN_USE)
        assert (
            fault.message == "`--sdl` needs one RayCluster, RayJob or RayService, and there are 0"
        )
