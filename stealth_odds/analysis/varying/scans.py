"""A check's odds at each position of one of its numbers."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.analysis.evaluation.figures import worth_of
from stealth_odds.analysis.evaluation.probes import Tried
from stealth_odds.analysis.varying.variables import Count, Number
from stealth_odds.dice.grouping import Floats
from stealth_odds.float_noise import NOISE
from stealth_odds.words import listing, percent, typed


class Equivalent(NamedTuple):
    """Another number of the check, which gives the same odds step for step."""

    name: str  # in a sentence
    opposite: bool  # whether its step up is the first number's step down
    steps: set[int]  # the first number's steps that it can reach


@dataclass
class Scan:
    """The odds along one number. An `index` counts its positions from 0."""

    number: Number
    tried: Tried[Any]
    equivalents: list[Equivalent] = field(default_factory=list)
    asked: bool = False  # whether the user named its positions

    @property
    def noun(self) -> str:
        """The number in a sentence: "the number of guards"."""
        return self.number.scale.wording.noun

    def stops_short(self, direction: int) -> bool:
        """Whether the game allows a position that was not tried: above these for 1, or below."""
        number, end = self.number, self.positions[-1 if direction > 0 else 0]
        return number.allows(number.scale.stepped(end, direction))

    def untried_text(self, start: int, end: int) -> str:
        """A sentence on where the scan stopped, if a finding between two indexes runs up to it."""
        ends = []
        if start == 0 and self.stops_short(-1):
            ends.append(f"below {self._value(self.positions[0])}")
        if end == len(self.positions) - 1 and self.stops_short(1):
            ends.append(f"above {self._value(self.positions[-1])}")
        return f" Values {listing(ends, 'or')} were not tried." if ends else ""

    @property
    def positions(self) -> list[Any]:
        """The positions whose odds were worked out, lowest first."""
        return self.tried.values

    @property
    def hidden(self) -> Floats:
        """The chance of staying hidden at each position."""
        return self.tried.hidden

    @property
    def by_worth(self) -> bool:
        """Whether it is of a heist with loot, where a lower `hidden` need be no fault."""
        return bool(self.number.check.most_loot and self.positions)

    @property
    def score(self) -> Floats:
        """How well each position does, from 0 to 1: `hidden`, or with loot the scaled worth."""
        if not self.by_worth:
            return self.hidden
        heist = self.number.check
        stake = heist.stake_in_force
        return (worth_of(heist, self.tried.figures) + stake) / (heist.most_loot + stake)

    @property
    def measure(self) -> str:
        """What to call the `score`."""
        return "the worth" if self.by_worth else "the odds"

    def loot_text(self, start: int, end: int) -> str:
        """A clause on the mean loot between two indexes, if there is loot."""
        if not self.by_worth:
            return ""
        loot = self.tried.means["loot"][start : end + 1]
        ends = dict.fromkeys(f"{each:,.2f}" for each in (loot.min(), loot.max()))
        return f", where the mean loot is {' to '.join(ends)}"

    def step_text(self, size: float) -> str:
        """A difference in `score`, as the findings give it."""
        heist = self.number.check
        if self.by_worth:
            return f"{size * (heist.most_loot + heist.stake_in_force):,.2f}"
        return f"{100 * size:.2f} percentage points"

    def position_text(self, index: int) -> str:
        """A position as typed, with what it costs in all if it has a price."""
        text, check = self._value(self.positions[index]), self.tried.checks[index]
        is_paid = self.number.parameter.prices and self.positions[index]
        return f"{text} ({check.price_in_words(self.number.name)})" if is_paid else text

    def _value(self, position: Any) -> str:
        words = self.number.scale.wording
        return words.value(position) if words.is_a_die else typed(position)

    def chance_text(self, index: int) -> str:
        """The chance of staying hidden at a position, as a percentage. With loot, the worth."""
        if self.by_worth:
            return f"{worth_of(self.number.check, self.tried.figures)[index]:,.2f}"
        return percent(self.hidden[index])

    def span_text(self, start: int, end: int) -> str:
        """Two positions, as in "from 1 to 3"."""
        return f"from {self.position_text(start)} to {self.position_text(end)}"

    def steps(self) -> list[int]:
        """Each position, in steps from the check's own."""
        now, scale = self.number.now, self.number.scale
        return [scale.steps_between(now, at) for at in self.positions]

    def equivalents_text(self, start: int, end: int) -> str:
        """Sentences that name the other numbers which do the same between two positions."""
        stretch = set(self.steps()[start : end + 1])
        needed = min(2, len(stretch))
        reaching = [each for each in self.equivalents if len(each.steps & stretch) >= needed]
        text = ""
        if alike := [each.name for each in reaching if not each.opposite]:
            text += f" The same shows in {listing(alike)}."
        if opposite := [each.name for each in reaching if each.opposite]:
            text += f" Moving {listing(opposite, 'or')} the opposite way does the same."
        return text


def merge_equivalents(scans: list[Scan]) -> list[Scan]:
    """Makes each scan that only repeats an earlier one, either way round, a note on that one."""
    kept: list[Scan] = []
    for scan in scans:
        for earlier in kept:
            if equivalent := _as_equivalent(scan, earlier):
                earlier.equivalents.append(equivalent)
                break
        else:
            kept.append(scan)
    return kept


def same(one: Floats, other: Floats) -> Any:
    """For rows of odds, whether they differ only by float noise."""
    return np.isclose(one, other, rtol=NOISE, atol=1e-18, equal_nan=True).all(axis=-1)


def _as_equivalent(scan: Scan, earlier: Scan) -> Equivalent | None:
    theirs = dict(zip(earlier.steps(), earlier.tried.odds, strict=True))
    # A bonus with no role that acts as a rating does is a modifier: past that rating's range it
    # has nothing to add, since nobody is rated so.
    is_bonus = earlier.number.scale.role is not None and scan.number.scale.role is None
    is_bonus = is_bonus and not isinstance(scan.number, Count) and not scan.number.scale.playable
    for direction in 1, -1:
        steps = [direction * step for step in scan.steps()]
        ours = dict(zip(steps, scan.tried.odds, strict=True))
        shared = [step for step in steps if step in theirs]
        if len(shared) < 3:
            continue
        odds = np.array([ours[step] for step in shared])
        covered = len(shared) == len(steps) or (is_bonus and not same(odds, odds[0]).all())
        if covered and same(odds, np.array([theirs[step] for step in shared])).all():
            return Equivalent(scan.noun, direction < 0, set(shared))
    return None
