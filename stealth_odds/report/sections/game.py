"""A game's section: its tables, where it misbehaves, and what each ruling costs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from stealth_odds.analysis.anomalies import anomalies
from stealth_odds.analysis.levers import levers
from stealth_odds.analysis.results.columns import translated_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.rulings import NO_SWITCH, rulings
from stealth_odds.analysis.weak_links import weak_links
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import System
from stealth_odds.display.tables.labels import wording
from stealth_odds.report.sections.central_check import add_central_check, is_declared
from stealth_odds.report.sections.outcomes import marks_apart, with_own_outcomes
from stealth_odds.report.sections.probes import skip_on_error
from stealth_odds.report.sections.reversals import reversals_in
from stealth_odds.report.sections.subsections import (
    from_table,
    make_subsection,
    most_balanced_check,
)
from stealth_odds.report.sentences.findings import about_match, costliest_ruling
from stealth_odds.report.sentences.matches import match_of
from stealth_odds.report.sentences.phrases import highest_and_lowest, quoted
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import capital, listing


def game_section(
    name: str, title: str, system: System | None, tables: Sequence[StudyTable]
) -> Section:
    """The section on one game. `system` is the game as the study compares it, if it does."""
    section = Section(title)
    checks = [most_balanced_check(table).base_check for table in tables]
    sweeps = [(table.title, table.result, table.checks) for table in tables]
    if system is not None:
        even_match = add_central_check(section, system)
        checks[:0] = even_match
        sweeps += [grid for check in even_match for grid in _rating_grids(section, check)]
    for table in tables:
        section.subsections.append(from_table(table))
        if table.result.kind is Kind.SWEEP and table.checks[0].named_marks():
            with skip_on_error(section, f"the marks in {quoted(table.title)}"):
                in_full = with_own_outcomes(table.result, table.checks)
                section.subsections += marks_apart(table.name, table.title, in_full)
    section.subsections += _weak_links(section, tables)
    if not checks:
        return section
    if system is None and not any(table.result.kind is Kind.LEVERS for table in tables):
        with skip_on_error(section, f"the levers for {match_of(checks[0])}"):
            section.subsections.append(_levers(name, checks[0]))
    first_of_each: dict[str, Challenge] = {}
    for check in checks:
        first_of_each.setdefault(check.name, check)
    checks = list(first_of_each.values())
    in_tables: list[pd.DataFrame] = []
    for table_title, result, rows in sweeps:
        with skip_on_error(section, f"the reversals in {quoted(table_title)}"):
            in_tables += reversals_in(result, rows)
    found = _analyse(section, anomalies.result, checks)
    section.subsections += _anomalies(name, found, in_tables, system)
    section.subsections += _rulings(name, _analyse(section, rulings.result, checks), system)
    rules = [note.text for note in checks[0].notes if note.standing == "rule"]
    if rules and not is_declared(checks[0]):  # such a game has a section for its rule
        section.about = [" ".join([*rules, *_played_with(checks[0])])]
    return section


def _rating_grids(
    section: Section, even_match: Challenge
) -> Iterator[tuple[str, AnalysisResult, Sequence[Challenge]]]:
    """The title, result and checks of the grid of ratings that the report has added, if any."""
    for each in section.subsections:
        if len(keys := each.result.keys) == 2:
            rows = (dict(zip(keys, row, strict=True)) for row in each.result.rows(*keys))
            yield each.title, each.result, [even_match.replace(**row) for row in rows]


def _played_with(check: Challenge) -> Iterator[str]:
    """A sentence on the rulings that have a switch, such as who wins a tie."""
    switches = [each for each in check.declared.values() if each.standing == "ruling"]
    if switches:
        yield f"It is played with {listing(x.describe(check.value_of(x.name)) for x in switches)}."


def _weak_links(section: Section, tables: Sequence[StudyTable]) -> Iterator[Subsection]:
    """Who gives the crew away, once for each party that the tables have."""
    asked = [table for table in tables if table.result.kind is Kind.WEAK_LINKS]
    seen = {_who(table.checks[0]) for table in asked}
    for table in tables:
        scene = most_balanced_check(table)
        if not scene.has_unlike_members() or _who(scene) in seen:
            continue
        with skip_on_error(section, f"who gives the crew away in {quoted(table.title)}"):
            result = weak_links.result(scene)
            rollers = result.frame.dropna(subset="noticed")
            if (rollers["if_never_seen"] < 1).any():  # where one roll is enough, it tells nothing
                seen.add(_who(scene))
                yield make_subsection(
                    f"{table.name}-weak-links",
                    f"Who gives the crew away in {quoted(table.title)}",
                    result,
                    about=f"{scene.describe()}.",
                )


def _who(scene: Challenge) -> tuple[str, Any]:
    return scene.base_check.name, scene.value_of(Role.PARTY)


def _levers(name: str, check: Challenge) -> Subsection:
    return make_subsection(
        f"{name}-levers",
        "What each step is worth",
        levers.result(check),
        [check],
        about="Each row takes one step in one thing, and leaves the rest alone.",
    )


def _analyse(
    section: Section, analysis: Callable[[Challenge], AnalysisResult], checks: Sequence[Challenge]
) -> dict[Challenge, AnalysisResult]:
    """An analysis of each check for which it can be worked out."""
    found = {}
    for check in checks:
        with skip_on_error(section, f"the {analysis.__name__} for {match_of(check)}"):
            found[check] = analysis(check)
    return found


def _anomalies(
    name: str,
    results: dict[Challenge, AnalysisResult],
    in_tables: list[pd.DataFrame],
    system: System | None,
) -> Iterator[Subsection]:
    """All of the first check's anomalies, and the reversals of the other checks and of the tables.

    The others would repeat the first's floors and ceilings.
    """
    if not results:
        return
    first, *others = results
    frames = []
    for check, result in results.items():
        frame = result.frame.assign(check=check.name)
        if check is not first:
            frame = frame[frame["kind"].isin(["reversal", "cliff"])]
        frames.append(frame.assign(match=str(match_of(check, system=_if_central(system, check)))))
    frame = pd.concat([x for x in (*frames, *in_tables) if len(x)] or frames[:1], ignore_index=True)
    frame = frame.drop_duplicates(["check", "kind", "parameter", "start"])
    frame = frame.sort_values("kind", key=lambda kind: kind != "reversal", kind="stable")
    # A finding names its match, unless the one before it has just done so.
    matches = frame.pop("match")
    frame["finding"] = [
        about_match(match, text) if is_new else text
        for match, text, is_new in zip(
            matches, frame["finding"], matches != matches.shift(), strict=True
        )
    ]
    about = "Each number was turned up and down in turn, with the rest left alone."
    if any(map(len, in_tables)):
        about += " Reversals in the tables above are listed too, each place once."
    if others:
        about += f" For {_titles(others)}, only reversals and sudden jumps are listed."
    result = _joined(results, frame)
    match = match_of(first, system=_if_central(system, first))
    nothing = f"For {match}, no one number does anything odd to the chance of staying hidden."
    finding = frame["finding"].iloc[0] if len(frame) else nothing
    title = "Where it misbehaves"
    yield make_subsection(f"{name}-anomalies", title, result, about=about, finding=finding)


def _rulings(
    name: str, results: dict[Challenge, AnalysisResult], system: System | None
) -> Iterator[Subsection]:
    """Each ruling once, measured on the first check that has it."""
    checks = {check.name: check for check in results}
    frames = [
        result.frame.assign(check=check.name)
        for check, result in results.items()
        if len(result.frame)
    ]
    if not frames:
        return
    frame = pd.concat(frames)
    frame = frame[frame["check"] == frame.groupby("ruling")["check"].transform("first")]
    in_force = frame.loc[frame["in_force"], ["check", "standing", "ruling", "value", "reason"]]
    bullets = [
        _ruling_in_force(checks[check], *row)
        for check, *row in in_force.to_numpy()
        if not is_declared(checks[check])
    ]
    alternatives = frame[~frame["in_force"]].reset_index(drop=True)
    if alternatives.empty and not bullets:
        return
    finding = "None of these has a switch."
    if len(alternatives):
        top, _ = highest_and_lowest(alternatives, alternatives["points"].abs())
        check = checks[top["check"]]
        finding = costliest_ruling(
            top if top["points"] else None, check, _if_central(system, check)
        )
    shown = ["check", "ruling", "value", "hidden", "degree_points", "points"]
    about = ["A ruling settles what the game leaves open."]
    if (frame["standing"] == "convention").any():
        about.append("A convention supplies a degree that the game lacks.")
    if len(alternatives):
        about.append("The table shows each alternative.")
    yield make_subsection(
        f"{name}-rulings",
        "Rulings, and what they cost",
        _joined(results, alternatives[shown]),
        finding=finding,
        chart=None,
        about=" ".join(about),
        bullets=bullets,
    )


def _ruling_in_force(check: Challenge, standing: str, ruling: str, value: str, reason: str) -> str:
    opening = f"{capital(standing)} for {_titles([check])}"
    if value == NO_SWITCH:
        return f"{opening}: {check.in_plain_words(ruling)}"
    setting = check.parameter(ruling).describe(check.value_of(ruling))
    return f"{opening}: it is played with {setting}." + (f" ({reason})" if reason else "")


def _titles(checks: Iterable[Challenge]) -> str:
    return listing(quoted(check.base_check.short_title()) for check in checks)


def _if_central(system: System | None, check: Challenge) -> System | None:
    """The system, if this check is the even match that the report added for it."""
    return system if system is not None and type(check) is system.check else None


def _joined(results: dict[Challenge, AnalysisResult], frame: pd.DataFrame) -> AnalysisResult:
    """Rows from several checks' results as one, with the plain words and the caveats of all."""
    first = next(iter(results.values()))
    columns = {"check": translated_column("check", ((x.name, x.short_title()) for x in results))}
    columns["check"] = replace(columns["check"], is_needless=len(results) == 1)
    for name in (name for name, column in first.columns.items() if column.wording):
        words = (wording(each, name).value_labels.items() for each in results.values())
        columns[name] = translated_column(first.heading(name), chain(*words))
    caveats = [
        f"{check.short_title()}: {caveat}" if len(results) > 1 else caveat
        for check, result in results.items()
        for caveat in result.caveats
    ]
    return first.with_frame(frame, columns, subject="", caveats=caveats)
