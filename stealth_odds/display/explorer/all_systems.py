"""The explorer's subject when it is given no check: the systems side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from stealth_odds import limits
from stealth_odds.analysis.compare import compare
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.rules_and_rulings import rule
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.system import NORMAL, TIERS, System
from stealth_odds.dice.functions import bind
from stealth_odds.display import charts
from stealth_odds.display.explorer.python_text import comparison_python
from stealth_odds.display.explorer.study_text import comparison_text
from stealth_odds.display.explorer.subject import Answer, Subject, chart_html
from stealth_odds.display.tables.table import table
from stealth_odds.errors import InputError
from stealth_odds.systems import all_systems
from stealth_odds.words import listing


class AllSystems(Subject):
    """One encounter in each system. Most of its parameters are keywords of `compare`."""

    none_label = "each game's own"

    def __init__(self) -> None:
        self.parameters = _encounter_parameters(all_systems()) | _route_parameters()
        self.start = {name: each.default for name, each in self.parameters.items()}

    def rules(self) -> list[object]:
        offered = self.parameters["systems"].choices
        return [(each, bind(each.check)) for x, each in all_systems().items() if x in offered]

    def answer(self, values: Mapping[str, Any]) -> Answer:
        """The comparison at these values."""
        names = list(values["systems"])
        if not names:
            raise InputError("Tick at least one of the games.")
        systems = [all_systems()[name] for name in names]
        keywords = self._compare_keywords(values, systems)
        frame = compare(names, **keywords)
        shown = table(frame[["system", "skill_rating", "observer_rating", "hidden"]], grid=False)
        html = chart_html(frame, charts.degrees) + shown.html()
        if values["sneaks"] > 1 and values["group"] is None:
            html = f'<p class="so-groups">{escape(_own_group_rules(systems))}</p>{html}'
        code = comparison_python(names, keywords)
        return Answer(frame, html, code, comparison_text(names, keywords))

    def _compare_keywords(
        self, values: Mapping[str, Any], systems: Sequence[System]
    ) -> dict[str, Any]:
        keywords = {"skill": values["skill"], "observers": values["observers"]}
        if values["guards"] > 1:
            keywords["observers"] = [[values["observers"]] * values["guards"]]
        # A default is left out to keep the code short, unless a system would put its own there.
        preset = {name for system in systems for name in system.scene}
        for name in ("conditions", "sneaks", *_route_parameters()):
            keyword, value = "party" if name == "sneaks" else name, values[name]
            if value is not None and (value != self.start[name] or keyword in preset):
                keywords[keyword] = value
        return keywords


def _encounter_parameters(systems: Mapping[str, System]) -> dict[str, Parameter]:
    usual = tuple(name for name, system in systems.items() if system.compared)
    conditions = dict.fromkeys(name for each in systems.values() for name in each.conditions)
    titles = {name: system.title for name, system in systems.items()}
    declared: dict[str, tuple[Any, Parameter]] = {
        "skill": (str, rule("", "trained", choices=TIERS, label="sneak's tier")),
        "observers": (str, rule("", "trained", choices=TIERS, label="guard's tier")),
        "guards": (int, rule("", 1, low=1, high=limits.OBSERVERS, label="number of guards")),
        "conditions": (str, rule("Light, cover and the like.", NORMAL, choices=[*conditions])),
        "systems": (
            tuple[str, ...],
            rule("", usual, choices=[*systems], label="games", value_labels=titles),
        ),
        "sneaks": (int, rule("", 1, low=1, high=limits.PARTY, label="number of sneaks")),
    }
    return {name: each.annotated(name, kind) for name, (kind, each) in declared.items()}


def _route_parameters() -> dict[str, Parameter]:
    """A scene's parameters but its party. The games differ on `group`, so it starts unset."""
    found = {name: each for name, each in Scene.declared.items() if each.role is not Role.PARTY}
    return found | {"group": replace(found["group"], default=None, optional=True)}


def _own_group_rules(systems: Sequence[System]) -> str:
    """A sentence that gives each game's own rule for a party."""
    games: dict[object, list[str]] = {}
    for system in systems:
        group = system.scene.get("group", system.check.default_group)
        games.setdefault(group, []).append(system.title)
    rules = (f"\u201c{group}\u201d in {listing(titles)}" for group, titles in games.items())
    return f"Who must stay hidden: {'; '.join(rules)}."
