"""The ways in which a crew can spend a game's points on a roll."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from stealth_odds import limits
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, total_price
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.roll import Roll, as_roll, require_int
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.number_text import is_range
from stealth_odds.rule_errors import show_only_users_lines
from stealth_odds.words import brief, choose, listing, plural

KEEP = ("new", "better")  # which throw stands after a reroll
SEES = ("result", "own_roll")  # what a crew can know when it spends after a throw


@suggests_keywords
class Spend:
    """Something that points buy. Subclass it for a new way to throw again, and define `again`.

    Args:
        cost: Its price, or the prices of one member's uses in turn, of which the last repeats.
        most: How often one member may use it on one roll. By default, once for each price.
        name: What a player would say, as a verb: "invoke", "push yourself".

    Example:
        >>> class TakeTen(so.Spend):
        ...     def again(self, check, throw):
        ...         return so.constant(10)
        >>> door = so.Stage("door", so.pf2e.Sneak(skill=0, observers=0))
        >>> so.Heist([door], points=1, spends=[TakeTen(name="take 10")]).odds().hidden
        1.0
    """

    keeps_better = False  # whether a new throw stands only if it scores more than the old one

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        show_only_users_lines(cls)

    def __init__(
        self, *, cost: int | Iterable[int] = 1, most: int | None = None, name: str = ""
    ) -> None:
        prices = list(cost) if isinstance(cost, list | tuple | range) else [cost]
        require_int(len(prices), "The number of a spend's prices", 1, limits.POINTS)
        self.prices = tuple(
            require_int(price, "A spend's cost", 0, limits.POINTS) for price in prices
        )
        self.most = len(prices) if most is None else require_int(most, "most", 1, limits.POINTS)
        if not isinstance(name, str):
            raise InputError(f"A spend's name must be text, not {brief(name)}.")
        self.name = name

    def again(self, check: Any, throw: Mapping[str, int]) -> Roll | Counts | None:
        """The whole throw that replaces a member's, or None where this spend is not allowed.

        `throw` has each count by its name, or for a plain roll its `natural` value. To keep some
        dice, count the others afresh and add what is kept, as in `so.count(...) + throw`.
        """
        raise InputError(f"{type(self).__name__} must define again(check, throw).")

    def dice_seen(self, check: Any) -> Counts | None:
        """The member's throw in more detail, if `again` needs more than its `natural` value.

        These counts must have `natural` among them, and `again` must then give the same counts.
        """
        return None

    def price(self, used: int) -> int:
        """What the next use costs a member who has used it so many times on this roll."""
        return total_price(self.prices, used + 1) - total_price(self.prices, used)

    def terms(self, point_name: str) -> str:
        """Its prices and its limit: "2 fate points, once per sneak on each roll"."""
        *first, last = self.prices
        prices = ", then ".join([*map(str, first), plural(last, point_name)])
        if self.most == limits.POINTS and last:  # no crew can pay for more
            return f"{prices}, as often as wanted"
        times = "once" if self.most == 1 else f"up to {self.most} times"
        return f"{prices}, {times} per sneak on each roll"

    def __str__(self) -> str:
        """What a player would say."""
        return self.name or self._action()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self) or vars(other).keys() != vars(self).keys():
            return False
        return all(_same(value, vars(other)[name]) for name, value in vars(self).items())

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        parts = self._arguments()
        if self.prices != (1,):
            parts.append(f"cost={self.prices[0] if len(self.prices) == 1 else list(self.prices)}")
        if self.most != len(self.prices):
            parts.append(f"most={self.most}")
        if self.name:
            parts.append(f"name={self.name!r}")
        return f"{type(self).__name__}({', '.join(parts)})"

    def _action(self) -> str:
        return f"use {type(self).__name__}"

    def _arguments(self) -> list[str]:
        return []


@suggests_keywords
class Boost(Spend):
    """Points spent before anyone throws, to change one member's parameters for that roll.

    Args:
        changes: Numbers to add to parameters, and switches or choices to set.
        **options: `cost`, `most` and `name`, as for `Spend`.

    Example:
        >>> door = so.Stage("door", so.blades.Prowl(skill=1))
        >>> round(so.Heist([door], points=1, spends=[so.Boost({"modifier": 1})]).odds().hidden, 6)
        0.75
    """

    def __init__(self, changes: Mapping[str, Any], **options: Any) -> None:
        if not isinstance(changes, Mapping) or not changes:
            raise InputError(
                f'A Boost takes the parameters that it changes, as in {{"modifier": 2}}, '
                f"not {brief(changes)}."
            )
        super().__init__(**options)
        self.changes = dict(changes)

    def _action(self) -> str:
        def in_words(name: str, change: Any) -> str:
            name = str(name).replace("_", " ")
            if isinstance(change, bool):
                return name if change else f"no {name}"
            return f"{change:+g} {name}" if isinstance(change, int | float) else f"{name} {change}"

        return f"take {listing(in_words(*each) for each in self.changes.items())}"

    def _arguments(self) -> list[str]:
        return [repr(self.changes)]


@suggests_keywords
class Bonus(Spend):
    """Points spent after a member's throw, to add to its total. The natural roll is left alone.

    Args:
        amount: A number, a roll, or dice notation such as "d6". Dice are seen before the next
            decision.
        dialect: Whose notation it is, as for `notation`.
        **options: `cost`, `most` and `name`, as for `Spend`.

    Example:
        >>> door = so.Stage("door", so.dnd5e.Stealth(skill=0, observers=1))
        >>> round(so.Heist([door], points=1, spends=[so.Bonus(2)]).odds().hidden, 6)
        0.6
    """

    def __init__(
        self, amount: int | str | Roll, *, dialect: str | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        if is_range(amount):  # as notation, "0-3" would be -3
            raise InputError(f'A bonus is one number, or dice such as "d3", not {brief(amount)}.')
        self.amount = amount
        if isinstance(amount, str):
            from stealth_odds.dice.notation import notation  # its parser is slow to import

            self.dialect, self.roll = dialect, notation(amount, dialect=dialect)
        else:
            self.dialect, self.roll = None, as_roll(amount, "A Bonus")

    def _action(self) -> str:
        return "add the bonus dice" if isinstance(self.amount, Roll) else f"add {self.amount}"

    def _arguments(self) -> list[str]:
        return [repr(self.amount), *([f"dialect={self.dialect!r}"] if self.dialect else [])]


@suggests_keywords
class Reroll(Spend):
    """Points spent after a member's throw, to throw it all again. Bonuses already bought stay.

    Args:
        keep: Which throw stands: the "new" one, or the "better" of the two.
        **options: `cost`, `most` and `name`, as for `Spend`.

    Example:
        >>> door = so.Stage("door", so.dnd5e.Stealth(skill=0, observers=1))
        >>> round(so.Heist([door], points=1, spends=[so.Reroll()]).odds().hidden, 6)
        0.75
    """

    def __init__(self, *, keep: str = "new", **options: Any) -> None:
        super().__init__(**options)
        self.keeps_better = choose(keep, KEEP, "throw to keep") == "better"

    def _action(self) -> str:
        return "reroll"

    def as_table(self) -> dict[str, Any]:
        """What it throws again, as a study writes it."""
        return {"reroll": True} | ({"keep": "better"} if self.keeps_better else {})

    def _arguments(self) -> list[str]:
        return [f"{key}={x!r}" for key, x in self.as_table().items() if x is not True]


def throws_all_again(spend: Spend) -> bool:
    """Whether it is a `Reroll` with no `again` of its own."""
    return isinstance(spend, Reroll) and type(spend).again is Spend.again


def _same(ours: Any, theirs: Any) -> bool:
    return ours is theirs or (not isinstance(ours, Roll) and (ours == theirs) is True)


def adjusted(check: Challenge, changes: Mapping[str, Any], times: int = 1) -> Challenge:
    """A check with each number added so many times, and each switch or choice set."""
    if not (times and changes):
        return check
    values = {}
    for name, change in changes.items():
        parameter = check.parameter_in_use(name)
        name = parameter.name
        now = check.value_of(name)
        if parameter.kind not in (int, float):
            values[name] = change
        elif isinstance(change, bool) or not isinstance(change, int | float):
            raise InputError(
                f"{name} is a number, so give a number to add to it, not {brief(change)}."
            )
        elif now is None or now == ():
            raise InputError(f"{name} is not set in {check.name}, so nothing can be added to it.")
        else:
            added = change * times
            if parameter.signless:
                now = abs(now)
            values[name] = _added(parameter, now, added)
    return check.replace(**values)


def _added(parameter: Parameter, now: Any, amount: float) -> Any:
    """A number, or each in a list, plus an amount. A die's size goes by steps, up to the last."""
    if isinstance(now, tuple):
        return [_added(parameter, each, amount) for each in now]
    if not parameter.steps:
        return now + amount
    ends = [*parameter.steps, now]
    count = require_int(amount, f"The number of steps to move {parameter.name}")
    return min(max(parameter.stepped(now, count), min(ends)), max(ends))


def require_spends(given: Any) -> tuple[Spend, ...]:
    """A list of spends, or one alone, as a tuple."""
    spends = (
        tuple(given) if isinstance(given, Sequence) and not isinstance(given, str) else (given,)
    )
    if not all(isinstance(each, Spend) for each in spends):
        raise InputError(
            f"spends must be a list such as [so.Bonus(2), so.Reroll()], not {brief(given)}."
        )
    return spends
