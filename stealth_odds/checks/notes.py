"""Rulings and conventions that have no switch."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from stealth_odds.checks.parameters import Standing
from stealth_odds.dice.outcomes import Degree
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose


@suggests_keywords
@dataclass(frozen=True)
class Note:
    """A ruling or convention that has no switch, for a check's list of `notes`.

    Args:
        standing: "ruling" where the game is silent, or "convention" for a degree that it lacks.
        text: The choice, in a sentence.
        degrees: The degrees that a convention supplies. Tables and charts mark them.
        only_with: "party", or a value such as a stunt's name. A heist without it omits the note.

    Example:
        >>> class Strict(so.fate.Hide):
        ...     notes = [so.Note("ruling", "Guards never doze.")]
        >>> so.rulings(Strict(skill=2, observers=2))["ruling"].iloc[-1]
        'Guards never doze.'
    """

    standing: Standing
    text: str
    degrees: tuple[Degree, ...] = ()
    only_with: str = ""

    def __post_init__(self) -> None:
        degrees = self.degrees if isinstance(self.degrees, list | tuple | set) else [self.degrees]
        self.__dict__.update(
            standing=choose(self.standing, get_args(Standing), "standing of a note"),
            degrees=tuple(choose(each, Degree, "degree") for each in degrees),
        )


def supplied_degrees(notes: Iterable[Note]) -> list[str]:
    """The names of the degrees that a game lacks, and that these conventions supply."""
    return sorted({degree.name.lower() for note in notes for degree in note.degrees})
