"""Where in a study's text a changed value belongs.

It goes where the study gives that value now. Failing that, it goes in the study's own system or
heist, since that is where the rule is, or else in the table that has the target.
"""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.analysis.tuning.rule_changes import plain_value
from stealth_odds.analysis.varying.fixed_values import is_in_force
from stealth_odds.baselines.study_goals import RowGoal
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.homebrew import Homebrew
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.scene import Scene
from stealth_odds.studies.editing import value_at
from stealth_odds.studies.sections import KeyPath
from stealth_odds.studies.spec import read_spec
from stealth_odds.studies.study import Study


class Edit(NamedTuple):
    """A value to give to one key of a study."""

    path: KeyPath
    value: Any


class EditLocator:
    """Turns changes to the checks of a study's rows into edits of its text."""

    def __init__(self, text: str, study: Study) -> None:
        self._given, spec = tomllib.loads(text), read_spec(text)
        self._tables = {each.name: ("tables", at) for at, each in enumerate(spec.tables)}
        self._heists = {each.name: ("heists", at) for at, each in enumerate(spec.heists)}
        self._systems = {  # by the name of their check
            each.check.name: ("systems", at) for at, each in enumerate(study.systems.values())
        }

    def edits(self, row: RowGoal, changed: Challenge, names: Sequence[str]) -> Iterator[Edit]:
        """The edits that give a row the values that these parameters have in `changed`."""
        for name in names:
            if not is_in_force(changed, name, changed.value_of(name)):
                continue  # each member there has their own, so the study would refuse the edit
            if changed.stage_checks:
                path = self._in_heist(row, changed, name)
            elif row.system is None:
                path = self._in_table(self._tables[row.table.name], changed, name)
            else:
                path = self._in_comparison(row.table.name, row.system.name, changed, name)
            yield Edit(path, plain_value(changed.parameter(name), changed.value_of(name)))

    def _in_table(self, table: KeyPath, check: Challenge, name: str) -> KeyPath:
        return self._stated(table, name) or self._in_system(check, name) or _new(table, check, name)

    def _in_comparison(self, table: str, system: str, check: Challenge, name: str) -> KeyPath:
        if _is_of_the_scene(check, name):
            path: KeyPath = (*self._tables[table], "compare", name)
        else:
            path = (*self._tables[table], "set", system, name)
        return self._first_given([path]) or self._in_system(check, name) or path

    def _in_heist(self, row: RowGoal, heist: Challenge, name: str) -> KeyPath:
        whole, table = self._heists[row.table.heist], self._tables.get(row.table.name)
        if table and (stated := self._stated(table, name)):
            return stated
        if name in heist.declared:
            return (*whole, name)
        parameter, checks = heist.parameter(name), heist.stage_checks
        if not parameter.stage:  # a member's points
            if table and self._stated(table, "points"):
                return (*table, "set", name)
            return (*whole, "points", parameter.member)
        own, check = parameter.name_in_stage, checks[parameter.stage]
        if table and self._stated(table, own):  # the table's value for every stage would win
            return (*table, "set", name)
        stage = (*whole, "stages", list(checks).index(parameter.stage))
        twists = require_heist(heist, "tune").stages[int(stage[-1])].twists
        for at, twist in enumerate(twists):
            if twist.parameter.name == own:
                return (*stage, "twists", at, "chance")
        if own not in check.parameters and not parameter.member:  # as with must_pass
            return (*stage, own)
        if stated := self._stated(stage, own):
            return stated
        # A value for the whole heist reaches each stage that has the parameter and gives none.
        takers = [
            each
            for at, each in enumerate(checks.values())
            if own in each.parameters and not self._stated((*whole, "stages", at), own)
        ]
        is_shared = len(takers) > 1 or len(checks) == 1 or self._stated(whole, own)
        if not is_shared or len({each.value_of(own) for each in takers}) > 1:
            return _new(stage, check, own)
        if len({type(each.base_check) for each in takers}) == 1:
            return self._in_table(whole, check, own)
        return self._stated(whole, own) or _new(whole, check, own)

    def _stated(self, entry: KeyPath, name: str) -> KeyPath:
        """Where a table, a heist or a stage gives a value, if it does."""
        paths: list[KeyPath] = [(*entry, "set", name), (*entry, "scene", name)]
        if name == Role.PARTY:
            paths.append((*entry, "crew"))
        return self._first_given(paths)

    def _in_system(self, check: Challenge, name: str) -> KeyPath:
        """Where the study's own system gives a parameter of its check a default, if it can."""
        if (system := self._systems.get(check.base_check.name)) is None:
            return ()
        own = (*system, "parameters", name)
        as_a_key = (*system, name) if name in Homebrew.model_fields else ()
        return self._first_given([(*own, "default"), own]) or as_a_key

    def _first_given(self, paths: Iterable[KeyPath]) -> KeyPath:
        return next((path for path in paths if value_at(self._given, path) is not None), ())


def _new(entry: KeyPath, check: Challenge, name: str) -> KeyPath:
    return (*entry, "scene" if _is_of_the_scene(check, name) else "set", name)


def _is_of_the_scene(check: Challenge, name: str) -> bool:
    return name in Scene.declared and name not in check.base_check.declared
