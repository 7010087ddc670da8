"""The web page's side of akash-sim: it takes requests as JSON, and answers with HTML to show.

`web/src/protocol.ts` has the same requests and answers as types.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import akash_sim
from akash_sim.model.finding import Code, Finding, InputError
from akash_sim.model.provider import Provider
from akash_sim.page import operator, tenant
from akash_sim.page.answer import Answer, refusal
from akash_sim.page.provider import provider_answer
from akash_sim.source.text import Source


class Page:
    """Answers the requests of one worker. The market is read when it is first needed."""

    def __init__(self, market: str) -> None:
        self._market = Source(Path(market).name, Path(market).read_text("utf-8-sig"))
        self._providers: Sequence[Provider] = ()

    def answer(self, request: str) -> str:
        asked = json.loads(request)
        answer = _or_why_not(lambda: self._answer(asked))
        return json.dumps(answer.as_json(with_report=asked.get("json", False)))

    def _answer(self, asked: dict[str, Any]) -> Answer:
        if asked["kind"] == "check":
            names = [file["name"] for file in asked["files"]]
            dropped = [file["name"] for file in asked["files"] if "text" not in file]
            return operator.check_answer(names, dropped)
        sdl, client = Source(**asked["files"][0]), asked["client"]
        if asked["kind"] == "findings":
            return tenant.findings_answer(sdl)

        self._providers = self._providers or akash_sim.load_providers(self._market)
        sent = tenant.Sent(via_console=client != "cli", trial=client == "trial")
        if asked["kind"] == "provider":
            return provider_answer(sdl, sent, self._providers, asked["choice"])
        return tenant.market_answer(sdl, sent, self._providers, asked["kind"] == "advice")


def _or_why_not(work: Callable[[], Answer]) -> Answer:
    try:
        return work()
    except InputError as error:
        return refusal(error)
    except ModuleNotFoundError as error:
        message = f"these inputs need `{error.name}`, which the browser does not have"
        remedy = "the command line reads them"
    except Exception as error:  # its text may quote a secret
        message = f"akash-sim failed through a fault of its own: {type(error).__name__}"
        remedy = "this says nothing about your files; please report it"
    return refusal(InputError(Finding(Code.USAGE, message, help=[remedy])))
