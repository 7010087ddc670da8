"""Orders that wait at one step for an answer, where no later order gets one either."""

from attrs import define

from akash_sim.commands.logs.clock import minutes_between
from akash_sim.commands.logs.messages import ENDINGS, Stage
from akash_sim.commands.logs.story import Story
from akash_sim.model.decision import Verdict

_STALLED_MINUTES = 2  # a price script may take ten seconds, and a bid a few blocks


@define
class Stall:
    last: Story
    orders: int


class Stalls:
    """It is given the orders in the sequence in which they came."""

    def __init__(self) -> None:
        self.at: dict[Stage, Stall] = {}
        self.dropped_silently = 0  # after `group fetched`, with no line that says why

    def note_no_outcome(self, story: Story, minute: int) -> None:
        """`minute` is how far the log has come."""
        course, stage = story.course, story.course.stage
        waited = _minutes_to_its_end(story) if course.has_ended else minute - story.minute
        is_late = waited >= _STALLED_MINUTES
        if stage is Stage.FETCHED and course.has_ended and not course.fate and not is_late:
            self.dropped_silently += 1
            self.at.pop(stage, None)  # it was declined, and so had its answer
        # Behind orders that are stuck, one that has only just come is stuck too.
        elif is_late or stage in self.at:
            earlier = self.at[stage].orders if stage in self.at else 0
            self.at[stage] = Stall(story, earlier + 1)

    def forget_those_passed_by(self, story: Story) -> None:
        course = story.course
        for stage, stall in list(self.at.items()):
            # The end of a bid from before the log began shows nothing of the step.
            took_the_step = stall.last.course.message in course.positions
            if took_the_step and (course.stage > stage or course.verdict is Verdict.DECLINE):
                del self.at[stage]


def _minutes_to_its_end(story: Story) -> int:
    """From its last step until the tenant gave up, or the provider was stopped."""
    step = story.course.positions.get(story.course.message)
    if step is None:
        return 0
    first, *later = (row for _, _, row in story.entries[step:])
    end = next((row for row in later if row[2] in ENDINGS), first)
    return minutes_between(first[1], end[1])
