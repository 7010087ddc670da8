"""What the findings about a provider's nodes share: a remedy, and a limit to their number."""

from akash_sim.model.finding import Finding, Note
from akash_sim.model.wording import counted

RESTART = "kubectl -n akash-services rollout restart deployment/operator-inventory"
RESTART_ADVICE = Note("restart the inventory operator:", [RESTART])

_MOST_NODES = 5  # of each kind of finding; a cluster that has more has one cause for them all


def at_most_a_few(findings: list[Finding]) -> list[Finding]:
    kept = []
    for code in dict.fromkeys(each.code for each in findings):
        alike = [each for each in findings if each.code is code]
        kept += alike[:_MOST_NODES]
        if more := len(alike[_MOST_NODES:]):
            message = f"the same holds of {counted(more, 'more node')}"
            kept.append(Finding(code, message, severity=alike[-1].severity))
    return kept
