"""Columns for what a game says beyond the four degrees: its named outcomes, and its marks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import cast

import numpy as np

from stealth_odds.analysis.evaluation.evaluator import batches_of, outcomes_or_errors
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import in_own_words
from stealth_odds.dice.distribution import share
from stealth_odds.dice.exact import Exact
from stealth_odds.dice.exact.together import Group, in_groups
from stealth_odds.dice.functions import is_ours
from stealth_odds.dice.grouping import Floats
from stealth_odds.dice.outcomes import DEGREES, Outcome, as_outcome
from stealth_odds.dice.target_contest import TargetContest
from stealth_odds.errors import TooLargeError
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.many import solutions_of
from stealth_odds.progress import progress

OUTCOME, MARK = "outcome: ", "mark: "  # what a column's name has before the game's own word
MOST_ROWS_IN_DETAIL = 200  # what a `TargetContest`'s observers perceive is worked out row by row


def is_named_chance(column: str) -> bool:
    """Whether a column is the chance of a named outcome or of a mark."""
    return column.startswith((OUTCOME, MARK))


def games_word(column: str) -> str:
    """An outcome's or a mark's own name, from its column's. Any other column keeps its name."""
    return column.partition(": ")[2] if is_named_chance(column) else column


def named_chances(checks: Iterable[Challenge], count: int, *, alike: bool) -> dict[str, Floats]:
    """A column for each mark of `count` checks, and for each outcome that shares its degree.

    A cell is NaN where the check cannot tell. Checks that are `alike` are of one rule and alarm.
    """
    waiting = iter(checks)
    first = next(waiting)
    if alike and _has_only_degrees(first):
        return {}
    in_detail = count <= MOST_ROWS_IN_DETAIL
    chances: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(count))
    wanted: set[str] = set()  # the others say no more than a degree does
    is_known, engine, done = np.zeros(count, bool), Exact(), 0
    with progress("Working out outcomes", count) as advance:
        for batch in batches_of(chain([first], waiting)):
            for places, occurring in _outcomes(batch, engine, in_detail):
                rows = [done + place for place in places]
                wanted.update(_columns_wanted(batch[places[0]], occurring))
                is_known[rows] = True
                for name, column in _by_column(occurring):
                    chances[name][rows] = column
            done += len(batch)
            advance(len(batch))
    return {name: np.where(is_known, chances[name], np.nan) for name in sorted(wanted)}


def _has_only_degrees(check: Challenge) -> bool:
    """Whether no check like it needs a column. A user's rule in Python may have one undeclared."""
    if not is_ours(check.base_check) or check.degrees_that_apply() != DEGREES:
        return False
    return not [*_columns_wanted(check, ()), *_columns_wanted(check.base_check, ())]


def _outcomes(
    checks: Sequence[Challenge], engine: Exact, in_detail: bool
) -> Iterator[tuple[list[int], dict[Outcome, Floats]]]:
    """The places of some checks, and the weights of their outcomes, group by group.

    A check is left out if it only passes or fails, or if its outcomes take too long to work out.
    """
    by_names: defaultdict[object, list[int]] = defaultdict(list)
    for place, check in enumerate(checks):
        by_names[type(check.base_check), *check.named_outcomes().items()].append(place)
    for places in by_names.values():
        first = checks[places[0]]
        if first.degrees_that_apply() != DEGREES or (not in_detail and _is_slow_in_detail(first)):
            continue
        for rows, found in _groups([checks[each] for each in places], engine, in_detail):
            if isinstance(found, TooLargeError):
                continue
            if isinstance(found, Exception):
                raise found
            by_code = zip(found.outcomes.tolist(), found.weights.T, strict=True)
            occurring = in_own_words(first, (each for each in by_code if each[1].any()))
            yield [places[row] for row in rows], occurring


def _groups(checks: Sequence[Challenge], engine: Exact, in_detail: bool) -> Iterator[Group]:
    """How some checks of one kind end. Heists share their work in a way of their own."""
    if not checks[0].stage_checks:
        yield from outcomes_or_errors(
            checks, lambda check: check.detailed_roll() if in_detail else check.resolve(), engine
        )
        return
    for row, found in solutions_of(dict(enumerate(cast(Sequence[Heist], checks)))):
        if isinstance(found, Exception):
            yield [row], found
        else:  # an engine would hold on to every solution
            yield from in_groups({row: found}, Exact(), degrees_only=False)


def _is_slow_in_detail(check: Challenge) -> bool:
    return check.base_check.in_scenes and isinstance(check.base_check.resolve(), TargetContest)


def _columns_wanted(check: Challenge, occurring: Iterable[Outcome]) -> Iterator[str]:
    """Those that a check names are wanted even if they never occur, so that columns stay put."""
    named = {(as_outcome(code).degree, name) for code, name in check.named_outcomes().items()}
    named |= {(each.degree, each.name) for each in occurring}
    sharing = Counter(degree for degree, _ in named)
    yield from (OUTCOME + name for degree, name in named if sharing[degree] > 1)
    yield from (MARK + name for name in check.named_marks())
    yield from (MARK + name for each in occurring for name in each.marks)


def _by_column(weights: Mapping[Outcome, Floats]) -> Iterator[tuple[str, Floats]]:
    columns = {each: {OUTCOME + each.name, *(MARK + x for x in each.marks)} for each in weights}
    for name in set().union(*columns.values()):
        having = sum(weights[each] for each in weights if name in columns[each])
        lacking = sum(weights[each] for each in weights if name not in columns[each])
        yield name, share(having, lacking)
