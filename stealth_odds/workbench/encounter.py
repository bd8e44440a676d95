"""One encounter in a game, which is a table of one row, and the sliders that set it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from stealth_odds.analysis.tuning.rule_changes import plain_value
from stealth_odds.analysis.varying.playable import playable_ratings
from stealth_odds.analysis.varying.selection import middle
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.system import System
from stealth_odds.errors import InputError
from stealth_odds.studies.check_builder import read_value
from stealth_odds.systems import CATALOG
from stealth_odds.words import capital, spaced, spelling
from stealth_odds.workbench.draft import Draft, Entry, unused_table_name
from stealth_odds.workbench.fields import Field, Group, Part, parameter_field, setting_fields

# A table with any other key, such as `vary`, has more than one row.
_KEYS = {"name", "title", "check", "set", "scene", "expect", "prose", "digits"}
_MOST_PEOPLE = 6  # on a slider, unless the study has more


def middle_rating(system: System) -> int:
    """The rating of a game's middle tier, which anything new starts at."""
    return system.rating(middle([system]))


def _new_encounter(system: System, name: str) -> dict[str, Any]:
    """A table in which a sneak of the middle tier meets one guard of that tier."""
    tier = middle([system])
    check = system.encounter(tier, tier).base_check
    values = {key: plain_value(check.parameter(key), x) for key, x in check.changes.items()}
    title = f"One encounter in {system.title}"
    return {"name": name, "title": title, "check": check.name, "set": values}


def encounter_of(draft: Draft, system: System) -> "Encounter":
    """The study's first encounter in a game. If it has none, the one that an edit will add."""
    for entry in draft.whole.entries("tables"):
        is_plain = set(map(spelling, entry.table())) <= _KEYS and _has_plain_party(entry)
        other_scales = [x for x, each in system.check.declared.items() if each.instead_of]
        is_plain &= all(entry.get("set", name) is None for name in other_scales)
        if is_plain and spelling(entry.get("check")) == spelling(system.check.name):
            return Encounter(entry, system)
    new = _new_encounter(system, unused_table_name(draft, "encounter"))
    return Encounter(draft.pending_table(new), system)


@dataclass(frozen=True)
class Encounter:
    """A study's table with one check, or one scene whose members have only ratings."""

    entry: Entry
    system: System

    @property
    def sneaks(self) -> list[int]:
        """Each sneak's rating."""
        if party := self.entry.get("scene", "party"):
            return self._ratings(Scene.own_parameters(self.system.check)["party"], party)
        sneak = self.system.sneak_parameter
        return self._ratings(sneak, self.entry.get("set", sneak.name))

    @property
    def guards(self) -> list[int]:
        """Each guard's rating. There are none in a game without observers."""
        watchers = self.system.observer_parameter
        if watchers is None:
            return []
        given = self.entry.get("set", watchers.name)
        return self._ratings(watchers, watchers.default if given is None else given)

    def sliders(self) -> list[Part]:
        """The sneak's rating and the guards', and how many there are of each."""
        sneak, watchers = self.system.sneak_parameter, self.system.observer_parameter
        parts = self._side(sneak, self.sneaks, several=Scene.takes(self.system.check))
        if watchers:
            parts += self._side(watchers, self.guards, several=watchers.many and watchers.most > 1)
        return parts

    def circumstances(self) -> Group:
        """Every other parameter that comes from the rules."""
        declared, watchers = self.system.check.declared, self.system.observer_parameter
        rules = {name: each for name, each in declared.items() if each.standing == "rule"}
        always = [name for name, each in rules.items() if each.role is Role.SNEAK_MODIFIER]
        elsewhere = [self.system.sneak_parameter.name, *([watchers.name] if watchers else [])]
        if self.system.name in CATALOG.systems:  # the game's own form has its rulings
            elsewhere += declared.keys() - rules.keys()
        fields, menu = setting_fields(self.entry, rules, always, apart_from=elsewhere)
        if Scene.takes(self.system.check):
            scene = Scene.own_parameters(self.system.check)
            fields += [
                parameter_field(self.entry, ("scene", name), scene[name])
                for name in ("legs", "group")
            ]
        return Group("Circumstances", [*fields, *menu], "folded")

    def _side(self, rating: Parameter, people: list[int], *, several: bool) -> list[Part]:
        """Sliders for one side's rating, if it has one, and for its number."""
        path = (*self.entry.path, "set", rating.name)
        put = self._put_sneaks if rating.role is Role.SNEAK else self._put_guards
        tiers = {value: spaced(tier) for tier, value in [*self.system.tiers.items()][::-1]}
        stops = sorted({*playable_ratings(rating, self.system), people[0]})
        labels = [f"{each} ({tiers[each]})" if each in tiers else str(each) for each in stops]
        if len(set(people)) > 1:
            labels[stops.index(people[0])] = ", ".join(map(str, people))
        rated = Field(
            path,
            capital(rating.label),
            "slider",
            str(people[0]),
            lambda value: put([int(value)] * len(people)),
            options=list(zip(map(str, stops), labels, strict=True)),
        )
        counts = map(str, range(1, max(_MOST_PEOPLE, len(people)) + 1))
        counted = Field(
            (*path, "count"),
            capital(rating.wording.of_count(rating.person).label),
            "slider",
            str(len(people)),
            lambda value: put((people + people[-1:] * int(value))[: int(value)]),
            options=[(each, each) for each in counts],
        )
        return [*[rated] * (rating.low < rating.high), *[counted] * several]

    def _put_sneaks(self, ratings: list[int]) -> str:
        alone, party = (None, ratings) if len(ratings) > 1 else (ratings[0], None)
        text = self.entry.put(("scene", "party"), party)
        return self.entry.put(("set", self.system.sneak_parameter.name), alone, text)

    def _put_guards(self, ratings: list[int]) -> str:
        watchers = self.system.observer_parameter
        assert watchers
        return self.entry.put(("set", watchers.name), plain_value(watchers, tuple(ratings)))

    def _ratings(self, parameter: Parameter, given: Any) -> list[int]:
        """Ratings as the study reads them, or the middle tier's if it cannot."""
        with suppress(InputError):
            if (read := read_value(parameter, given)) not in (None, ()):
                return list(read) if isinstance(read, tuple) else [read]
        return [middle_rating(self.system)]


def _has_plain_party(entry: Entry) -> bool:
    """Whether sliders can stand for all of its sneaks."""
    party = entry.get("scene", "party")
    return entry.get("set", "party") is None and (party is None or isinstance(party, list))
