"""What one step in each parameter is worth."""

from typing import Any

import numpy as np

from stealth_odds.analysis.evaluation.evaluate import points_between
from stealth_odds.analysis.evaluation.figures import (
    Figures,
    change_in_mean,
    figure_text,
    goes_by_worth,
    read_figure,
    worth_columns,
    worth_of,
)
from stealth_odds.analysis.evaluation.probes import as_it_stands, probe, skipped_note
from stealth_odds.analysis.heist_summary import with_loot
from stealth_odds.analysis.results.columns import (
    WORTH,
    Column,
    Unit,
    chance_of,
    parameter_column,
    translated_column,
)
from stealth_odds.analysis.results.costs import changed_costs, for_price
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.lookup import variables
from stealth_odds.analysis.varying.playable import removes_the_risk
from stealth_odds.analysis.varying.scans import same
from stealth_odds.analysis.varying.variables import Number, Step, Variable
from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.words import listing, percent

_ON_OTHER_STAKES = "Another stake changes how the crew plays, but is weighed at this one."


@analysis
def levers(check: Challenge, *, chance: str | None = None) -> AnalysisResult:
    """What would help or hurt most? Takes one step up and down in every parameter, and ranks them.

    A step that leaves nothing to fail, such as to an alarm that can never ring, is left out. So is
    another way of playing a heist, if it changes nothing.

    Args:
        check: The check, scene or heist.
        chance: What to rank by: `hidden`, a degree, or a heist's `loot` or `rolls`. By default
            `hidden`, or for a heist with loot its `worth`.

    Returns:
        A DataFrame with a row for each step, and the parameter that matters most first:
        `parameter`, `direction`, `change`, the new chance, and the change in `points`. Where a step
        changes what the players pay, `points_spent` has the new total in the game's own points.
        A heist has its `loot` and `rolls`, and a mean that ranks the rows has a column such as
        `worth_change`.

    Example:
        >>> table = so.levers(so.d20_modern.Hide(skill=0, observers=0, ties="sneak"))
        >>> table.query("parameter == 'skill'")["points"].round(2).tolist()
        [-5.0, 4.75]
    """
    require_challenge(check)
    usual = WORTH if check.most_loot else "hidden"
    figure = read_figure(check, usual if chance is None else chance, usual)
    chance = figure if figure in CHANCES else "hidden"
    present = as_it_stands(check)
    now = present.figures
    numbers_first = sorted(variables(check).values(), key=lambda each: not isinstance(each, Number))
    shown = chance, *check.mean_figures
    tried = probe(
        [step for each in numbers_first if _applies(each) for step in each.neighbours()],
        lambda step: step.variable.at(step.position),
        wanted=shown,
    )
    found, kept, trivial = tried.figures, [], []
    for row, step in enumerate(tried.values):
        is_idle = step.variable.parameter.of_play and all(
            same(found[name][[row]], now[name]) for name in ("hidden", *shown)
        )
        changed = tried.checks[row], tried.hidden[row]
        if _is_plain_number(step) and removes_the_risk(check, present.hidden[0], *changed):
            trivial.append(step)
        elif not (is_idle or np.isnan(found[chance][row])):
            kept.append(row)
    after = {name: found.get(name, np.empty(0))[kept] for name in now}
    cells = {name: after[name] for name in shown}
    cells["points"] = points_between(now[chance], after[chance])
    cells |= _change_of_mean(check, figure, now, after)
    changes = cells.get(f"{figure}_change", cells["points"])
    order = _ranking([tried.values[row].variable.name for row in kept], changes)
    rows = [kept[place] for place in order]
    steps = [tried.values[row] for row in rows]
    labels = [(x.variable.name, parameter_column(x.variable.scale, check).heading) for x in steps]
    left_out = f"Left out {listing(trivial)}, after which nobody could be caught at any rating."
    return make_result(
        Kind.LEVERS,
        {
            "parameter": [step.variable.name for step in steps],
            "direction": [step.direction for step in steps],
            "change": [step.change for step in steps],
            **{name: column[order] for name, column in cells.items()},
            **changed_costs(check, (tried.checks[row] for row in rows)),
        },
        keys=["parameter", "change"],
        columns={
            "parameter": translated_column("what changes", labels),
            "direction": Column(Unit.LABEL, "direction", is_needless=True),  # `change` says it
            "change": translated_column("change", ((x.change, x.words) for x in steps)),
        },
        summary=f"{check.describe()}. {_as_it_stands_in_words(check, figure, now)}",
        caveats=[
            goes_by_worth(check) if figure == WORTH else "",
            _ON_OTHER_STAKES if figure == WORTH and "stake" in dict(labels) else "",
            left_out if trivial else "",
            skipped_note(tried.skipped),
        ],
        check=check,
    )


def _change_of_mean(check: Challenge, figure: str, now: Figures, after: Figures) -> Figures:
    """The further columns of a table that is ranked by a mean."""
    if figure == WORTH:
        return worth_columns(check, now, after)
    if figure in CHANCES:
        return {}
    return {f"{figure}_change": change_in_mean(now[figure], after[figure], max(now[figure][0], 1))}


def _as_it_stands_in_words(check: Challenge, figure: str, now: Figures) -> str:
    chance = figure if figure in CHANCES else "hidden"
    text = f"As it stands, {chance_of(chance)} is {percent(now[chance][0])}"
    text += with_loot(now["loot"][0] if check.most_loot else None)
    if figure not in (chance, "loot"):
        mean = worth_of(check, now) if figure == WORTH else now[figure]
        text += f", and {chance_of(figure)} is {figure_text(figure, mean[0])}"
    return f"{text}{for_price(check)}."


def _applies(variable: Variable) -> bool:
    """A crew with points buys what it needs from those, and not by its checks' own settings."""
    parameter = variable.parameter
    return not (parameter.stage and parameter.prices and variable.check.value_of("points"))


def _is_plain_number(step: Step) -> bool:
    """Whether a step is in a number that could void the check, as the alarm or the legs could.

    A rating, a purchase or a switch that makes hiding certain is a real lever.
    """
    parameter = step.variable.parameter
    is_lever = parameter.role or parameter.prices or parameter.of_play
    return parameter.kind in (int, float) and not is_lever


def _ranking(names: list[str], changes: Any) -> Any:
    """The order of the rows: parameters by their largest step, and each one's steps by size."""
    sizes = np.abs(changes).round(SURE_DIGITS)
    parameters = np.array([names.index(name) for name in names])
    largest = np.array([sizes[parameters == each].max() for each in parameters])
    return np.lexsort(np.array([-sizes, parameters, -largest]))
