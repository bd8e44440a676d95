"""World of Darkness, 2004 edition: pools of d10s, where 8 or more is a success."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

import numpy as np

import stealth_odds as so
from stealth_odds import Degree, InputError, Note, Result, Roll, limits, rule, ruling

TARGET = 8
EXCEPTIONAL_AT = 5
BOTCH = -1  # a chance die that shows 1: a dramatic failure, and worse than no successes
SNEAKS, OBSERVERS = (1, 10), (2, 10)  # a mortal has 1 to 5 in an Attribute, and 0 to 5 in a Skill
GEAR = {"athletic_shoes": 1, "nondescript_clothes": 1, "binoculars": 2, "extra_shadowers": 3}

GOOD_LOOK = so.Outcome(Degree.FAILURE, "subject gets a good look")
AT_EASE = so.Outcome(Degree.SUCCESS, "subject at ease")
KEEPS_UP = so.Outcome(Degree.SUCCESS)  # a plain success. Degree.SUCCESS would match AT_EASE too
# A half mile that ends in either of these is rolled again.
NOBODY_SUCCEEDS, TIE = so.Outcome(Degree.FAILURE, "no successes"), so.Outcome(Degree.FAILURE, "tie")


@lru_cache(maxsize=4096)
def dice_pool(dice: int, again: int | str = 10, rote: bool = False) -> Roll:
    """A pool's successes. A pool of none is the chance die, which alone can give BOTCH."""
    if dice <= 0:
        return so.d(10).then(_chance_die, rote)
    die = so.exploding(10, range(again, 11) if isinstance(again, int) else (), target=TARGET)
    return so.pool(dice, die.reroll(0) if rote else die)


def _chance_die(face: int, rote: bool) -> Roll | int:
    another = so.exploding(10, target=10)
    if face == 10:
        return another + 1
    if face == 1:
        return BOTCH
    return another if rote else 0


@lru_cache(maxsize=4096)
def successes(pool: Roll) -> Roll:
    """A pool's successes, with a dramatic failure as none."""
    return pool.map(np.maximum, 0)


class _Stealth(so.Check):
    """What goes into the sneak's pool."""

    skill: int = rule(
        "Dexterity + Stealth, or Wits + Stealth in a crowd.", high=limits.DICE, playable=SNEAKS
    )
    modifier: int = rule(
        "Dice added to the sneak's pool, as for equipment.",
        0,
        label="sneak's bonus dice",
        phrase="a modifier of {+}",
    )
    observer_modifier: int = rule(
        "Dice added to each observer's pool.",
        0,
        label="guards' bonus dice",
        phrase="a modifier of {+} for the guards",
    )
    again: int | str = rule(
        "The sneak's dice add another on this face or higher.",
        10,
        choices=(10, 9, 8, "none"),
        label="roll-again rule",
        phrase="{}",
        value_labels={10: "10-again", 9: "9-again", 8: "8-again", "none": "no rolling again"},
    )
    rote: bool = rule(
        "The sneak rolls each failed die of the first throw once more.",
        False,
        label="a rote action",
    )
    willpower: bool = rule(
        "The sneak spends Willpower: +3 dice.", False, prices=1, label="Willpower"
    )
    specialty: bool = rule("A specialty applies: +1 die.", False, label="a specialty")
    untrained: bool = rule(
        "The sneak has no Stealth: -1 die.", False, label="the untrained penalty"
    )

    game_title = "World of Darkness"
    point_name = "Willpower point"
    default_sees = "own_roll"
    has_total = False
    notes = [Note("ruling", "A 1 on a rote chance die's second throw is a plain failure.")]

    def sneak_dice(self) -> int:
        """The size of the sneak's pool."""
        return self.skill + self.modifier + 3 * self.willpower + self.specialty - self.untrained

    def observer_dice(self) -> list[int]:
        """The size of each observer's pool."""
        raise NotImplementedError

    def sneak_pool(self) -> Roll:
        """The sneak's successes, or BOTCH."""
        return dice_pool(self.sneak_dice(), self.again, self.rote)

    def own_spends(self) -> list[so.Spend]:
        return [so.Boost({"willpower": True}, name="spend Willpower")]

    def validate(self) -> None:
        if (dice := max([self.sneak_dice(), *self.observer_dice()])) > limits.DICE:
            raise InputError(
                f"skill or observers, with their modifiers, make a pool of {dice} dice. "
                f"The most is {limits.DICE}."
            )


class Sneak(_Stealth, so.Opposed, name="wod.sneak", title="Sneaking"):
    """Sneak past observers, or with none make the bare roll.

    Example:
        >>> check = so.wod.Sneak(skill=7, observers=[5, 4])
        >>> round(check.odds().hidden, 4)
        0.4244
    """

    observers: so.Several[int] = rule(
        "Each observer's Wits + Composure.", (), high=limits.DICE, playable=OBSERVERS
    )
    alert: bool = rule(
        "Alert observers must be beaten. Against others, one success is enough.",
        True,
        label="alert guards",
        shared=True,
    )
    ties: so.Ties = rule(
        "Who wins on equal successes above 0.", "observer", shared=True, variant=True
    )
    both_fail: Literal["hidden", "noticed"] = ruling(
        "What happens when nobody rolls a success. The game catches a failed sneak only on an "
        "observer's success.",
        "hidden",
        label="if nobody succeeds",
        phrase="a sneak who is {} if nobody succeeds",
    )

    notes = [
        *_Stealth.notes,
        Note("ruling", "An exceptional success gives nothing towards a later roll."),
    ]

    def observer_dice(self) -> list[int]:
        return [rating + self.observer_modifier for rating in self.observers]

    def validate(self) -> None:
        super().validate()
        if self.observer_modifier and not self.observers:
            raise InputError("observer_modifier has no effect without observers.")

    def contest(self) -> so.Contest:
        sneak = self.sneak_pool()
        if not self.observers:
            return so.Contest(sneak=sneak, observers=1, ties="sneak", read=_read_sneak)
        pools = [dice_pool(dice) for dice in self.observer_dice()]
        return so.Contest(
            sneak=sneak,
            observers=[pool.map(_observers_score) for pool in pools],
            ties=self.ties,
            score=so.bind(_sneaks_score, self.alert, self.both_fail == "hidden"),
            read=_read_sneak,
            roll_off=(successes(sneak), [successes(pool) for pool in pools]),
        )

    def sneak_roll(self) -> Roll:
        return successes(super().sneak_roll())

    def named_outcomes(self) -> dict[int, str]:
        if not self.observers:
            return {degree: str(degree) for degree in Degree}
        return {
            Degree.DRAMATIC_FAILURE: "draws attention",
            Degree.FAILURE: "noticed",
            Degree.SUCCESS: "unnoticed",
            Degree.EXCEPTIONAL: "perfect moment",
        }


def _observers_score(rolled: Any) -> Any:
    """An observer with no successes ranks below a sneak with none: `both_fail` settles that."""
    return np.where(rolled > 0, rolled, BOTCH)


def _sneaks_score(rolled: Any, total: Any, alert: bool, hidden_if_all_fail: bool) -> Any:
    """What the sneak opposes the observers with. Against unalert ones, any success wins."""
    with_successes = total if alert else so.ALWAYS
    with_none = np.where((rolled == 0) & hidden_if_all_fail, total, so.NEVER)
    return np.where(rolled > 0, with_successes, with_none)


def _read_sneak(result: Result) -> Any:
    rolled = result.natural
    return result.degree(exceptional=rolled >= EXCEPTIONAL_AT, dramatic=rolled == BOTCH)


class Shadow(_Stealth, name="wod.shadow", title="Shadowing"):
    """Follow a subject, with a contest for each half mile.

    Example:
        >>> check = so.wod.Shadow(skill=7, observers=5, miles=3)
        >>> round(check.odds().hidden, 4)
        0.2477
    """

    skill: int = rule("The shadow's Wits + Stealth.", high=limits.DICE, playable=SNEAKS)
    observers: so.Several[int] = rule(
        "The subject's Wits + Composure.",
        high=limits.DICE,
        playable=OBSERVERS,
        fewest=1,
        most=1,
        label="subject's rating",
    )
    miles: float = rule(
        "The length of the trip.",
        0.5,
        low=0,
        high=limits.LEGS // 2,
        step=0.5,
        label="distance in miles",
        phrase="{} mile(s) to go",
    )
    gear: so.Several[str] = rule(
        "The shadow's equipment, each adding dice.",
        (),
        choices=GEAR,
        label="equipment",
        phrase="{}",
    )
    unfamiliar_subject: bool = rule(
        "The shadow does not know the subject: -1 die.", False, label="an unfamiliar subject"
    )
    poor_visibility: int = rule(
        "Dice that the subject loses. Any at all costs the shadow 1.",
        0,
        low=0,
        high=3,
        label="penalty for visibility",
        phrase="a penalty of {} for visibility",
    )
    crowd: int = rule(
        "Dice that the subject loses to a crowd.",
        0,
        low=0,
        high=3,
        label="penalty for a crowd",
        phrase="a penalty of {} for a crowd",
    )
    gaudy_clothes: int = rule(
        "Dice that the shadow's clothes give the subject.",
        0,
        low=0,
        high=3,
        label="subject's bonus for loud clothes",
        phrase="a bonus of {} for loud clothes",
    )
    tipped_off: bool = rule(
        "The subject has been warned: +4 dice.", False, label="a subject who was warned"
    )

    notes = [
        *_Stealth.notes,
        Note("ruling", "There is a contest for every half mile, or part of one."),
        Note("ruling", "Perfect distance, or a subject's ease, lasts for the rest of the trip."),
        Note("ruling", "Options hold for the whole trip, so Willpower is spent on every roll."),
        Note("ruling", "The shadow's dramatic failure counts even if the subject has one too."),
        Note("ruling", "Equal successes are rolled again as often as it takes."),
    ]
    outcome_names = {
        Degree.DRAMATIC_FAILURE: "draws attention",
        Degree.FAILURE: "noticed",
        Degree.SUCCESS: "follows all the way",
        Degree.EXCEPTIONAL: "perfect distance",
    }
    finer_outcomes = [GOOD_LOOK, AT_EASE]
    marks = ["suspicion"]

    def sneak_dice(self) -> int:
        hindrances = self.unfamiliar_subject + (self.poor_visibility > 0)
        return super().sneak_dice() + sum(GEAR[item] for item in self.gear) - hindrances

    def observer_dice(self) -> list[int]:
        clues = self.gaudy_clothes + 4 * self.tipped_off - self.crowd - self.poor_visibility
        return [self.observers[0] + self.observer_modifier + clues]

    def half_miles(self) -> int:
        """There is a contest for each half mile, or part of one."""
        return math.ceil(2 * self.miles)

    def resolve(self) -> Roll:
        if not self.half_miles():
            return so.constant(Degree.SUCCESS)
        contest = so.combine(read_contest, self.sneak_pool(), dice_pool(*self.observer_dice()))
        # Equal successes are rolled again. At 0 and 0, nothing else happens.
        someone_succeeds = contest.reroll(NOBODY_SUCCEEDS, times=None)
        # A tie above 0 arouses suspicion, so it is kept, beside the later roll that settles it.
        until_settled = someone_succeeds.reroll(TIE, times=None)
        half_mile = so.combine(settle_a_tie, someone_succeeds, until_settled)
        return so.fold(walk_on, [half_mile] * self.half_miles())

    def sneak_roll(self) -> Roll:
        return successes(self.sneak_pool())

    def paid_rolls(self) -> int:
        return self.half_miles()

    def stages(self) -> Iterable[tuple[str, Roll]]:
        for done in range(1, self.half_miles() + 1):
            miles = min(done / 2, self.miles)
            yield f"{miles:g} mi", self.with_values({"miles": miles}).resolve()


def read_contest(shadow: int, subject: int) -> int:
    """One contest, from each side's successes. The steps are read in this order."""
    if shadow == BOTCH:
        return Degree.DRAMATIC_FAILURE
    if shadow > subject and shadow >= EXCEPTIONAL_AT:
        return Degree.EXCEPTIONAL  # for the whole trip
    if subject == BOTCH:
        return AT_EASE  # a success for the whole trip
    if shadow == subject:
        return TIE if shadow > 0 else NOBODY_SUCCEEDS
    if subject > shadow:
        return GOOD_LOOK if subject >= EXCEPTIONAL_AT else Degree.FAILURE
    return KEEPS_UP  # on to the next half mile


def settle_a_tie(first: so.Outcome, rolled_again: so.Outcome) -> so.Outcome:
    """A tie arouses suspicion, and the half mile is rolled again until it is settled."""
    return rolled_again.marked("suspicion") if first == TIE else first


def walk_on(so_far: so.Outcome, next_half_mile: so.Outcome) -> so.Outcome:
    """Only a plain win leads to the next half mile. Suspicion, once aroused, is remembered."""
    return next_half_mile.with_marks_of(so_far) if so_far == KEEPS_UP else so_far


so.add_system(
    "wod",
    Sneak,
    title="World of Darkness",
    introduction="the 2004 game",
    tiers=(2, 3, 5, 7, 10),
    conditions={"poor": {"modifier": -2}, "good": {"modifier": 2}},
    place=0,
    compared=True,
)
