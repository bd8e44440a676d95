"""Finds what a draft has renamed, so that a new name hides none of the other edits.

A name that only the old draft has is paired with the likest of those that only the new one has.
"""

import re
from collections.abc import Callable, Container, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

from stealth_odds.analysis.evaluation.named_chances import (
    MARK,
    OUTCOME,
    games_word,
    is_named_chance,
)
from stealth_odds.analysis.routes import THEN
from stealth_odds.baselines.baseline import Baseline
from stealth_odds.baselines.rows import Rows
from stealth_odds.baselines.setting_changes import SettingChange, stages_in, systems_in
from stealth_odds.checks.account import PARAMETER, Account, Setting, SettingKey, settings_of

T = TypeVar("T")
Names = dict[str, str]  # each old name with its new one

_LEAST_LIKENESS_OF_TABLES = 0.5
_ROWS_SAMPLED = 20
_NAME_OF_A_CHECK = ".sneak"  # after the name of a study's own system


@dataclass(frozen=True)
class Renames:
    """The systems, stages, members, marks and outcomes of one table that have new names."""

    systems: Names = field(default_factory=dict)
    stages: Names = field(default_factory=dict)
    members: Names = field(default_factory=dict)
    marks: Names = field(default_factory=dict)
    outcomes: Names = field(default_factory=dict)

    @property
    def changes(self) -> list[SettingChange]:
        """Each rename, to be listed with the other changes."""
        renames = {"system": self.systems, "stage": self.stages, "member": self.members}
        renames |= {"mark": self.marks, "outcome": self.outcomes}
        return [
            SettingChange(f"{what} name", "", old, new)
            for what, names in renames.items()
            for old, new in names.items()
        ]

    def applied_to(self, old: Baseline) -> Baseline:
        """The old baseline, as if it had been recorded under the new names."""
        if not self.changes:
            return old
        rename_cell: dict[str, Callable[[str], str]] = {
            "system": lambda name: self.systems.get(name, name),
            "stage": lambda name: self.stages.get(name, name),
            "after": lambda name: self.stages.get(name, name),
            "route": lambda route: _in_list(self.stages, route, THEN),
            "member": lambda name: self.members.get(name, name),
            "parameter": self.parameter,
            "ruling": self.parameter,
        }
        by_place = [rename_cell.get(name, str) for name in old.columns]
        rows = Rows(
            [rename(cell) for rename, cell in zip(by_place, row, strict=True)] for row in old.rows
        )
        columns = list(map(self.column, old.columns))
        return replace(old, settings=self.settings(old.settings), columns=columns, rows=rows)

    def settings(self, old: Account) -> Account:
        """Settings under the new names, and with those in their values."""
        compared = systems_in(old)
        return {self._key(key, compared): self._setting(key, each) for key, each in old.items()}

    def column(self, name: str) -> str:
        """A column's new name. It may be a stage's parameter, or being caught at a stage."""
        if not is_named_chance(name):
            return self.parameter(name)
        word = games_word(name)
        if name.startswith(MARK):
            return MARK + self.marks.get(word, word)
        outcome, at, stage = word.partition(" at ")
        return OUTCOME + self.outcomes.get(word, outcome + at + self.stages.get(stage, stage))

    def parameter(self, name: str) -> str:
        """The new form of a name such as "yard.legs", "rogue.skill" or "yard.rogue.skill"."""
        *owners, own = name.split(".")
        names = [self.members | self.stages, self.members]
        if len(owners) > len(names):
            return name
        return ".".join([*(new.get(x, x) for new, x in zip(names, owners, strict=False)), own])

    def _key(self, key: SettingKey, compared: Container[str]) -> SettingKey:
        for old, new in self.systems.items():
            if old in compared and key.name.startswith(f"{old}."):
                return key._replace(name=new + key.name.removeprefix(old))
        return key if key.kind == "option" else key._replace(name=self.parameter(key.name))

    def _setting(self, key: SettingKey, setting: Setting) -> Setting:
        own, value = key.name.rpartition(".")[2], setting.value
        if own in ("stages", "start", "next"):
            value = _in_list(self.stages, value)
        elif own == "party":
            value = _in_list(self.members, value)
        elif own in ("check", "to"):
            system = value.removesuffix(_NAME_OF_A_CHECK)
            value = self.systems.get(system, system) + value.removeprefix(system)
        elif own == "parameter":
            value = self.parameter(value)
        return setting._replace(value=value)


def find_renames(stored: Baseline, today: Baseline, systems: Container[str] = ()) -> Renames:
    """What was renamed in one table. `systems` are today's: none of those was renamed."""
    old, new = stored.settings, today.settings
    gone = {name: keys for name, keys in _own_systems(old).items() if name not in systems}
    found = Renames(renamed(gone, _own_systems(new)))
    found = replace(found, stages=renamed(_stages(found.settings(old)), _stages(new)))
    found = replace(found, members=renamed(_members(found.settings(old)), _members(new)))
    before, after = set(map(found.column, stored.columns)), set(today.columns)
    marks, outcomes = (_one_for_another(before, after, start) for start in (MARK, OUTCOME))
    return replace(found, marks=marks, outcomes=outcomes)


def renamed_tables(old: Mapping[str, Baseline], new: Mapping[str, Baseline]) -> Names:
    """Among tables that only one side has, those with the same columns and most settings."""
    return _paired(old, new, _likeness_of_tables, _LEAST_LIKENESS_OF_TABLES)


def renamed(old: Mapping[str, Account], new: Mapping[str, Account]) -> Names:
    """Among stages, members or systems, each with its own settings, those that have new names."""
    return _paired(old, new, lambda one, other: _overlap(_facts(one), _facts(other)), 0)


def _one_for_another(old: Set[str], new: Set[str], start: str) -> Names:
    """A mark or an outcome has no settings to be known by, so only a lone pair counts."""
    gone, come = ([x for x in names if x.startswith(start)] for names in (old - new, new - old))
    return {games_word(gone[0]): games_word(come[0])} if len(gone) == len(come) == 1 else {}


def _paired(
    old: Mapping[str, T], new: Mapping[str, T], likeness: Callable[[T, T], float], least: float
) -> Names:
    """The likest pairs first, and of equals those that are nearest in place."""
    pairs = [
        (-likeness(old[was], new[now]), abs(old_place - new_place), old_place, was, now)
        for old_place, was in enumerate(old)
        if was not in new
        for new_place, now in enumerate(new)
        if now not in old
    ]
    found: Names = {}
    for minus_likeness, _, _, was, now in sorted(pairs):
        if -minus_likeness >= least and was not in found and now not in found.values():
            found[was] = now
    return found


def _likeness_of_tables(one: Baseline, other: Baseline) -> float:
    if (shape := _shape(one)) != _shape(other):
        return 0
    settings = _overlap(shape | _facts(one.settings), shape | _facts(other.settings))
    rows = _overlap(*(set(islice(each.rows, _ROWS_SAMPLED)) for each in (one, other)))
    return settings + rows / 100  # the rows only decide between equals


def _shape(table: Baseline) -> set[object]:
    """Whether it is about a heist, and its columns without any stage's or member's name."""
    columns = {name.rpartition(".")[2] for name in table.columns if not is_named_chance(name)}
    return {bool(stages_in(table.settings)), *columns}


def _facts(settings: Account) -> set[object]:
    return {(key.kind, key.name.rpartition(".")[2], each.value) for key, each in settings.items()}


def _overlap(one: Set[object], other: Set[object]) -> float:
    """The Jaccard index: the share of all their items that both have."""
    return len(one & other) / (len(one | other) or 1)


def _stages(settings: Account) -> dict[str, Account]:
    return {name: settings_of(name, settings) for name in stages_in(settings)}


def _members(settings: Account) -> dict[str, Account]:
    """Each member who is named in a party, with their own values."""
    parties = [each.value for key, each in settings.items() if f".{key.name}".endswith(".party")]
    names = [name for party in parties for name in party.split(", ")]
    return {
        name: {
            key: each
            for key, each in settings.items()
            if key.kind == PARAMETER and key.name.split(".")[-2:-1] == [name]
        }
        for name in names
        if not re.fullmatch(r"-?\d+|none", name)
    }


def _own_systems(settings: Account) -> dict[str, Account]:
    """The keys of each declared system, whether a table, a stage or a comparison uses it."""
    found = {}
    for key in settings:
        owner, _, own = key.name.rpartition(".")
        if (key.kind, own) == ("system", "sneak"):
            keys = settings_of(owner, settings) if owner else settings
            check = keys.get(SettingKey("stage" if owner else "table", "check"))
            name = check.value.removesuffix(_NAME_OF_A_CHECK) if check else owner
            found[name] = {key: each for key, each in keys.items() if key.kind == "system"}
    return found


def _in_list(names: Names, text: str, separator: str = ", ") -> str:
    return separator.join(names.get(each, each) for each in text.split(separator))
