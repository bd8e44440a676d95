"""Points that belong to single members."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

from stealth_odds import limits
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.parameters import Parameter
from stealth_odds.checks.scene import Scene
from stealth_odds.errors import InputError, at
from stealth_odds.heists.stage import Stage
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.words import choose, listing, require_names, spelling


class OwnPoints(Mapping[str, int]):
    """Each owner's points, by name."""

    def __init__(self, points: Mapping[str, int]) -> None:
        self._points = dict(points)

    def of(self, member: str) -> int:
        """A member's points, however the name is spelled. One who is left out has none."""
        return sum(own for name, own in self.items() if spelling(name) == spelling(member))

    def changed(self, member: str, points: int) -> "OwnPoints":
        """With another number for one member."""
        name = next((name for name in self if spelling(name) == spelling(member)), member)
        return OwnPoints({**self, name: points})

    def __getitem__(self, name: str) -> int:
        return self._points[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __str__(self) -> str:
        return listing(f"{own} for {name}" for name, own in self.items())

    def __repr__(self) -> str:
        return repr(self._points)


@dataclass(frozen=True, kw_only=True)
class PointsParameter(Parameter):
    """A heist's points: a number to share, or a mapping from members' names to their own."""

    def read(self, value: object) -> object:
        if not isinstance(value, Mapping):
            return super().read(value)
        if not value:
            raise InputError(f"{self.name} names nobody.", f"For no points, give {self.name}=0.")
        require_names(value, "member")
        return OwnPoints({name: self.of_member(name).read(own) for name, own in value.items()})

    def annotated(self, name: str, annotation: object) -> Self:
        return replace(self, name=name)

    def describe(self, value: object) -> str:
        if isinstance(value, OwnPoints):
            return f"points of their own ({value})"
        return super().describe(value)

    def of_member(self, member: str) -> Parameter:
        """One member's points, as in "Mara.points"."""
        plain = Parameter(**{each.name: getattr(self, each.name) for each in fields(self)})
        own = replace(plain, help="The points that only this member can spend.")
        return own.owned_by(member=member)


def named_members(stages: Sequence[Stage]) -> list[str]:
    """Everyone who has a name in some stage."""
    names = [name for stage in stages for name in _crew_of(stage)]
    return list({spelling(name): name for name in names}.values())


def require_clear_payers(points: OwnPoints, stages: Sequence[StageRules]) -> None:
    """Refuses owned points wherever it is unclear whose would be spent."""
    for rules in stages:
        with at(rules.stage):
            if rules.stage.cost:
                raise InputError(
                    "It has a cost, and with points of their own it is unclear who pays.",
                    "Take its cost away, or give points as one number for the crew to share.",
                )
            if rules.has_spends and not _crew_of(rules.stage):
                raise InputError(
                    "Points could be spent here, but it is unclear whose, as it names no members.",
                    f'Name who rolls, as in party={{"{next(iter(points))}": 3}} for its scene, or '
                    "crew in a study. Or give it spends=[].",
                )


def require_owners(points: OwnPoints, stages: Sequence[Stage]) -> None:
    """Refuses the points of someone who is not there, or too many."""
    members = named_members(stages)
    with at("points"):
        for name in points:
            choose(name, members, "member")
    if (balances := math.prod(own + 1 for own in points.values())) > limits.BALANCES:
        raise InputError(
            f"The members' own points can be left in {balances:,} combinations, and the limit is "
            f"{limits.BALANCES:,}.",
            "Give them fewer, or give points as one number for the crew to share.",
        )


def _crew_of(stage: Stage) -> list[str]:
    party: object = stage.check.party if isinstance(stage.check, Scene) else None
    return list(party) if isinstance(party, Crew) else []
