"""The orders to decide: those that an SDL makes, or those that the chain holds."""

from attrs import evolve

from akash_sim.inputs.read import Input
from akash_sim.model.finding import Code, Finding, Severity
from akash_sim.model.rules import ClientRules
from akash_sim.sdl import Deployment, read_sdl
from akash_sim.sdl.chain import with_console_auditor
from akash_sim.source.text import Source


def deployment_in(given: Input, client: ClientRules, via_console: bool) -> Deployment:
    if isinstance(given.content, Source):
        deployment = read_sdl(given.content, client)
        if via_console:
            return evolve(deployment, orders=tuple(map(with_console_auditor, deployment.orders)))
        return deployment

    assert isinstance(given.content, tuple), "the input is an SDL or orders"
    message = f"`--via-console` changes nothing: `{given.name}` holds the orders as they were sent"
    ignored = Finding(Code.IGNORED, message, severity=Severity.WARNING)
    return Deployment(given.content, (ignored,) if via_console else ())
