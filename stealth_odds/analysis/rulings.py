"""The rulings and conventions in force, and what the alternatives would change."""

from typing import Any, NamedTuple

import numpy as np

from stealth_odds.analysis.evaluation.evaluate import (
    HIDDEN,
    degree_gaps,
    points_between,
)
from stealth_odds.analysis.evaluation.probes import (
    Probe,
    Skipped,
    Tried,
    as_it_stands,
    probe_each,
    skipped_note,
)
from stealth_odds.analysis.results.columns import translated_column
from stealth_odds.analysis.results.costs import changed_costs
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.lookup import variables
from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.words import typed

NO_SWITCH = "no switch"  # the value of a ruling that is only a note


class _Row(NamedTuple):
    ruling: str
    standing: str
    value: str
    reason: str
    tried: Tried[Any]
    place: int  # of its check and odds among those
    ruling_in_words: str
    value_in_words: str = NO_SWITCH


@analysis
def rulings(check: Challenge) -> AnalysisResult:
    """How much is our guesswork? Shows what each other reading of the rules would change.

    Args:
        check: The check or scene.

    Returns:
        A DataFrame with a row for each ruling or convention `in_force`, and under it one for each
        alternative `value`. `points` is the change in `hidden`, and `degree_points` is the largest
        change in any one degree. Rulings that have no switch come last.

    Example:
        >>> table = so.rulings(so.fate.Hide(skill=2, observers=2)).set_index(["ruling", "value"])
        >>> round(float(table.loc[("ties", "sneak"), "points"]), 2)
        16.87
    """
    require_challenge(check)
    present = as_it_stands(check)
    rows: list[_Row] = []
    skipped: list[Skipped] = []
    ours = [each for each in variables(check).values() if each.scale.standing != "rule"]
    probes = [Probe(each.alternatives(), each.at, each.describe) for each in ours]
    for variable, others in zip(ours, probe_each(probes), strict=True):
        parameter = variable.scale
        skipped += others.skipped
        reason = check.in_plain_words(parameter.help)
        settings = [(variable.value(each), others, at) for at, each in enumerate(others.values)]
        for value, tried, at in [(variable.present, present, 0), *settings]:
            words = parameter.label, parameter.wording.value(value)
            rows.append(
                _Row(parameter.name, parameter.standing, typed(value), reason, tried, at, *words)
            )
    notes = [note for note in check.notes_in_force if note.standing != "rule"]
    rows += [
        _Row(note.text, note.standing, NO_SWITCH, "", present, 0, check.in_plain_words(note.text))
        for note in notes
    ]
    now = present.odds[0]
    found = np.array([row.tried.odds[row.place] for row in rows]).reshape(-1, len(CHANCES))
    return make_result(
        Kind.RULINGS,
        {
            "ruling": [row.ruling for row in rows],
            "standing": [row.standing for row in rows],
            "value": [row.value for row in rows],
            "in_force": np.array([row.tried is present for row in rows], bool),
            "hidden": found[:, HIDDEN],
            **{x: [row.tried.means[x][row.place] for row in rows] for x in check.mean_figures},
            "points": points_between(now[HIDDEN], found[:, HIDDEN]),
            "degree_points": degree_gaps(now, found),
            **changed_costs(check, (row.tried.checks[row.place] for row in rows)),
            "reason": [row.reason for row in rows],
        },
        keys=["ruling", "value"],
        columns={
            "ruling": translated_column("ruling", ((x.ruling, x.ruling_in_words) for x in rows)),
            "value": translated_column("value", ((x.value, x.value_in_words) for x in rows)),
        },
        summary=f"{check.describe()}.",
        caveats=[skipped_note(skipped)],
        check=check,
    )
