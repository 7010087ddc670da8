"""What Console does to an SDL from a managed wallet, and the limits of its free trial.

These rules were read in akash-network/console at d84c9e93 and in later pull requests, and not run.
"""

from collections.abc import Iterator, Sequence

from attrs import evolve

from akash_sim.model.attributes import Attributes
from akash_sim.model.finding import Code, Finding
from akash_sim.model.gpu import model_in
from akash_sim.model.order import CONSOLE_AUDITOR, INTERCONNECT_GROUP, Order
from akash_sim.model.quantity import GI, format_bytes_apart, format_cpu

CLOSED_TO_TRIALS = (
    *("a100", "b200", "b300", "h100", "h200", "pro6000se", "pro6000we"),
    *("rtx3090", "rtx4090", "rtx5090", "rtx5090m"),
)
_TRIAL_CPU, _TRIAL_MEMORY = 4000, 16 * GI
_END_THE_TRIAL = "add funds to the account, which ends the trial"


def with_console_auditor(order: Order) -> Order:
    signed_by = order.signed_by
    if CONSOLE_AUDITOR in signed_by.any_of:
        return order
    any_of = (*signed_by.any_of, CONSOLE_AUDITOR)
    return evolve(order, signed_by=evolve(signed_by, any_of=any_of, by_console=True))


def trial_refusals(orders: Sequence[Order], gpu_attributes: Attributes) -> Iterator[Finding]:
    """Yield why a trial account cannot send the SDL. `gpu_attributes` are of every profile."""
    for attribute in gpu_attributes:
        model = (model_in(attribute.key) or "").lower()
        if model in CLOSED_TO_TRIALS or attribute.key == INTERCONNECT_GROUP:
            what = f"the {model}" if model else "`interconnect`"
            message = f"a free trial cannot ask for {what}, even in a profile that is not used"
            yield Finding(Code.TRIAL_LIMIT, message, attribute.span, help=[_END_THE_TRIAL])

    units = [unit for order in orders for unit in order.units]
    if (cpu := sum(unit.cpu * unit.count for unit in units)) > _TRIAL_CPU:
        message = (
            f"a free trial has {format_cpu(_TRIAL_CPU)} CPUs, and this asks for {format_cpu(cpu)}"
        )
        span = max(units, key=lambda unit: unit.cpu * unit.count).origin.cpu
        yield Finding(Code.TRIAL_LIMIT, f"{message} in all", span, help=[_END_THE_TRIAL])
    if (memory := sum(unit.memory * unit.count for unit in units)) > _TRIAL_MEMORY:
        most, asked = format_bytes_apart(_TRIAL_MEMORY, memory)
        message = f"a free trial has {most} of memory, and this asks for {asked} in all"
        span = max(units, key=lambda unit: unit.memory * unit.count).origin.memory
        yield Finding(Code.TRIAL_LIMIT, message, span, help=[_END_THE_TRIAL])
