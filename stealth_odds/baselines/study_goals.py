"""A study's design targets as goals for `tune`: one for each row under each target."""

from collections.abc import Sequence
from typing import NamedTuple

from stealth_odds.analysis.tuning.goals import Goal
from stealth_odds.baselines.row_names import plain_row_namer
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import System
from stealth_odds.checks.system_account import set_by_tiers
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import Target


class RowGoal(NamedTuple):
    """A goal, and where in the study it comes from."""

    goal: Goal
    table: StudyTable
    system: System | None  # the row's own, in a comparison


def why_untunable(table: StudyTable, target: Target) -> str | None:
    """Why `tune` cannot aim for a target, if it cannot."""
    if not table.result.kind.is_odds:
        return f"the rows of a {table.kind} table are not checks of their own"
    if target.column not in (*CHANCES, *table.result.means):
        return f"{target.column} is not the chance of a degree or of staying hidden"
    return target.why_untested


def row_goals(study: Study) -> list[RowGoal]:
    """A goal for each row that has a number under a target that can be tuned."""
    found = []
    for table in study.tables.values():
        targets = [each for each in table.targets if why_untunable(table, each) is None]
        if not targets:
            continue
        systems, fixed = _systems_and_fixed_parameters(table)
        rows = map(plain_row_namer(table), range(table.result.row_count))
        names = [f"{table.title}: {row}" if row else table.title for row in rows]
        heist = study.tables[table.heist].title if table.heist else ""
        for target in targets:
            for position, (check, system) in enumerate(zip(table.checks, systems, strict=True)):
                if target.values[position] is not None:
                    wanted = target.low, target.high, target.column
                    goal = Goal(names[position], check, *wanted, fixed[system], heist)
                    found.append(RowGoal(goal, table, system))
    return found


def _systems_and_fixed_parameters(
    table: StudyTable,
) -> tuple[Sequence[System | None], dict[System | None, frozenset[str]]]:
    """Each row's system, and for each system the parameters that the table sets row by row."""
    if (column := table.result.system_column) is None:
        return [None] * len(table.checks), {None: frozenset(table.parameters)}
    by_name = {system.name: system for system in table.systems}
    systems = [by_name[name] for name in table.result.values(column)]
    axes = frozenset(key for key in table.keys if table.result.varies(key))
    fixed: dict[System | None, frozenset[str]] = dict.fromkeys(systems, axes)
    for system, check in zip(systems, table.checks, strict=True):
        fixed[system] |= _set_by_the_row(system, check)
    return systems, fixed


def _set_by_the_row(system: System, check: Challenge) -> set[str]:
    """What a row of a comparison takes from its tiers and its conditions."""
    own = check.base_check
    names = {name for name, each in check.parameters.items() if each.role is Role.PARTY}
    return names | {
        name
        for name, each in own.declared.items()
        if set_by_tiers(each) or own.values[name] != system.settings.get(name, each.default)
    }
