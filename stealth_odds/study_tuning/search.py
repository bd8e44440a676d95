"""Looks for the smallest edit to a study that meets its design targets."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from stealth_odds.analysis.evaluation.probes import Skipped
from stealth_odds.analysis.tuning.goals import Goal
from stealth_odds.analysis.tuning.rule_changes import (
    RuleChange,
    Tunable,
    changed_check,
    named_tunables,
    require_places,
)
from stealth_odds.analysis.tuning.search import Changes, Combination, Search, require_searchable
from stealth_odds.analysis.tuning.small_changes import small_tunables
from stealth_odds.analysis.tuning.tune import SUGGESTED_CHANGES, read_most_changes
from stealth_odds.baselines.key_labels import FORMULAS
from stealth_odds.baselines.study_goals import row_goals, why_untunable
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.wording import Wording
from stealth_odds.dice.notation import Formula
from stealth_odds.errors import InputError, at
from stealth_odds.files.access import read_text
from stealth_odds.number_text import expand_ranges
from stealth_odds.studies.check_builder import read_value
from stealth_odds.studies.editing import put
from stealth_odds.studies.spec import read_spec
from stealth_odds.studies.study import Study, parse_study
from stealth_odds.study_tuning.edit_locator import Edit, EditLocator
from stealth_odds.study_tuning.formulas import nearby_formulas, split_formulas
from stealth_odds.words import brief, choose, listing, spelling, with_article

_MOST_FIXES_TRIED = 10


class Fix(NamedTuple):
    """Some changes, with the study's text after them and what that text gives."""

    combination: Combination
    text: str
    study: Study


class StudySearch:
    """A search whose goals are a study's design targets.

    Args:
        path: The study's file.
        over: For each parameter or formula, the values to try, as they were typed.
        most_changes: How many may change at once.
        text: The study, if it is not to be read from its file.
        parse: What makes a study of the text, before and after each edit.
    """

    def __init__(
        self,
        path: Path,
        over: Mapping[str, str] | None = None,
        most_changes: int | None = None,
        text: str | None = None,
        parse: Callable[[str, Path], Study] = parse_study,
    ) -> None:
        self.path, self.text = path, read_text(path) if text is None else text
        self.study, self._spec = parse(self.text, path).work_out(), read_spec(self.text)
        self._parse = parse
        self._rows = row_goals(self.study)
        self.goals = [row.goal for row in self._rows]
        self.untunable = [
            f"{table.title} ({target}): {why}"
            for table in self.study.tables.values()
            for target in table.targets
            if (why := why_untunable(table, target))
        ]
        if not self.goals:
            raise InputError(
                f"{path} has no design target that can be tuned. "
                + "".join(f"Not {each}. " for each in self.untunable)
                + "Give a table of odds one, as in expect = { hidden = [0.40, 0.90] }."
            )
        self._formula_edits: dict[RuleChange, Edit] = {}
        self._goals_by_formulas: dict[Changes, list[Goal] | InputError] = {(): self.goals}
        most = read_most_changes(most_changes, len(over) if over else SUGGESTED_CHANGES)
        tunables = self._named_tunables(over, most) if over else self._small_tunables()
        self.search = Search(self.goals, tunables, most, suggested=not over, build=self._build)

    def first_fix(self, fits: Sequence[Combination]) -> Fix:
        """The first of `fits` whose edit really meets the targets, if possible all of them.

        The edited study is worked out whole, since an edit can reach tables that gave no goal.
        """
        tunable = {(row.table.name, row.goal.chance) for row in self._rows}
        working, problems = [], []
        for combination in fits[:_MOST_FIXES_TRIED]:
            try:
                text = self._edited(self._edits(combination.changes))
                fix = Fix(combination, text, self._parse(text, self.path).work_out())
            except InputError as error:
                problems.append(f"with {combination}, {error}")
                continue
            missed = missed_targets(fix.study)
            if not missed:
                return fix
            if tunable.isdisjoint(missed):
                working.append(fix)
            else:
                problems.append(f"with {combination}, it misses {listing(missed.values())}.")
        if not working:
            raise InputError(f"No change that fits works as an edit of the study: {problems[0]}")
        return min(working, key=lambda fix: len(missed_targets(fix.study)))

    # What to try.

    def _small_tunables(self) -> list[Tunable]:
        """Those of the goals' checks, and the constants in the formulas of the study's systems."""
        formulas = [
            self._formula_tunable(f"{system.name}.{roll}", entry, roll, dict(nearby_formulas(now)))
            for entry, system in enumerate(self._spec.systems)
            for roll in FORMULAS
            if (now := str(getattr(system, roll) or ""))
        ]
        return small_tunables(self.goals) + formulas

    def _named_tunables(self, over: Mapping[str, str], most: int) -> list[Tunable]:
        rolls = {name: roll for name in over if (roll := self._roll_named(name))}
        items = {
            name: split_formulas(text) if name in rolls else self._split_values(name, text)
            for name, text in over.items()
        }
        require_searchable([len(each) - 1 for each in items.values()], most, len(self.goals))
        if len(set(rolls.values())) < len(rolls):
            raise InputError(f"Two of {listing(rolls)} name the same formula.")
        values = {name: self._read(name, items[name]) for name in over if name not in rolls}
        formulas = [self._typed_formulas(name, *rolls[name], items[name]) for name in rolls]
        return formulas + named_tunables(self.goals, values)

    def _split_values(self, name: str, text: str) -> list[Any]:
        places = require_places(self.goals, name)
        return expand_ranges(text, {each for place in places for each in place.parameter.names})

    def _read(self, name: str, items: list[Any]) -> list[Any]:
        """Typed values, each read by the first parameter of that name that takes it."""
        places = require_places(self.goals, name)
        parameters = list({id(each.parameter): each.parameter for each in places}.values())
        if not items:
            raise InputError(f"{name} has no values to try.")

        def read(item: Any) -> Any:
            for parameter in parameters[:-1]:
                with suppress(InputError):
                    return read_value(parameter, item)
            return read_value(parameters[-1], item)

        return list(map(read, items))

    def _roll_named(self, name: str) -> tuple[int, str] | None:
        """Which of the study's own systems and which of its rolls a name means, if it means one."""
        owner, _, roll = spelling(name).rpartition(".")
        names = [system.name for system in self._spec.systems]
        is_stated = any(getattr(system, roll, None) for system in self._spec.systems)
        if roll not in FORMULAS or not is_stated:
            return None
        if not owner and len(names) > 1:
            raise InputError(f"Say whose {roll} roll to change, as in {names[0]}.{roll}.")
        return names.index(choose(owner, names, "system of this study")) if owner else 0, roll

    def _typed_formulas(self, name: str, entry: int, roll: str, texts: list[str]) -> Tunable:
        system = self._spec.systems[entry]
        others = dict.fromkeys((each for each in texts if each != getattr(system, roll)), 1)
        if roll in ("sneak", "observer"):  # a typing slip is an error, not a forbidden rule
            for text in others:
                with at(f"The formula {brief(text)}"):
                    Formula(text, system.dialect)
        tunable = self._formula_tunable(name, entry, roll, others)
        if others and not (tunable.changes or tunable.skipped):
            raise InputError(f"No design target that can be tuned uses {system.name}.")
        return tunable

    def _formula_tunable(
        self, name: str, entry: int, roll: str, steps_by_formula: Mapping[str, int]
    ) -> Tunable:
        system = self._spec.systems[entry]
        now, changes, skipped = getattr(system, roll), [], []
        title = self.study.systems[system.name].title
        whose = f" in {title}" if len(self._spec.systems) > 1 else ""
        wording = Wording(FORMULAS[roll], f"{with_article(FORMULAS[roll])} of {{}}")
        for text, steps in steps_by_formula.items():
            settings: dict[int, dict[str, Any]] = {}
            words = wording.describe(text) + whose
            change = RuleChange(name, text, words, steps, settings, old_value=str(now))
            self._formula_edits[change] = Edit(
                ("systems", entry, roll), int(text) if re.fullmatch(r"\d{1,9}", text) else text
            )
            try:
                goals = self._goals_with((change,))
            except InputError as error:
                skipped.append(Skipped(change.words, str(error), forbidden=True))
                continue
            for index, (before, after) in enumerate(zip(self.goals, goals, strict=True)):
                if before.check != after.check:
                    settings[index] = {}
            changes += [change] if settings else []
        return Tunable(name, now, changes, wording, skipped)

    def _build(self, _: Sequence[Goal], index: int, changes: Changes) -> Challenge:
        formulas = tuple(change for change in changes if change in self._formula_edits)
        return changed_check(self._goals_with(formulas), index, changes)

    def _goals_with(self, formulas: Changes) -> list[Goal]:
        """The goals of the study as it would be with other formulas."""
        if formulas not in self._goals_by_formulas:
            text = self._edited([self._formula_edits[change] for change in formulas])
            try:
                study = self._parse(text, self.path)
                used = {name for row in self._rows for name in (row.table.name, row.table.heist)}
                tables = {name: each for name, each in study.tables.items() if name in used}
                rows = row_goals(replace(study, tables=tables))
                self._goals_by_formulas[formulas] = [row.goal for row in rows]
            except InputError as error:
                error.place = error.place[1:]  # the first is the file
                self._goals_by_formulas[formulas] = error
        found = self._goals_by_formulas[formulas]
        if isinstance(found, InputError):
            raise found
        return found

    def _edited(self, edits: Sequence[Edit]) -> str:
        return reduce(lambda text, edit: put(text, *edit), edits, self.text)

    def _edits(self, changes: Changes) -> list[Edit]:
        edits = [self._formula_edits[each] for each in changes if each in self._formula_edits]
        locator = EditLocator(self.text, self.study)
        for index, row in enumerate(self._rows):
            if names := [name for change in changes for name in change.settings.get(index, ())]:
                changed = self._build(self.goals, index, changes)
                edits += locator.edits(row, changed, names)
        return list({edit.path: edit for edit in edits}.values())


def missed_targets(study: Study) -> dict[tuple[str, str], str]:
    """Each target that a study misses, in words, by its table and its column."""
    return {
        (table.name, target.column): f"{table.title} ({target})"
        for table in study.tables.values()
        for target in table.targets
        if not target.passed
    }
