"""Pathfinder 2e: Sneak against the best observer's Perception DC."""

from typing import Any

import numpy as np

import stealth_odds as so

D20 = so.d(20)
DEGREES = np.array(list(so.Degree), np.int64)  # worst first
COVER = {"none": 0, "standard": 2, "greater": 4}
RATINGS = (-5, 38)  # from untrained with the lowest attribute, to legendary at level 20


class Sneak(so.Opposed, name="pf2e.sneak", title="Sneaking"):
    """d20 + Stealth against a DC, in four degrees ten points apart.

    Example:
        >>> check = so.pf2e.Sneak(skill=7, observers=5)
        >>> round(check.odds().hidden, 4)
        0.65
    """

    skill: int = so.rule("The Stealth modifier.", playable=RATINGS)
    observers: so.Several[int] = so.rule(
        "Each observer's Perception modifier.", fewest=1, playable=RATINGS
    )
    cover: str = so.rule(
        "Added to the Stealth check.", "none", choices=COVER, label="cover", phrase="{} cover"
    )
    modifier: int = so.rule("Added to the Stealth check.", 0)
    observer_modifier: int = so.rule("Added to each observer's Perception DC.", 0)

    game_title = "Pathfinder 2e"
    point_name = "hero point"
    notes_on_spends = [so.Note("ruling", "Sneak is rolled in the open, not as a secret check.")]
    notes = [
        so.Note("ruling", "The sneak starts unseen, and with no cover is taken to be concealed."),
        so.Note(
            "convention",
            "A critical success is exceptional, though it hides no better than a success.",
            (so.Degree.EXCEPTIONAL,),
        ),
    ]
    outcome_names = {
        so.Degree.DRAMATIC_FAILURE: "observed",
        so.Degree.FAILURE: "position known",
        so.Degree.SUCCESS: "undetected",
        so.Degree.EXCEPTIONAL: "undetected (critical)",
    }

    def contest(self) -> so.Contest:
        return so.Contest(
            sneak=D20 + (self.skill + self.modifier + COVER[self.cover]),
            observers=10 + max(self.observers) + self.observer_modifier,
            ties="sneak",
            score=_highest_dc_passed,
            read=_read,
        )

    def own_spends(self) -> list[so.Spend]:
        return [so.Reroll()]


def _highest_dc_passed(natural: Any, total: Any) -> Any:
    """A 20 lifts any plain failure to a success, and a 1 keeps only a critical success."""
    return total + 9 * (natural == 20) - 10 * (natural == 1)


def _read(result: so.Result) -> Any:
    """Meeting the DC succeeds, and 10 either way is critical. A 20 or a 1 then moves one degree."""
    margin, natural = result.margin, result.natural
    place = (margin > -10) + (margin >= 0) + (margin >= 10)
    return DEGREES[np.clip(place + (natural == 20) - (natural == 1), 0, 3)]


so.add_system(
    "pf2e",
    Sneak,
    title="Pathfinder 2e",
    tiers=(0, 4, 7, 13, 20),
    conditions={"poor": {"modifier": -2}, "good": {"cover": "standard"}},
    place=6,
)
