"""A study's table of dice: the distributions of several formulas, together."""

from collections.abc import Mapping

import numpy as np

from stealth_odds import limits
from stealth_odds.analysis.results.columns import Column, Unit, as_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind, make_result
from stealth_odds.checks.parameters import Parameter
from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.grouping import Ints
from stealth_odds.dice.notation import Formula
from stealth_odds.dice.notation.dialects import DIALECTS
from stealth_odds.dice.roll_distribution import roll
from stealth_odds.errors import InputError, at
from stealth_odds.studies.check_builder import read_value
from stealth_odds.studies.spec import TableSpec
from stealth_odds.words import brief, choose, listing

MOST_FORMULAS = 12

_CHANCE_OF_ROLLING = {
    "exactly": "each value",
    "at_least": "at least each value",
    "at_most": "at most each value",
}


def distributions(spec: TableSpec) -> dict[str, Distribution]:
    """Each formula's distribution, by its text as typed. Blanks and repeats are left out."""
    numbers, found = _numbers(spec), {}
    dialect = None if spec.dialect is None else choose(spec.dialect, DIALECTS, "dialect")
    for text in _formulas(spec):
        with at(f"formula {brief(text)}"):
            used = Formula(text, dialect).variables
            own = {name: numbers[name] for name in numbers if name.casefold() in used}
            found[text] = roll(text, dialect=dialect, **own)
    return found


def dice_result(spec: TableSpec) -> AnalysisResult:
    """A row for each value of each formula. An endless roll has only its likely values."""
    if not (found := distributions(spec)):
        raise InputError("It has no formula.", 'Give one, as in dice = ["2d6+1"].')
    values = {
        text: each.likely_values() if any(each.endless()) else each.outcomes
        for text, each in found.items()
    }
    _require_few_enough(sum(map(len, values.values())))
    parts = [found[text].chances_at(values[text]) for text in found]
    cells = {
        "dice": as_column([text for text in found for _ in values[text]]),
        "value": np.concatenate([*values.values()]),
        **{name: np.concatenate([part[name] for part in parts]) for name in _CHANCE_OF_ROLLING},
    }
    return make_result(
        Kind.DISTRIBUTION,
        cells,
        keys=["dice", "value"],
        summary=" ".join(each.meaning for each in found.values()),
        caveats=[_values_left_out(found, values), _unused_numbers(spec)],
    )


def side_by_side(found: Mapping[str, Distribution], column: str) -> AnalysisResult:
    """A row for each value that any formula is likely to show, and a column for each formula.

    Args:
        found: The distributions, by formula.
        column: The chance that the cells hold: "exactly", "at_least" or "at_most".
    """
    column = choose(column, _CHANCE_OF_ROLLING, "chance")
    likely = [each.likely_values() for each in found.values()]
    values = np.unique(np.concatenate([np.empty(0, np.int64), *likely]))
    _require_few_enough(len(values))
    # A formula can be a bare name, which must not take the place of the column of values.
    names = {text: "(value)" if text == "value" else text for text in found}
    chances = {names[text]: each.chances_at(values)[column] for text, each in found.items()}
    return make_result(
        Kind.OTHER,
        {"value": values, **chances},
        keys=["value"],
        columns={name: Column(Unit.CHANCE, name, part_of=column) for name in chances},
        summary=f"The chance of rolling {_CHANCE_OF_ROLLING[column]}.",
        caveats=[_values_left_out(found, dict.fromkeys(found, values))],
    )


def _formulas(spec: TableSpec) -> list[str]:
    first_as_typed: dict[str, str] = {}
    for text in filter(str.strip, spec.dice or ()):
        first_as_typed.setdefault(text.strip(), text)
    if len(first_as_typed) > MOST_FORMULAS:
        raise InputError(
            f"It has {len(first_as_typed):,} formulas, and the limit is {MOST_FORMULAS}.",
            "Move some to another table.",
        )
    return list(first_as_typed.values())


def _numbers(spec: TableSpec) -> dict[str, int]:
    """The whole number that `set` gives each name. A switch is 1 or 0."""
    if "dialect" in spec.set:
        raise InputError("dialect has no place in set.", "Give it a line of its own, beside dice.")
    return {
        name: int(value) if isinstance(value, bool) else read_value(Parameter(name=name), value)
        for name, value in spec.set.items()
    }


def _require_few_enough(rows: int) -> None:
    if rows > limits.CELLS:
        raise InputError(
            f"These formulas have {rows:,} values in all, and a table holds {limits.CELLS:,} rows."
        )


def _values_left_out(found: Mapping[str, Distribution], listed: Mapping[str, Ints]) -> str:
    cut = [text for text, each in found.items() if not np.isin(each.outcomes, listed[text]).all()]
    return f"The rarest values of {listing(cut)} are left out." if cut else ""


def _unused_numbers(spec: TableSpec) -> str:
    used = {name for text in _formulas(spec) for name in Formula(text, spec.dialect).variables}
    unused = [name for name in spec.set if name.casefold() not in used]
    return f"No formula uses {listing(unused, 'or')}." if unused else ""
