"""The odds at every setting of a live page's controls.

A sweep stops at a combination that the rules forbid. A reader can move the controls to one, so
here it is a row with no odds, which says why.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from stealth_odds import limits
from stealth_odds.analysis.compare import (
    compare,
    comparison_column,
    encounter,
    left_out_notes,
    rating_columns,
    read_comparison,
)
from stealth_odds.analysis.evaluation.probes import Tried, probe
from stealth_odds.analysis.forks import with_ways_taken
from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.analysis.results.columns import (
    Column,
    Unit,
    as_column,
    parameter_column,
    with_gaps,
    worded_column,
)
from stealth_odds.analysis.results.costs import cost_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind, joined, make_result
from stealth_odds.analysis.sweep import sweep, sweep_summary
from stealth_odds.analysis.varying.axes import axis_columns, read_axis, sweep_axes
from stealth_odds.analysis.varying.fixed_values import hold_fixed
from stealth_odds.analysis.varying.heist_controls import Target, heist_controls
from stealth_odds.analysis.varying.playable_axes import GUARD_COUNTS, playable_axes, playable_tiers
from stealth_odds.analysis.varying.selection import crew_note, middle
from stealth_odds.checks.account import Account
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import NORMAL
from stealth_odds.checks.system_account import systems_account
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import CANNOT_COMPUTE, InputError

# No parameter has a space in its name, so these cannot clash with one.
GUARD_COUNT, GOAL, WHY_NO_ODDS = "guard count", "to stay hidden", "why no odds"

_FORBIDDEN = "The rules do not allow this combination."
_NO_EXACT_ODDS = "The exact odds of this combination cannot be worked out."

Axes = Mapping[str, Sequence[Any]]


class LiveGrid(NamedTuple):
    """A row for each setting, the value that each control should open on, and what is held."""

    result: AnalysisResult
    start: Mapping[str, Any]
    in_force: Account
    heist: Challenge | None = None  # if so, `in_force` has it whole, with what the controls change
    left_out: Sequence[str] = ()  # what matters to a heist too, but has no control


def check_grid(
    check: Challenge, given: Mapping[str, Any], target: Target | None = None
) -> LiveGrid:
    """A check, a scene or a heist over some axes. If none varies, over playable ones.

    A heist's then reach the `target` for its chance of getting away, if they can.
    """
    axes: dict[str, Any] = sweep_axes(check, given)
    if settings := {name: axes.pop(name)[0] for name in list(axes) if len(axes[name]) == 1}:
        check = hold_fixed(check.replace(**settings), settings, axes)
    if check.stage_checks:
        return _heist_grid(check, axes, target)
    guards = ""
    if not axes:
        axes = playable_axes(check)
        guards = _countable_guards(check, axes)
    start = {name: _as_on_axis(check, name, values) for name, values in axes.items()}
    in_force = check.settings_in_force(varied=axes)
    if not guards:
        return LiveGrid(_sweep_with_gaps(check, axes), start, in_force)
    count = len(check.value_of(guards))
    start |= {guards: check.value_of(guards)[0], GUARD_COUNT: count}
    counts = [
        each for each in sorted({*GUARD_COUNTS, count}) if each <= check.parameter(guards).most
    ]
    axes[guards] = [[np.ravel(each)[0]] * count for each in axes[guards] for count in counts]
    return LiveGrid(_with_guard_count(_sweep_with_gaps(check, axes), guards), start, in_force)


def comparison_grid(systems: Any, given: Mapping[str, Any]) -> LiveGrid:
    """Some systems over `compare`'s axes. If none varies, over tiers, guards and conditions."""
    chosen, axes = read_comparison(systems, **given)
    games, in_force = list(chosen.values()), systems_account(chosen.values())
    del axes["system"]
    start = {"skill": middle(games), "observers": middle(games), "conditions": NORMAL}
    if any(len(values) > 1 for values in axes.values()):
        return LiveGrid(_compare_with_gaps(games, axes, named=True), start, in_force)
    start = {name: values[0] for name, values in axes.items()}
    _compare_with_gaps(games, axes, named=True)  # which finds any mistake in the setting given
    playable = playable_tiers(games, start)
    axes |= {name: values for name, values in playable.items() if start[name] in values}
    watchers = [game.observer_parameter for game in games]
    if len(axes["observers"]) == 1 or not any(each and each.many for each in watchers):
        return LiveGrid(_compare_with_gaps(games, axes, named=False), start, in_force)
    axes["observers"] = [(tier,) * count for tier in axes["observers"] for count in GUARD_COUNTS]
    result = _with_guard_count(_compare_with_gaps(games, axes, named=False), "observers")
    return LiveGrid(result, start | {GUARD_COUNT: 1}, in_force)


def _heist_grid(heist: Challenge, given: Axes, target: Target | None) -> LiveGrid:
    axes, left_out = (given, []) if given else heist_controls(heist, target)
    start = {name: _as_on_axis(heist, name, values) for name, values in axes.items()}
    result = replace(_sweep_with_gaps(heist, axes), wanted={"hidden": target} if target else {})
    result = with_ways_taken(result, require_heist(heist, "share"), start)
    return LiveGrid(result, start, heist.settings_in_force(), heist, left_out)


def _require_within_limit(axes: Axes) -> None:
    if (cells := math.prod(map(len, axes.values()))) > limits.SHARED_CELLS:
        sizes = " x ".join(f"{len(each):,} {name}" for name, each in axes.items() if len(each) > 1)
        raise InputError(
            f"{sizes} make {cells:,} cells, and a live page holds {limits.SHARED_CELLS:,} at most. "
            "Give fewer values for one of them."
        )


def _sweep_with_gaps(check: Challenge, axes: Axes) -> AnalysisResult:
    _require_within_limit(axes)
    held: dict[str, list[Any]] = {}
    shown: dict[str, Any] = {}
    for name, values in axes.items():
        held[name], shown[name] = read_axis(check.parameter(name), values)
        # A value that is named twice has one place on its control.
        places = list({value: place for place, value in enumerate(held[name])}.values())
        held[name], shown[name] = (
            [each[at] for at in places] for each in (held[name], shown[name])
        )
    try:
        return sweep.result(check, **shown)
    except CANNOT_COMPUTE:
        tried = _try_each(held, check.with_values)
        if not tried.values:
            raise
    costs = cost_column(check, held, tried.checks)
    return make_result(
        Kind.SWEEP,
        joined(axis_columns(shown), _columns_with_gaps(tried, costs)),
        keys=shown,
        columns={name: parameter_column(check.parameter(name), check) for name in shown}
        | {WHY_NO_ODDS: Column(Unit.PROSE, WHY_NO_ODDS)},
        summary=sweep_summary(check, shown, bool(costs)),
        check=check,
    )


def _compare_with_gaps(games: list[Any], given: Axes, *, named: bool) -> AnalysisResult:
    """If the user `named` the values, one that no game can take is a mistake, as a misspelling."""
    chosen = {game.name: game for game in games}
    given = {name: list(dict.fromkeys(values)) for name, values in given.items()}
    axes = {"system": list(chosen), **given}
    _require_within_limit(axes)
    tried = _try_each(axes, lambda cell: encounter(chosen[cell.pop("system")], **cell))
    shape = [len(values) for values in axes.values()]
    used = [len(np.unique(each)) for each in np.unravel_index(np.array(tried.values, int), shape)]
    if not tried.values or (named and used != shape):
        compare.result(games, **given)  # type: ignore[arg-type]  # raises, and names the row
    goals = as_column([check.base_check.goal_in_words() or None for check in tried.checks])
    labels = axis_columns(axes)
    guards = [(chosen[labels["system"][row]], labels["observers"][row]) for row in tried.values]
    details = rating_columns(tried.checks, guards) | {GOAL: goals}
    return make_result(
        Kind.COMPARE,
        labels | _columns_with_gaps(tried, details),
        keys=axes,
        columns={name: comparison_column(name, values) for name, values in given.items()}
        | {name: Column(Unit.PROSE, name) for name in (GOAL, WHY_NO_ODDS)},
        caveats=[*left_out_notes(chosen, given["conditions"]), *map(crew_note, games)],
        systems=games,
    )


def _try_each(axes: Axes, build: Callable[[dict[str, Any]], Challenge]) -> Tried[int]:
    """The odds in each cell that has any. Cells go by their row's number."""
    cells = list(product(*axes.values()))
    return probe(range(len(cells)), lambda row: build(dict(zip(axes, cells[row], strict=True))))


def _columns_with_gaps(tried: Tried[int], others: Mapping[str, Any]) -> dict[str, Any]:
    """The `others` and the chances, with None in the rows that were skipped, and the reasons."""
    count = len(tried.values) + len(tried.skipped)
    found = {**others, **{name: with_gaps(each) for name, each in tried.figures.items()}}
    columns = {name: np.full(count, None, object) for name in [*found, WHY_NO_ODDS]}
    for name, cells in found.items():
        columns[name][tried.values] = cells
    for each in tried.skipped:
        columns[WHY_NO_ODDS][int(each.what)] = _FORBIDDEN if each.forbidden else _NO_EXACT_ODDS
    return {
        name: as_column(cells.tolist())
        for name, cells in columns.items()
        if name in CHANCES or any(cell is not None for cell in cells)
    }


def _as_on_axis(check: Challenge, name: str, values: Sequence[Any]) -> Any:
    """The check's own value as an axis shows it, or None if its stages differ in it."""
    held, shown = read_axis(check.parameter(name), values)
    try:
        return shown[held.index(check.value_of(name))]
    except ValueError:  # an InputError is one too
        return None


def _countable_guards(check: Challenge, axes: Axes) -> str:
    """The axis of the observers, if they are all alike, so that their number can have a control."""
    guards = check.base_check.parameter_with(Role.OBSERVERS)
    if guards is None or guards.name not in axes or not guards.many or guards.most < 2:
        return ""
    return guards.name if len(set(check.value_of(guards.name))) == 1 else ""


def _with_guard_count(result: AnalysisResult, guards: str) -> AnalysisResult:
    """The result with its lists of equal guards as two axes: their rating, and how many."""
    cells: dict[str, Any] = {}
    for name, values in result.cells.items():
        cells[name] = values
        if name == guards:
            cells[name], cells[GUARD_COUNT] = [each[0] for each in values], list(map(len, values))
    count = worded_column(Wording("number of guards", "{} guard(s)"))
    keys = [name for name in cells if name in (*result.keys, GUARD_COUNT)]
    return result.with_cells(cells, {GUARD_COUNT: count}, keys=keys)
