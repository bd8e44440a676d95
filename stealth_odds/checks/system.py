"""A game as `compare` sees it: its central check, and what its ratings mean."""

import copy
import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.declaring import read_values
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.scene import Scene
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose, listing, spelling

TIERS = ("untrained", "novice", "trained", "expert", "master")
NORMAL = "normal"


@suggests_keywords
@dataclass(frozen=True, eq=False)
class System:
    """A game's central check, with a rating for each tier and parameters for each condition.

    `add_system` makes one and lets it be found by name. `compare` also takes one as it is.

    Args:
        name: What to call it in a table.
        check: The class of its central check.
        tiers: Five ratings, from untrained to master, or ratings by name, worst first.
        conditions: The parameters that each condition sets, as in `{"good": {"modifier": 2}}`.
        title: What to call it in a chart or a sentence.
        settings: Parameters that are in force in every comparison.
        scene: A scene's parameters that are in force in every comparison.
        place: Its place among the systems, which also fixes its colour.
        compared: Whether `compare` includes it when no system is named.
        introduction: A few words for a reader whom its title may not tell which game it is.

    Example:
        >>> so.System("gritty", so.fate.Hide, [-1, 0, 1, 2, 3]).encounter("expert", "novice")
        fate.hide(skill=2, observers=[0])
    """

    name: str
    check: type[Challenge]
    tiers: Mapping[str, int]
    conditions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    title: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    scene: Mapping[str, Any] = field(default_factory=dict)
    place: int = 100
    compared: bool = False
    introduction: str = ""
    _why_unusable: str = field(default="", init=False, repr=False)  # see `redefined`

    def __post_init__(self) -> None:
        check = self.check
        if not (isinstance(check, type) and issubclass(check, Challenge)):
            raise InputError(f"{self.name} needs a check class with a skill, not {brief(check)}.")
        if not self.tiers:
            raise InputError(f"{self.name} needs at least one tier.")
        conditions: dict[str, Mapping[str, Any]] = {NORMAL: {}}
        conditions |= {spelling(name): values for name, values in self.conditions.items()}
        self.__dict__.update(
            title=self.title or self.name,
            tiers=self._read_tiers(self.tiers),
            settings=read_values(check.declared, self.settings, check.name),
            conditions={
                name: read_values(check.declared, values, check.name)
                for name, values in conditions.items()
            },
        )

    @property
    def sneak_parameter(self) -> Parameter:
        """The check's parameter for the sneak's rating."""
        if (found := self.check.declared_as(Role.SNEAK)) is None:
            raise InputError(
                f"{self.name} needs a check class with a skill, not {brief(self.check)}.",
                "If the sneak's rating has another name, declare it with role=so.Role.SNEAK.",
            )
        return found

    @property
    def observer_parameter(self) -> Parameter | None:
        """The check's parameter for the observers' ratings. Some games have no observers."""
        return self.check.declared_as(Role.OBSERVERS)

    @property
    def ladder(self) -> list[str]:
        """The tiers from worst to best. Lower is better if the first tier is rated highest."""
        ratings = list(self.tiers.values())
        return sorted(
            self.tiers,
            key=self.tiers.__getitem__,
            reverse=ratings[0] == max(ratings) > min(ratings),
        )

    def with_tiers(self, tiers: Mapping[str, int] | Sequence[int]) -> Self:
        """The same system with some tiers replaced or added."""
        given = self._read_tiers(tiers)
        for tier in given.keys() - self.tiers.keys():
            if near := difflib.get_close_matches(tier, self.tiers, 1, cutoff=0.85):
                raise InputError(f"{self.name} has no tier {tier!r}. Did you mean {near[0]!r}?")
        return replace(self, tiers={**self.tiers, **given})

    def redefined(self, check: type[Challenge]) -> Self:
        """The system after its check's class is defined again.

        If the new class does not suit it, the system stays listed and each use of it says why.
        An error now would stop the notebook cell that is about to call `add_system` again.
        """
        try:
            return replace(self, check=check)
        except InputError as error:
            unusable = copy.copy(self)
            unusable.__dict__.update(check=check, _why_unusable=str(error))
            return unusable

    def rating(self, tier: object) -> int:
        """A tier's rating in this game."""
        return self.tiers[choose(tier, self.tiers, f"{self.name} tier")]

    def encounter(
        self, skill: str, observers: str | Sequence[str], conditions: str = NORMAL, **scene: Any
    ) -> Challenge:
        """The central check for these tiers, or with a Scene's parameters that scene."""
        tiers = observers if isinstance(observers, list | tuple) else [observers]
        ratings = [self.rating(each) for each in tiers]
        return self.at_ratings(self.rating(skill), ratings, conditions, **scene)

    def at_ratings(
        self, sneak: int, observers: Sequence[int], conditions: str = NORMAL, **scene: Any
    ) -> Challenge:
        """`encounter`, for ratings in place of tiers."""
        if self._why_unusable:
            raise InputError(
                f"{self.check.name} was defined again, and no longer suits the system "
                f"{self.name}: {self._why_unusable} Call add_system again."
            )
        ratings: dict[str, Any] = {self.sneak_parameter.name: sneak}
        if observer_parameter := self.observer_parameter:
            if observer_parameter.low == observer_parameter.high:  # they have no rating to vary
                observers = [int(observer_parameter.low)] * len(observers)
            lone = len(observers) == 1 and not observer_parameter.many
            ratings[observer_parameter.name] = observers[0] if lone else observers
        name = choose(conditions, self.conditions, f"{self.name} condition")
        if clashes := self.settings.keys() & self.conditions[name].keys():
            raise InputError(
                f"In {self.name}, {name} conditions set {listing(sorted(clashes))}, which would "
                "replace your own value.",
                "Leave it out, or define conditions of your own.",
            )
        check = self.check(**{**self.settings, **self.conditions[name], **ratings})
        if "party" in scene and (own := members_differences(self.scene)):
            raise InputError(
                f"Another party would replace the crew, and lose {own}.",
                "Leave party out, or give a scene whose members have only ratings.",
            )
        shape = with_party_rated(self.scene, sneak) | scene
        return Scene(check, **shape) if shape else check

    def _read_tiers(self, tiers: Mapping[str, int] | Sequence[int]) -> dict[str, int]:
        if not isinstance(tiers, Mapping):
            if not isinstance(tiers, list | tuple | range) or len(tiers) != len(TIERS):
                raise InputError(
                    f"The tiers of {self.name} must be ratings by name, or one each for "
                    f"{listing(TIERS)}, not {brief(tiers)}."
                )
            tiers = dict(zip(TIERS, tiers, strict=True))
        sneak = self.sneak_parameter
        return {
            spelling(tier): replace(sneak, name=f"The {tier} tier of {self.name}").read(rating)
            for tier, rating in tiers.items()
        }


def with_party_rated(scene: Mapping[str, Any], rating: int) -> dict[str, Any]:
    """A scene's parameters, with every member of its party at one rating.

    Members who have other parameters of their own keep them, and their names.
    """
    if members_differences(scene):
        return {**scene, "party": scene["party"].with_ratings((rating,) * len(scene["party"]))}
    party = {"party": [rating] * len(scene["party"])} if scene.get("party") else {}
    return {**scene, **party}


def members_differences(scene: Mapping[str, Any]) -> str:
    """In words, what the members in a scene's parameters have besides their ratings, if any."""
    party = scene.get("party")
    return party.differences if isinstance(party, Crew) else ""
