"""A heist's own parameters, and each member's points."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, Self

from stealth_odds import limits
from stealth_odds.checks.parameters import Parameter, Role, Several, split_name
from stealth_odds.checks.rules_and_rulings import rule, ruling
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError
from stealth_odds.heists.own_points import OwnPoints, PointsParameter, named_members
from stealth_odds.heists.stage_parameters import HasStages
from stealth_odds.heists.styles import AIMS
from stealth_odds.heists.things import ThingsParameter
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose, plural, plural_of, spelling

_POINTS = PointsParameter(
    name="points",
    help="The points that the crew has to spend, or each member's own.",
    default=0,
    low=0,
    high=limits.POINTS,
    only_helps=True,
    own_wording=Wording("points to spend", "{} point(s) to spend"),
)
_POINTS_EACH = Wording("points to spend each", "{} point(s) to spend each")


def _of_play(help: str, default: object, **options: object) -> Any:
    return replace(rule(help, default, **options), of_play=True)


@suggests_keywords
class HeistParameters(HasStages):
    """The declarations that `Heist` inherits, and names such as "Mara.points"."""

    alarm: int = replace(
        rule(
            "The alert at which the crew is caught.",
            1,
            low=1,
            high=limits.ALARM,
            label="alert at which the crew is caught",
            phrase="the alarm at {}",
        ),
        only_helps=True,
    )
    points: int | OwnPoints = _POINTS  # type: ignore[assignment]
    sees: Literal["result", "own_roll"] | None = ruling(
        "Whether the crew sees the observers' rolls before it spends. By default, as in each game.",
        None,
        label="what the crew sees before spending",
        phrase="a crew that sees {} before spending",
        value_labels={
            "result": "the result",
            "own_roll": "only its own roll",
            None: "what each game shows",
        },
    )
    spending: str = _of_play(
        "How points are used on rolls: for the best of the whole heist, whenever they help a roll "
        "to pass (eager), only against being caught (last_ditch), or only at the end (hoarding).",
        "best",
        choices=tuple(AIMS),
        label="way of spending",
        phrase="{} spending",
        value_labels={"last_ditch": "last-ditch"},
    )
    routing: Literal["best", "random"] = _of_play(
        "How ways are chosen: the best, or any that is open with the same chance.",
        "best",
        label="way of routing",
        phrase="{} routing",
    )
    stake: float | None = _of_play(
        "What being caught loses, in loot. By default the most loot of any one route, or else 1.",
        None,
        low=0,
        high=limits.LOOT,
        label="stake",
        phrase="a stake of {} to lose if caught",
    )
    starts_with: Several[str] = ThingsParameter(  # type: ignore[assignment]
        help="The things that the crew holds from the start.",
        default=(),
        most=limits.THINGS,
        own_wording=Wording("things held at the start", "{} held at the start"),
    )

    _things: Mapping[str, str] = {}  # all that it was declared with, though a copy may lack some
    _most_loot: int

    @property
    def things(self) -> Mapping[str, str]:
        """The name of each thing that a crew can have, by its plain spelling."""
        return self._things

    @property
    def most_loot(self) -> int:
        """The most loot that any one route could gather. It is 0 for a heist with no loot."""
        return self._most_loot

    @property
    def stake_in_force(self) -> float:
        """What being caught loses, in loot."""
        return self.stake or self.most_loot or 1

    @property
    def total_points(self) -> int:
        """The points that the crew starts with, whoever owns them."""
        return sum(self.points.values()) if isinstance(self.points, OwnPoints) else self.points

    @property
    def points_in_words(self) -> str:
        """As in "2 fate points", "no points" or "3 fate points (1 for Mara and 2 for Jun)"."""
        if not self.total_points:
            return f"no {plural_of(self.point_name)}"
        total = plural(self.total_points, self.point_name)
        return f"{total} ({self.points})" if isinstance(self.points, OwnPoints) else total

    @property
    def own_parameters(self) -> dict[str, Parameter]:
        own = dict(self.declared)
        own["starts_with"] = replace(own["starts_with"], choices=tuple(self.things.values()))
        if self.most_loot or (self.spending, self.routing) != ("best", "best"):
            # More of them can then tempt a crew too far, or pay for a worse way.
            own |= {name: replace(own[name], only_helps=False) for name in ("alarm", "points")}
        if isinstance(self.points, OwnPoints) and isinstance(own["points"], PointsParameter):
            own |= {x.name: x for x in map(own["points"].of_member, named_members(self.stages))}
            own["points"] = replace(own["points"], own_wording=_POINTS_EACH)
        return own

    @property
    def values(self) -> dict[str, Any]:
        members = [each for each in self.own_parameters.values() if each.member]
        return super().values | {each.name: self.value_of(each.name) for each in members}

    def parameter(self, name: str) -> Parameter:
        member, rest = split_name(name)
        if member and spelling(rest) == "points" and not self._own(name):
            self._refuse_points_of(member)
        return super().parameter(name)

    def value_of(self, parameter: Role | str) -> Any:
        own = None if isinstance(parameter, Role) else self._own(parameter)
        if own and own.member and isinstance(self.points, OwnPoints):
            return self.points.of(own.member)
        return super().value_of(parameter)

    def with_values(self, values: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> Self:
        """A number for `points` goes to each owner, and one member's own wins over that."""
        changes = dict(values)
        if isinstance(self.points, OwnPoints):
            points = changes.get("points", self.points)
            if not isinstance(points, Mapping):
                points = dict.fromkeys(self.points, points)
            changes["points"] = OwnPoints(points)
            for name, own in self.own_parameters.items():
                if own.member and name in changes:
                    changes["points"] = changes["points"].changed(own.member, changes.pop(name))
        return super().with_values(changes)

    def _value_in_words(self, name: str, value: Any, varied: Collection[str]) -> str:
        """Points are described without those of the members whose points are varied."""
        if not isinstance(value, OwnPoints):
            return super()._value_in_words(name, value, varied)
        left_out = set(map(spelling, varied))
        held = {x: own for x, own in value.items() if spelling(f"{x}.points") not in left_out}
        return _POINTS.describe(OwnPoints(held)) if held else "points of their own"

    def _refuse_points_of(self, member: str) -> None:
        """For a name such as "Mara.points" that is not one of its own, unless a stage has it."""
        if self._stage_in(f"{member}.points") or any(
            "points" in stage.check.base_check.declared for stage in self.stages
        ):
            return
        if isinstance(self.points, OwnPoints):
            choose(member, named_members(self.stages), "member")
        raise InputError(
            f"The crew shares its points, so {member} has none of their own.",
            f'Give the heist points by member, as in points={{"{member}": 1}}.',
        )
