"""Dice that are read together, as a hand of faces."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from stealth_odds.dice.counts import count, face_itself, renamed
from stealth_odds.dice.functions import Function, bind, call_on_each
from stealth_odds.dice.grouping import Ints
from stealth_odds.dice.interning import interned, roll_dataclass
from stealth_odds.dice.outcomes import as_value, holds_outcomes
from stealth_odds.dice.roll import Roll, require_rolls
from stealth_odds.dice.sets import DIFFERENT_FACES, LARGEST_SET, with_sets
from stealth_odds.keywords import suggests_keywords


@roll_dataclass
class FromFaces(Roll):
    """Something that depends on the `kept` highest faces of some dice."""

    dice: tuple[Roll, ...]
    kept: int

    def results(self, hands: Ints) -> Ints:
        """The result for each row of faces, highest first."""
        raise NotImplementedError


@roll_dataclass
class ReadFaces(FromFaces):
    """A function of the faces."""

    function: Function

    def results(self, hands: Ints) -> Ints:
        rows = hands.tolist()
        if holds_outcomes(hands):
            rows = [sorted(map(as_value, row), reverse=True) for row in rows]
        return call_on_each(self.function, self.function, [(tuple(row),) for row in rows])


@roll_dataclass
class MiddleTotal(FromFaces):
    """The total of the faces, without the `dropped` highest."""

    dropped: int

    def results(self, hands: Ints) -> Ints:
        totals: Ints = hands[:, self.dropped :].sum(axis=1)
        return totals


read_highest_faces, middle_total = interned(ReadFaces), interned(MiddleTotal)


@suggests_keywords
@dataclass(frozen=True, eq=False, repr=False)
class Faces:
    """The faces that some dice show. `so.faces` makes one, and `read` turns it into a roll."""

    dice: tuple[Roll, ...]

    def read(self, function: Function, *settings: Hashable) -> Roll:
        """The roll that `function(faces, *settings)` makes of a tuple of faces, highest first."""
        return read_highest_faces(self.dice, len(self.dice), bind(function, *settings))

    def largest_set(self) -> Roll:
        """The most dice that show the same face. It takes far more dice than `read` does.

        Example:
            >>> round(so.roll(so.faces([so.d(12)] * 6).largest_set()).exactly(1), 4)
            0.2228
        """
        return self._of_sets(LARGEST_SET)

    def different_faces(self) -> Roll:
        """How many different faces the dice show.

        Example:
            >>> so.roll(so.faces([so.d(4)] * 2).different_faces()).mean
            1.75
        """
        return self._of_sets(DIFFERENT_FACES)

    def _of_sets(self, name: str) -> Roll:
        counts = with_sets(count(self.dice, dice=_one), [name])
        return renamed(counts, {"face": name}).read(face_itself)

    def __repr__(self) -> str:
        return f"the faces of {len(self.dice)} dice"


def _one(face: int) -> int:
    return 1


@suggests_keywords
def faces(dice: Iterable[Roll | int]) -> Faces:
    """Every face of some dice, for a function that looks at sets, runs or anything else.

    Where counting will do, `count` is faster and takes many more dice.

    Args:
        dice: A list of dice, which may differ.

    Returns:
        The faces. Their `.read(f)` is a roll, where `f` takes them as a tuple, highest first.

    Example:
        >>> has_a_pair = so.faces([so.d(10)] * 6).read(lambda faces: len(set(faces)) < 6)
        >>> round(so.roll(has_a_pair).exactly(1), 6)
        0.8488
    """
    return Faces(require_rolls(dice))
