"""Shadowrun 3 with the Nighthawks house rule: each Stealth success raises the observers' target."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

import numpy as np

import stealth_odds as so
from stealth_odds import Degree, InputError, Note, Outcome, Result, limits, rule, ruling

Use = Literal["sneaking", "hiding", "concealing", "tailing", "picking_pockets", "palming"]

DIE = so.exploding(6)  # the Rule of Six: a 6 is rolled again, and added to that die
BASE_TARGET, LOWEST_TARGET = 4, 2
TERRAIN = {"open_area": 2, "unstable_ground": 2}
COVER = {"none": 0, "partial": 4, "full": 8}
EXCEPTIONAL_AT = {"house": 4, "open": 13}  # successes, or the highest die
KARMA_PRICES = range(1, 21)  # each reroll of one test costs a point more than the last
PERCEIVED = ("nothing", "something is there", "a rough idea", "what kind of thing", "what it is")


class Sneak(so.Opposed, name="shadowrun.sneak", title="Sneaking"):
    """A Stealth test, then each observer's Perception test against the target that it sets.

    Example:
        >>> round(so.shadowrun.Sneak(skill=6, observers=4).odds().hidden, 4)
        0.4817
    """

    skill: int = rule(
        "Stealth dice. At least 1 is always rolled.", low=0, high=limits.DICE - 1, playable=(1, 12)
    )
    observers: so.Several[int] = rule(
        "Each observer's Intelligence.", low=0, high=limits.DICE, fewest=1, playable=(1, 9)
    )
    use: Use = rule(
        "What Stealth is being used for.",
        "sneaking",
        label="use of Stealth",
        phrase="Stealth used for {}",
    )
    specialization: Use | None = rule(
        "+1 die for this use, and -1 for any other.",
        None,
        label="specialization",
        phrase="a specialization in {}",
    )
    terrain: so.Several[str] = rule(
        "Each raises the sneak's target number.",
        (),
        choices=TERRAIN,
        label="terrain",
        phrase="{} to cross",
    )
    cover: str = rule(
        "Raises the observers' target number.",
        "none",
        choices=COVER,
        label="cover",
        phrase="{} cover",
    )
    room_away: bool = rule(
        "The observers are a room away: +2 to their target number.",
        False,
        label="guards a room away",
        shared=True,
    )
    distracted: bool = rule(
        "The observers are distracted: +2 to their target number.",
        False,
        label="distracted guards",
        shared=True,
    )
    tn_modifier: int = rule(
        "Added to the sneak's target number.",
        0,
        label="sneak's target modifier",
        phrase="{+} to the sneak's target number",
    )
    observer_tn_modifier: int = rule(
        "Added to the observers' target number, as for an obvious sneak or a closer search.",
        0,
        label="guards' target modifier",
        phrase="{+} to the guards' target number",
        shared=True,
    )
    karma: int = rule(
        "How many times the sneak rerolls the failed dice.",
        0,
        low=0,
        high=20,
        prices=KARMA_PRICES,
        label="Karma rerolls",
        phrase="{} Karma reroll(s)",
    )
    noticed_at: int = ruling(
        "The Perception successes that count as noticing. One is only a hint, but enough to make "
        "a guard look.",
        1,
        low=1,
        high=4,
        label="successes that a guard needs",
        phrase="guards who need {} success(es) to notice",
    )
    method: Literal["house", "open"] = rule(
        "The house rule, or the book's open test, where the highest die sets the target.",
        "house",
        variant=True,
        label="rule",
        phrase="{}",
        value_labels={"house": "the house rule", "open": "the open test"},
        shared=True,
    )

    game_title = "Shadowrun 3"
    point_name = "Karma point"
    default_sees = "own_roll"
    notes_on_spends = [Note("ruling", "Karma Pool cannot be spent on an open test.")]
    outcome_names = {Degree.DRAMATIC_FAILURE: "all ones"}
    notes = [
        Note("ruling", "Concealing, tailing, picking pockets and palming resolve like sneaking."),
        Note("ruling", "Terrain and cover count for every use, and two kinds of terrain add up."),
        Note("ruling", "All ones on the first throw is noticed, whatever follows."),
        Note("ruling", "In an open test, the sneak's target modifiers come off the highest die."),
        Note(
            "convention",
            "Hidden with 4 or more successes, or an open test's die of 13 or more, is exceptional.",
            (Degree.EXCEPTIONAL,),
        ),
    ]

    def validate(self) -> None:
        if self.karma and self.method == "open":
            raise InputError("karma must be 0 with method='open': an open test has no failed dice.")

    def stealth_dice(self) -> int:
        """How many dice the sneak rolls."""
        dice = self.skill
        if self.specialization is not None:
            dice += 1 if self.specialization == self.use else -1
        return max(dice, 1)

    def difficulty(self) -> int:
        """What is added to the sneak's target number."""
        return self.tn_modifier + sum([TERRAIN[feature] for feature in self.terrain])

    def stealth_target(self) -> int:
        """The target number for the sneak's dice."""
        return max(BASE_TARGET + self.difficulty(), LOWEST_TARGET)

    def perception_modifier(self) -> int:
        """What is added to the observers' target number."""
        surroundings = COVER[self.cover] + 2 * self.room_away + 2 * self.distracted
        return surroundings + self.observer_tn_modifier

    def contest(self) -> so.Contest:
        if self.method == "house":  # the observers need 4, plus the sneak's successes
            test = success_test(self.stealth_dice(), self.stealth_target(), self.karma)
            added = BASE_TARGET + self.perception_modifier()
        else:  # they need the sneak's highest die, less the sneak's own modifiers
            test = open_test(self.stealth_dice())
            added = self.perception_modifier() - self.difficulty()
        # Each observer rolls Intelligence dice, and every die that reaches the target is a success.
        return so.TargetContest(
            sneak=test,
            target=so.bind(perception_target, added),
            die=DIE,
            pools=self.observers,
            noticed_at=self.noticed_at,
            read=so.bind(read, EXCEPTIONAL_AT[self.method]),
            perceived=PERCEIVED,
        )

    def own_spends(self) -> list[so.Spend]:
        if self.method == "open":
            return []
        return [RerollFailures(cost=KARMA_PRICES[:3], name="reroll the failed dice")]

    def named_outcomes(self) -> Mapping[int, str]:
        """What the best observer perceives. `noticed_at` decides which of those are failures."""
        names = dict(self.outcome_names)
        if not isinstance(self.resolve(), so.TargetContest):  # a house rule has changed it
            return names
        noticed, unnoticed = PERCEIVED[self.noticed_at :], PERCEIVED[: self.noticed_at]
        names |= {Outcome(Degree.FAILURE, what): what for what in reversed(noticed)}
        names |= {Outcome(Degree.SUCCESS, what): what for what in reversed(unnoticed)}
        for what in reversed(unnoticed):
            names[Outcome(Degree.EXCEPTIONAL, what)] = f"{what} (masterful)"
        return names


class RerollFailures(so.Spend):
    """Karma Pool in a heist: the dice that failed are rolled again, unless all were ones."""

    def again(self, check: Sneak, throw: Mapping[str, int]) -> so.Counts | None:
        if not throw["any_above_one"]:
            return None
        dice, target = check.stealth_dice(), check.stealth_target()
        return reroll_failures(**throw, dice=dice, target=target) + throw


# Either test has two counts: `stealth`, and `any_above_one`, which is false on all ones.


@lru_cache(maxsize=4096)
def success_test(dice: int, target: int, karma: int) -> so.Counts:
    """`stealth` is the number of successes, after any rerolls bought with Karma."""
    test = so.count([DIE] * dice, stealth=so.bind(reaches, target), any_above_one=ANY_ABOVE_ONE)
    for _ in range(karma):
        test = test.then_add(reroll_failures, dice, target)
    return test


def open_test(dice: int) -> so.Counts:
    """`stealth` is the highest die."""
    return so.count([DIE] * dice, stealth=so.highest_of(), any_above_one=ANY_ABOVE_ONE)


def reroll_failures(stealth: int, any_above_one: int, dice: int, target: int) -> so.Counts:
    """The further successes from one reroll. Nothing is rerolled after all ones."""
    return successes(dice - stealth if any_above_one else 0, target)


@lru_cache(maxsize=4096)
def successes(dice: int, target: int) -> so.Counts:
    """The successes of some rerolled dice."""
    return so.count([DIE] * dice, stealth=so.bind(reaches, target))


def reaches(face: Any, target: int) -> Any:
    """Whether a die is a success."""
    return face >= target


ANY_ABOVE_ONE = so.highest_of(lambda face: face > 1)


def perception_target(stealth: Any, any_above_one: Any, added: int) -> Any:
    """The observers' target number. On all ones the sneak is NEVER hidden, whatever they roll."""
    return np.where(any_above_one, np.maximum(stealth + added, LOWEST_TARGET), so.NEVER)


def read(result: Result, exceptional_at: int) -> Any:
    """A high Stealth result is exceptional, and all ones is dramatic."""
    return result.degree(
        exceptional=result.stealth >= exceptional_at, dramatic=result.any_above_one == 0
    )


so.add_system(
    "shadowrun",
    Sneak,
    title="Shadowrun 3",
    tiers=(1, 2, 4, 6, 9),
    conditions={"poor": {"terrain": "open_area"}, "good": {"cover": "partial"}},
    place=2,
    compared=True,
)
