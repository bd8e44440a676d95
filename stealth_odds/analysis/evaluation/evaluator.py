"""The one way to work out many checks exactly: each gets its odds, or the reason why not."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import CHANCES, chances
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.exact.batches import Batch
from stealth_odds.dice.exact.together import Group, in_groups
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import DEGREES
from stealth_odds.dice.roll import Roll
from stealth_odds.errors import CANNOT_COMPUTE, InputError
from stealth_odds.heists.figures import Figures
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.many import figures_of
from stealth_odds.jobs import in_order
from stealth_odds.progress import Update, progress

BATCH = 512  # checks that are held, and worked out, at once
_HEISTS_IN_A_JOB = 32  # enough to share much of their work, and few enough to keep workers busy
EVERY_FIGURE = (*CHANCES, *Heist.mean_figures)


class Evaluated(NamedTuple):
    """A row for each of some checks."""

    odds: Floats  # a column for each of CHANCES. A degree that does not apply is NaN
    cuts: Floats  # the most that was lost from endless tails
    errors: dict[int, Exception]  # by row, for each check that has no odds
    means: dict[str, Floats]  # a column for each of the checks' `mean_figures`


def odds_or_errors(
    checks: Iterable[Challenge],
    count: int,
    executor: Executor | None = None,
    strict: bool = False,
    wanted: Collection[str] = EVERY_FIGURE,
) -> Evaluated:
    """The odds of `count` checks. If `strict`, the first error is raised, and names its check.

    For a heist, `hidden` and `loot` always come. Its other figures, and its cut, take more work and
    may be NaN unless they are `wanted`.
    """
    whole, done = Evaluated(np.empty((count, len(CHANCES))), np.empty(count), {}, {}), 0
    with progress("Working out odds", count) as advance:
        parts: Iterable[Evaluated]
        if executor is None:
            engine = Exact()
            parts = (
                _evaluate(each, strict, wanted, engine, advance) for each in batches_of(checks)
            )
        else:
            jobs = ((each, strict, wanted) for each in batches_of(checks, _HEISTS_IN_A_JOB))
            parts = in_order(_evaluate, jobs, executor)
        for odds, cuts, errors, means in parts:
            whole.odds[done : done + len(odds)], whole.cuts[done : done + len(odds)] = odds, cuts
            whole.errors.update({done + row: error for row, error in errors.items()})
            for name, column in means.items():
                _column(whole.means, name, count)[done : done + len(odds)] = column
            done += len(odds)
            advance(0 if executor is None else len(odds))
    return whole


def batches_of(checks: Iterable[Challenge], heists: int = BATCH) -> Iterator[list[Challenge]]:
    """The checks in order, a batch at a time. A batch that starts with a heist has only so many."""
    waiting = iter(checks)
    for first in waiting:
        yield [first, *islice(waiting, (heists if first.stage_checks else BATCH) - 1)]


def outcomes_or_errors(
    checks: Sequence[Challenge],
    roll_of: Callable[[Challenge], Roll],
    engine: Exact,
    degrees_only: bool = False,
) -> Iterator[Group]:
    """Rows of checks that were worked out together, with how they end; or one, with its error."""
    rolls = {}
    for row, check in enumerate(checks):
        try:
            rolls[row] = roll_of(check)
        except CANNOT_COMPUTE as error:
            yield [row], error
    yield from in_groups(rolls, engine, degrees_only)


def absent_degrees(checks: Sequence[Challenge]) -> NDArray[np.bool_]:
    """For each check and each of CHANCES, whether it is a degree that does not apply."""
    absent = np.zeros((len(checks), len(CHANCES)), bool)
    for row, check in enumerate(checks):
        if len(applying := check.degrees_that_apply()) < len(DEGREES):
            absent[row, : len(DEGREES)] = [degree not in applying for degree in DEGREES]
    return absent


def _evaluate(
    checks: Sequence[Challenge],
    strict: bool,
    wanted: Collection[str],
    engine: Exact | None = None,
    advance: Update = lambda done: None,
) -> Evaluated:
    weights, cuts, errors = np.full((len(checks), len(DEGREES)), np.nan), np.zeros(len(checks)), {}
    means: dict[str, Floats] = {}
    of_heists: dict[int, Floats] = {}
    for rows, found in _worked_out(checks, wanted, engine or Exact()):
        if isinstance(found, list):
            for row, figures in zip(rows, found, strict=True):
                of_heists[row], cuts[row] = figures.chances, figures.cut
                for name in checks[row].mean_figures:
                    _column(means, name, len(checks))[row] = getattr(figures, name)
        elif not isinstance(found, Exception):
            weights[rows], cuts[rows] = found.weights, found.cuts
        elif strict:
            # An earlier one may fail, in a later group.
            _evaluate(checks[: rows[0]], strict, wanted, engine)
            if isinstance(found, InputError):
                raise found.arising_at(f"In {checks[rows[0]]!r}") from found
            raise found
        else:
            errors[rows[0]] = found.with_traceback(None)  # whose frames hold large arrays
        advance(len(rows))
    odds = chances(weights)
    for row, own in of_heists.items():
        odds[row] = own
    odds[absent_degrees(checks)] = np.nan
    return Evaluated(odds, cuts, errors, means)


def _worked_out(
    checks: Sequence[Challenge], wanted: Collection[str], engine: Exact
) -> Iterator[tuple[list[int], Batch | list[Figures] | Exception]]:
    """Rows with their degrees or their error. Heists share their work in a way of their own."""
    heists = {row: cast(Heist, check) for row, check in enumerate(checks) if check.stage_checks}
    others = [row for row in range(len(checks)) if row not in heists]
    groups = outcomes_or_errors(
        [checks[row] for row in others], lambda x: x.roll_for_degrees(), engine, degrees_only=True
    )
    for places, found in groups:
        yield [others[place] for place in places], found
    yield from figures_of(heists, wanted)


def _column(columns: dict[str, Floats], name: str, count: int) -> Floats:
    """One of some columns. A new one starts as NaN."""
    if name not in columns:
        columns[name] = np.full(count, np.nan)
    return columns[name]
