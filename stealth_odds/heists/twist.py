"""What may turn out otherwise on a stage's roll."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from stealth_odds import limits
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError, at
from stealth_odds.heists.reading import read_keys
from stealth_odds.number_text import parse_percent
from stealth_odds.words import brief, require_names

_EXAMPLE = '{"name": "tea break", "chance": 0.25, "skip": True}'
_ROUNDING = 1e-12  # chances that add up to within this of 1 were meant to make 1
_CHANCE = Parameter(
    name="chance",
    help="The chance of this twist before each roll of its stage.",
    kind=float,
    low=0,
    high=1,
    step=0.05,
)


@dataclass(frozen=True)
class Twist:
    """One of a stage's `twists`: other parameters for one roll, or no roll at all."""

    name: str
    chance: float
    set: Mapping[str, object] = field(default_factory=dict, hash=False)
    skip: bool = False

    def __post_init__(self) -> None:
        require_names([self.name], "twist")
        with at(self):
            share = parse_percent(self.chance)
            self.__dict__["chance"] = float(_CHANCE.read(self.chance if share is None else share))
            if not self.chance:
                raise InputError(
                    "Its chance must be above 0.", "If it never happens, leave it out."
                )
            if not isinstance(self.skip, bool):
                raise InputError(f"skip must be true or false, not {brief(self.skip)}.")
            if not isinstance(self.set, Mapping):
                raise InputError(f'set must be like {{"observers": 4}}, not {brief(self.set)}.')
            if self.skip == bool(self.set):
                raise InputError(
                    f"It has {'both set and' if self.skip else 'neither set nor'} skip.",
                    "Give set to change the roll, or skip = true to pass without one.",
                )
            self.__dict__["set"] = {
                str(name): tuple(each) if isinstance(each, list) else each
                for name, each in self.set.items()
            }

    def __str__(self) -> str:
        return f"The twist {self.name!r}"

    @cached_property
    def parameter(self) -> Parameter:
        """Its chance, as a parameter of its stage: "patrol.chance"."""
        quoted = f"\u201c{self.name}\u201d"
        words = Wording(f"chance of {quoted}", f"{quoted} on {{}} of rolls", is_a_chance=True)
        return replace(_CHANCE, name=f"{self.name}.chance", own_wording=words)

    def applied_to(self, check: Challenge) -> Challenge:
        """A stage's check or scene, with the parameters that this twist sets."""
        base = check.base_check
        for name in self.set:
            parameter = check.parameter(name)
            if parameter.name not in base.declared:
                raise InputError(
                    f"It sets {name}, which is a scene's or a member's, and not the check's own.",
                    "Set one of the check's parameters, such as its observers.",
                )
            if parameter.role is Role.SNEAK and check is not base and check.value_of("party"):
                raise InputError(
                    f"It sets {name}, which has no effect where a crew rolls.",
                    "Set a modifier instead.",
                )
        return check.replace(**self.set)

    def as_table(self) -> dict[str, object]:
        """As a designer would write it."""
        effect = {"skip": True} if self.skip else {"set": dict(self.set)}
        return {"name": self.name, "chance": self.chance, **effect}


def read_twists(given: object) -> tuple[Twist, ...]:
    """A stage's twists, from a list of dicts, one alone, or None."""
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    if len(listed) > limits.TWISTS:
        raise InputError(f"A stage has at most {limits.TWISTS} twists, not {len(listed):,}.")
    twists = tuple(each if isinstance(each, Twist) else _read_twist(each) for each in listed)
    require_names([twist.name for twist in twists], "twist")
    if (total := math.fsum(twist.chance for twist in twists)) > 1 + _ROUNDING:
        raise InputError(
            f"Its twists' chances add up to {total:.12g}.",
            "Lower them to 1 or less in all, since at most one is drawn before each roll.",
        )
    return twists


def chance_of_no_twist(twists: Sequence[Twist]) -> float:
    """The chance that the twists leave."""
    left = 1 - math.fsum(twist.chance for twist in twists)
    return left if left > _ROUNDING else 0.0


def _read_twist(given: object) -> Twist:
    table: dict[str, Any] = read_keys(given, ("name", "chance", "set", "skip"), "a twist", _EXAMPLE)
    if missing := [key for key in ("name", "chance") if key not in table]:
        raise InputError(f"A twist needs a {missing[0]}, as in {_EXAMPLE}.")
    return Twist(**table)
