"""The rules that differ between two drafts: one for each edit, however many places it reaches."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stealth_odds.baselines.baseline import as_stored
from stealth_odds.baselines.key_labels import key_label
from stealth_odds.baselines.renames import Names, Renames
from stealth_odds.baselines.setting_changes import SettingChange, changed_settings, stages_in
from stealth_odds.checks.account import CHECK, Account, SettingKey, settings_of
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.system_account import systems_account
from stealth_odds.checks.wording import Wording
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.systems import all_systems
from stealth_odds.words import listing, named, spaced

_OF_A_PARAMETER = ("rule", "ruling", "convention")
_IN_WORDS = {None: "not set", "{}": "not set", "true": "yes", "false": "no"}
_MOST_LETTERS = 24  # in a rule's two values, for a label to give the old one too

Stages = tuple[str, ...]


@dataclass(eq=False)
class ChangedRule:
    """One edit to the rules."""

    change: SettingChange  # its name has a stage's only if it is at one stage
    wording: Wording
    stages: Stages = ()  # those that it is at, unless it is at all that could have it
    places: dict[str, str] = field(default_factory=dict)  # each system's or table's title, by name
    tables: set[str] = field(default_factory=set)  # all that it reaches

    @property
    def label(self) -> str:
        """What it is about, as in "who wins a tie"."""
        return replace(self.wording, stage="").heading

    @property
    def values(self) -> tuple[str, str]:
        """Its old and its new value, for a reader."""
        old, new = (
            _IN_WORDS.get(text) or _without_braces(self.wording.value(text))
            for text in (self.change.old, self.change.new)
        )
        return _only_what_differs(old, new), _only_what_differs(new, old)

    @property
    def where(self) -> str:
        """The titles of its systems or tables, and any stages."""
        return listing(self.places.values()) + self.at_its_stages

    @property
    def is_a_new_name(self) -> bool:
        """Whether it only renames something."""
        return not self.change.standing

    @property
    def at_its_stages(self) -> str:
        """Words to follow it, if it is at only some stages."""
        return f" at {listing(map(named, self.stages))}" if self.stages else ""

    def __str__(self) -> str:
        old, new = self.values
        was = f" (was {old})" if len(old + new) <= _MOST_LETTERS else ""
        return f"{self.label}{self.at_its_stages}: {new}{was}"


def changed_rules(
    old: Study, new: Study, renamed_systems: Names, causes: Mapping[str, Sequence[SettingChange]]
) -> list[ChangedRule]:
    """Each edit, from what changed in each table. A system or a heist stands for its tables."""
    rules: dict[tuple[SettingChange, Stages], ChangedRule] = {}
    of_systems: dict[tuple[str, str, str | None], ChangedRule] = {}  # as a table would have each
    todays = own_settings(new)
    for was, before in own_settings(old).items():
        if (name := renamed_systems.get(was, was)) not in todays:
            continue
        system, changes = new.systems[name], changed_settings(before, todays[name])
        declaration = next((each for each in changes if each.name == "parameters"), None)
        for change in (Renames({was: name}).changes if was != name else []) + changes:
            comes_or_goes = change.standing in _OF_A_PARAMETER and None in (change.old, change.new)
            edit = declaration if declaration and comes_or_goes else change
            wording = _wording(edit, system.check.declared)
            rule = rules.setdefault((edit, ()), ChangedRule(edit, wording))
            rule.places[f"the system {name}"] = system.title
            in_a_comparison = change._replace(name=f"{name}.{change.name}")
            of_systems[_identity(system.check.name if change.standing else "", change)] = rule
            of_systems[_identity("", in_a_comparison)] = rule
    for name, table in new.tables.items():  # heists come first
        own = []
        for change in causes.get(name, ()):
            of_its_game = of_systems.get(_identity(*with_its_check(table, change)))
            if of_its_game and change.standing != "stage":
                of_its_game.tables.add(name)
            else:
                own.append(change)
        for found in across_stages(table, _without_consequences(own, old.tables.get(name), table)):
            rule = rules.setdefault((found.change, found.stages), found)
            rule.tables.add(name)
            if table.heist not in rule.places:
                rule.places[name] = table.title
    games = [*all_systems().values(), *old.systems.values(), *new.systems.values()]
    titles = {game.check.name: game.title for game in games}
    for rule in rules.values():
        if rule.change.name.rpartition(".")[2] == CHECK.name:
            rule.wording = replace(rule.wording, value_labels=titles)
    return list(rules.values())


def own_settings(study: Study) -> dict[str, Account]:
    """The settings of each system that a study declares."""
    return {
        name: as_stored(settings_of(name, systems_account([system])))
        for name, system in study.systems.items()
    }


def with_its_check(table: StudyTable, change: SettingChange) -> tuple[str, SettingChange]:
    """The name of the check that a setting belongs to, and the change as that check names it."""
    stage, _, own = change.name.partition(".")
    if own and (check := table.in_force.get(SettingKey("stage", f"{stage}.check"))):
        return check.value, change._replace(name=own)
    is_a_rename = not change.standing
    check = None if own or is_a_rename else table.in_force.get(CHECK)
    return "" if check is None else check.value, change


def _without_braces(text: str) -> str:
    """A table of plain numbers in words: "{dramatic_failure = 3}" is "dramatic failure 3"."""
    pairs = re.findall(r"(\w+) = (-?[\d.]+)", text)
    is_plain = text == f"{{{', '.join(map(' = '.join, pairs))}}}"
    return listing(f"{spaced(name)} {number}" for name, number in pairs) if is_plain else text


def _only_what_differs(text: str, other: str) -> str:
    """A list of tables, such as twists, without those that the other list has too."""
    ours, theirs = (re.split(r"(?<=}), (?={)", each) for each in (text, other))
    own = [each for each in ours if each not in theirs]
    return ", ".join(own) if own and len(ours) == len(theirs) else text


def _identity(check: str, change: SettingChange) -> tuple[str, str, str | None]:
    """The old value is no part of it: a system's `group` that was not set is a scene's "all"."""
    return check, change.name, change.new


def _without_consequences(
    changes: list[SettingChange], old: StudyTable | None, new: StudyTable
) -> Iterator[SettingChange]:
    """Leaves out what only follows from a change of game. A new member's values join the crew's."""
    new_games, new_crews = (
        tuple(x.name.removesuffix(key) for x in changes if x.name.rpartition(".")[2] == key)
        for key in (CHECK.name, Role.PARTY)
    )
    accounts = [table.in_force for table in (old, new) if table]
    chosen = {key.name for each in accounts for key in each if not each[key].default}
    of_members = [
        each
        for each in changes
        if None in (each.old, each.new)
        and any(each.name.startswith(x) and "." in each.name.removeprefix(x) for x in new_crews)
    ]
    for change in changes:
        owner, dot, own = change.name.rpartition(".")
        comes_with_the_game = change.standing == "system" or change.name not in chosen
        if own == Role.PARTY and change.new:
            members = [_with_values(x, owner + dot, of_members) for x in change.new.split(", ")]
            yield change._replace(new=", ".join(members))
        elif change not in of_members and not (owner + dot in new_games and comes_with_the_game):
            yield change


def _with_values(member: str, stage: str, changes: list[SettingChange]) -> str:
    """A member's name, with any values that they bring: "Zed (skill 2)"."""
    owner = f"{stage}{member}."
    own = [f"{x.name.removeprefix(owner)} {x.new}" for x in changes if x.name.startswith(owner)]
    return f"{member} ({listing(own)})" if own else member


def across_stages(table: StudyTable, changes: Iterable[SettingChange]) -> Iterator[ChangedRule]:
    """The same change at several stages is one rule."""
    stages, parameters = stages_in(table.in_force), _parameters_of(table)
    alike: dict[tuple[bool, SettingChange], list[SettingChange]] = {}
    for change in changes:
        stage, _, own = change.name.partition(".")
        is_at_a_stage = bool(own) and stage in stages
        shared = change._replace(name=own) if is_at_a_stage else change
        alike.setdefault((is_at_a_stage, shared), []).append(change)
    names = {key.name for key in table.in_force}
    for (is_at_a_stage, shared), (first, *others) in alike.items():
        here = tuple(x.name.partition(".")[0] for x in (first, *others)) if is_at_a_stage else ()
        could = {stage for stage in stages if f"{stage}.{shared.name}" in names}
        is_everywhere = bool(others) and could <= set(here)
        wording = _wording(first, parameters)
        for system in table.systems:
            if first.name.startswith(f"{system.name}."):
                wording = replace(wording, label=f"{wording.label} in {system.title}")
        yield ChangedRule(shared if others else first, wording, () if is_everywhere else here)


def _parameters_of(table: StudyTable) -> Mapping[str, Parameter]:
    compared = {
        f"{system.name}.{name}": parameter
        for system in table.systems
        for name, parameter in system.check.declared.items()
    }
    return compared | dict(table.base.parameters if table.base else {})


def _wording(change: SettingChange, parameters: Mapping[str, Parameter]) -> Wording:
    own = change.name.rpartition(".")[2]
    if change.standing in _OF_A_PARAMETER and change.name in parameters:
        parameter = parameters[change.name]
        return Wording("crew") if parameter.role is Role.PARTY else parameter.wording
    if change.standing in ("tier", "condition"):
        return Wording(f"{change.standing} {named(own)}")
    return Wording(key_label(own))
