"""The search behind `tune`: which combinations of changes meet every goal, or come nearest."""

from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from stealth_odds import limits
from stealth_odds.analysis.evaluation.evaluate import HIDDEN
from stealth_odds.analysis.evaluation.evaluator import BATCH, odds_or_errors
from stealth_odds.analysis.evaluation.probes import Skipped, probe
from stealth_odds.analysis.tuning.goals import Goal
from stealth_odds.analysis.tuning.rule_changes import Reach, RuleChange, Tunable, changed_check
from stealth_odds.analysis.varying.playable import removes_the_risk
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.dice.grouping import Floats
from stealth_odds.errors import InputError
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.progress import Update, progress
from stealth_odds.words import listing, plural

Changes = tuple[RuleChange, ...]
Build = Callable[[Sequence[Goal], int, Changes], Challenge]

_NEAREST = 3  # misses to name when nothing fits
_GUARDS_PAIRED = 4  # a heist has dozens of changes to guards, too many to try in every pair
_EXECUTOR_BATCH = 16 * BATCH  # changed checks to make at once, to keep an executor busy


class Combination(NamedTuple):
    """Some changes made together, and each goal's chance after them."""

    changes: Changes
    chances: Floats

    @property
    def odds_key(self) -> bytes:
        """The same for any two combinations whose chances differ by float noise at most."""
        return self.chances.round(SURE_DIGITS).tobytes()

    @property
    def reach(self) -> Reach:
        """The last in order of what its changes alter."""
        return _reach(self.changes)

    def __str__(self) -> str:
        return _in_words(self.changes)


class SearchResult(NamedTuple):
    """What a search found."""

    fits: list[Combination]  # the smallest first
    nearest: list[Combination]  # the nearest misses, if nothing fits
    now: Combination  # the rules as they stand
    tried: int
    skipped: list[Skipped]


def require_searchable(sizes: Sequence[int], most: int, goals: int) -> None:
    """Refuses a search of up to `most` parameters at a time, each with so many other values."""
    by_changes = [1] + [0] * min(most, len(sizes))
    for size in sizes:
        for changes in range(len(by_changes) - 1, 0, -1):
            by_changes[changes] += by_changes[changes - 1] * size
    if sum(by_changes) * goals > limits.CELLS:
        raise InputError(
            f"{sum(by_changes):,} combinations for {plural(goals, 'goal')} are too many to try: "
            f"the limit is {limits.CELLS:,} chances in all. Try fewer values, or allow fewer "
            "changes at a time."
        )


class Search:
    """Tries every combination of up to `most` changes.

    Args:
        goals: What each combination must meet.
        tunables: The parameters that may change.
        most: How many of them may change at once.
        suggested: Whether the changes are our own suggestions. If so, more changes at a time are
            tried only while no change to the rules fits, and a combination is left out if fewer
            changes do as well, or if it leaves nothing to fail.
        executor: Where to work out the odds.
        build: Makes one goal's check after some changes.
    """

    def __init__(
        self,
        goals: Sequence[Goal],
        tunables: Sequence[Tunable],
        most: int,
        *,
        suggested: bool = False,
        executor: Executor | None = None,
        build: Build = changed_check,
    ) -> None:
        require_searchable([len(each.changes) for each in tunables], most, len(goals))
        self.goals, self.tunables, self.most = goals, tunables, most
        self.suggested, self.executor, self.build = suggested, executor, build
        self._skipped = [each for tunable in tunables for each in tunable.skipped]
        # Goals that have the same check share its odds, which are kept by the changes made to it.
        checks = list(dict.fromkeys(goal.check for goal in goals))
        found = odds_or_errors(checks, len(checks), executor, strict=True)
        by_check: dict[Challenge, dict[Changes, Floats]] = {
            check: {(): np.append(odds, [found.means[name][row] for name in check.mean_figures])}
            for row, (check, odds) in enumerate(zip(checks, found.odds, strict=True))
        }
        self._odds = [by_check[goal.check] for goal in goals]

    def run(self) -> SearchResult:
        """The combinations that fit, or else those that come nearest."""
        (now,) = self._completed([()])
        if self.suggested and not self._miss(now):
            return SearchResult([now], [], now, 1, [])
        tried: list[Changes] = []
        misses = np.zeros(0)  # the furthest that each is known to be outside a goal
        counts = range(min(self.most, len(self.tunables)) + 1)
        for some in [[count] for count in counts] if self.suggested else [counts]:
            more = list(self._combinations(some, _guards_left_unpaired(tried, misses)))
            tried, misses = tried + more, np.append(misses, self._least_misses(more, now))
            if any(_reach(tried[at]) < Reach.CIRCUMSTANCE for at in np.flatnonzero(misses == 0)):
                break
        fitting = [tried[each] for each in np.flatnonzero(misses == 0)]
        fits = sorted(self._completed(fitting), key=self._rank)
        if self.suggested:
            fits = _without_needless_changes(fits)
        nearest = [] if fits else self._nearest(tried, misses)
        # That the rules forbid one of our own suggestions is of no interest.
        skipped = [each for each in self._skipped if not (self.suggested and each.forbidden)]
        return SearchResult(fits, nearest, now, len(tried), skipped)

    def loot(self, index: int, combination: Combination) -> float | None:
        """The mean loot that belongs beside one goal's chance, if its heist has any."""
        goal = self.goals[index]
        if not goal.check.most_loot or goal.chance == "loot":
            return None
        return float(self._chances(index, [combination.changes], figure="loot")[0])

    def text(self, index: int, combination: Combination) -> str:
        """One goal's figure after some changes, with any loot: "87.52% with 415.62 loot"."""
        text, loot = (
            self.goals[index].text(combination.chances[index]),
            self.loot(index, combination),
        )
        return text if loot is None else f"{text} with {loot:,.2f} loot"

    def _least_misses(self, tried: list[Changes], now: Combination) -> Floats:
        """Works out each goal only for the combinations that have met the goals before it."""
        misses = np.zeros(len(tried))
        worst_first = np.argsort(-self._misses(now), kind="stable")
        with progress("Trying changes", len(tried) * len(self.goals)) as advance:
            for index in worst_first.tolist():
                left = np.flatnonzero(misses == 0)
                chances = self._chances(index, [tried[each] for each in left], advance)
                misses[left] = self.goals[index].distance_outside(chances)
                advance(len(tried) - len(left))
        return misses

    def _combinations(
        self, counts: Sequence[int], left_out: Container[RuleChange]
    ) -> Iterator[Changes]:
        kept = ([x for x in each.changes if x not in left_out] for each in self.tunables)
        options = list(filter(None, kept))
        for count in counts:
            for chosen in combinations(options, count):
                names = {"", *(changes[0].name for changes in chosen)}
                usable = [[each for each in some if each.only_with in names] for some in chosen]
                yield from product(*usable)

    def _nearest(self, tried: list[Changes], at_least: Floats) -> list[Combination]:
        """The nearest misses with different odds. `at_least` bounds each one's miss from below."""
        order = [each for each in np.argsort(at_least, kind="stable") if at_least[each] < np.inf]
        nearest: list[Combination] = []
        for start in range(0, len(order), BATCH):
            gap = at_least[order[start]] - self._miss(nearest[-1]) if nearest else 0
            if len(nearest) == _NEAREST and round(gap, SURE_DIGITS) > 0:
                break
            batch = self._completed([tried[each] for each in order[start : start + BATCH]])
            possible = [each for each in nearest + batch if self._miss(each) < np.inf]
            possible.sort(key=lambda each: (round(self._miss(each), SURE_DIGITS), self._rank(each)))
            distinct: dict[bytes, Combination] = {}
            for each in possible:
                distinct.setdefault(each.odds_key, each)
            nearest = list(distinct.values())[:_NEAREST]
        return nearest

    def _misses(self, combination: Combination) -> Floats:
        pairs = zip(self.goals, combination.chances, strict=True)
        return np.array([goal.distance_outside(chance) for goal, chance in pairs])

    def _miss(self, combination: Combination) -> float:
        return float(self._misses(combination).max())

    def _rank(self, combination: Combination) -> tuple[float, ...]:
        """The fewest changes, then the smallest steps, then the most room within the goals.

        Of our own suggestions, circumstances come last, and the order of `Reach` settles equals.
        """
        changes, chances = combination
        room = min(
            min(chance - goal.low, goal.high - chance) / goal.scale
            for goal, chance in zip(self.goals, chances.tolist(), strict=True)
        )
        reach = combination.reach if self.suggested else Reach.RULES
        return (
            reach >= Reach.CIRCUMSTANCE,
            len(changes),
            reach is Reach.PURCHASE,
            round(sum(change.steps for change in changes), SURE_DIGITS),
            reach,
            -round(room, SURE_DIGITS),
        )

    def _completed(self, tried: list[Changes]) -> list[Combination]:
        chances = np.column_stack([self._chances(index, tried) for index in range(len(self.goals))])
        return list(map(Combination, tried, chances))

    def _chances(
        self,
        index: int,
        tried: list[Changes],
        advance: Update = lambda done: None,
        figure: str = "",
    ) -> Floats:
        """One goal's figure, or another, after each combination. It is NaN where there is none."""
        goal, known = self.goals[index], self._odds[index]
        own = [tuple([each for each in changes if index in each.settings]) for changes in tried]
        new = [changes for changes in dict.fromkeys(own) if changes not in known]
        size = BATCH if self.executor is None else _EXECUTOR_BATCH
        advance(0)  # listing a large search takes seconds, which say nothing of the time left
        for start in range(0, len(new), size):
            self._work_out(index, new[start : start + size], advance)
        advance(len(own) - len(new))
        column = (*CHANCES, *goal.check.mean_figures).index(figure or goal.chance)
        return np.array([known[changes][column] for changes in own], float)

    def _work_out(self, index: int, new: list[Changes], advance: Update) -> None:
        known, build = self._odds[index], partial(self.build, self.goals, index)
        wanted = {goal.chance for goal in self.goals}
        tried = probe(new, build, _in_words, self.executor, wanted)
        before = self.goals[index].check, known[()][HIDDEN]
        known |= dict.fromkeys(new, np.full_like(known[()], np.nan))
        for changes, check, odds in zip(tried.values, tried.checks, tried.rows, strict=True):
            if not (self.suggested and removes_the_risk(*before, check, odds[HIDDEN])):
                known[changes] = odds
        self._skipped += tried.skipped
        advance(len(new))


def _without_needless_changes(fits: list[Combination]) -> list[Combination]:
    """Leaves out a fit if part of it is enough, or if fewer changes give the very same chances."""
    enough = {fit.changes for fit in fits}
    fewest: dict[tuple[bytes, bool], int] = {}  # a circumstance never stands in for a rule
    kept = []
    for fit in fits:  # among rules, and among circumstances, the fewest changes come first
        count = len(fit.changes)
        parts = (part for size in range(count) for part in combinations(fit.changes, size))
        key = fit.odds_key, fit.reach >= Reach.CIRCUMSTANCE
        if fewest.setdefault(key, count) == count and enough.isdisjoint(parts):
            kept.append(fit)
    return kept


def _guards_left_unpaired(tried: list[Changes], misses: Floats) -> set[RuleChange]:
    """The changes to a stage's guards that were tried alone, but for those that came nearest."""
    alone = [tried[at][0] for at in np.argsort(misses, kind="stable") if len(tried[at]) == 1]
    return set([each for each in alone if each.reach is Reach.GUARDS][_GUARDS_PAIRED:])


def _reach(changes: Changes) -> Reach:
    return max((change.reach for change in changes), default=Reach.HEIST)


def _in_words(changes: Changes) -> str:
    return listing(change.words for change in changes) or "the rules as they stand"
