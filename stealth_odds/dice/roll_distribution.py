"""`so.roll`: the distribution of one roll, outside any check."""

from dataclasses import replace

from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.notation import Formula
from stealth_odds.dice.roll import Roll, as_roll
from stealth_odds.errors import InputError, TooLargeError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import listing


@suggests_keywords
def roll(
    dice: str | Roll | int, /, *, dialect: str | None = None, **variables: int
) -> Distribution:
    """The exact chance of each value of a roll.

    Args:
        dice: Dice notation such as "2d6+skill" (docs/notation.md lists the forms), or a `Roll`.
        dialect: Whose notation it is: "plain", "roll20", "foundry" or "avrae". With none, a form
            that they read in different ways is refused, with a spelling for each reading.
        **variables: A whole number for each name in the notation.

    Returns:
        A `Distribution`. For notation, its `meaning` says in words how the text was read.

    Example:
        >>> round(so.roll("2d6+skill", skill=1).at_least(10), 4)
        0.2778
        >>> round(so.roll("5d6>4", dialect="roll20").mean, 4)
        2.5
    """
    if not isinstance(dice, str):
        if variables:
            raise InputError(f"Only notation has variables: leave out {listing(variables)}.")
        if dialect is not None:
            raise InputError("Only notation has a dialect: leave it out, or give the dice as text.")
        return Exact().distribution(as_roll(dice, "What is rolled, unless it is notation,"))
    formula = Formula(dice, dialect)
    try:
        found = Exact().distribution(formula.roll_using_all(variables))
    except TooLargeError as error:  # a formula alone cannot be sampled
        raise error.without_advice().with_advice("Try fewer dice, or smaller ones.") from None
    meaning = f"{formula.text}: {formula.meaning}"
    if variables:
        meaning += f", where {listing(f'{name} is {value}' for name, value in variables.items())}"
    return replace(found, meaning=f"{meaning}.")
