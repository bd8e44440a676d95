"""What a heist gives back: a check's odds, and also its loot, its rolls and how it ended."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from stealth_odds.checks.odds import (
    Estimate,
    HasOutcomes,
    Odds,
    degree_counts,
    in_own_words,
    interval,
    named_chances,
    require_confidence,
)
from stealth_odds.dice.grouping import distinct_rows
from stealth_odds.dice.outcomes import Outcome, as_outcome, is_hidden
from stealth_odds.dice.roll import Roll
from stealth_odds.dice.sampler import Sampler
from stealth_odds.heists.run_outcomes import Getaway, hauls_of
from stealth_odds.heists.skips import skipped_stages
from stealth_odds.heists.solution import Solution
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import percent, plural, spelling

_MOST_GETAWAYS = 8  # that are printed, each in its own row

Cells = tuple[str, ...]


class Run(NamedTuple):
    """How one sampled run went."""

    outcome: Outcome
    stage: str  # the last
    loot: int
    rolls: int


@dataclass(frozen=True, repr=False)
class _Takings:
    """The figures that only a heist has."""

    loot: float
    rolls: float
    getaways: Mapping[Getaway, float]
    has_loot: bool

    @property
    def hauls(self) -> dict[int, float]:
        """The chance of getting away with each amount of loot, from the least."""
        return hauls_of(self.getaways)

    def _with_takings(
        self,
        plain: list[Cells],
        mean: Callable[[str], Cells],
        chance: Callable[[float], Cells],
    ) -> list[Cells]:
        """A check's rows, with the loot beside `hidden`, and the other figures at its end."""
        hidden, *rest = plain
        rows = [hidden, *([("mean loot", *mean("loot"))] if self.has_loot else []), *rest]
        likeliest = sorted(self.getaways, key=lambda each: -self.getaways[each])
        shown, others = likeliest[:_MOST_GETAWAYS], likeliest[_MOST_GETAWAYS:]
        if len(likeliest) > 1:
            for each in sorted(shown, key=lambda each: -each.loot):
                haul = f", with {each.loot:,} loot" if self.has_loot else ""
                rows.append((f"gets away: {each.stage}{haul}", *chance(self.getaways[each])))
        if others:
            label = f"gets away: {plural(len(others), 'other way')}"
            rows.append((label, *chance(sum(self.getaways[each] for each in others))))
        return [*rows, ("mean rolls", *mean("rolls"))]


@suggests_keywords
@dataclass(frozen=True, repr=False)
class HeistOdds(_Takings, Odds):
    """A heist's exact odds. It has all that `Odds` has.

    Attributes:
        loot: The mean loot that is carried away. A crew that is caught has none.
        rolls: The mean number of rolls. A crew's counts once, and a skipped one not at all.
        getaways: The chance of getting away, by the last `stage` and the `loot`.
        hauls: The chance of getting away with each amount of loot.
        skipped: The chance that the crew goes past a stage, or leaves, rather than try it.
    """

    skipped: Mapping[str, float]
    endings: Mapping[Outcome, float] = field(compare=False)

    @staticmethod
    def of(heist: HasOutcomes, solution: Solution) -> "HeistOdds":
        """The odds that a solution gives."""
        found = solution.work_out()
        endings = in_own_words(heist, zip(found.outcomes.tolist(), found.weights, strict=True))
        return HeistOdds(
            heist,
            **named_chances(heist, degree_counts(endings)),
            error=found.cut,
            loot=solution.loot,
            rolls=solution.rolls,
            getaways=solution.getaways,
            has_loot=bool(solution.solver.stakes.most_loot),
            skipped=skipped_stages(solution.forecast),
            endings=endings,
        )

    @property
    def _weights(self) -> Mapping[Outcome, float]:
        return self.endings

    def _printed_rows(self, digits: int) -> list[Cells]:
        *rows, rolls = self._with_takings(
            super()._printed_rows(digits),
            lambda name: (f"{getattr(self, name):,.{digits}f}",),
            lambda chance: (percent(chance, digits),),
        )
        skips = [(f"skips: {name}", percent(each, digits)) for name, each in self.skipped.items()]
        return [*rows, *skips, rolls]


@dataclass(frozen=True, repr=False)
class HeistEstimate(_Takings, Estimate):
    """A heist's sampled odds. It has all that `Estimate` and `HeistOdds` have, as observed.

    Attributes:
        runs: How often each `Run` came up: its outcome, last stage, loot and number of rolls.
    """

    runs: Mapping[Run, int]

    @staticmethod
    def of(heist: HasOutcomes, runs: Mapping[Run, int], has_loot: bool) -> "HeistEstimate":
        """The estimate from how often each kind of run was seen."""
        outcomes, getaways = Counter[Outcome](), Counter[Getaway]()
        for run, count in runs.items():
            outcomes[run.outcome] += count
            if is_hidden(run.outcome):
                getaways[Getaway(run.stage, run.loot)] += count
        plain = Estimate.from_counts(heist, outcomes)
        return HeistEstimate(
            **vars(plain),
            loot=sum(run.loot * count for run, count in runs.items()) / plain.trials,
            rolls=sum(run.rolls * count for run, count in runs.items()) / plain.trials,
            getaways={each: count / plain.trials for each, count in getaways.items()},
            has_loot=has_loot,
            runs=runs,
        )

    def interval(self, name: str = "hidden", confidence: float = 0.95) -> tuple[float, float]:
        """A confidence interval for a chance or, by the normal curve, for `loot` or `rolls`."""
        if (figure := spelling(name)) not in ("loot", "rolls"):
            return super().interval(name, confidence)
        require_confidence(confidence)
        mean: float = getattr(self, figure)
        squares = sum((getattr(run, figure) - mean) ** 2 * n for run, n in self.runs.items())
        error = (
            math.sqrt(squares / (self.trials - 1) / self.trials) if self.trials > 1 else math.inf
        )
        margin = NormalDist().inv_cdf((1 + confidence) / 2) * error
        return max(mean - margin, 0.0), mean + margin

    def _printed_rows(self, digits: int) -> list[Cells]:
        def mean(name: str) -> Cells:
            between = " to ".join(f"{end:,.{digits}f}" for end in self.interval(name))
            return f"{getattr(self, name):,.{digits}f}", between

        def chance(rate: float) -> Cells:
            ends = interval(round(rate * self.trials), self.trials)
            between = " to ".join(percent(float(end), digits) for end in ends)
            return percent(rate, digits, sampled=True), between

        return self._with_takings(super()._printed_rows(digits), mean, chance)


def count_runs(solution: Roll, sampler: Sampler, times: int) -> Counter[Run]:
    """How often each kind of run comes up in so many."""
    assert isinstance(solution, Solution)
    runs, stages = solution.runs(sampler, times), solution.solver.steps.stages
    examples, kinds = distinct_rows(runs)
    counts = np.bincount(kinds.astype(np.intp, copy=False)).tolist()
    rows = zip(*(column[examples].tolist() for column in runs), counts, strict=True)
    return Counter(
        {
            Run(as_outcome(code), stages[place].stage.name, loot, rolls): count
            for code, place, loot, rolls, count in rows
        }
    )
