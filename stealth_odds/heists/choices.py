"""Choosing among alternatives, in a whole table of situations at once.

A table starts as the worth of option 0, which costs nothing. The other options follow in the order
that the crew prefers them, each with its worth in the part of the table where it can be paid for.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from stealth_odds.dice.grouping import Floats, Ints
from stealth_odds.heists.purse import Slices

AS_GOOD = 1e-12  # of choices within this of the best, the cheapest and then the first is taken
STOP = 0  # the option of spending no more

Moment = tuple[int, ...]  # () for the choice of a setup, or the places of a setup, member, position
Alternatives = Iterable[tuple[Slices, Floats]]
Choose = Callable[[Moment, Floats, Alternatives], None]  # leaves the chosen worths in the table
Chosen = NDArray[np.signedinteger]  # the option's number in each situation


def take_best(moment: Moment, table: Floats, alternatives: Alternatives) -> None:
    """Takes the best worth, without noting which option gives it."""
    for part, worth in alternatives:
        np.maximum(table[part], worth, out=table[part])


def take_first(moment: Moment, table: Floats, alternatives: Alternatives) -> None:
    """Never spends."""


def note_best(table: Floats, alternatives: Alternatives, kind: type = np.int16) -> Chosen:
    """Takes the best worth, and gives the first option that is as good."""
    chosen: Chosen = np.zeros(table.shape, kind)
    for option, (part, worth) in enumerate(alternatives, 1):
        is_better = worth - AS_GOOD > table[part]
        np.maximum(chosen[part], is_better * kind(option), out=chosen[part])
        np.maximum(table[part], worth, out=table[part])
    return chosen


class Choices(dict[Moment, Chosen]):
    """What a crew does at each moment of one roll."""

    def decide(self, moment: Moment, table: Floats, alternatives: Alternatives) -> None:
        """Takes the best, and remembers it."""
        self[moment] = note_best(table, alternatives, np.int8 if moment else np.int16)

    def in_columns(self, columns: Ints) -> "Choices":
        """Those of some of its columns, which may come more than once."""
        width = self[()].shape[-1]
        if width == 1 or columns.tolist() == [*range(width)]:  # one column can stand for them all
            return self
        return Choices({moment: each.take(columns, axis=-1) for moment, each in self.items()})

    def repeat(self, moment: Moment, table: Floats, alternatives: Alternatives) -> None:
        """Takes what was decided before, whatever it is worth now."""
        for option, (part, worth) in enumerate(alternatives, 1):
            np.copyto(table[part], worth, where=self[moment][part] == option)
