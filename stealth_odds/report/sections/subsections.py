"""Makes a table into a subsection, with its finding and the chart that suits it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from stealth_odds.analysis.plan import in_sentences
from stealth_odds.analysis.play_styles import styles_in_words, styles_that_differ
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.checks.account import labelled_list
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.system import System
from stealth_odds.display.charts.lines import solved_figure
from stealth_odds.display.plot import chart_for
from stealth_odds.errors import InputError
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.report.sections.outcomes import with_own_outcomes
from stealth_odds.report.sentences.findings import finding, finding_has_caveats
from stealth_odds.report.sentences.phrases import TableWords
from stealth_odds.report.structure import Subsection
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import plural, spaced

_MOST_ROWS_DRAWN = 10_000
_MOST_ANSWERS_DRAWN = 8
_LEG = "A leg is one stretch of the route."
_WORST_ROLL = "Every sneak must stay hidden on every leg of the way, and the worst roll counts."


def make_subsection(
    name: str,
    title: str,
    result: AnalysisResult,
    checks: Sequence[Challenge] = (),
    **given: Any,
) -> Subsection:
    """A subsection with the fields `given`. Its chart and finding default to the result's own."""
    if result.kind is Kind.PLAY_STYLES and (differing := styles_that_differ(result)).row_count > 1:
        result = differing
    subsection = Subsection(name, title, result, **given)
    if "chart" not in given and len(result.frame) <= _MOST_ROWS_DRAWN:
        with suppress(InputError):  # no chart shows every row, so the table stands alone
            subsection.chart = chart_for(result)
    if "finding" not in given:
        subsection.finding = finding(TableWords(result, checks))
    if result.kind is Kind.ANOMALIES:  # the first is the finding
        subsection.bullets, subsection.show_table = result.frame["finding"].tolist()[1:], False
    if result.kind is Kind.PLAY_STYLES:
        subsection.about = styles_in_words(result)
    if result.kind is Kind.PLAN:
        subsection.bullets, subsection.show_table = in_sentences(result), False
    if "finding" in given or not finding_has_caveats(result):
        subsection.about = " ".join([subsection.about, *result.caveats]).strip()
    return subsection


def from_table(table: StudyTable) -> Subsection:
    """The subsection for one of a study's own tables."""
    result, checks = with_targets(table), () if table.base is None else table.checks
    subsection = make_subsection(table.name, table.title, result, checks, from_study=True)
    if checks and len(TableWords(result).varying_keys) < 2:  # a grid has room for one chance only
        subsection.result = with_own_outcomes(result, checks)
        if result.kind.is_odds and all(map(_goes_by_worst_roll, checks)):
            subsection.about = f"{_WORST_ROLL} {subsection.about}".strip()
    if result.kind.is_odds and "legs" in TableWords(result).varying_keys:
        subsection.about = f"{_LEG} {subsection.about}".strip()
    if result.kind is Kind.SOLVE and len(result.frame) > _MOST_ANSWERS_DRAWN and not result.wanted:
        subsection.chart_data = _nearest_answers(result)
    subsection.in_force = labelled_list(table.in_force, rules=False)
    if table.base is None:
        remarks = [remark for each in table.systems for remark in _remarks_on(each, table)]
        subsection.about = " ".join([*remarks, subsection.about]).strip()
    return subsection


def _goes_by_worst_roll(check: Challenge) -> bool:
    """Whether it is a scene of a declared game, whose words for one roll then stand for several."""
    is_a_scene = check.base_check is not check
    is_strict = is_a_scene and (check.values["group"], check.values["alarm"]) == ("all", 1)
    return is_strict and any(
        word != spaced(degree) for degree, word in check.named_degrees().items()
    )


def with_targets(table: StudyTable) -> AnalysisResult:
    """A table's result, in which its charts and cells will show what misses a target."""
    return replace(table.result, wanted={x.column: (x.low, x.high) for x in table.targets})


def _nearest_answers(result: AnalysisResult) -> AnalysisResult:
    """The rows of `solve` that only just meet its target. The rest run on to where it stopped."""
    gaps = (result.frame[solved_figure(result)] - (result.target or 0)).abs().to_numpy()
    nearest = np.sort(gaps.argsort(kind="stable")[:_MOST_ANSWERS_DRAWN])
    return result.with_rows(nearest)


def most_balanced_check(table: StudyTable) -> Challenge:
    """The table's check that is nearest to 50%, where a ruling has the most room to matter."""
    if not table.result.kind.is_odds:
        return table.checks[0]
    distances = np.abs(table.result.frame["hidden"].to_numpy() - 0.5)
    return table.checks[int(distances.round(SURE_DIGITS).argmin())]


def _remarks_on(system: System, table: StudyTable) -> Iterator[str]:
    """What a reader must know to compare this system fairly, and its settings do not say."""
    for name in (name for name in system.settings if system.check.declared[name].prices):
        pairs = zip(table.checks, table.result.cells["system"], strict=True)
        costs = [check.points_spent(name) for check, game in pairs if game == system.name]
        least = f"{min(costs):,} to " if min(costs) < max(costs) else ""
        cost = f"{least}{plural(max(costs), system.check.point_name)} in all"
        bought = system.check.declared[name].describe(system.settings[name])
        yield f"{system.title} is played with {bought} ({cost})."
    if system.observer_parameter is None:
        yield f"{system.title} has no guards, so their tier and number make no difference there."
