"""What each code means, and what to do about it. `explain` and docs/findings.md come from here."""

from akash_sim.model.finding import Code
from akash_sim.records import frozen


@frozen
class Explanation:
    """What a code means, and what to do about it."""

    code: Code
    topic: str
    meaning: str
    remedy: str


_TOPICS: dict[str, dict[Code, tuple[str, str]]] = {
    "Misspelt keys": {
        Code.GPU_KEY_MISSING_RAM_TOKEN: (
            "An attribute says `.../a100/40Gi`, and orders ask for `.../a100/ram/40Gi`.",
            "Put `ram/` before the size.",
        ),
        Code.GPU_LABEL_MISSING_RAM_TOKEN: (
            "A node label says `...a100.40Gi`. That never stops a bid by itself.",
            "Write `...a100.ram.40Gi`.",
        ),
        Code.ORDER_MISSING_RAM_TOKEN: (
            "A client before 0.30.2, or `model: a100/40Gi`, makes a key that cannot be placed.",
            "Upgrade the client, and write `ram` as a key of its own.",
        ),
        Code.GPU_KEY_OUT_OF_ORDER: (
            "An attribute has `interface` before `ram`, as the audit guide writes it.",
            "Add `.../ram/24Gi/interface/pcie` beside it: keys are compared as text.",
        ),
        Code.GPU_INTERFACE_MISSPELT: (
            "An attribute has the GPU table's `SXM5` or `PCIe`.",
            "Write `sxm` or `pcie`, the only two that orders have.",
        ),
        Code.GPU_RAM_MISSPELT: (
            "A card's memory is written as `80GB`, as a bare number, or rounded down to `23Gi`.",
            "Write the GPU table's figure, such as `80Gi` or `24Gi`.",
        ),
        Code.GPU_MODEL_MISSPELT: (
            "A model is spelt as no provider spells it: `A100`, `4090`, or nvidia-smi's name.",
            "Write the name that the finding gives.",
        ),
        Code.GPU_KEY_MISSPELT: (
            "A GPU attribute is not of the form `capabilities/gpu/vendor/V/model/M`.",
            "Write the key that the finding gives.",
        ),
        Code.LABEL_AS_ATTRIBUTE: (
            "A node label, `akash.network/capabilities.gpu...`, is among the attributes.",
            'Write the key with slashes and without the prefix, and give it the value "true".',
        ),
        Code.VALUE_NOT_TRUE: (
            'A capability has a value such as a quoted "True". Values are compared as text.',
            "Write it in lower case.",
        ),
        Code.STORAGE_SLOT_INCOMPLETE: (
            "A storage slot has `class`, and its `persistent` is missing or in another slot.",
            "Put both under the same number.",
        ),
    },
    "Attributes and signatures": {
        Code.ATTRIBUTE_UNMET: (
            "The provider lacks a placement attribute, or has another value.",
            "The tenant can drop it. The operator can advertise it, if it is true.",
        ),
        Code.ORDER_ATTRIBUTE_UNMET: (
            "The provider's `--provider-config` demands an attribute that the order lacks.",
            "The tenant can add it to the placement.",
        ),
        Code.GPU_NOT_ADVERTISED: (
            "None of a unit's GPU keys is among the attributes. No key implies another.",
            "Advertise each card in all four ways: alone, with `ram`, with `interface`, with both.",
        ),
        Code.STORAGE_NOT_ADVERTISED: (
            "No storage slot has all of a volume's attributes.",
            "Advertise `class` and `persistent` under one number, if the cluster has that class.",
        ),
        Code.NOT_SIGNED: (
            "An auditor has no record of the provider, or has not signed an attribute.",
            "Only the auditor can sign. The tenant can drop `signedBy`.",
        ),
        Code.AUDITOR_MISSPELT: (
            "`signedBy` has a name, a mistyped address, or an auditor that Console does not know.",
            "Copy the address that the finding gives.",
        ),
        Code.SIGNATURE_STALE: (
            "An attribute changed after it was signed, so neither value passes `signedBy`.",
            "Ask the auditor to sign again.",
        ),
        Code.ATTRIBUTE_CHANGED: (
            "Helm or the shell changes a value on its way to the chain, or does not pass it on.",
            "Put it in quotes, in a list of `key` and `value`.",
        ),
        Code.ATTRIBUTES_REJECTED: (
            "A repeated or invalid key makes the chain refuse the list, and keep its previous one.",
            "Mend that key. The chart does not report the failure.",
        ),
    },
    "Capacity": {
        Code.NO_NODE_FITS: (
            "A replica fits on no node, and would not if the cluster were idle.",
            "Ask for less, or try another provider.",
        ),
        Code.NODES_BUSY: (
            "The order would fit an idle cluster, and does not fit now.",
            "Wait for leases to end, or ask for less.",
        ),
        Code.SPREAD_OVER_NODES: (
            "Enough is free in total, but a replica must fit on one node.",
            "Ask for more and smaller replicas.",
        ),
        Code.NEEDS_ON_DIFFERENT_NODES: (
            "Each need is met somewhere, but never all on the same node.",
            "Ask for less of what the nearest node lacks.",
        ),
        Code.GPU_NOT_INSTALLED: (
            "The provider advertises a card that no node has.",
            "Advertise the cards that the nodes have.",
        ),
        Code.CLUSTER_TOO_SMALL: (
            "The nodes are in doubt, but even the totals fall short, or lack that kind of card.",
            "Ask for less, or try another provider.",
        ),
        Code.NO_STORAGE_POOL: (
            "The cluster has no pool of the class.",
            "It takes a Ceph or local-path StorageClass of that name, labelled "
            "`akash.network=true` and listed in `cluster_storage`.",
        ),
        Code.STORAGE_POOL_FULL: (
            "The pool is too small for a copy of the volume for each replica.",
            "Ask for less, or enlarge the pool.",
        ),
        Code.TOO_MANY_VOLUMES: (
            "A unit has more volumes than any provider of that version takes.",
            "Merge volumes. The root volume counts too.",
        ),
        Code.IP_OPERATOR_OFF: (
            "A leased IP is wanted, and `ipoperator` is not `true`.",
            "An operator with an IP pool turns it on.",
        ),
        Code.NOT_ENOUGH_IPS: (
            "Too few leased IPs are free.",
            "Let ports share one IP, or enlarge the pool.",
        ),
        Code.GPU_KEY_MALFORMED: (
            "Placement cannot parse a GPU key, which fails every node.",
            "Keep `/` out of `model`.",
        ),
        Code.PROVIDER_TOO_OLD: (
            "`ram` and `interface` need provider 0.5, and interconnect needs 0.16.",
            "Upgrade the provider.",
        ),
        Code.CPU_ARCH_INVALID: (
            "From provider 0.16.5, an unknown `arch` fails every node.",
            "Write `amd64` or `arm64`.",
        ),
        Code.VOLUME_WITHOUT_CLASS: (
            "`persistent: yes` or `on` makes a volume with no class.",
            "Write `persistent: true`, and a class.",
        ),
        Code.INTERCONNECT_NAME_INVALID: (
            "An interconnect group's name is not a Kubernetes label value.",
            "Use letters, digits, `.`, `_` and `-`.",
        ),
        Code.INTERCONNECT_MISMATCH: (
            "Replicas would land on different kinds of adapter.",
            "Pin a fabric in the placement's attributes.",
        ),
    },
    "The provider's own bugs": {
        Code.NARROWING_STICKS: (
            "The first node with a suitable card fixes the model, even if it is then rejected.",
            "Name the model that the other node has.",
        ),
        Code.LAST_RAM_WINS: (
            "Of several keys for one model, only the last is tried.",
            "List each model once, or leave out `ram`.",
        ),
        Code.MODEL_HIDES_WILDCARD: (
            "A key that names a card's model hides `*` from that card.",
            "List `*` alone.",
        ),
        Code.GREEDY_ORDER: (
            "Services are placed from last to first by name, and no other arrangement is tried.",
            "Rename them so that the largest comes last.",
        ),
    },
    "Prices and the chain": {
        Code.PRICE_ABOVE_CEILING: (
            "The price is more than the tenant offers.",
            "Raise `amount` to the figure given. The operator can check the entry that it names.",
        ),
        Code.PRICING_FAILS: (
            "The price settings or the script give no price, or stop the provider from starting.",
            "Mend the setting that the finding points at.",
        ),
        Code.SCRIPT_TOO_OLD: (
            "A copy of the stock script from before 2026-03-23 refuses `uact`, and so every order.",
            "Install the script of the current Helm chart.",
        ),
        Code.SOLD_FOR_NOTHING: (
            "A GPU or a storage class costs nothing: under `scale`, or at a rate read as zero.",
            "Use the stock script, with a rate in dollars a month.",
        ),
        Code.FALLBACK_RATE: (
            "A card has no price entry, so it costs the highest rate of all, and at least 100.",
            "Add an entry for the bare model. `*` is no default.",
        ),
        Code.PRICE_ENTRY_UNUSED: (
            "The script never looks this price up: a misspelt name, a space, or `,,` before it.",
            "Write `model`, `model.80Gi` or `model.80Gi.sxm`, with no spaces.",
        ),
        Code.PRICE_IN_OTHER_UNIT: (
            "A GPU rate is so low that it must be by the hour, or so high that it must be uact.",
            "Write it in US dollars a month for one card.",
        ),
        Code.RECLAMATION_WINDOW: (
            "The reclamation window is missing, too short, or outside 1h to 720h.",
            "Set `reclamationWindow`.",
        ),
        Code.BID_DEPOSIT: (
            "The deposit is below the chain's minimum, or in another denomination.",
            "Write `bidmindeposit: 500000uakt`.",
        ),
        Code.OWN_ORDER: (
            "The order is from the provider's own wallet, and the chain refuses its bid.",
            "Deploy from another wallet.",
        ),
    },
    "A bid whose pod would not run": {
        Code.ONLY_TAINTED_NODES_FIT: (
            "The provider counts a tainted or cordoned node, where no tenant's pod is scheduled.",
            "Exclude the node in the inventory operator's values, or take the taint off.",
        ),
        Code.SELECTOR_LABEL_MISSING: (
            "The node lacks a label that the pod requires, or has it with another value.",
            "Restart the inventory operator, which sets Akash's labels.",
        ),
        Code.GPU_RESOURCE_DIFFERS: (
            "A plain pod needs `nvidia.com/gpu`, a TEE pod `nvidia.com/pgpu`. Bids heed neither.",
            "Offer the cards under the name that suits the orders which they are meant for.",
        ),
        Code.TOO_FEW_HEALTHY_GPUS: (
            "The provider counts more GPUs than Kubernetes can allocate.",
            "Mend the card, and restart the inventory operator.",
        ),
    },
    "A GPU that is there, and is not seen": {
        Code.GPU_NOT_REGISTERED: (
            "The host has a card, and no device plugin offers it to Kubernetes.",
            "Check the plugin's log, the NVIDIA container toolkit and the runtime.",
        ),
        Code.GPU_NOT_COUNTED: (
            "Cards are offered under gpushare, MIG or `.shared` names, which Akash ignores.",
            "Have NVIDIA's plugin offer them as `nvidia.com/gpu`.",
        ),
        Code.GPU_UNHEALTHY: (
            "Kubernetes can allocate fewer cards than the node has.",
            "Look for Xid errors on the host, and reset or replace the card.",
        ),
        Code.GPU_NOT_RECOGNISED: (
            "The inventory has a GPU count and no model, so no GPU order fits.",
            "Give `lspci -nn` and psutil's list, which tell the two causes apart.",
        ),
        Code.GPU_NOT_IN_TABLE: (
            "The card's PCI id is not in the GPU table, so a provider makes no card of it.",
            "Have it added in akash-network/provider-configs.",
        ),
        Code.NVIDIA_DRM_NOT_LOADED: (
            "lspci shows a card that the provider's discovery misses.",
            "Load the module `nvidia_drm`, and restart the inventory operator.",
        ),
        Code.INVENTORY_STALE: (
            "Kubernetes has more GPUs than the inventory, which may predate the plugin.",
            "Restart the inventory operator.",
        ),
        Code.GPU_HELD_BY_NOTHING: (
            "The inventory has GPUs in use that no pod and no open bid accounts for.",
            "Wait for the next inventory update, or restart the inventory operator.",
        ),
        Code.GPU_COUNT_AMBIGUOUS: (
            "A node has two GPU resources, and the provider counts either.",
            "Keep one of them.",
        ),
        Code.HOST_FAULT: (
            "A host's tools or a device plugin show a fault, such as a card on the wrong driver.",
            "Mend the driver first, then the container toolkit.",
        ),
        Code.NODE_NOT_READY: (
            "A node is not Ready, or is cordoned or tainted. No pod starts there.",
            "See its conditions in `kubectl describe node`.",
        ),
        Code.NODE_NOT_IN_INVENTORY: (
            "A node is Ready, and the provider's inventory lacks it.",
            "Check `exclude.nodes`, and that its hardware discovery pod runs.",
        ),
    },
    "Of a provider, whatever the order": {
        Code.GPU_UNSOLD: (
            "The nodes have a card that is not advertised, or not in every way that orders ask.",
            "Add the keys that the finding lists.",
        ),
        Code.GPU_MODEL_UNKNOWN: (
            "An advertised model is not in the GPU table.",
            "Check its spelling, or pass a newer table as `--gpu-table`.",
        ),
        Code.STORAGE_UNSOLD: (
            "The cluster has a pool that no order can get, as the attributes stand.",
            "Add the keys that the finding lists.",
        ),
        Code.STORAGE_NOT_MOUNTED: (
            "A class is advertised and has a pool, and no node mounts it.",
            "List it in the inventory operator's `cluster_storage`.",
        ),
        Code.SETTING_SUSPECT: (
            "A setting does not do what it seems to, such as an overcommit of 50 percent.",
            "See the finding. `--ignore setting-suspect` silences it.",
        ),
        Code.NOT_AUDIT_READY: (
            "Under `--audit-ready`: the provider lacks something that the auditor asks for.",
            "Add the attributes that the finding lists.",
        ),
        Code.NOTHING_SELLS: (
            "Small orders get no bid, even when the provider is idle.",
            "Mend the cause that the finding names.",
        ),
    },
    "The provider that is running": {
        Code.PROVIDER_NOT_RUNNING: (
            "The provider is not installed or is scaled to zero, or its pod does not stay up.",
            "The finding gives the state of the pod, and the command that shows why.",
        ),
        Code.OPERATOR_DOWN: (
            "The hostname, inventory or IP operator is absent or down, so no order gets a bid.",
            "Install or mend it. Without the IP operator, set `ipoperator: false`.",
        ),
        Code.POD_RESTARTS: (
            "A pod of the provider or of an operator runs now, after several restarts.",
            "If the restarts are recent, read the log of its last run. Old ones are no fault.",
        ),
        Code.START_FAILS: (
            "A value such as `key`, `from`, `domain` or `node` keeps the provider from starting.",
            "Correct it, run `helm upgrade`, and only then delete a pod that is not ready.",
        ),
        Code.NOT_DEPLOYED: (
            "The values file has other settings than the running provider.",
            "Run `helm upgrade`, or bring the file up to date.",
        ),
        Code.HELD_BY_FINISHED_PODS: (
            "The inventory counts what evicted, failed or completed pods had asked for.",
            "Delete those pods. Waiting does not help.",
        ),
        Code.RESERVATIONS_STUCK: (
            "The provider holds room for bids that are gone, or counts a running lease twice.",
            "If it stays so, restart the provider. Restarting an operator does not help.",
        ),
        Code.VERSION_MATTERS: (
            "No input shows the provider's version, and the newest one would answer otherwise.",
            "Give `--provider-version`, the output of `:8443/version`, or `--kube`.",
        ),
    },
    "What a provider's log shows": {
        Code.NO_ORDER_ARRIVES: (
            "The log has no order at all, or none in its last half hour.",
            "Check that the RPC node is in sync, then restart the provider.",
        ),
        Code.ORDERS_STALL: (
            "Orders stop at some step, with no decline, and the log goes on for minutes.",
            "After `requesting reservation`, look at the inventory operator and the IP operator.",
        ),
        Code.ORDERS_PAUSED: (
            "No order came for 30 minutes or more, and then they came again.",
            "See whether the RPC node was down or restarted then.",
        ),
        Code.LOG_DISAGREES: (
            "The log has another outcome or price than the simulation of the other inputs.",
            "Check that the files are those that run. If they are, please report it.",
        ),
        Code.WALLET_EMPTY: (
            "The provider's wallet cannot pay a deposit or a fee.",
            "Send it AKT. No restart is needed.",
        ),
        Code.WALLET_LOW: (
            "The provider's wallet covers the deposit and the fee of fewer than five bids.",
            "Send it AKT. Each open bid and each lease holds a deposit.",
        ),
        Code.TRANSACTIONS_FAIL: (
            "The chain refuses transactions for their gas, fee, sequence or signature.",
            "The finding names the setting.",
        ),
        Code.RPC_FAULT: (
            "The RPC node is down, slow or behind the chain.",
            "Mend it, wait for it, or change `node`. A restart cures nothing.",
        ),
        Code.CERTIFICATE_FAULT: (
            "Let's Encrypt issues no certificate, or the provider cannot read its own.",
            "Check DNS and port 80. A restart replaces only the provider's own.",
        ),
        Code.PROVIDER_CRASHED: (
            "The program stopped on an error or a panic.",
            "Mend what the error names, or report the panic.",
        ),
        Code.TENANT_NOT_LISTED: (
            "The price script refuses tenants that the list at `whitelist_url` lacks.",
            "Take the key out, unless that is meant.",
        ),
        Code.NO_MANIFEST_COMES: (
            "Three tenants or more in a row took a lease and sent no manifest.",
            "Check DNS, the firewall and the certificate of `provider.DOMAIN:8443`.",
        ),
        Code.LEASES_FAIL: (
            "Kubernetes refuses a workload, its pods never get ready, or it cannot be closed.",
            "The finding names the leases and the error.",
        ),
        Code.LOG_NOT_UNDERSTOOD: (
            "Fewer than half of the lines are in a style that is read.",
            "Save the log as `kubectl logs` prints it.",
        ),
    },
    "Ray": {
        Code.RAY_RESOURCE_UNDECLARED: (
            "The demand names a custom resource that no node declares.",
            "Declare it with `ray start --resources`, or drop it from the demand.",
        ),
        Code.RAY_RESOURCE_MISSPELT: (
            "The demand names a resource that no node has, and one nearly like it is there.",
            "Write the declared name: capitals count.",
        ),
        Code.RAY_GPUS_HIDDEN: (
            "`num-gpus` tells Ray of fewer GPUs than the pod holds.",
            "Delete it, or set it to the container's limit.",
        ),
        Code.RAY_BUNDLE_TOO_LARGE: (
            "A task, an actor, a bundle or a STRICT_PACK group fits no node, even an idle one.",
            "Ask for less in one piece, or use larger nodes.",
        ),
        Code.RAY_GPUS_STRANDED: (
            "Enough GPU is free in sum, but in fractions on different devices.",
            "Choose fractions that divide 1, such as 0.5 or 0.25.",
        ),
        Code.RAY_NO_ROOM: (
            "The nodes have too little free, in sum or on each.",
            "Wait, add nodes, or ask for fewer at a time.",
        ),
        Code.RAY_GREEDY_MISS: (
            "The bundles could be placed, but Ray's search does not go back on a choice.",
            "Use another strategy, or name in each bundle what only its node has.",
        ),
        Code.RAY_AUTOSCALING_OFF: (
            "A group has `maxReplicas` above its `replicas`, and the cluster does not autoscale.",
            "Set `enableInTreeAutoscaling: true`, or raise `replicas`.",
        ),
        Code.RAY_WORKERS_MISSING: (
            "Fewer workers are up than the manifest or the cluster file asks for.",
            "Read why they did not start: `ray monitor`, or the pods' events.",
        ),
        Code.RAY_REFUSES: (
            "Ray raises an error for the demand, as for 1.5 GPUs or an empty bundle.",
            "Write an amount that it takes.",
        ),
        Code.RAY_SEARCH_GAVE_UP: (
            "The search for a placement reached its limit.",
            "Try fewer kinds of bundle at a time.",
        ),
        Code.NOT_CARRIED_OVER: (
            "`ray --sdl` left this part of the manifest out of the SDL, or had to guess it.",
            "Add it to the SDL by hand, if an SDL can say it.",
        ),
    },
    "Unknown verdicts": {
        Code.MISSING_FACT: (
            "A gate needs something that no input gives.",
            "Give the output of the command that the finding names.",
        ),
        Code.OUTCOME_VARIES: (
            "Provider 0.4.6 itself gives different answers from one run to the next.",
            "Upgrade the provider.",
        ),
        Code.NOTHING_COMPARED: (
            "In `diff`, both sides decline every order, so no difference could show.",
            "Mend what `akash-sim check` finds, or pass `--idle` if the nodes are full.",
        ),
    },
    "Accepted, but perhaps not as meant": {
        Code.IGNORED: (
            "A key, label, service or input has no effect, as with `vram` or `signedby`.",
            "Respell it or take it out.",
        ),
        Code.FILE_SKIPPED: (
            "One of many files cannot be used, and the run goes on without it.",
            "Give it alone to `akash-sim order` or `akash-sim inventory` to see every fault.",
        ),
        Code.NUMBER_CHANGED: (
            "`010` is 8, `2.5` replicas are 2, and an omitted `count` is 0.",
            "Write a plain whole number.",
        ),
        Code.GPU_VENDOR_IGNORED: (
            "The client reads only `nvidia`. `amd` alone asks for any NVIDIA card.",
            "Write `nvidia`, in lower case.",
        ),
        Code.GPU_RAM_ROUNDED: (
            "GPU memory is cut to whole `Gi`, so `ram: 80` is `0Gi`.",
            "Write `80Gi`.",
        ),
        Code.GPU_MODEL_MISSING: (
            "A card without `model` makes a key that no provider has.",
            "Name a model, or leave `nvidia:` empty for any.",
        ),
        Code.DENOM_NOT_UACT: (
            "The chain takes only `uact`. Console converts `uakt` at the price of AKT.",
            "Write `denom: uact`.",
        ),
        Code.LABELS_SET_BY_HAND: (
            "GPU labels without a count were taken as a description of the hardware.",
            "Nothing: on a real node the inventory operator replaces them.",
        ),
        Code.NODE_OVERDRAWN: (
            "A node has more in use than it has.",
            "In a written file, check the units. On a real node, look for a failed card.",
        ),
    },
    "The command line and Console": {
        Code.OTHER_CLIENT_REFUSES: (
            "The client that was not chosen refuses this SDL.",
            "If you use that one too, run `akash-sim lint --fix`.",
        ),
        Code.CLIENTS_DIFFER: (
            "The two clients make different orders of one SDL, or only one of them accepts it.",
            "Pass `--via-console` if you deploy with Console. `lint` shows how to suit both.",
        ),
        Code.MANIFEST_REFUSED: (
            "Console sends the order, and the provider refuses the manifest after the lease.",
            "Mend what the finding names before you deploy.",
        ),
        Code.HIDDEN_BY_CONSOLE: (
            "The provider bids, but lacks Console's audit, or offers a trial a card closed to it.",
            "Deploy with the command line, or have the provider audited; end a trial with funds.",
        ),
        Code.TRIAL_LIMIT: (
            "A free trial has 4 CPUs and 16Gi in all, no interconnect, and none of the best cards.",
            "Ask for less, or add funds to the account.",
        ),
        Code.REGION_UNKNOWN: (
            "An SDL requires a region that is none of the codes that audited providers use.",
            "Write `location-region` with a code such as `eu-central` or `na-us-west`.",
        ),
        Code.CEILING_TOO_LOW: (
            "The ceiling is below half of what providers have been seen to ask for such an order.",
            "Raise `amount`. It is a limit: you pay the bid that you accept.",
        ),
    },
    "The public market": {
        Code.QUOTE_ABOVE_CEILING: (
            "By the provider's past bids, its price is above the ceiling, or may be.",
            "Raise `amount` to the figure that the finding gives.",
        ),
        Code.SNAPSHOT_OLD: (
            "A market snapshot is two days old or more, and room changes by the hour.",
            "Save a new one with `akash-sim market --live --save FILE`.",
        ),
    },
    "Dumps and live sources": {
        Code.SOURCES_DISAGREE: (
            "A weaker input says something else than the one that is used.",
            "Save both afresh. A change to the values counts once `helm upgrade` has succeeded.",
        ),
        Code.FIGURE_BELOW_ZERO: (
            "A provider's own figure is negative, or has wrapped around to about 1.8e19.",
            "None is free. Look for a card that failed under a lease.",
        ),
        Code.ONE_PAGE: (
            "A list is one page of a longer one.",
            "Ask for all of it, or give its URL.",
        ),
        Code.PARTIAL_INPUT: (
            "An input tells less than its kind usually does, such as pods of one namespace.",
            "Save it again with the command that the finding names.",
        ),
        Code.WHICH_PROVIDER: (
            "A list holds several providers, and nothing says which is meant.",
            "Pass `--owner ADDRESS`.",
        ),
        Code.PROVIDER_OFFLINE: (
            "Console found the provider offline.",
            "Check that its port 8443 answers from outside.",
        ),
        Code.SOURCE_FAILED: (
            "A URL or kubectl gave no usable answer, or a file holds an error message.",
            "See the cause. The run goes on without that source if it can.",
        ),
    },
    "Refused input": {
        Code.USAGE: ("The wrong files or options.", "See `--help`."),
        Code.UNREADABLE_FILE: (
            "A file is missing, empty, not text, not YAML, or past a limit.",
            "Mend the line that the finding names.",
        ),
        Code.UNRECOGNISED_FILE: (
            "A file is in no format that is read.",
            "Give one of those that the finding lists.",
        ),
        Code.CUT_OFF: (
            "A document ends early, or has `...` where lines were left out.",
            "Save the whole output again.",
        ),
        Code.PASTED_SDL: (
            "An SDL has a prompt, a Markdown fence or colour codes, which the client refuses.",
            "Save only the SDL itself.",
        ),
        Code.WRONG_SHAPE: (
            "A list where a mapping belongs, or the like.",
            "Check the indentation.",
        ),
        Code.UNKNOWN_KEY: ("A key is not allowed there.", "Respell it or move it."),
        Code.DUPLICATE: ("A key, name, host or mount occurs twice.", "Keep one."),
        Code.INVALID_VALUE: ("A value is not allowed.", "The finding says what is."),
        Code.INVALID_QUANTITY: (
            "A size or CPU amount cannot be read, such as `512MB`.",
            "Write it as in `512Mi` or `2500m`.",
        ),
        Code.MISSING_VALUE: ("Something that is required is left out.", "Add it."),
        Code.UNDEFINED_NAME: (
            "A profile, placement, service, volume or endpoint is not declared.",
            "Declare it, or respell the name.",
        ),
        Code.CONFLICT: (
            "Two settings, or two inputs of equal rank, contradict each other.",
            "Keep one.",
        ),
        Code.OUT_OF_BOUNDS: (
            "An amount is outside the limits of the client or the provider.",
            "The finding gives the limit.",
        ),
        Code.CHAIN_REFUSES: (
            "The client accepts the SDL and the chain does not.",
            "The finding gives the limit.",
        ),
    },
}

CATALOGUE = {
    code: Explanation(code, topic, meaning, remedy)
    for topic, entries in _TOPICS.items()
    for code, (meaning, remedy) in entries.items()
}
