"""One contest, repeated for each member of a party and each leg of a route."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.has_parameters import keywords
from stealth_odds.checks.members import shared_contests
from stealth_odds.checks.notes import Note
from stealth_odds.checks.parameters import Parameter, Role, split_name
from stealth_odds.checks.scene_parameters import SceneParameters, parameters_for, rating_parameter
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.outcomes import DEGREES, Degree, rank
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.scene_roll import (
    CAUGHT,
    PASSED,
    SLIPPED,
    LegsSurvived,
    SceneRoll,
    as_contest,
)
from stealth_odds.dice.target_contest import TargetContest
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief

_DEGREES_NOTE = Note(
    "convention",
    "A leg has the outcome of the member who decides it. A scene is dramatic if the leg that "
    "catches it is, and exceptional if every leg is. Criticals count once.",
)
_ONE_LEG_NOTE = Note(
    "convention",
    "When several roll, the result is that of the member who decides it.",
    only_with="party",
)
_VOTES_REMARK = "The party needs more successes than failures, and a critical counts twice."
_ONE_VOTE_NOTE = Note(
    "convention",
    "In a vote, an exceptional or dramatic result counts twice. A vote that passes is exceptional "
    "if any member was, and one that fails is dramatic if any member was.",
)
_VOTES_NOTE = Note(
    "convention",
    f"{_ONE_VOTE_NOTE.text} A scene is dramatic if the leg that catches it is, and exceptional if "
    "every leg is.",
)


@suggests_keywords
class Scene(SceneParameters):
    """A party against the same observers, leg after leg. It takes its check's parameters too.

    Args:
        check: Any check that is one sneak's contest.
        party: A list of ratings that take the place of `skill`, or a mapping from names to
            members. A member is a rating, or parameters that replace the check's.
        legs: How many contests the route takes.
        group: Who must stay hidden on a leg: "all", "any", "majority", "half" (5e's group
            check), "votes" (a majority in which criticals count twice), "weakest", "leader", or a
            number of members. By default, the game's own rule.
        rolls: "fresh" if members roll on each leg, or "ride" if their first rolls stand.
        alarm: The party is caught on this failed leg.

    Example:
        >>> crew = {"rogue": 7, "cleric": 2, "fighter": {"skill": -1, "disadvantage": True}}
        >>> scene = so.Scene(so.dnd5e.Stealth(skill=7, observers=2), party=crew)
        >>> round(scene.odds().hidden, 4)
        0.0704
        >>> round(scene.replace(**{"fighter.disadvantage": False}).odds().hidden, 4)
        0.176
    """

    notes = [_DEGREES_NOTE]

    def __init__(self, check: Challenge, party: Any = None, *unnamed: Any, **values: Any) -> None:
        if not self.takes(type(check)):
            raise InputError(
                "A scene needs a check that is one sneak's contest, with a skill, such as "
                f"wod.Sneak(skill=7, observers=5), not {brief(check)}."
            )
        if clashes := check.declared.keys() & self.declared.keys():
            raise InputError(f"{check.name} and Scene both have a parameter {clashes.pop()}.")
        if len(unnamed) > len(self.declared) - 1:
            raise InputError("Scene takes a check, then party, legs, group, rolls and alarm.")
        own = self.own_parameters(type(check))
        self.__dict__.update({name: each.default for name, each in own.items()}, _check=check)
        in_place = dict(zip(self.declared, [party, *unnamed], strict=False))
        if twice := in_place.keys() & values.keys():
            raise InputError(f"{twice.pop()} is given twice.")
        self.__dict__.update(vars(self.replace(**in_place, **values)))

    @staticmethod
    def takes(kind: type) -> bool:
        """Whether a scene can be made of this kind of check."""
        return issubclass(kind, Challenge) and kind.in_scenes and bool(kind.declared_as(Role.SNEAK))

    @staticmethod
    def own_parameters(kind: type[Challenge]) -> dict[str, Parameter]:
        """The party, legs and so on, with the ratings and the group rule of this kind of check."""
        return {name: parameters_for(kind, True)[name] for name in Scene.declared}

    @property
    def rollers(self) -> dict[str, Challenge]:
        """The members who roll: those whom the game has roll, or the weakest or the leader."""
        members = dict(self._rollers)
        if self.group not in ("weakest", "leader"):
            return members
        lower_is_better = rating_parameter(type(self.check)).lower_is_better
        weakest, leader = (max, min) if lower_is_better else (min, max)
        pick = weakest if self.group == "weakest" else leader
        name = pick(members, key=lambda name: members[name].values[self._rating])
        return {name: members[name]}

    @property
    def is_a_vote(self) -> bool:
        """Whether members' votes decide each leg. A lone sneak just keeps their own outcome."""
        return self.group == "votes" and len(self._rollers) > 1

    def rolls_to_average(self) -> Mapping[str, Roll]:
        return {
            f"{who}.{name}" if len(self._rollers) > 1 else name: roll
            for who, member in self.rollers.items()
            for name, roll in member.rolls_to_average().items()
        }

    def rolls_in_one_trial(self) -> int:
        return self.legs * (super().rolls_in_one_trial() + len(self.rollers) - 1)

    def scene_roll(self) -> SceneRoll:
        """The scene as the engines see it."""
        rollers, ride = list(self.rollers.values()), self.rolls == "ride"
        size = len(rollers)
        needs: dict[Any, int] = {"any": 1, "majority": size // 2 + 1, "half": (size + 1) // 2}
        need = self.group if isinstance(self.group, int) else needs.get(self.group, size)
        ranking = tuple(map(int, self.check.named_outcomes()))
        contests = shared_contests(rollers, ride=ride)
        return SceneRoll(
            contests, "votes" if self.is_a_vote else need, self.legs, self.alarm, ride, ranking
        )

    # Its odds.

    def resolve(self) -> Roll:
        return self.scene_roll()

    def detailed_roll(self) -> Roll:
        roll = self.scene_roll()
        detailed = roll.members[0].in_detail()
        if len(roll.members) > 1 or roll.ride or detailed is roll.members[0]:
            return roll
        return replace(roll, members=(as_contest(detailed),))

    def degrees_that_apply(self) -> tuple[str, ...]:
        several_ride = self.rolls == "ride" and len(self.rollers) > 1
        return (str(Degree.FAILURE), str(Degree.SUCCESS)) if several_ride else DEGREES

    def named_outcomes(self) -> Mapping[int, str]:
        if self.degrees_that_apply() != DEGREES:
            return {CAUGHT: CAUGHT.name, PASSED: PASSED.name}
        first, *others = self.rollers.values()
        names = first.named_outcomes()
        if (others or self.rolls == "ride") and isinstance(first.resolve(), TargetContest):
            # What the observers perceive is slow to work out for a party, so only degrees are told.
            names = {degree: first.outcome_names.get(degree, str(degree)) for degree in Degree}
        elif self.is_a_vote:
            names = _whole_degrees(names)
        return {SLIPPED: SLIPPED.name, **names} if self.alarm > 1 else names

    def named_degrees(self) -> Mapping[str, str]:
        names = self.check.named_degrees()
        return {**names, "success": "success"} if self.alarm > 1 else names  # a leg may have failed

    def named_marks(self) -> Sequence[str]:
        return self.check.named_marks() if self.degrees_that_apply() == DEGREES else ()

    def points_spent(self, name: str | None = None) -> int:
        rollers, throws = self.rollers, self.legs if self.rolls == "fresh" else 1
        if name is None:
            return throws * sum(each.points_spent() for each in rollers.values())
        member, own = split_name(self.parameter(name).name)
        payers = [each for who, each in rollers.items() if member in ("", who)]
        return throws * sum(each.points_spent(own) for each in payers if own in each.declared)

    def _hidden_by_step(self) -> Iterable[tuple[str, float]]:
        survived = Exact().distribution(LegsSurvived(self.scene_roll()))
        return [(f"leg {leg}", survived.at_least(leg)) for leg in range(1, self.legs + 1)]

    # In words.

    @property
    def notes_in_force(self) -> list[Note]:
        if self.legs == 1:
            return [*self.check.notes, _ONE_VOTE_NOTE if self.is_a_vote else _ONE_LEG_NOTE]
        return [*self.check.notes, *([_VOTES_NOTE] if self.is_a_vote else self.notes)]

    def odds_remarks(self) -> str:
        remarks = super().odds_remarks()
        return f"{_VOTES_REMARK} {remarks}".strip() if self.is_a_vote else remarks

    def describe(self, apart_from: Collection[str] = ()) -> str:
        return super().describe(
            [*apart_from, self._rating] if "party" in apart_from else apart_from
        )

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._identity() == self._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        """Quicker than its `values`. Its members' own are part of `party`."""
        return self.check, *[vars(self)[name] for name in self.declared]

    def __repr__(self) -> str:
        return f"Scene({', '.join(filter(None, [repr(self.check), keywords(self.scene_changes)]))})"


def _whole_degrees(names: Mapping[int, str]) -> dict[int, str]:
    """Each degree, with the game's name for it if the game has only one."""
    found: dict[int, str] = {}
    for degree in Degree:
        own = [name for code, name in names.items() if rank(code) == rank(degree)]
        found[degree] = own[0] if len(own) == 1 else str(degree)
    return found
