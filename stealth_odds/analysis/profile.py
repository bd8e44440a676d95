"""What a system is like to play, in a few figures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stealth_odds.analysis.evaluation.evaluate import exact_chances, points_between
from stealth_odds.analysis.evaluation.probes import Skipped, Tried, probe, skipped_note
from stealth_odds.analysis.results.columns import Column, Unit, as_column, with_gaps
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.lookup import number_with, sneak_rating
from stealth_odds.analysis.varying.playable import step_remark, step_to_better, steps_by_one
from stealth_odds.analysis.varying.selection import Tiers, crew_note, middle, select_systems
from stealth_odds.analysis.varying.variables import Number
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.system import System
from stealth_odds.errors import InputError, at
from stealth_odds.float_noise import NOISE, SURE_DIGITS
from stealth_odds.words import choose, with_article


@analysis
def profile(systems: Any = None, *, tier: str | None = None, tiers: Tiers = None) -> AnalysisResult:
    """What is each game like? Measures it at an even match, and a tier either side of one.

    Args:
        systems: The games, as for `compare`. By default, the usual five.
        tier: The tier of both sides in the even match. By default, trained. The underdog is a tier
            lower than the observer, and the favourite a tier higher.
        tiers: Ratings that replace a game's tiers, as in `{"wod": {"expert": 8}}`.

    Returns:
        A DataFrame with a row for each system. `plus_one_points` is what one step to a better
        rating adds. `depends_on_tiers` names the figures that other tiers would change. A figure
        that a game has no place for is None.

    Example:
        >>> so.profile(["wod", "d20_modern"])["even_match"].round(3).tolist()
        [0.409, 0.5]
    """
    chosen = select_systems(systems, tiers)
    tier = middle(chosen) if tier is None else tier
    profilers = [_Profiler(system) for system in chosen]
    rows = [profiler.measure(tier) for profiler in profilers]
    figures = {name: as_column([row[name] for row in rows]) for name in rows[0]}
    return make_result(
        Kind.PROFILE,
        {"system": [system.name for system in chosen]} | figures,
        keys=["system"],
        columns=_better_rating_column(chosen),
        summary=f"Measured with {with_article(tier)} sneak against {with_article(tier)} guard.",
        caveats=[
            *map(step_remark, chosen),
            *map(crew_note, chosen),
            skipped_note(each for one in profilers for each in one.skipped),
        ],
        systems=chosen,
    )


def _better_rating_column(systems: Iterable[System]) -> dict[str, Column]:
    """Another heading for `plus_one_points`, if in some game a better rating is not +1."""
    column = Column(Unit.POINTS, "the next better rating (percentage points)")
    return {} if all(map(steps_by_one, systems)) else {"plus_one_points": column}


@dataclass
class _Profiler:
    """Measures one system, and keeps a list of what it had to skip."""

    system: System
    skipped: list[Skipped] = field(default_factory=list)

    def measure(self, tier: str) -> dict[str, Any]:
        system, ladder = self.system, self.system.ladder
        place = ladder.index(choose(tier, ladder, f"{system.name} tier"))
        if not 0 < place < len(ladder) - 1:
            raise InputError(
                f"A profile needs a tier below {tier} and one above it, and {system.name} has "
                f"none {'above' if place else 'below'}."
            )
        below, tier, above = ladder[place - 1 : place + 2]
        with at(f"In {system.name}, at the {tier} tier"):
            asked = system.encounter(tier, tier)
        figures = self._even_match(asked)
        underdog, favourite = (_hidden(self._probe([(each, tier)])) for each in (below, above))
        uneven = {
            "underdog": underdog,
            "favourite": favourite,
            "favourite_checks_until_unlikely": _until_unlikely(favourite),
        }
        other_tiers = self._probe([(each, each) for each in ladder if each != tier])
        elsewhere = [self._even_match(check) for check in other_tiers.checks]
        varying = [
            name
            for name, figure in figures.items()
            if figure is not None
            and not np.allclose(
                [each[name] for each in elsewhere if each[name] is not None], figure, NOISE, NOISE
            )
        ]
        return figures | uneven | {"depends_on_tiers": (*varying, *uneven)}

    def _even_match(self, check: Challenge) -> dict[str, Any]:
        found = exact_chances([check], 1)[0]
        odds = dict(zip(CHANCES, with_gaps(found).tolist(), strict=True))

        def gain(number: Number | None, steps: int = 1) -> float | None:
            after = _hidden(self._noted(number.probe([number.moved(steps)]))) if number else None
            return None if after is None else float(points_between(odds["hidden"], after))

        can_have_party = Scene(check) if Scene.takes(type(check)) else check
        return {
            "even_match": odds["hidden"],
            "plus_one_points": gain(sneak_rating(check), step_to_better(self.system)),
            "exceptional": odds["exceptional"],
            "dramatic_failure": odds["dramatic_failure"],
            "second_sneak_points": gain(number_with(can_have_party, Role.PARTY, count=True)),
            "second_guard_points": gain(number_with(check, Role.OBSERVERS, count=True)),
            "checks_until_unlikely": _until_unlikely(odds["hidden"]),
        }

    def _probe(self, matches: list[tuple[str, str]]) -> Tried[tuple[str, str]]:
        """The odds for pairs of the sneak's tier and the observer's."""
        return self._noted(
            probe(matches, lambda two: self.system.encounter(*two), " against ".join)
        )

    def _noted(self, tried: Tried[Any]) -> Tried[Any]:
        title = self.system.title
        self.skipped += [each._replace(what=f"{each.what} in {title}") for each in tried.skipped]
        return tried


def _hidden(tried: Tried[Any]) -> float | None:
    return float(tried.hidden[0]) if tried.values else None


def _until_unlikely(hidden: float | None) -> float | None:
    """The first number of checks in a row that is passed less than half the time."""
    if hidden is None:
        return None
    if hidden in (0, 1):
        return math.inf if hidden else 1.0
    return float(math.floor(round(math.log(0.5) / math.log(hidden), SURE_DIGITS)) + 1)
