"""The parts of a formula. They mean the same whichever dialect the formula was written in."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from stealth_odds import limits
from stealth_odds.errors import InputError


class NotationError(InputError):
    """An error at one character of a formula."""

    def __init__(self, at: int, message: str) -> None:
        super().__init__(message)
        self.at = at


@dataclass(frozen=True)
class Part:
    """Any piece of a formula. `at` is its place in the text, which errors point to."""

    at: int


@dataclass(frozen=True)
class Numeral(Part):
    value: int


@dataclass(frozen=True)
class NamedValue(Part):
    name: str


@dataclass(frozen=True)
class Negative(Part):
    part: Part


@dataclass(frozen=True)
class Arithmetic(Part):
    """Two values joined by `+`, `-`, `*`, `/` (which keeps a fraction) or `//` (which does not)."""

    sign: str
    left: Part
    right: Part


@dataclass(frozen=True)
class Comparison(Part):
    """1 if two totals compare as `sign` says, and 0 if they do not."""

    sign: str
    left: Part
    right: Part


@dataclass(frozen=True)
class FunctionCall(Part):
    """`floor`, `ceil`, `round`, `trunc` or `abs` of a value."""

    name: str
    argument: Part


@dataclass(frozen=True)
class NamedFaces(Part):
    """The faces that compare with a number as `sign` says, as in `>=8` or `=1`."""

    sign: str
    number: Part


@dataclass(frozen=True)
class Rerolls(Part):
    """Which dice are thrown again. None in `on` is the lowest face.

    `limit` is the most dice that may be rerolled, if there is such a limit.
    """

    once: bool
    on: tuple[NamedFaces | None, ...]
    limit: Part | None = None


class ExplosionKind(Enum):
    """What an exploding face leads to."""

    EXTRA = "an extra die, which may explode too"
    ONCE = "an extra die, which does not explode"
    COMPOUND = "another throw, added to the same die"
    PENETRATE = "an extra die that counts 1 less, and may explode too"
    OPEN_ENDED = "another throw, added on the highest face and subtracted on the lowest"
    OPEN_ENDED_EXPLODING = "the same, where that throw may explode"

    @property
    def is_open_ended(self) -> bool:
        """Whether the lowest face leads to a throw too."""
        return self in (ExplosionKind.OPEN_ENDED, ExplosionKind.OPEN_ENDED_EXPLODING)

    @property
    def adds_dice(self) -> bool:
        """Whether further throws are dice of their own, and not part of the first die."""
        return self is not ExplosionKind.COMPOUND and not self.is_open_ended


@dataclass(frozen=True)
class Explosion(Part):
    """Which dice explode, and how. None in `on` is the highest face.

    `limit` is the most extra dice that all the dice together may add, if there is such a limit.
    With `after_keeping`, dice are first kept or dropped, and then those that are left explode.
    """

    kind: ExplosionKind
    on: tuple[NamedFaces | None, ...]
    limit: Part | None = None
    after_keeping: bool = False


@dataclass(frozen=True)
class Keep(Part):
    """Keeps, or drops, a number of the highest or the lowest dice."""

    drop: bool
    high: bool
    number: Part


@dataclass(frozen=True)
class Successes(Part):
    """Counts dice in place of adding them: 1 on `target`, 2 if on `double` too, -1 on `cancel`."""

    target: NamedFaces
    cancel: tuple[NamedFaces, ...] = ()
    double: tuple[NamedFaces, ...] = ()


@dataclass(frozen=True)
class SpecialDie(Part):
    """A kind of die that is not numbered from 1, such as a Fudge die."""

    name: str  # empty for one that is written by its faces
    faces: tuple[int, ...]  # lowest first. They may repeat
    written: str = ""  # what follows the d, unless only one dialect has this die


@dataclass(frozen=True)
class Dice(Part):
    """Dice of one size, and what is done with them, in the order of these fields.

    A count below 0 is no dice. With `signed`, it is so many dice, and their result is subtracted.
    """

    count: Part
    sides: Part
    rerolls: Rerolls | None = None
    explosion: Explosion | None = None
    minimum: Part | None = None
    maximum: Part | None = None
    keep: Keep | None = None
    successes: Successes | None = None
    signed: bool = False

    def __hash__(self) -> int:
        return self.at  # which tells a formula's dice apart, without hashing all their parts

    @property
    def adds_dice(self) -> bool:
        """Whether explosions can put more dice on the table than were first thrown."""
        return self.explosion is not None and self.explosion.kind.adds_dice

    @property
    def is_single(self) -> bool:
        """Whether the result always comes from one die, as in `d20` and `2d20kh1`."""
        if self.explosion and self.explosion.after_keeping:
            return False
        if self.keep and not self.keep.drop and is_one(self.keep.number):
            return True
        return is_one(self.count) and not self.adds_dice


@dataclass(frozen=True)
class Group(Part):
    """Several rolls, whose totals are kept or counted as if each were one die."""

    members: tuple[Part, ...]
    keep: Keep | None = None
    successes: Successes | None = None


def is_one(part: Part) -> bool:
    """Whether a part is the written number 1."""
    return isinstance(part, Numeral) and part.value == 1


def written_number(part: Part) -> int | None:
    """The value of a number that is written out, such as `3` or `-1`; None for anything else."""
    match part:
        case Numeral(value=value):
            return value
        case Negative(part=Numeral(value=value)):
            return -value
    return None


def written_faces(sides: Part) -> tuple[int, ...]:
    """A die's faces, lowest first. There are none unless a valid size is written out."""
    if isinstance(sides, SpecialDie):
        return sides.faces
    size = written_number(sides) or 0
    return tuple(range(1, size + 1)) if size <= limits.SIDES else ()


def children(part: Part) -> Iterator[Part]:
    """The parts directly inside a part."""
    for value in vars(part).values():
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(each, Part):
                yield each


def walk(part: Part) -> Iterator[Part]:
    """A part and every part inside it, outermost first and from left to right."""
    yield part
    for child in children(part):
        yield from walk(child)
