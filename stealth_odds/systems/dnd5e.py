"""Dungeons & Dragons 5e, 2014 and 2024 rules: Stealth against passive or rolled Perception."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

import numpy as np

import stealth_odds as so

D20, TEN = so.d(20), so.constant(10)
D20S = {0: D20, 1: so.highest(D20, D20), -1: so.lowest(D20, D20)}  # by advantage less disadvantage
RATINGS = (-5, 17)  # from the lowest ability score, to a score of 20 with expertise at level 17
PASSIVE_BASE, PASSIVE_ADVANTAGE = 10, 5
_BASE = 21  # in which any face of a d20 is one digit
HIDE_DC = 15  # of the Hide action, in 2024
OF_THE_OBSERVERS = {
    "observers",
    "passive_perception",
    "observer_modifier",
    "observer_advantage",
    "observer_disadvantage",
}


def reaching_hide_dc(natural: Any, total: Any) -> Any:
    """A total below the Hide action's DC loses, whoever is watching."""
    return np.where(total >= HIDE_DC, total, so.NEVER)


def read_2024(result: so.Result, margin: int) -> Any:
    """The margin is over the best observer or the Hide action's DC, whichever is higher."""
    lead = result.total - np.maximum(result.best, HIDE_DC)
    return result.degree(exceptional=lead >= margin, dramatic=lead <= -margin)


class HeroicInspiration(so.Spend):
    """The 2024 rule: one d20 is thrown again after it is seen, and the new face stands.

    Of two dice, the lower is always the better one to throw again.
    """

    def dice_seen(self, check: Any) -> so.Counts | None:
        usual = check.die(check.net_advantage()) if isinstance(check, Stealth) else None
        if usual is None or check.contest().dice()[0] is not usual:
            raise so.InputError(
                f"Heroic Inspiration rerolls one of 5e's d20s, but {check.name} throws other dice. "
                "Say what its points buy, with spends or own_spends()."
            )
        # With disadvantage, what a new face is worth depends on the higher die too.
        return _lower_of(check.die(), check.die()) if check.net_advantage() < 0 else None

    def again(self, check: Any, throw: Mapping[str, int]) -> so.Roll | so.Counts:
        if check.net_advantage() < 0:
            return _lower_of(throw["higher"], check.die())
        die: so.Roll = check.die()
        return so.highest(throw["natural"], die) if check.net_advantage() else die


def _lower_of(one: so.Roll | int, other: so.Roll) -> so.Counts:
    """Two d20s, of which the lower is the `natural` roll and the `higher` is remembered."""
    both = _BASE * one + other  # the two faces, as the digits of one number
    return so.count([both], natural=_lower_face, higher=_higher_face)


def _lower_face(both: Any) -> Any:
    return np.minimum(both // _BASE, both % _BASE)


def _higher_face(both: Any) -> Any:
    return np.maximum(both // _BASE, both % _BASE)


class Stealth(so.Opposed, name="dnd5e.stealth", title="Sneaking"):
    """One Stealth check against every observer's Perception.

    Example:
        >>> check = so.dnd5e.Stealth(skill=5, passive_perception=14)
        >>> round(check.odds().hidden, 4)
        0.6
    """

    skill: int = so.rule("The Stealth bonus.", playable=RATINGS)
    observers: so.Several[int] | None = so.rule(
        "Each observer's Perception bonus, such as +4.", None, fewest=1, playable=RATINGS
    )
    passive_perception: so.Several[int] | None = so.rule(
        "Each observer's passive Perception, such as a stat block's 14, instead of the bonus.",
        None,
        fewest=1,
        playable=(PASSIVE_BASE + RATINGS[0], PASSIVE_BASE + RATINGS[1]),
        instead_of="observers",
        label="guard's passive Perception",
        phrase="a passive Perception of {}",
    )
    passive: bool = so.rule(
        "Observers count 10 and do not roll, in a roll-off too.", True, label="passive guards"
    )
    advantage: bool = so.rule("Keep the higher of two d20s.", False, label="advantage")
    disadvantage: bool = so.rule(
        "Keep the lower of two d20s. It cancels advantage.", False, label="disadvantage"
    )
    reliable_talent: bool = so.rule(
        "The kept die counts as at least 10.", False, label="Reliable Talent"
    )
    pass_without_trace: bool = so.rule("The spell: +10.", False, label="Pass without Trace")
    modifier: int = so.rule("Added to the Stealth check.", 0)
    observer_modifier: int = so.rule("Added to each observer's Perception.", 0)
    observer_advantage: bool = so.rule(
        "Observers keep the higher d20, or if passive add 5.",
        False,
        label="advantage for the guards",
    )
    observer_disadvantage: bool = so.rule(
        "Observers keep the lower d20, or if passive lose 5. It cancels their advantage.",
        False,
        label="disadvantage for the guards",
    )
    edition: Literal[2014, 2024] = so.rule(
        "In 2024, hiding also needs a 15, an observer who rolls wins a tie, and Inspiration "
        "rerolls a d20.",
        2014,
        variant=True,
        label="edition",
        phrase="the {} rules",
        shared=True,
    )
    ties: so.Ties = so.ruling(
        "Who wins on equal totals. By default, the sneak stays hidden.", "sneak"
    )
    margin: int = so.convention(
        "Winning or losing by this much is exceptional or dramatic.",
        10,
        low=1,
        label="margin for an exceptional or dramatic result",
        phrase="a margin of {} for a degree",
    )

    game_title = "D&D 5e"
    point_name = "Inspiration point"
    default_sees = "own_roll"
    notes = [
        so.Note(
            "ruling",
            'A whole party must stay hidden, unless group is "half", which is 5e\'s group check.',
            only_with="party",
        ),
        so.Note(
            "convention",
            "Ability checks have no degrees, so they go by margin.",
            (so.Degree.DRAMATIC_FAILURE, so.Degree.EXCEPTIONAL),
        ),
    ]
    outcome_names = {
        so.Degree.DRAMATIC_FAILURE: "noticed at once",
        so.Degree.FAILURE: "noticed",
        so.Degree.SUCCESS: "unnoticed",
        so.Degree.EXCEPTIONAL: "unnoticed with ease",
    }

    def net_advantage(self) -> int:
        """1 with advantage, -1 with disadvantage, and 0 with both or neither."""
        return self.advantage - self.disadvantage

    def die(self, net_advantage: int = 0) -> so.Roll:
        """One d20, or the kept one of two, as it counts after any Reliable Talent."""
        die = D20S[net_advantage]
        return die.map(np.maximum, 10) if self.reliable_talent else die

    def contest(self) -> so.Contest:
        die = self.die(self.net_advantage())
        perception = TEN if self.passive else D20S[self._observers_advantage]
        contest = so.Contest(
            sneak=die + (self.skill + self.modifier + 10 * self.pass_without_trace),
            observers=[perception + bonus for bonus in self._perception_bonuses],
            ties=self._tie_rule,
            read=so.by_margin(self.margin),
        )
        if self.edition == 2024:
            return contest.replace(score=reaching_hide_dc, read=so.bind(read_2024, self.margin))
        return contest

    def goal_in_words(self, varied: Collection[str] = ()) -> str:
        if "passive" in varied:
            return "Perception is the observers' bonus plus 10 if passive, or else plus a d20"
        verb = "match" if self._tie_rule == "sneak" else "beat"
        if "ties" in varied or ("edition" in varied and not self.passive):
            verb = "win against"
        goal = f"{verb} {self._perception_in_words(varied)}"
        if self.edition == 2024 and "edition" not in varied:
            goal = f"reach {HIDE_DC} and {goal}"
        return f"the sneak must {goal}"

    def _perception_in_words(self, varied: Collection[str]) -> str:
        best = max(self._perception_bonuses)
        if not OF_THE_OBSERVERS.intersection(varied):
            if self.passive:
                return f"passive Perception {PASSIVE_BASE + best}"
            return f"a Perception roll of d20{best:+}"
        if not self.passive:
            return "each observer's Perception roll"
        if "passive_perception" in varied or (self.observers is None and "observers" not in varied):
            return "the best passive Perception"
        return f"passive Perception, which is {PASSIVE_BASE} plus the observer's bonus"

    @property
    def _observers_advantage(self) -> int:
        """1 with advantage, -1 with disadvantage, and 0 with both or neither."""
        return self.observer_advantage - self.observer_disadvantage

    @property
    def _perception_bonuses(self) -> list[int]:
        """What each observer adds to 10, or to a d20."""
        scores: Any = self.passive_perception
        bonuses: Any = self.observers or [score - PASSIVE_BASE for score in scores]
        for_advantage = PASSIVE_ADVANTAGE * self._observers_advantage if self.passive else 0
        return [bonus + self.observer_modifier + for_advantage for bonus in bonuses]

    @property
    def _tie_rule(self) -> so.Ties:
        """In 2024 the sneak's total is the DC of a Perception check, and meeting a DC succeeds."""
        return "observer" if self.edition == 2024 and not self.passive else self.ties

    def own_spends(self) -> list[so.Spend]:
        if self.edition == 2024:
            return [HeroicInspiration(name="reroll a d20")]
        return [so.Boost({"advantage": True}, name="use Inspiration")]


so.add_system(
    "dnd5e",
    Stealth,
    title="D&D 5e",
    tiers=(0, 2, 5, 9, 13),
    conditions={"poor": {"disadvantage": True}, "good": {"advantage": True}},
    place=5,
)
