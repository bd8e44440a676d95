"""Where a rule misbehaves, found from its numbers alone."""

from collections.abc import Iterator
from typing import Any

from stealth_odds import limits
from stealth_odds.analysis.evaluation.evaluate import exact_chance
from stealth_odds.analysis.evaluation.figures import goes_by_worth
from stealth_odds.analysis.evaluation.probes import Probe, probe_each, skipped_note
from stealth_odds.analysis.results.columns import translated_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.fixed_values import require_variable
from stealth_odds.analysis.varying.heist_numbers import NEAR, is_points
from stealth_odds.analysis.varying.lookup import find_number, numbers
from stealth_odds.analysis.varying.oddities import oddities
from stealth_odds.analysis.varying.playable import playable_positions
from stealth_odds.analysis.varying.scans import Scan, merge_equivalents, same
from stealth_odds.analysis.varying.variables import Count, Number
from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.words import listing, plural

_STEPS = 40  # how far either way a number that is not a rating is scanned
_MOST_STEPS = 100  # in a range that is scanned whole, if nothing moves within those
_LONGEST_LIST = 10


@analysis
def anomalies(check: Challenge, /, **ranges: Any) -> AnalysisResult:
    """Where does a rule misbehave? Finds dead steps, reversals, cliffs and certainty.

    It turns each number of the check in turn. Ratings stay within what somebody can have, and
    modifiers go only so far as they keep a rating in play. In a heist, it turns the points, the
    alarm, and each rating up to 3 steps either way. A heist with loot goes by its worth.

    Args:
        check: The check or scene.
        **ranges: To scan only some numbers, the values to try for each, playable or not.

    Returns:
        A DataFrame with a row for each anomaly: its `kind`, its `parameter`, where it has its
        `start` and `end`, the chance of staying hidden at both, and the `finding` in words. With
        loot, it also has `start_loot` and `end_loot`.

    Example:
        >>> found = so.anomalies(so.d20_modern.Hide(skill=4, observers=4), skill=range(31))
        >>> found["finding"].tolist()[-1].partition(".")[0]
        "Hiding is certain with the sneak's rating at 23 or more, a lead of 19"
    """
    require_challenge(check)
    caveat = ""
    if ranges:
        named = [(find_number(check, name), values) for name, values in ranges.items()]
        for each, _ in named:
            require_variable(check, [each.parameter.name])
        scans = every_scan = [Scan(each, each.ask(values), asked=True) for each, values in named]
    elif check.stage_checks:
        exact_chance([check])
        scans = every_scan = _heist_scans(check)
        caveat = (
            "A stage's rating does nothing while the crew goes round that stage. To scan a "
            "stage's other numbers, name them, or ask about its check alone."
        )
    else:
        # Conventions are left out: they are ours, not the game's.
        own = [each for each in numbers(check).values() if each.scale.standing != "convention"]
        exact_chance([check])  # a fault in the check itself is an error, and is never skipped
        every_scan = list(map(_scan, own))
        scans = merge_equivalents(every_scan)
    found = oddities(scans)
    scanned = listing(scan.noun for scan in scans if scan.positions)
    labels = [(scan.number.name, scan.number.scale.label) for scan in scans]
    loot = {
        "start_loot": [scan.tried.means["loot"][x.start] for scan, x in found if scan.by_worth],
        "end_loot": [scan.tried.means["loot"][x.end] for scan, x in found if scan.by_worth],
    }
    skipped = skipped_note(each for scan in every_scan for each in scan.tried.skipped)
    return make_result(
        Kind.ANOMALIES,
        {
            "kind": [each.kind for _, each in found],
            "parameter": [scan.number.name for scan, _ in found],
            "start": [scan.positions[each.start] for scan, each in found],
            "end": [scan.positions[each.end] for scan, each in found],
            "start_hidden": [scan.hidden[each.start] for scan, each in found],
            "end_hidden": [scan.hidden[each.end] for scan, each in found],
            **(loot if check.most_loot else {}),
            "finding": [
                f.text + scan.equivalents_text(f.start, f.end) + f.untried for scan, f in found
            ],
        },
        keys=["kind", "parameter", "start"],
        columns={"parameter": translated_column("number", labels)},
        summary=f"{plural(len(found), 'finding')} in {scanned or 'no numbers'}.",
        caveats=[goes_by_worth(check), caveat, skipped],
        check=check,
    )


def _scan(number: Number) -> Scan:
    """Where nothing moves nearby, as under a limit of 100, a short range is scanned whole."""
    if isinstance(number, Count):
        return Scan(number, number.probe(range(1, max(_LONGEST_LIST, number.now + 1) + 1)))
    scan = Scan(number, number.probe(playable_positions(number) or _nearby(number)))
    scale, odds = number.scale, scan.tried.odds
    is_short = scale.high - scale.low <= _MOST_STEPS * scale.step
    is_flat = scan.positions and same(odds, odds[0]).all()
    if is_short and is_flat and not (scale.role or scale.playable):
        return Scan(number, number.probe(number.everywhere()))
    return scan


def _nearby(number: Number) -> list[Any]:
    """A number that is above 0 and has no lowest value, as a difficulty may, stops at 0."""
    is_an_amount = number.scale.low == -limits.RATING and number.now > 0 and not number.scale.role
    return [at for at in number.around(_STEPS) if at >= 0 or not is_an_amount]


def _heist_scans(heist: Challenge) -> list[Scan]:
    """The degrees take longer than `hidden`, and matter only in a scan where that stands still."""
    tried = list(_heist_positions(heist))
    probes = [Probe(list(filter(x.allows, own)), x.at, x.describe) for x, own in tried]
    found = probe_each(probes, wanted=["hidden"])
    scans = [Scan(number, own) for (number, _), own in zip(tried, found, strict=True)]
    still = [place for place, scan in enumerate(scans) if _stands_still(scan) and not scan.by_worth]
    for place, in_full in zip(still, probe_each([probes[each] for each in still]), strict=True):
        scans[place].tried = in_full
    return scans


def _heist_positions(heist: Challenge) -> Iterator[tuple[Number, list[Any]]]:
    """The points, the alarms that can ring, and each rating near its own value."""
    for number in numbers(heist).values():
        positions, role = number.around(NEAR), number.scale.role
        if is_points(number):  # that they buy nothing is itself a finding
            yield number, positions
        elif number.is_allowance:
            highest = max(heist.highest_useful(number.name), number.now)
            yield number, [at for at in positions if at <= highest]
        elif role is not None and role.is_rating:
            playable = playable_positions(number) or positions
            yield number, [at for at in positions if at in playable]


def _stands_still(scan: Scan) -> bool:
    return bool(same(scan.hidden[:-1, None], scan.hidden[1:, None]).any())
