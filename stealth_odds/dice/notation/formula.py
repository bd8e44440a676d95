"""Dice notation that is parsed once, and gives a roll for any values of its variables."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce

from stealth_odds.dice.notation import two_meanings
from stealth_odds.dice.notation.building import Builder, FaceValues
from stealth_odds.dice.notation.dialects import DIALECTS, READERS
from stealth_odds.dice.notation.offers import offers
from stealth_odds.dice.notation.own_faces import NamedDice
from stealth_odds.dice.notation.parts import (
    Arithmetic,
    Comparison,
    Dice,
    NotationError,
    Part,
    Successes,
    walk,
    written_faces,
    written_number,
)
from stealth_odds.dice.notation.spelling import spell_or_describe
from stealth_odds.dice.notation.terms import has_dice, terms_of, variables_in
from stealth_odds.dice.notation.wording import describe
from stealth_odds.dice.roll import Roll, require_int
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose, listing

MOST_CHARACTERS = 200

# What a rulebook or a word processor prints for the signs on a keyboard.
TYPESET = str.maketrans(
    {
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{MULTIPLICATION SIGN}": "*",
        "\N{DIVISION SIGN}": "/",
        "\N{GREATER-THAN OR EQUAL TO}": ">=",
        "\N{LESS-THAN OR EQUAL TO}": "<=",
    }
)


class Formula:
    """Dice notation, parsed. `parsed` holds its parts, which mean the same in every dialect."""

    def __init__(
        self, text: str, dialect: str | None = None, named_dice: NamedDice | None = None
    ) -> None:
        if not isinstance(text, str):
            raise InputError(f'Dice notation must be text, such as "2d6+3", not {brief(text)}.')
        if len(text) > MOST_CHARACTERS:
            raise InputError(
                f"Dice notation takes {MOST_CHARACTERS} characters at most, not {len(text):,}."
            )
        self.text = " ".join(text.translate(TYPESET).split())
        self.dialect = None if dialect is None else choose(dialect, DIALECTS, "dialect")
        try:
            self.parsed = READERS[self.dialect](self.text, named_dice).read()
        except NotationError as error:
            raise self._pointing_at(error, offers(self.text, error)) from None

    @property
    def meaning(self) -> str:
        """The formula in plain words."""
        return describe(self.parsed)

    @cached_property
    def variables(self) -> list[str]:
        """The names that it uses, in lower case."""
        return variables_in(self.parsed)

    @cached_property
    def dice(self) -> list[Dice]:
        """Each mention of dice, from left to right."""
        return [part for part in walk(self.parsed) if isinstance(part, Dice)]

    @cached_property
    def terms(self) -> list[Part]:
        """The parts that are added up to make it. One that is subtracted is `Negative`."""
        return terms_of(self.parsed)

    @property
    def adds_like_dice(self) -> bool:
        """Whether all the dice that it adds up are of one size, and none is an optional extra."""
        dice = [next(x for x in walk(term) if isinstance(x, Dice)) for term in self.dice_terms]
        sizes = {written_faces(each.sides) or describe(each.sides) for each in dice}
        return len(sizes) <= 1 and len({written_number(each.count) is None for each in dice}) <= 1

    @property
    def counts_successes(self) -> bool:
        """Whether it compares dice with a target, and does not just add up their pips."""
        return any(isinstance(part, Comparison | Successes) for part in walk(self.parsed))

    def of_terms(self, terms: Sequence[Part]) -> "Formula":
        """The formula for the sum of some of its terms."""
        formula = object.__new__(Formula)
        formula.text, formula.dialect = self.text, self.dialect
        formula.parsed = reduce(lambda left, right: Arithmetic(right.at, "+", left, right), terms)
        return formula

    def of_dice_like(self, named: "Formula") -> "Formula":
        """The formula for those of its dice that another formula repeats."""
        left, found = list(self.dice_terms), []
        for term in named.terms:
            alike = [each for each in left if describe(each) == describe(term)]
            if not alike:
                dice = listing(map(spell_or_describe, self.dice_terms), "or")
                raise InputError(f"Name dice of {self.text}, as they stand there: {dice}.")
            found.append(left.pop(left.index(alike[0])))
        return self.of_terms(found)

    def require_one_meaning(self, variables: Mapping[str, int]) -> None:
        """Refuses what a designer may well mean in another way than it would be read."""
        builder = Builder(_checked(variables))
        with self._pointing_at_errors():
            for part in walk(self.parsed):
                two_meanings.require_no_range(self.parsed, part, self.text)
                two_meanings.require_end_of_target(part, self.text)
            for dice in self.dice:
                two_meanings.require_no_d66(dice)
                two_meanings.require_target_for_each_die(dice, lambda x: builder.roll(x).split()[1])

    def roll(self, /, **variables: int) -> Roll:
        """The roll for these values. Those that the formula does not use are ignored."""
        with self._pointing_at_errors():
            return Builder(_checked(variables)).roll(self.parsed)

    def number(self, variables: Mapping[str, int]) -> int:
        """The value of a formula that has no dice."""
        with self._pointing_at_errors():
            return Builder(_checked(variables)).number(self.parsed, "This")

    def size_of(self, dice: Dice, variables: Mapping[str, int]) -> tuple[int, bool]:
        """How many of some dice are picked up, and whether they count as a costly part."""
        builder = Builder(_checked(variables))
        with self._pointing_at_errors():
            count = builder.count(dice)
            return count, bool(builder.costly_kind(dice, count))

    def standing_faces(self, variables: Mapping[str, int]) -> list[dict[int, int]]:
        """For each of `dice`, each face's weight after any reroll."""
        builder = Builder(_checked(variables))
        with self._pointing_at_errors():
            return [builder.standing_faces(dice) for dice in self.dice]

    def face_values(self, dice: Dice, variables: Mapping[str, int]) -> FaceValues | None:
        """What each of some dice adds to their result, unless that depends on the others."""
        with self._pointing_at_errors():
            return Builder(_checked(variables)).face_values(dice)

    def roll_from(self, standing: Mapping[Dice, Sequence[Roll]], values: Mapping[str, int]) -> Roll:
        """The roll, where each die is known to show a face of its own roll in `standing`."""
        with self._pointing_at_errors():
            return Builder(_checked(values), standing).roll(self.parsed)

    def roll_using_all(self, variables: Mapping[str, int]) -> Roll:
        """The roll for values that a user gave, where an unused one is a mistake."""
        roll = self.roll(**variables)
        if unused := [name for name in variables if name.casefold() not in self.variables]:
            raise InputError(f"{self.text} does not use {listing(unused)}.")
        return roll

    @cached_property
    def dice_terms(self) -> list[Part]:
        """The terms in which anything is thrown."""
        return list(filter(has_dice, self.terms))

    @contextmanager
    def _pointing_at_errors(self) -> Iterator[None]:
        try:
            yield
        except NotationError as error:
            raise self._pointing_at(error, []) from None

    def _pointing_at(self, error: NotationError, advice: list[str]) -> InputError:
        shown = "".join(each if each.isprintable() else "?" for each in self.text)
        return InputError("\n".join([str(error), f"  {shown}", f"  {' ' * error.at}^", *advice]))


@suggests_keywords
def notation(text: str, /, *, dialect: str | None = None, **variables: int) -> Roll:
    """The roll that dice notation describes, for use in a check or in a larger roll.

    Args:
        text: A formula such as "2d6+skill" or "7d10!>=8". docs/notation.md lists the forms.
        dialect: Whose notation it is: "plain", "roll20", "foundry" or "avrae". With none, a form
            that they read in different ways is refused, with a spelling for each reading.
        **variables: A whole number for each name in the formula.

    Returns:
        A `Roll`, which says what to throw. `so.roll` gives its chances.

    Example:
        >>> attack = so.notation("1d20+skill", skill=5)
        >>> round(so.roll(so.highest(attack, attack)).at_least(16), 4)
        0.75
    """
    return Formula(text, dialect).roll_using_all(variables)


def _checked(variables: Mapping[str, int]) -> dict[str, int]:
    """The values by lower-case name, as whole numbers. A switch is 0 or 1."""
    values = {
        name.casefold(): int(value) if isinstance(value, bool) else require_int(value, name)
        for name, value in variables.items()
    }
    if len(values) < len(variables):
        raise InputError(f"Variables ignore case, so one of {list(variables)} is given twice.")
    return values
