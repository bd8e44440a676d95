"""What every table about a heist needs: a heist, and a summary of its odds."""

from collections.abc import Mapping

from stealth_odds.checks.challenge import Challenge
from stealth_odds.dice.distribution import share
from stealth_odds.dice.outcomes import Outcome, is_hidden
from stealth_odds.errors import InputError
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.run_outcomes import NO_FAILURE_STANDS
from stealth_odds.heists.skips import skipped_stages
from stealth_odds.heists.solution import Solution
from stealth_odds.words import amount, brief, listing, named, percent

_MOST_SKIPS = 3  # that a sentence names


def require_heist(given: object, analysis: str) -> Heist:
    """Refuses anything but a heist."""
    if isinstance(given, Heist):
        return given
    message = f"{analysis} takes a heist, not {brief(given)}."
    if isinstance(given, Challenge):
        message += ' To make it one, write so.Heist([so.Stage("yard", check)], points=1).'
    raise InputError(message)


def getting_away(solution: Solution, mark: str = "") -> float:
    """The chance that the crew gets away, or that it does so with a mark."""

    def counts(ending: Outcome) -> bool:
        return bool(is_hidden(ending)) and (not mark or mark in ending.marks)

    endings = solution.forecast.endings
    wanted = sum(endings[each] for each in endings if counts(each))
    return float(share(wanted, sum(endings[each] for each in endings if not counts(each))))


def heist_summary(heist: Heist, solution: Solution) -> str:
    """The chances of getting away, with and without a failure, and where points are no use."""
    habits = [] if plays_its_best(heist) else [play_in_words(heist)]
    given = listing([heist.points_in_words, f"the alarm at {heist.alarm}", *habits])
    hidden, clean = getting_away(solution), getting_away(solution, NO_FAILURE_STANDS)
    loot = with_loot(solution.loot if heist.most_loot else None)
    odds = f"With {given}, the crew gets away {percent(hidden)} of the time{loot}."
    unfailing = without_failing(heist, percent(clean)) if percent(clean) != percent(hidden) else ""
    skips = what_is_skipped(skipped_stages(solution.forecast))
    return " ".join(filter(None, [odds, unfailing, skips, heist.odds_remarks()]))


def without_failing(heist: Heist, chance: str) -> str:
    """A sentence on the runs with no failure left standing."""
    saved = " (a roll that spending saves has not failed)" if heist.total_points else ""
    return f"In {chance} of all runs it gets away without failing a roll{saved}."


def plays_its_best(heist: Heist) -> bool:
    """Whether the crew both spends and picks its way as well as it can."""
    return heist.spending == heist.routing == "best"


def play_in_words(heist: Heist) -> str:
    """How the crew plays, to follow "with": "the best play", or "eager spending"."""
    habits = [name for name in ("spending", "routing") if heist.value_of(name) != "best"]
    return listing(map(heist.setting_in_words, habits)) or "the best play"


def with_loot(loot: float | None) -> str:
    """What follows a chance of getting away, unless the heist has no loot."""
    return "" if loot is None else f", with {amount(loot)} loot on average"


def what_is_skipped(skipped: Mapping[str, float], who: str = "It") -> str:
    """A sentence on the stages that the crew goes past, if there are any."""
    often = sorted(skipped, key=lambda name: -skipped[name])[:_MOST_SKIPS]
    shares = [f"{named(name)} in {percent(skipped[name], 0)}" for name in often]
    return f"{who} chooses to skip {listing(shares)} of runs." if shares else ""
