"""A side's formula in parts, each built once for each value of the few names that it uses."""

from collections.abc import Mapping, Sequence

from stealth_odds.dice.interning import cached
from stealth_odds.dice.notation import Formula
from stealth_odds.dice.notation.parts import Dice, Part
from stealth_odds.dice.roll import Roll, constant

Variables = Mapping[str, int]


class FormulaParts:
    """Gives what its formula would. Over a table of `2d6+skill`, the dice are built only once."""

    def __init__(self, formula: Formula) -> None:
        def of_terms(terms: Sequence[Part]) -> Formula | None:
            return formula.of_terms(terms) if terms else None

        thrown = formula.dice_terms
        self._whole, self._names = formula, set(formula.variables)
        self._thrown = of_terms(thrown)
        self._may_hide_a_bonus = of_terms([term for term in thrown if not isinstance(term, Dice)])
        self._not_thrown = of_terms([term for term in formula.terms if term not in thrown])
        self._mentions = [formula.of_terms([dice]) for dice in formula.dice]

    def roll(self, variables: Variables) -> Roll:
        """The whole roll."""
        return self._with_flat_terms(self._thrown, variables)

    def bonus(self, variables: Variables) -> int:
        """The roll's flat bonus, for which plain dice need not be built."""
        return self._with_flat_terms(self._may_hide_a_bonus, variables).split()[1]

    def numbers_of_dice(self, variables: Variables) -> list[int]:
        """How many dice are picked up at each mention, before any reroll or explosion."""
        sizes = [_size(each, *_used_by(each, variables)) for each in self._mentions]
        if self._thrown and any(is_costly for _, is_costly in sizes):
            _roll(self._thrown, *_used_by(self._thrown, variables))  # which refuses too many
        return [number for number, _ in sizes]

    def _with_flat_terms(self, thrown: Formula | None, variables: Variables) -> Roll:
        if not self._names <= variables.keys():
            return self._whole.roll(**variables)  # whose error lists every name that is known
        roll = _roll(thrown, *_used_by(thrown, variables)) if thrown else _NO_DICE
        flat = self._not_thrown
        return roll + _number(flat, *_used_by(flat, variables)) if flat else roll


_NO_DICE = constant(0)


def _used_by(formula: Formula, variables: Variables) -> list[tuple[str, int]]:
    return [(name, variables[name]) for name in formula.variables]


@cached
def _roll(formula: Formula, *variables: tuple[str, int]) -> Roll:
    return formula.roll(**dict(variables))


@cached
def _number(formula: Formula, *variables: tuple[str, int]) -> int:
    return formula.number(dict(variables))


@cached
def _size(mention: Formula, *variables: tuple[str, int]) -> tuple[int, bool]:
    return mention.size_of(mention.dice[0], dict(variables))
