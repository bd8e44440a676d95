"""Blades in the Dark: the highest of a few d6. Only the player rolls."""

from typing import Literal

import stealth_odds as so
from stealth_odds import Degree, Result

D6 = so.d(6)
PARTIAL = so.Outcome(Degree.SUCCESS, "partial success")


class Prowl(so.Opposed, name="blades.prowl", title="Prowling"):
    """An action roll with Prowl.

    Example:
        >>> round(so.blades.Prowl(skill=2).odds().hidden, 4)
        0.75
    """

    skill: int = so.rule("Dots in Prowl.", high=100, playable=(0, 4))
    modifier: int = so.rule(
        "Bonus dice, or dice lost.", 0, high=100, label="bonus dice", phrase="a modifier of {+}"
    )
    assist: bool = so.rule(
        "A teammate who is not rolling takes 1 stress to give +1 die.",
        False,
        prices=1,
        label="an assist",
    )
    position: Literal["controlled", "risky", "desperate"] = so.rule(
        "How bad failing is.", "risky", label="position", phrase="a {} position"
    )

    game_title = "Blades in the Dark"
    default_group = "any"  # a group action takes the best roll
    point_name = "stress point"
    notes_on_spends = [
        so.Note(
            "ruling",
            "Stress is spent only on pushing. Assists are left out, since who is free to help "
            "depends on the story.",
        )
    ]
    notes = [
        so.Note(
            "ruling",
            "The leader of a group action takes no stress for those who fail.",
            only_with="party",
        ),
        so.Note(
            "convention",
            "Failing from a desperate position is dramatic.",
            (Degree.DRAMATIC_FAILURE,),
        ),
    ]
    outcome_names = {
        Degree.DRAMATIC_FAILURE: "desperate failure",
        Degree.FAILURE: "bad outcome",
        Degree.SUCCESS: "full success",
        Degree.EXCEPTIONAL: "critical success",
    }
    finer_outcomes = [PARTIAL]

    def contest(self) -> so.Contest:
        size = self.skill + self.modifier + self.assist
        dice = [D6] * size if size > 0 else [so.lowest(D6, D6)]
        return so.Contest(
            sneak=so.count(dice, highest=so.highest_of(), sixes=is_six),
            score=highest_die,
            observers=4,
            ties="sneak",
            read=so.bind(read, self.position == "desperate"),
        )

    def own_spends(self) -> list[so.Spend]:
        return [so.Boost({"modifier": 1}, cost=2, name="push")]


def is_six(face: int) -> bool:
    """Two sixes make a critical success."""
    return face == 6


def highest_die(highest: int) -> int:
    """The highest die must show 4 or more."""
    return highest


def read(result: Result, desperate: bool) -> int:
    """The outcome of one roll."""
    if not result.hidden:
        return Degree.DRAMATIC_FAILURE if desperate else Degree.FAILURE
    if result.sixes >= 2:
        return Degree.EXCEPTIONAL
    return Degree.SUCCESS if result.highest == 6 else PARTIAL


so.add_system(
    "blades",
    Prowl,
    title="Blades in the Dark",
    tiers=(0, 1, 2, 3, 4),
    conditions={"poor": {"modifier": -1}, "good": {"modifier": 1}},
    place=7,
)
