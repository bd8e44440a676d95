"""The explorer's subject when it is given a heist."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.analysis.stages import stages_of
from stealth_odds.analysis.varying.heist_numbers import FAR
from stealth_odds.analysis.varying.lookup import find_number
from stealth_odds.analysis.varying.playable import slider_stops
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter
from stealth_odds.checks.wording import Wording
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
from stealth_odds.heists.heist_odds import HeistOdds
from stealth_odds.words import plural_of


class OneHeist(Subject):
    """A heist's odds and its map. Each stage's controls are folded away under its name."""

    def __init__(self, heist: Challenge) -> None:
        self._heist, self.start = require_heist(heist, "OneHeist"), heist.values
        help = f"The crew's {plural_of(heist.point_name)}."
        points = replace(heist.parameter("points"), help=help)
        owners = ["", *heist.stage_checks]

        def place(parameter: Parameter) -> tuple[int, bool, bool]:
            """Stage by stage: its members' values, then ratings and modifiers, then the rest."""
            return owners.index(parameter.stage), not parameter.member, parameter.role is None

        ordered = sorted(heist.parameters.values(), key=place)
        shown = {"points": points} | {
            each.name: _unfolded(each) if each.member and not each.stage else each
            for each in ordered
            if each.name != "points"
            and (heist.most_loot or each.name != "stake")
            and (self._heist.things or each.name != "starts_with")
        }
        # A named crew has a control for each member's rating and points, in place of one for all.
        self.parameters = {x: shown[x] for x in shown if not isinstance(self.start[x], Mapping)}

    def label_for_none(self, name: str) -> str:
        """What the stake is if it is left unset, or that each stage's game says what is seen."""
        if name == "stake":
            return f"{self._heist.most_loot:,}, the most loot"
        return "each game's own" if name in self._heist.declared else self.none_label

    def playable(self, name: str) -> list[float] | None:
        if name == "stake":
            return find_number(self._heist, name).around(FAR)
        return slider_stops(self._heist, name)

    def rules(self) -> list[object]:
        return rules_of(self._heist)

    def replaced_by(self) -> str:
        return what_replaced(self._heist)

    def answer(self, values: Mapping[str, Any]) -> Answer:
        """The odds and the map at these values."""
        changes = {name: now for name, now in values.items() if now != self.start[name]}
        heist = self._heist.replace(**changes)
        solution = heist.resolve()
        odds = HeistOdds.of(heist, solution)
        headline = headline_html(odds.hidden, odds.loot if heist.most_loot else None)
        html = headline + chart_html(stages_of(heist, solution)) + odds_html(odds)
        return Answer(odds, html, python_text(self._heist, changes), study_text(heist))


def _unfolded(points: Parameter) -> Parameter:
    """A member's points as one of the heist's own controls, which are not folded away."""
    return replace(points, member="", own_wording=Wording(f"{points.member}'s points"))
