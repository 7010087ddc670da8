"""What became of an order, by its messages alone. Most orders take one of a few courses."""

from functools import lru_cache

from attrs import Factory, define

from akash_sim.commands.logs.messages import (
    AS_WRITTEN,
    MEANINGS,
    OPENING,
    WITH_AN_ERROR,
    Other,
    Stage,
)
from akash_sim.commands.logs.report import Fate
from akash_sim.model.decision import Gate, Verdict


@define(eq=False)
class Course:
    stage: Stage = Stage.SEEN
    verdict: Verdict = Verdict.UNKNOWN
    gate: Gate | None = None
    message: str = ""  # that says why it got no bid, or else the last step that it took
    fate: Fate | None = None
    has_ended: bool = False
    positions: dict[str, int] = Factory(dict)  # of each message among the order's lines
    error_at: int | None = None  # the line whose `err` may say more
    price_at: int | None = None


@lru_cache(maxsize=1024)
def course_of(messages: tuple[str, ...]) -> Course:
    course = Course()
    for position, message in enumerate(messages):
        # After a restart the provider takes up open orders again.
        if message in OPENING and course.has_ended and course.verdict is not Verdict.BID:
            course = Course()
        written = AS_WRITTEN.get(message, message)
        course.positions[written] = position
        if MEANINGS[message] in (Stage.SUBMITTED, Gate.MAX_PRICE):
            course.price_at = position
        match MEANINGS[message]:
            case Stage() as stage:
                _advance(course, stage, message)
            case Fate() as fate:
                _settle(course, fate, message)
            case Other.ENDED:
                course.has_ended = True
            case meaning:
                _decline(course, meaning if isinstance(meaning, Gate) else None, written)
                course.error_at = position if message in WITH_AN_ERROR else course.error_at
    return course


def _advance(course: Course, stage: Stage, message: str) -> None:
    if stage is Stage.BID:
        course.verdict, course.gate, course.message = Verdict.BID, None, message
    elif stage > course.stage and course.verdict is Verdict.UNKNOWN:
        course.message = message
    course.stage = max(course.stage, stage)


def _settle(course: Course, fate: Fate, message: str) -> None:
    """Only a bid can win or time out, so these show one that the log began too late for."""
    was_sent = fate is Fate.LOST and course.stage is Stage.SUBMITTED
    if course.verdict is Verdict.UNKNOWN and (fate in (Fate.WON, Fate.TIMED_OUT) or was_sent):
        _advance(course, Stage.BID, message)
    if course.verdict is not Verdict.DECLINE:
        course.fate = course.fate or fate
    course.has_ended = True


def _decline(course: Course, gate: Gate | None, message: str) -> None:
    names_the_gate = course.verdict is Verdict.DECLINE and gate and not course.gate
    if course.verdict is Verdict.UNKNOWN or names_the_gate:
        course.verdict, course.gate, course.message = Verdict.DECLINE, gate, message
