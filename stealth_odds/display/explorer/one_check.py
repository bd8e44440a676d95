"""The explorer's subject when it is given a check or a scene."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

from stealth_odds.analysis.varying.playable import slider_stops
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.odds import Odds
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.display import charts
from stealth_odds.display.explorer.edits import rules_of, what_replaced
from stealth_odds.display.explorer.python_text import python_text
from stealth_odds.display.explorer.study_text import study_text
from stealth_odds.display.explorer.subject import (
    Answer,
    Subject,
    chart_html,
    headline_html,
    odds_html,
)
from stealth_odds.errors import InputError
from stealth_odds.words import capital


class OneCheck(Subject):
    """The odds of a check or scene, as its parameters change."""

    def __init__(self, check: Challenge) -> None:
        self._check = check
        # A scene with a party lacks the sneak's rating, which is needed once the party is cleared.
        self.parameters = {**check.parameters, **check.base_check.parameters}
        self.start = check.base_check.values | check.values
        self._inherited: dict[str, Parameter] = {}
        if isinstance(crew := check.value_of(Role.PARTY), Crew):
            # Each member has a rating of their own, so the party and the check's rating have none.
            self._inherited = _inherited_parameters(check, crew)
            self.parameters = {
                name: parameter
                for name, parameter in check.parameters.items()
                if self.start[name] is not crew
            } | self._inherited
            self.start |= dict.fromkeys(self._inherited)

    def label_for_none(self, name: str) -> str:
        """A member's value that is left unset follows the whole crew's."""
        return "as the crew" if name in self._inherited else self.none_label

    def playable(self, name: str) -> list[float] | None:
        return slider_stops(self._check, name)

    def unused(self, value_of: Callable[[str], Any]) -> set[str]:
        """The sneak's rating while a party takes its place, and any with another given instead."""
        base = self._check.base_check
        party, sneak = self._check.parameter_with(Role.PARTY), base.parameter_with(Role.SNEAK)
        alternatives = [each for each in base.parameters.values() if each.instead_of]
        names = {each.instead_of for each in alternatives if value_of(each.name) is not None}
        has_control = party and party.name in self.parameters and party.name not in base.parameters
        if party and sneak and has_control and value_of(party.name):
            names.add(sneak.name)
        return names

    def rules(self) -> list[object]:
        return rules_of(self._check)

    def replaced_by(self) -> str:
        return what_replaced(self._check)

    def answer(self, values: Mapping[str, Any]) -> Answer:
        """The odds at these values, with what they cost in the game's points."""
        unset = {name for name in self._inherited if values[name] is None}
        values = {name: value for name, value in values.items() if name not in unset}
        check = self._check.replace(**values)
        odds = check.odds()
        html = (
            headline_html(odds.hidden)
            + _price_html(check)
            + _chart_html(check, odds)
            + odds_html(odds)
        )
        changes = {name: now for name, now in values.items() if now != self.start[name]}
        return Answer(odds, html, python_text(self._check, changes), study_text(check))


def _inherited_parameters(scene: Challenge, crew: Crew) -> dict[str, Parameter]:
    """The rules that each member could have a value of their own for, and so far has not."""
    rules = [
        name
        for name, each in scene.base_check.declared.items()
        if each.standing == "rule"
        and not (each.many or each.optional or each.shared)
        and (each.role is None or each.role.helps_sneak)
    ]
    names = [f"{member}.{name}" for member in crew for name in rules if name not in crew[member]]
    return {
        name: replace(scene.parameter(name), optional=True)
        for name in names
        if _can_differ(scene, name)
    }


def _can_differ(scene: Challenge, name: str) -> bool:
    """Whether a member may have another value, as none may that changes the observers' rolls."""
    parameter, now = scene.parameter(name), scene.value_of(name)
    for other in parameter.options or [parameter.stepped(now, way) for way in (-1, 1)]:
        with suppress(InputError):
            if other != now:
                scene.replace(**{name: other})
                return True
    return False


def _chart_html(check: Challenge, odds: Odds) -> str:
    """The chance of staying hidden step by step, or for a single step its degrees."""
    with suppress(InputError):  # most checks do not run over time
        if len(steps := check.survival()) > 2:
            return chart_html(steps)
    return chart_html(odds, charts.degrees)


def _price_html(check: Challenge) -> str:
    """What each parameter that is paid for costs, and their total if there are several."""
    prices = [
        f"{capital(check.parameter(name).describe(value))}: {check.price_in_words(name)}."
        for name, value in check.values.items()
        if check.points_spent(name)
    ]
    if len(prices) > 1:
        prices.append(f"Together: {check.price_in_words()}.")
    return f'<p class="so-price">{escape(" ".join(prices))}</p>' if prices else ""
