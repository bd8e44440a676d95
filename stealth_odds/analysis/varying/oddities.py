"""What is odd along one scan, in sentences: reversals, dead steps, cliffs and certainty."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from stealth_odds.analysis.varying.playable import step_to_better
from stealth_odds.analysis.varying.scans import Scan, same
from stealth_odds.analysis.varying.selection import find_system
from stealth_odds.analysis.varying.variables import Count, Number
from stealth_odds.checks.parameters import Role
from stealth_odds.float_noise import NOISE
from stealth_odds.words import listing

_CLIFF = 0.10  # a cliff changes the chance by at least this much,
_STEEPER = 3  # and by more than so many times either step beside it
_FEWEST_MERGED = 3  # so many findings that are alike become one
_LONG_RUN = 10  # steps. Where a scan ends such a run, that end is no value of the game's
_NEGLIGIBLE = 1e-6  # this close to 0 or 1, a step is neither dead nor reversed


class Finding(NamedTuple):
    """Something odd between two indexes of a scan."""

    kind: str
    start: int
    end: int
    text: str
    untried: str = ""  # a sentence on where the scan stopped, if the text reaches past that
    like: str = ""  # what it has in common with others that one sentence can stand for


def oddities(scans: list[Scan]) -> list[tuple[Scan, Finding]]:
    """Every finding with its scan, kind by kind, and reversals first."""
    finders = _reversals, _dead_steps, _cliffs, _certainties
    return [(scan, x) for find in finders for scan in scans for x in _merged(scan, find(scan))]


def _merged(scan: Scan, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The findings, with the first of several that are alike standing for them all."""
    found = list(findings)
    for each in found:
        first, *others = [x for x in found if x.like == each.like] if each.like else [each]
        if len(others) < _FEWEST_MERGED - 1:
            yield each
        elif each is first:
            yield each._replace(text=f"{each.text} {_where_else(scan, first, others)}")


def _where_else(scan: Scan, first: Finding, others: list[Finding]) -> str:
    gaps = set(np.diff([each.start for each in (first, *others)]).tolist())
    if len(gaps) == 1 and len({each.end - each.start for each in (first, *others)}) == 1:
        return f"The same happens every {gaps.pop()} steps from there."
    places = [
        scan.span_text(x.start, x.end) if x.start < x.end else f"at {scan.position_text(x.start)}"
        for x in others
    ]
    if len(places) > _FEWEST_MERGED:
        places[2:] = [f"{len(places) - 2} more times, the last {places[-1]}"]
    return f"The same happens {listing(places)}."


def _in_doubt(scan: Scan) -> Any:
    """For each step, whether the outcome is really in doubt at one end of it."""
    doubt = np.minimum(scan.score, 1 - scan.score) > _NEGLIGIBLE
    return doubt[:-1] | doubt[1:]


def _runs(flags: Any) -> Iterator[tuple[int, int]]:
    """The first and last index of each run of true flags."""
    for flag, run in groupby(enumerate(flags), key=lambda pair: pair[1]):
        if flag:
            indexes = [index for index, _ in run]
            yield indexes[0], indexes[-1]


def _dead_steps(scan: Scan) -> Iterator[Finding]:
    """Steps that change no degree."""
    odds, name = scan.score[:, None] if scan.by_worth else scan.tried.odds, scan.noun
    for first, last in _runs(same(odds[:-1], odds[1:]) & _in_doubt(scan)):
        change = f"Changing {name} {scan.span_text(first, last + 1)}"
        at_bottom, at_top = first == 0, last + 2 == len(scan.positions)
        is_cut_short = bool(scan.untried_text(first, last + 1))
        goes_far = last - first >= _LONG_RUN and at_bottom != at_top and not scan.asked
        is_span = first == last or (is_cut_short and not goes_far)
        if at_bottom and at_top and not is_span:
            change = f"Changing {name}"
        elif at_bottom and not is_span:
            change = f"Lowering {name} below {scan.position_text(last + 1)}"
        elif at_top and not is_span:
            change = f"Raising {name} above {scan.position_text(first)}"
        effect = (
            "gains nothing: the worth stays" if scan.by_worth else "does nothing: the odds stay"
        )
        as_tried = ", as far as was tried" if is_cut_short and not is_span else ""
        text = f"{change} {effect} at {scan.chance_text(first)}{as_tried}."
        is_inner = first == last or not (at_bottom or at_top)
        yield Finding("dead step", first, last + 1, text, like="dead" if is_inner else "")


def _reversals(scan: Scan) -> Iterator[Finding]:
    """Positions that do worse than both neighbours, and steps that go the unexpected way."""
    name, hidden = scan.noun, scan.score
    moved = ~same(hidden[:-1, None], hidden[1:, None]) & _in_doubt(scan)
    directions = np.sign(np.diff(hidden)) * moved
    dips = [at for at in range(1, len(directions)) if directions[at - 1] < 0 < directions[at]]
    if dips:
        first, places = dips[0], listing(map(scan.position_text, dips))
        worse = "the worth is lower" if scan.by_worth else "the odds are worse"
        yield Finding(
            "reversal",
            first - 1,
            dips[-1] + 1,
            f"With {name} at {places}, {worse} than on either side: "
            f"{'it goes' if scan.by_worth else 'they go'} "
            f"{listing(map(scan.chance_text, (first - 1, first, first + 1)), 'and then')} "
            f"{scan.span_text(first - 1, first + 1)}.",
        )
    directions[[step for at in dips for step in (at - 1, at)]] = 0  # those are reported already
    expected = expected_direction(scan.number)
    if not expected and not dips and directions.any():  # a zigzag has no trend to go against
        expected = directions[directions != 0][0]
    for first, last in _runs(directions * expected < 0):
        how = "Against the trend" if (directions * expected > 0).any() else "Unlike in most games"
        # Where only the scan ends such a run, its last position means nothing in the game.
        goes_on = (
            first < last and last + 2 == len(hidden) and not scan.asked and scan.stops_short(1)
        )
        end = first + 1 if goes_on else last + 1
        yield Finding(
            "reversal",
            first,
            last + 1,
            f"{how}, raising {name} {scan.span_text(first, end)} "
            f"{'lowers' if expected > 0 else 'raises'} {scan.measure} "
            f"from {scan.chance_text(first)} to {scan.chance_text(end)}"
            f"{f', and so does each step up to {scan.position_text(-1)}' if goes_on else ''}.",
            like="reversed",
        )


def expected_direction(number: Number) -> int:
    """1 if raising the number should help the sneak, -1 if it should hurt, and 0 if unknown."""
    if number.is_allowance:
        return 1
    if (role := number.scale.role) is None:
        return 0
    direction = 1 if role.helps_sneak else -1
    if step_to_better(find_system(number.home)) < 0:
        return -direction if role.is_rating else 0  # a modifier may go to the rating or to the die
    return direction


def _cliffs(scan: Scan) -> Iterator[Finding]:
    widths, steps = np.diff(scan.positions), np.abs(np.diff(scan.score))
    for at in range(1, len(steps) - 1):
        beside = max(steps[at - 1], steps[at + 1])
        even = np.allclose(widths[at - 1 : at + 2], widths[at])  # a gap in the scan is no cliff
        if even and steps[at] >= _CLIFF and steps[at] > _STEEPER * beside + NOISE:
            yield Finding(
                "cliff",
                at,
                at + 1,
                f"Changing {scan.noun} {scan.span_text(at, at + 1)} takes {scan.measure} from "
                f"{scan.chance_text(at)} to {scan.chance_text(at + 1)}, where the steps beside it "
                f"move {'it' if scan.by_worth else 'them'} {scan.step_text(beside)} at most.",
                like="cliff",
            )


def _certainties(scan: Scan) -> Iterator[Finding]:
    """A crew that is safe only because it leaves loot behind is no anomaly."""
    name, top = scan.noun, len(scan.positions) - 1
    for chance, word in (1, "certain"), (0, "impossible"):
        for first, last in _runs((scan.hidden == chance) & np.isclose(scan.score, chance)):
            if first == last:
                where = f"at {scan.position_text(first)}"
            elif first > 0 and last == top and not isinstance(scan.number, Count):
                where = f"at {scan.position_text(first)} or more{_lead(scan, first)}"
            elif first == 0 and last < top:
                where = f"at {scan.position_text(last)} or less{_lead(scan, last)}"
            else:
                where = scan.span_text(first, last)
            untried = scan.untried_text(first, last) if first < last else ""
            text = f"Hiding is {word} with {name} {where}{scan.loot_text(first, last)}."
            yield Finding("certainty", first, last, text, untried, like="" if untried else word)


def _lead(scan: Scan, index: int) -> str:
    """For a sneak's rating, a clause on how far it is ahead of the best observer's."""
    check = scan.number.home
    observers = check.value_of(Role.OBSERVERS)
    if scan.number.scale.role is not Role.SNEAK or observers in (None, ()):
        return ""
    watchers = check.parameter_with(Role.OBSERVERS)
    if watchers and watchers.instead_of:  # it is not on the sneak's scale
        return ""
    better = step_to_better(find_system(check))
    lead = better * scan.positions[index] - (better * np.atleast_1d(observers)).max()
    return f", a {'lead' if lead >= 0 else 'deficit'} of {abs(lead)}"
