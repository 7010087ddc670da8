"""The blocks that a report is shown in. They say what a thing is, and not how it is drawn.

In any sentence, what stands in backticks is a name or a command, and is never broken or altered.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from typing import TypeAlias

from attrs import field

from akash_sim.model.finding import Note, as_tuple
from akash_sim.records import frozen
from akash_sim.source.secrets import Excerpt


class Tone(Enum):
    GOOD = auto()
    BAD = auto()
    DOUBT = auto()
    INFO = auto()


class Rank(IntEnum):
    """What a section is to `--brief`, the most needed first."""

    VERDICT = auto()
    ERROR = auto()
    FIX = auto()
    CAVEAT = auto()
    WARNING = auto()
    DETAIL = auto()


Content: TypeAlias = "Block | Iterable[Content] | None"
"""Blocks, nested in any way. None is nothing, for a block that has a condition."""

Document = tuple["Block", ...]


def blocks_of(content: Content) -> Document:
    """Return the blocks of `content` in one flat tuple."""
    if isinstance(content, Block):
        return (content,)
    return tuple(block for part in content or () for block in blocks_of(part))


@frozen
class Section:
    """Blocks that belong together, set apart from what is above them."""

    blocks: Document = field(converter=blocks_of)
    rank: Rank | None = None  # None: `--brief` has only the sections within it that have a rank
    # What `--brief` shows in place of the blocks, and what it shows where there is more room.
    gist: Document = field(default=(), converter=blocks_of)
    fuller: Document = field(default=(), converter=blocks_of)


@frozen
class Indented:
    """Blocks that tell more of the one above them."""

    blocks: Document = field(converter=blocks_of)


@frozen
class Headline:
    """A verdict, or another word that says what follows, and a sentence."""

    label: str
    text: str
    tone: Tone = Tone.INFO
    details: Document = field(default=(), converter=blocks_of)


@frozen
class Title:
    """The first sentence of a finding or a fix."""

    label: str
    text: str
    tone: Tone


@frozen
class Heading:
    """The words above a list. `columns` name the figures of its entries."""

    text: str
    columns: Sequence[str] = ()
    rest: str = ""  # without emphasis


@frozen
class Paragraph:
    text: str
    label: str = ""


@frozen
class Item:
    """One of several sentences of a kind."""

    text: str


@frozen
class Line:
    """A few words that stay on one line, and perhaps a name or a command after them."""

    text: str = ""
    literal: str = ""


@frozen
class Flag(Line):
    """The flag that applies a fix. The web page has a button in its place."""


@frozen
class Remark:
    """A note with its keys, commands or rows. It belongs to the block above, unless it is alone."""

    note: Note
    label: str = ""
    is_alone: bool = False


@frozen
class Listing:
    """Lines to be copied, which are never wrapped."""

    lines: Sequence[str]


@frozen
class File(Listing):
    """A YAML file that is the whole answer. In plain text, no other block goes with it."""


@frozen
class Quote:
    """A place in an input, and its line if that may be shown."""

    place: str
    number: int = 0
    line: Excerpt | None = None


@frozen
class Transcript:
    """Lines of a log, each with its number."""

    place: str
    lines: Sequence[tuple[int, str]]


@frozen
class Diff:
    """The changed lines of one file, each with its sign."""

    place: str
    lines: Sequence[tuple[str, str]]


@frozen
class Bar:
    """A share of a whole, perhaps with a part that is in doubt."""

    full: int
    total: int
    width: int
    doubtful: int = 0
    caption: str = ""
    limit: int | None = None  # a point on the scale, which only HTML can mark


@frozen
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str | Bar]]


@frozen
class Entry:
    """A row of a ranking: some figures, padded to their columns, and then a sentence."""

    figures: Sequence[str | Bar]
    text: str
    tone: Tone | None = None
    details: Document = field(default=(), converter=blocks_of)


@frozen
class Labelled:
    """Sentences beside a label, as in a footer. With none, nothing is shown."""

    label: str
    texts: tuple[str, ...] = field(converter=as_tuple)
    depth: int = 0


@frozen
class Apply:
    """The files as a fix leaves them, by name. Never shown: the web page makes a button of it."""

    edited: Mapping[str, str] = field(repr=False)
    is_a_loss: bool = False


# mypy holds every writer to this list.
Block = (
    Section
    | Indented
    | Headline
    | Title
    | Heading
    | Paragraph
    | Item
    | Line
    | Remark
    | Listing
    | Quote
    | Transcript
    | Diff
    | Bar
    | Table
    | Entry
    | Labelled
    | Apply
)

FULL, DOUBTFUL, EMPTY = "#", "?", "."  # the marks of a bar, which its legend names


class Legend(str):
    """A table's header that says what each mark of its bars means."""

    __slots__ = ()

    @classmethod
    def of(cls, meanings: Mapping[str, str]) -> "Legend":
        return cls(", ".join(f"{mark} {meaning}" for mark, meaning in meanings.items()))

    def meanings(self) -> list[tuple[str, str]]:
        return [(part[0], part[2:]) for part in self.split(", ")]
