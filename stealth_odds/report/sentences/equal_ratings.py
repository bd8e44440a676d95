"""A better rating that is worth much only because it passes the guard's, as in a d100 game."""

from contextlib import suppress

from stealth_odds.analysis.varying.lookup import number_with, sneak_rating
from stealth_odds.analysis.varying.playable import step_to_better
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import System
from stealth_odds.errors import CANNOT_COMPUTE
from stealth_odds.float_noise import NOISE

_STEEPER = 3  # so many times the usual step is no usual step


def if_it_breaks_a_tie(system: System, tier: str) -> str:
    """A clause to follow what a step is worth at an even match, if other steps are worth far less.

    Those are the sneak's next step, and the same step against a guard who is a step worse.
    """
    better = step_to_better(system)

    def gain(check: Challenge) -> float:
        rating = sneak_rating(check)
        return rating.at(rating.moved(better)).odds().hidden - check.odds().hidden

    with suppress(*CANNOT_COMPUTE):  # as when there is no such rating
        even = system.encounter(tier, tier)
        sneak, guard = sneak_rating(even), number_with(even, Role.OBSERVERS)
        if guard is not None and guard.now == sneak.now:
            others = gain(sneak.at(sneak.moved(better))), gain(guard.at(guard.moved(-better)))
            if gain(even) > _STEEPER * max(map(abs, others)) + NOISE:
                usual = 100 * sum(others) / len(others)
                why = "because it breaks the tie between equal ratings"
                return f", {why} (otherwise about {usual:z.1f})"
    return ""
