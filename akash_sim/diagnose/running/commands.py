"""The commands that findings about a running provider suggest."""

from akash_sim.model.installation import NAMESPACE

PODS = f"kubectl -n {NAMESPACE} get pods -o wide"
PROVIDER_LOG = f"kubectl -n {NAMESPACE} logs akash-provider-0"
RESTART_PROVIDER = f"kubectl -n {NAMESPACE} delete pod akash-provider-0"


def chain_query(what: str) -> str:
    """Spell a query of the chain. Without `--node` the client asks localhost."""
    return f"provider-services query {what} --node RPC_URL"
