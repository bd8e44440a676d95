"""Fate's checks for one sneak: hiding, skulking, avoiding a trap and making a quick exit."""

from collections.abc import Mapping, Sequence
from typing import Self

import stealth_odds as so
from stealth_odds import Degree, Note, rule
from stealth_odds.systems.fate.party import IN_A_PARTY, InAParty
from stealth_odds.systems.fate.stealth import TOO_FAST, Alone, Moving, Stealth, Watched
from stealth_odds.systems.fate.tables import SPIN, on_the_ladder

CANNOT_VANISH = so.Outcome(Degree.FAILURE, "cannot vanish from a conflict")


class Hide(InAParty, so.Opposed, name="fate.hide", title="Hiding"):
    """Keep still and out of sight.

    Example:
        >>> check = so.fate.Hide(skill="great", observers="fair")
        >>> round(check.odds().hidden, 4)
        0.7392
    """

    notes = [*Watched.notes, *IN_A_PARTY]

    def contest(self) -> so.Contest:
        return self.against(self.lone_roll(hiding=True))


class Skulk(Moving, InAParty, so.Opposed, name="fate.skulk", title="Skulking"):
    """Move without being noticed.

    Example:
        >>> check = so.fate.Skulk(skill=4, observers=2, pace="walk")
        >>> round(check.odds().hidden, 4)
        0.4156
    """

    sprint: bool = rule(
        "A fate point, with master_of_shadows, makes the pace free.",
        False,
        prices=1,
        label="a sprint",
    )
    tracking: bool = rule(
        "The observers are tracking: -2 against lightfoot.",
        False,
        label="guards who are tracking",
        shared=True,
    )

    notes = [
        *Moving.notes,
        Note(
            "ruling",
            "With master_of_shadows, only creeping one zone counts as hiding.",
            only_with="master_of_shadows",
        ),
        Note(
            "ruling",
            "like_the_wind halves any observer's movement bonus, not only a tracker's.",
            only_with="like_the_wind",
        ),
        *IN_A_PARTY,
    ]

    def validate(self) -> None:
        super().validate()
        if self.sprint:
            self.require("master_of_shadows", "sprint")

    def pace_of_party(self) -> str:
        return self.pace

    def why_not_a_group(self, leader: Self, allies: Mapping[str, Self], group: str | int) -> str:
        if any(member.sprint for member in (leader, *allies.values())):
            return "A party that stays close cannot sprint. Leave out either sprint or stay_close"
        return super().why_not_a_group(leader, allies, group)

    def contest(self) -> so.Contest:
        hiding = "master_of_shadows" in self.stunts and self.pace == "creep" and self.zones == 1
        bonus = 0 if hiding or self.sprint else self.movement_bonus()
        if "like_the_wind" in self.stunts:
            bonus //= 2
        if self.tracking and "lightfoot" in self.stunts:
            bonus -= 2
        sneak = self.lone_roll(hiding=hiding and not self.sprint)
        contest = self.against(sneak, bonus)
        return contest.lost(TOO_FAST) if self.is_too_fast() and not self.sprint else contest


class AvoidTrap(Stealth, so.Opposed, name="fate.avoid_trap", title="Avoiding a trap"):
    """Step past a trap, against a fixed difficulty.

    Example:
        >>> check = so.fate.AvoidTrap(skill=2, difficulty=3)
        >>> round(check.odds().hidden, 4)
        0.3827
    """

    difficulty: int = on_the_ladder(
        "The result to meet.", label="trap's difficulty", phrase="a difficulty of {}"
    )

    in_scenes = False
    outcome_names = {
        Degree.DRAMATIC_FAILURE: "springs it badly",
        Degree.FAILURE: "springs the trap",
        Degree.SUCCESS: "avoids the trap",
        Degree.EXCEPTIONAL: "avoids it with spin",
    }

    def contest(self) -> so.Contest:
        return so.Contest(
            sneak=self.stealth(2 * ("lightfoot" in self.stunts)),
            observers=self.difficulty,
            ties="sneak",
            read=so.by_margin(SPIN),
        )


class QuickExit(Alone, so.Opposed, name="fate.quick_exit", title="A quick exit"):
    """Disappear while the sharpest observer looks away. It needs the quick_exit stunt.

    Example:
        >>> check = so.fate.QuickExit(skill=3, observers=2, stunts="quick_exit")
        >>> round(check.odds().hidden, 4)
        0.5844
    """

    in_conflict: bool = rule(
        "In a conflict it fails without vanish.", False, label="a conflict under way", shared=True
    )

    in_scenes = takes_spends = False
    notes = [
        *Watched.notes,
        Note("ruling", "Of equally alert observers, the one whose sense is least hindered rolls."),
    ]
    finer_outcomes = [*Watched.finer_outcomes, CANNOT_VANISH]

    def validate(self) -> None:
        super().validate()
        self.require("quick_exit", self.name)

    def observer_ratings(self) -> Sequence[int]:
        """Only the observer with the highest Alertness rolls."""
        _, rating = max(zip(self.observers, super().observer_ratings(), strict=True))
        return [rating]

    def contest(self) -> so.Contest:
        contest = self.against(self.lone_roll(hiding=False))
        pinned = self.in_conflict and "vanish" not in self.stunts
        return contest.lost(CANNOT_VANISH) if pinned else contest
