"""The closing section, on how the numbers were made and whether the sampler agrees with them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stealth_odds.analysis.cross_check import cross_check
from stealth_odds.analysis.results.columns import as_column, label_column
from stealth_odds.analysis.results.result import Kind, make_result
from stealth_odds.analysis.varying.selection import middle
from stealth_odds.checks.account import parameter_setting
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.system import NORMAL, System
from stealth_odds.display import charts
from stealth_odds.report.sections.probes import odds_where_possible, skip_on_error
from stealth_odds.report.sentences.phrases import quoted
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.words import listing, plural, spaced

TRIALS, SEED, MOST_CHECKED = 100_000, 1, 40
_MOST_ROLLS, _FEWER_TRIALS = 5_000_000, (20_000, 5_000, 1_000, 200)  # for one check
_FALSE_ALARM = 0.001


def method_section(
    systems: Sequence[System],
    checks: Sequence[Challenge],
    heists: Mapping[Challenge, str],
    version: str,
) -> Section:
    """The tiers, the error bound, and a cross-check of each even match and these checks and heists.

    `heists` has a name for each, since two that differ within a stage would print alike.
    """
    section, even_matches = Section("Method", kind=SectionKind.METHOD), []
    if systems:
        section.subsections.append(_tiers(systems))
    for system in systems:
        with skip_on_error(section, f"the cross-check of {system.title}"):
            tier = middle([system])
            even_matches.append(system.encounter(tier, tier))
    names: dict[Challenge, str] = {
        check: check.describe() for check in _spread(list(dict.fromkeys([*even_matches, *checks])))
    }
    names |= {heist: heists[heist] for heist in list(heists)[:MOST_CHECKED]}
    odds = odds_where_possible(
        section,
        names,
        lambda check: check,
        lambda check: f"the cross-check of {quoted(names[check])}",
    )
    if odds:
        with skip_on_error(section, "the cross-check"):
            section.subsections.append(_cross_check({check: names[check] for check in odds}))
    accuracy = (
        "Every chance above is worked out exactly, not sampled, and is right to one part in a "
        "trillion. Only what is impossible shows as 0%, and only what is certain as 100%."
    )
    if any(each.error for each in odds.values()):
        accuracy += " That holds for exploding dice too."
    section.about = [
        accuracy,
        "“Hidden” is every kind of success together. From 40% to 45% is 5 percentage points. "
        f"Made with Stealth Odds {version}.",
    ]
    return section


def disagreement_warning(method: Section) -> str:
    """The warning that opens a report whose cross-check failed beyond doubt, or else nothing."""
    for result in (each.result for each in method.subsections):
        if result.kind is Kind.CROSS_CHECK and result.frame["beyond_doubt"].any():
            checks = dict.fromkeys(result.frame[result.frame["beyond_doubt"]]["check"])
            return (
                "Do not trust this report. Throwing the dice disagrees with the exact odds of "
                f"{listing(map(quoted, checks))}. Luck would do that less than one time in a "
                "million. The figures are under “Cross-check”."
            )
    return ""


def _tiers(systems: Sequence[System]) -> Subsection:
    rows = [
        {tier: _rating(system, tier) for tier in system.tiers}
        | {
            f"{name} conditions": _describe_conditions(system.check, values)
            for name, values in system.conditions.items()
            if name != NORMAL
        }
        for system in systems
    ]
    names = dict.fromkeys(name for row in rows for name in row)
    result = make_result(
        Kind.OTHER,
        {"system": [system.name for system in systems]}
        | {name: as_column([row.get(name) for row in rows]) for name in names},
        keys=["system"],
        columns={name: label_column(name) for name in names},  # a tier may have any name
        systems=systems,
    )
    finding = (
        "Ratings do not carry over between games, so these tiers stand in. They are a convention."
    )
    return Subsection("tiers", "Tiers", result, finding)


def _rating(system: System, tier: str) -> int | str:
    words = system.sneak_parameter.wording
    return words.value(system.rating(tier)) if words.is_a_die else system.rating(tier)


def _describe_conditions(kind: type[Challenge], values: Mapping[str, Any]) -> str:
    settings = (parameter_setting(kind.declared[x], values[x], kind.point_name) for x in values)
    return ", ".join(each.words for each in settings)


def _spread(checks: list[Challenge]) -> list[Challenge]:
    """As many of the checks as we test, evenly spaced."""
    return checks[:: max(1, math.ceil(len(checks) / MOST_CHECKED))]


def _trials_for(check: Challenge) -> int:
    """The usual number of trials, or for a very long check the round number that we can afford."""
    rolls = check.rolls_in_one_trial()
    affordable = [each for each in (TRIALS, *_FEWER_TRIALS) if each * rolls <= _MOST_ROLLS]
    return max(affordable, default=min(_FEWER_TRIALS))


def _own_word(check: Challenge, chance: str) -> str:
    """What its game calls a chance, if it has a word of its own."""
    word = check.named_degrees().get(chance, chance)
    return chance if word == spaced(chance) else word


def _cross_check(checks: Mapping[Challenge, str]) -> Subsection:
    by_trials: dict[int, list[Challenge]] = {}
    for check in checks:
        by_trials.setdefault(_trials_for(check), []).append(check)
    frames = []
    for trials, group in by_trials.items():
        result = cross_check.result(
            group, trials=trials, rng=SEED, false_alarm=_FALSE_ALARM / len(by_trials)
        )
        # Each check has one row for `hidden`, which is the last of its rows.
        places = (result.frame["chance"] == "hidden").shift(fill_value=False).cumsum()
        rows = list(zip((group[place] for place in places), result.frame["chance"], strict=True))
        words = [_own_word(check, chance) for check, chance in rows]
        has_it = np.array([name in (*check.named_degrees(), "hidden") for check, name in rows])
        named = result.frame.assign(check=[checks[check] for check, _ in rows], chance=words)
        frames.append(named[has_it | (named["exact"] + named["sampled"] > 0)])
    frame = pd.concat(frames, ignore_index=True)
    if doubtful := dict.fromkeys(frame[~frame["agrees"]]["check"]):
        outcome = f"They disagree on {listing(map(quoted, doubtful))}: do not trust those figures."
    else:
        outcome = f"All {len(frame)} sampled chances agree with the exact ones."
    times = listing(dict.fromkeys(f"{pick(by_trials):,}" for pick in (min, max)), "to")
    about = (
        "As a check on the sums, the dice were also thrown. Thrown dice never match exactly, so "
        "each gap is tested against luck. About one exact chance in 20 lies just outside its "
        "interval, which is no disagreement. Right sums are doubted in 1 report in 1,000."
    )
    if min(by_trials) < TRIALS:
        about += " A very long check is thrown fewer times, so only a larger error would show."
    return Subsection(
        "cross-check",
        "Cross-check",
        result.with_frame(frame, subject=outcome),
        f"The dice of {plural(len(checks), 'check')} were thrown {times} times each. " + outcome,
        about=about,
        chart=charts.agreement,
    )
