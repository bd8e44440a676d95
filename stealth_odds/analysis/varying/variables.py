"""What can be changed about a challenge, found from its parameters' declarations.

Every analysis that tries other values asks a `Variable` for them, and so a new parameter needs
only its declaration. `playable.py` says which of those values come up in play.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Self

from stealth_odds.analysis.evaluation.probes import Tried, ask, probe
from stealth_odds.analysis.varying.axes import parameter_axis
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew, ratings_in
from stealth_odds.checks.parameters import Parameter, Role

_MOST_CHOICES = 14  # in a list of which every set is tried
_FEW = 6  # a number with this many positions or fewer has them all as alternatives
_USUAL_POINTS = 6  # a heist's shared points and alarms up to this are always near


class Step(NamedTuple):
    """A move from a variable's present position to a neighbouring one."""

    variable: Variable
    position: Any
    direction: str  # up, down or switch
    change: str  # as in "+1", "on" or "add night_vision"
    words: str  # `change` in plain words
    choice: Any = None  # the one that it adds, drops or switches to

    def __str__(self) -> str:
        return f"{self.variable.scale.label} ({self.words})"


@dataclass(frozen=True)
class Variable:
    """One thing that can be changed about a challenge. Its *position* is what it is set to.

    This class serves switches, choices and lists of choices, whose position is simply their value.
    A number that has no one value, being unset or differing from stage to stage, is treated alike.
    """

    check: Challenge
    parameter: Parameter  # the check's parameter that it changes
    present: Any  # that parameter's value in the check

    @property
    def scale(self) -> Parameter:
        """The name, words and range of its positions."""
        return self.parameter

    @property
    def name(self) -> str:
        """The parameter's name, with `_count` for the length of a list."""
        return self.scale.name

    @property
    def home(self) -> Challenge:
        """The check or scene that has the parameter. In a heist that is a stage's, the first."""
        first, *_ = self.check.parameters_named(self.parameter.name)
        return self.check.stage_checks.get(first.stage, self.check)

    @property
    def is_allowance(self) -> bool:
        """Whether it is a heist's alarm or someone's points. With loot, these may not only help."""
        declared = (
            None if self.parameter.stage else self.check.declared.get(self.parameter.plain_name)
        )
        return declared is not None and declared.only_helps

    def value(self, position: Any) -> Any:
        """What `replace` takes for the parameter at a position."""
        return position

    def at(self, position: Any) -> Challenge:
        """The check at one position."""
        return self.check.replace(**{self.parameter.name: self.value(position)})

    def describe(self, position: Any) -> str:
        """A position in words, as in "a sneak rated 3" or "2 guards rated 5 and 4"."""
        return self.parameter.describe(self.value(position))

    def neighbours(self) -> Iterator[Step]:
        """A switch thrown, each other choice, or one choice added to a list or dropped from it."""
        parameter = self.parameter

        def step(position: Any, direction: str, verb: str, choice: Any) -> Step:
            words = f"{verb} {parameter.wording.value(choice)}"
            return Step(self, position, direction, f"{verb} {choice}", words, choice)

        if parameter.many:
            for choice in parameter.choices:
                held = list(self.present or ())
                if (choice not in held or parameter.repeats) and len(held) < parameter.most:
                    yield step([*held, choice], "up", "add", choice)
                if choice in held and len(held) > parameter.fewest:
                    held.remove(choice)
                    yield step(held, "down", "drop", choice)
        elif parameter.kind is bool:
            direction, change = ("down", "off") if self.present else ("up", "on")
            yield Step(self, not self.present, direction, change, change)
        else:
            yield from (step(choice, "switch", "to", choice) for choice in self.alternatives())

    def alternatives(self) -> list[Any]:
        """The other positions that are worth showing beside the present one."""
        return [each for each in self.parameter.options if self.present not in (each, (each,))]

    def everywhere(self) -> list[Any]:
        """Every position. For a list that is every set of choices, or none if they are too many."""
        parameter, options = self.parameter, self.parameter.options
        if parameter.playable:
            return list(range(parameter.playable[0], parameter.playable[1] + 1))
        if not parameter.many:
            return options
        if parameter.repeats or not 0 < len(options) <= _MOST_CHOICES:
            return []
        sizes = range(parameter.fewest, min(len(options), parameter.most) + 1)
        return [chosen for size in sizes for chosen in combinations(options, size)]

    def ask(self, positions: Any) -> Tried[Any]:
        """The odds at positions that the user named."""
        return ask(self._read(positions), self.at)

    def probe(self, positions: Iterable[Any]) -> Tried[Any]:
        """The odds at positions of our own choosing."""
        return probe(positions, self.at, self.describe)

    def _read(self, positions: Any) -> list[Any]:
        return list(dict.fromkeys(map(self.scale.read, parameter_axis(self.scale, positions))))


class Number(Variable):
    """A number, or a list of ratings that move together. A list's position is its highest."""

    @cached_property
    def scale(self) -> Parameter:
        whole = self.parameter
        one = replace(whole, many=False, optional=False, own_wording=whole.wording)
        if whole.member and self.home.base_check.declared[whole.plain_name].role is Role.SNEAK:
            return replace(one, role=Role.SNEAK)  # a member's rating is still a rating
        if self.ratings:
            return replace(one, per_observer=False)
        if whole.counts_dice:
            return replace(one, low=max(one.low, min(0, self.now)))
        return replace(one, low=0) if whole.signless else one

    @cached_property
    def now(self) -> Any:
        """Its position in the check as it stands."""
        if self.ratings:
            return max(self.ratings)
        return abs(self.present) if self.parameter.signless else self.present

    @cached_property
    def ratings(self) -> tuple[int, ...]:
        """The list, if the parameter is one."""
        return ratings_in(self.present) if isinstance(self.present, tuple | Crew) else ()

    @property
    def spread(self) -> int:
        """How far the lowest rating in the list lies below the position."""
        return 0 if self.scale.steps or not self.ratings else int(self.now - min(self.ratings))

    def value(self, position: Any) -> Any:
        if isinstance(self.present, Crew):
            return self.present.with_ratings(self._ratings_at(position))
        is_a_list = len(self.ratings) > 1 or self.scale.role is Role.PARTY
        return self._ratings_at(position) if is_a_list else position

    def moved(self, steps: int) -> Any:
        """The position so many steps from the present one."""
        return self.scale.stepped(self.now, steps)

    def allows(self, position: Any) -> bool:
        """Whether a position keeps the parameter, or every rating in its list, within range."""
        if self.scale.steps and position != self.now:
            return {position, *self._ratings_at(position)} <= {*self.scale.steps}
        return bool(self.scale.low + self.spread <= position <= self.scale.high)

    def around(self, steps: int) -> list[Any]:
        """The positions within so many steps. An allowance is taken from its lowest up."""
        if self.is_allowance:
            is_owned = self.parameter.member or isinstance(self.check.values[self.name], Mapping)
            usual = 0 if is_owned else _USUAL_POINTS
            return list(filter(self.allows, range(max(self.now + steps, usual) + 1)))
        return list(filter(self.allows, map(self.moved, range(-steps, steps + 1))))

    def neighbours(self) -> Iterator[Step]:
        for direction, sign in ("down", -1), ("up", 1):
            if self.allows(position := self.moved(sign)):
                change = f"{round(position - self.now, 9):+g}"
                words = self.scale.wording
                to_a_die = f"to {words.value(position)}" if words.is_a_die else ""
                yield Step(self, position, direction, change, to_a_die or change)

    def alternatives(self) -> list[Any]:
        every = self.everywhere()
        return [at for at in (every if len(every) <= _FEW else self.around(1)) if at != self.now]

    def everywhere(self) -> list[Any]:
        return self.around(int((self.scale.high - self.scale.low) / self.scale.step) + 1)

    def aligned(self) -> Self:
        """The same number, on a whole step from 0 or from its lowest value: 25 feet becomes 20."""
        step, low = self.scale.step, self.scale.low
        counts = self.now / step, (self.now - low) / step
        if self.scale.role or self.scale.steps or any(math.isclose(n, round(n)) for n in counts):
            return self
        return replace(self, present=self.value(self.now // step * step))

    def probe(self, positions: Iterable[Any]) -> Tried[Any]:
        """The odds at positions of our own choosing. One that is out of range is not tried."""
        return super().probe(filter(self.allows, positions))

    def _read(self, positions: Any) -> list[Any]:
        return sorted(super()._read(positions))

    def _ratings_at(self, position: Any) -> tuple[int, ...]:
        if not self.scale.steps:
            return tuple(rating + position - self.now for rating in self.ratings)
        count = self.scale.steps_between(self.now, position)
        return tuple(
            position if rating == self.now else self.scale.stepped(rating, count)
            for rating in self.ratings
        )


class Stake(Number):
    """What a heist's crew loses if it is caught. It moves by quarters of the stake in force."""

    @cached_property
    def scale(self) -> Parameter:
        return replace(super().scale, step=self.check.stake_in_force / 4)

    def allows(self, position: Any) -> bool:
        return position > 0 and super().allows(position)

    def value(self, position: Any) -> Any:
        return int(position) if position == int(position) else position


class Count(Number):
    """The length of a list of ratings. A longer list repeats its last rating."""

    ratings = ()  # none of them moves

    @cached_property
    def scale(self) -> Parameter:
        whole = self.parameter
        return Parameter(
            name=f"{whole.name}_count",
            low=max(1, whole.fewest),
            high=whole.most,
            own_wording=whole.wording.of_count(whole.person),
        )

    @cached_property
    def now(self) -> int:
        return len(self.present)

    def value(self, position: Any) -> Any:
        return (self.present + self.present[-1:] * position)[:position]

    def describe(self, position: Any) -> str:
        return self.scale.describe(position)
