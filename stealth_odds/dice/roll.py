"""A roll is a description of what to throw. It holds no probabilities."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NoReturn

import numpy as np

from stealth_odds import limits
from stealth_odds.dice.functions import (
    Function,
    bind,
    is_ours,
    name_of,
    own_random_numbers,
    results_of,
    unwrapped,
)
from stealth_odds.dice.interning import cached, interned, roll_dataclass
from stealth_odds.dice.outcomes import Degree, Outcome, as_value, is_outcome, matches
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief

_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)


def require_int(value: Any, what: str, low: int = -limits.TOTAL, high: int = limits.TOTAL) -> int:
    """`value` as an int, if it is a whole number in range."""
    if (type(value) is int or _is_integer(value)) and low <= value <= high:
        return int(value)
    raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {brief(value)}.")


def require_value(value: Any, what: str) -> int:
    """Something that a roll can show: a whole number in range, a degree or an outcome."""
    if isinstance(value, Degree | Outcome):
        return value
    if _is_integer(value) and value > limits.TOTAL and is_outcome(int(value)):
        return as_value(int(value))
    return require_int(value, what)


def _is_integer(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _operator(function: Function) -> Callable[[Roll, Roll | int], Roll]:
    def method(self: Roll, other: Roll | int) -> Roll:
        if isinstance(other, Roll):
            return _combine(function, _two_throws(self, other))
        return self.map(function, require_value(other, "A number used with a roll"))

    return method


def _reflected(function: Function) -> Callable[[Roll, int], Roll]:
    def method(self: Roll, other: int) -> Roll:
        return _combine(function, (as_roll(other, "A number used with a roll"), self))

    return method


def _refusal(advice: str) -> Callable[..., NoReturn]:
    def method(*_: object, **__: object) -> NoReturn:
        raise InputError(advice)

    return method


@suggests_keywords
class Roll:
    """Dice to throw. Each mention of a roll is a new throw; `map` and `then` reuse one throw.

    Rolls come from `d`, `pool`, `highest` and the like, and take `+ - * // % **`, `abs` and
    comparisons. A comparison is 1 or 0. `so.roll` gives a roll's distribution.

    Example:
        >>> so.roll(so.d(20) + 5 >= 16).exactly(1)
        0.5
    """

    __slots__ = ("__weakref__",)
    __hash__ = object.__hash__
    __array_ufunc__ = None  # so that numpy's integers defer to the operators below

    def map(self, function: Function, *settings: Hashable) -> Roll:
        """One throw, turned into another number or an outcome by `function(value, *settings)`.

        Example:
            >>> so.roll(so.d(4).map(lambda face: 10 if face == 4 else face)).mean
            4.0
        """
        return _combine(bind(function, *settings), (self,))

    def then(self, function: Function, *settings: Hashable) -> Roll:
        """One throw, and then the roll or number that `function(value, *settings)` gives for it.

        Example:
            >>> so.roll(so.d(2).then(lambda dice: so.pool(dice, so.d(4)))).mean
            3.75
        """
        return _then(self, bind(function, *settings))

    def reroll(self, *values: int | Iterable[int], times: int | None = 1) -> Roll:
        """Throws again on any of `values`, up to `times` times, or with None until it stands.

        A `Degree` among the values stands for all of its outcomes.

        Example:
            >>> so.roll(so.d(4).reroll(1, 2)).mean
            3.0
        """
        if not values:
            raise InputError(
                "reroll needs the values to reroll.",
                "To reroll ones, write roll.reroll(1). If there may be none, pass them as one "
                "list: roll.reroll(faces).",
            )
        if times is not None:
            times = require_int(times, "times", 0, limits.LEGS)
        listed = [v for each in values for v in (each if isinstance(each, Iterable) else [each])]
        wanted = tuple([require_value(value, "A value to reroll") for value in listed])
        return _reroll(self, _matching(*wanted), times) if wanted and times != 0 else self

    def split(self) -> tuple[Roll, int]:
        """The natural roll, and the flat bonus that is added to it."""
        return self, 0

    def __add__(self, other: Roll | int) -> Roll:
        if type(other) is int:
            return _shift(self, other)
        if isinstance(other, Roll):
            return add_up((roll, 1) for roll in _two_throws(self, other))
        if isinstance(other, Degree | Outcome):
            return self.map(operator.add, other)
        return _shift(self, require_int(other, "A roll's bonus"))

    def __neg__(self) -> Roll:
        natural, bonus = self.split()
        return natural.map(operator.neg) - bonus

    def __pos__(self) -> Roll:
        return self

    def __abs__(self) -> Roll:
        return self.map(operator.abs)

    def __sub__(self, other: Roll | int) -> Roll:
        if isinstance(other, Roll):
            return self + -other
        return self + -require_int(other, "A roll's penalty")

    def __rsub__(self, other: int) -> Roll:
        return -self + other

    def __repr__(self) -> str:
        return "A roll. so.roll(...) gives its odds."

    __radd__ = __add__
    __mul__ = __rmul__ = _operator(operator.mul)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv), _reflected(operator.floordiv)
    __mod__, __rmod__ = _operator(operator.mod), _reflected(operator.mod)
    __pow__, __rpow__ = _operator(operator.pow), _reflected(operator.pow)
    __lt__, __le__ = _operator(operator.lt), _operator(operator.le)
    __gt__, __ge__ = _operator(operator.gt), _operator(operator.ge)
    __eq__ = _operator(operator.eq)  # type: ignore[assignment]
    __ne__ = _operator(operator.ne)  # type: ignore[assignment]

    __bool__ = __index__ = __float__ = __array__ = __round__ = __divmod__ = __rdivmod__ = _refusal(
        "A roll has no value until it is thrown, so it cannot go in if, max, range or np.where. "
        "Use roll.then(f) to decide on the value thrown, roll.map(f) to read it, or highest(a, b)."
    )
    __and__ = __or__ = __xor__ = __rand__ = __ror__ = __rxor__ = _refusal(
        "& and | would throw each side separately. To test one throw twice, write "
        "roll.map(lambda value: 2 < value < 5); for two throws, use combine(f, a, b)."
    )
    __invert__ = _refusal("For the opposite of a test, write (test) == 0.")
    __truediv__ = __rtruediv__ = _refusal("Rolls are whole numbers: divide with //.")
    __matmul__ = __rmatmul__ = _refusal("For several throws of a roll, write pool(3, roll).")
    __lshift__ = __rshift__ = _refusal("To compare a roll with a number, use < or >.")


@roll_dataclass
class Die(Roll):
    """One die. Its faces are equally likely, and may repeat."""

    faces: tuple[int, ...]


@roll_dataclass
class Exploding(Roll):
    """A die that is thrown again on its `again` faces, adding up everything it shows."""

    stop: tuple[int, ...]
    again: tuple[int, ...]


@roll_dataclass
class Shift(Roll):
    """A roll plus a flat bonus."""

    natural: Roll
    bonus: int

    def split(self) -> tuple[Roll, int]:
        return self.natural, self.bonus


@roll_dataclass
class Sum(Roll):
    """The total of several rolls, each thrown a number of times."""

    terms: tuple[tuple[Roll, int], ...]


@roll_dataclass
class Ranked(Roll):
    """The `nth` highest of several rolls, or with `summed` the total of the `nth` highest."""

    rolls: tuple[Roll, ...]
    nth: int
    summed: bool


@roll_dataclass
class Combine(Roll):
    """A function of one throw of each roll."""

    function: Function
    rolls: tuple[Roll, ...]


@roll_dataclass
class Fold(Roll):
    """One throw of each roll in turn, each merged into the result so far by a function."""

    function: Function
    rolls: tuple[Roll, ...]


@roll_dataclass
class Then(Roll):
    """A roll whose value chooses the next roll."""

    first: Roll
    function: Function

    def after(self, value: int) -> Roll:
        """The roll that follows `value`."""
        call = partial(results_of, self.function, self.function, [[as_value(value)]])
        (given,) = call()
        if isinstance(given, Roll | int) and is_ours(unwrapped(self.function)):
            return as_roll(given)
        # A number or a bonus could have come from `random`. A second call would show that.
        has_a_number = not isinstance(given, Roll) or given.split()[1] != 0
        (again,) = call() if has_a_number else [given]
        roll, other = (
            as_roll(each, f"What {name_of(self.function)} gives") for each in (given, again)
        )
        if roll.split()[1] != other.split()[1] or (isinstance(roll, Die) and roll is not other):
            raise own_random_numbers(name_of(self.function))
        return roll


@roll_dataclass
class Rerolled(Roll):
    """A roll that is thrown again on some values: `times` times at most, or with None no limit."""

    roll: Roll
    again: Function  # from an array of values to those that are rerolled
    times: int | None


die_with, exploding_with = interned(Die), interned(Exploding)
_combine, _then, _reroll = interned(Combine), interned(Then), interned(Rerolled)
_sum, _shifted = interned(Sum), interned(Shift)


@suggests_keywords
def constant(value: int) -> Roll:
    """A roll that always gives the same value.

    Args:
        value: A whole number, a degree or an outcome.

    Returns:
        The roll.

    Example:
        >>> so.roll(so.highest(so.d(4), so.constant(3))).mean
        3.25
    """
    return die_with((int(require_value(value, "A constant")),))


def as_roll(value: Any, what: str = "What is thrown") -> Roll:
    """A roll as it is, or a number as a constant."""
    if isinstance(value, Roll):
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:  # as np.where gives for one value
        value = value.item()
    if isinstance(value, int | np.integer | np.bool_):
        return constant(require_value(int(value), what))
    advice = ""
    if hasattr(value, "read"):
        advice = " Turn it into one with .read(f)."
    elif isinstance(value, list | tuple) and value and isinstance(value[0], Roll):
        raise InputError(
            f"{what} must be one roll, not a list.",
            "To pass each roll of a list, put * before it, as in so.highest(*dice).",
        )
    raise InputError(f"{what} must be a roll or a whole number, not {brief(value)}.{advice}")


def require_rolls(given: Any, fewest: int = 1, most: int = limits.DICE) -> tuple[Roll, ...]:
    """A list of rolls or numbers, as rolls."""
    if not isinstance(given, Iterable):
        raise InputError(f"Expected a list of rolls, such as [so.d(6)] * 3, not {brief(given)}.")
    rolls = tuple(
        [each if isinstance(each, Roll) else as_roll(each) for each in islice(given, most + 1)]
    )
    if not fewest <= len(rolls) <= most:
        raise InputError(f"The number of rolls must be from {fewest} to {most:,}.")
    return rolls


@suggests_keywords
def combine(function: Function, *rolls: Roll | int) -> Roll:
    """A function of one throw of each of up to three rolls.

    Args:
        function: Takes a value of each roll, and gives a whole number or an outcome.
        *rolls: The rolls.

    Returns:
        The roll.

    Example:
        >>> so.roll(so.combine(lambda ours, theirs: ours == theirs, so.d(4), so.d(4))).exactly(1)
        0.25
    """
    require_int(len(rolls), "The number of rolls to combine (fold takes more)", 1, 3)
    return _combine(bind(function), tuple(map(as_roll, rolls)))


def add_up(terms: Iterable[tuple[Roll, int]]) -> Roll:
    """The total of rolls thrown so many times each. It is flat, however it was nested."""
    counts: dict[Roll, int] = {}
    bonuses = 0
    for roll, count in terms:
        natural, bonus = roll.split()
        bonuses += bonus * count
        for part, each in natural.terms if isinstance(natural, Sum) else [(natural, 1)]:
            counts[part] = counts.get(part, 0) + each * count
    flat = tuple((part, count) for part, count in counts.items() if count)
    if not flat:
        return constant(0) + bonuses
    # Twice a pool's limit, so that one pool can be taken from another.
    if require_int(sum(counts.values()), "The number of dice in a sum", 1, 2 * limits.DICE) == 1:
        return flat[0][0] + bonuses
    return _sum(flat) + bonuses


def too_deep() -> InputError:
    """The error for a roll that overflows the stack."""
    return InputError(
        "This roll is nested too deeply, or leads back to itself.",
        "Use exploding(), roll.reroll(..., times=None) or fold() for whatever repeats.",
    )


@lru_cache(maxsize=1024, typed=True)  # a degree matches more than its plain outcome does
def _matching(*wanted: int) -> Function:
    return bind(matches, wanted)


@cached
def _shift(roll: Roll, amount: int) -> Roll:
    natural, bonus = roll.split()
    if bonus:
        return _shift(natural, bonus + amount)
    return _shifted(roll, require_int(amount, "A roll's bonus")) if amount else roll


def _two_throws(left: Roll, right: Roll) -> tuple[Roll, Roll]:
    """Refuses `(die == 20) * 5 + die` and `(die > 2) * (die < 5)`, which read as one throw."""
    ours, theirs = _tests_of_parts(left), _tests_of_parts(right)
    for part in ours.keys() & theirs.keys():
        is_number = isinstance(part, Die) and len(part.faces) == 1
        if len(ours[part] | theirs[part]) > 1 and not is_number:
            raise InputError(
                "This tests a roll and uses it again, which would be two separate throws.",
                "For one throw, use roll.map(lambda value: ...); for two, total(a, b) or combine.",
            )
    return left, right


def _tests_of_parts(roll: Roll) -> dict[Roll, set[Roll | None]]:
    """Each roll in an expression, with the comparisons made of it, or None for its value."""
    found: dict[Roll, set[Roll | None]] = {}
    waiting: list[tuple[Roll, Roll | None]] = [(roll, None)]
    while waiting:
        part, test = waiting.pop()
        part = part.split()[0]
        if test in found.setdefault(part, set()):
            continue
        found[part].add(test)
        if isinstance(part, Sum):
            waiting += [(term, test) for term, _ in part.terms]
        elif isinstance(part, Combine):
            compares = unwrapped(part.function) in _COMPARISONS
            waiting += [(each, part if compares else test) for each in part.rolls]
    return found
