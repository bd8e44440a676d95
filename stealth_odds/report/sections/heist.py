"""A heist's section: its range of odds, its hauls and map, its points, routes and plan."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from stealth_odds import limits
from stealth_odds.analysis.hauls import hauls
from stealth_odds.analysis.heist_summary import play_in_words
from stealth_odds.analysis.plan import CUT_SHORT, ONLY_THE_LIKELIEST, plan, plan_title
from stealth_odds.analysis.play_styles import play_styles, styles_that_differ
from stealth_odds.analysis.results.result import Analysis, AnalysisResult, Kind, make_result
from stealth_odds.analysis.routes import routes
from stealth_odds.analysis.stages import stages
from stealth_odds.analysis.sweep import sweep
from stealth_odds.analysis.weak_links import weak_links
from stealth_odds.checks.account import labelled_list
from stealth_odds.checks.parameters import Parameter
from stealth_odds.display import charts
from stealth_odds.errors import InputError
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.remarks import on_what_never_applies
from stealth_odds.report.sections.probes import skip_on_error
from stealth_odds.report.sections.subsections import from_table, make_subsection, with_targets
from stealth_odds.report.sentences.heist_findings import odds_finding, what_points_add
from stealth_odds.report.sentences.phrases import quoted
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import capital, listing, named, plural_of

_FEWEST_POINTS_TRIED, _MOST_POINT_STEPS = 4, 8
_MOST_LINES_OF_A_PLAN = 100


def heist_section(name: str, heist: Heist, tables: Sequence[StudyTable]) -> Section:
    """The section on one heist. `tables` are the study's on it, starting with its own."""
    own, *others = tables
    asked = {table.result.kind for table in others if table.base == heist}
    odds = _odds(own, heist)
    about = [*on_what_never_applies(heist.rules, heist.alarm, heist.things)]
    section = Section(own.title, about=about, opening=odds, kind=SectionKind.HEISTS)

    def add(analysis: Analysis[...], kind: Kind, title: str) -> None:
        if kind not in asked:
            with skip_on_error(section, quoted(title)):
                if _has_something_to_show(result := analysis.result(heist)):
                    section.subsections.append(make_subsection(f"{name}-{kind}", title, result))

    leading = [x for x in others if x.base == heist and x.result.kind is Kind.PLAY_STYLES]
    section.subsections += (_variation(table, own) for table in leading)
    add(play_styles, Kind.PLAY_STYLES, "Ways of playing")
    section.subsections.append(odds)
    add(hauls, Kind.HAULS, "How the job ends")
    add(stages, Kind.STAGES, "The map, and where the crew is caught")
    if _has_a_use_for_points(heist):
        with skip_on_error(section, "the odds with more points and fewer"):
            section.subsections.append(_against_points(name, heist))
    add(routes, Kind.ROUTES, "The routes")
    add(plan, Kind.PLAN, plan_title(heist))
    if heist.has_unlike_members():
        add(weak_links, Kind.WEAK_LINKS, "Who gives the crew away")
    section.subsections += (_variation(table, own) for table in others if table not in leading)
    _add_whole_plan(section, name, heist)
    section.subsections.append(_rulings(name, heist))
    for each in section.subsections:  # a heist does not know its title, which its charts show
        subject = each.result.subject.replace(heist.title, own.title)
        each.result = replace(each.result, subject=subject)
    return section


def _has_something_to_show(result: AnalysisResult) -> bool:
    """A lone route, way of playing or way to get away would only repeat the heist's odds."""
    if result.kind is Kind.HAULS:
        return result.row_count > 2 or not result.columns["loot"].is_needless
    if result.kind is Kind.PLAY_STYLES:
        return styles_that_differ(result).row_count > 1
    return result.kind is not Kind.ROUTES or result.row_count > 1


def _odds(table: StudyTable, heist: Heist) -> Subsection:
    return make_subsection(
        table.name,
        "The odds",
        with_targets(table),
        finding=odds_finding(heist),
        about=f"With {play_in_words(heist)}, as in every table here that does not say otherwise.",
        chart=None,
        in_force=labelled_list(table.in_force, rules=False),
        from_study=True,
    )


def _variation(table: StudyTable, own: StudyTable) -> Subsection:
    """A table about the heist, which says only how it differs from the heist's `own` table."""
    stages_by_change: dict[str, list[str]] = {}
    for key, each in table.in_force.items():
        usual = own.in_force.get(key)
        if key.kind != "option" and (usual is None or usual.value != each.value):
            stages_by_change.setdefault(each.words, []).extend(filter(None, [each.stage]))
    changes = [
        f"{words} at {listing(map(named, stages))}" if stages else words
        for words, stages in stages_by_change.items()
    ]
    subsection = replace(from_table(table), in_force=[("Heist", own.title)])
    if changes:
        subsection.about = f"With {listing(changes)}. {subsection.about}".strip()
    return subsection


def _add_whole_plan(section: Section, name: str, heist: Heist) -> None:
    """Every line of the plan, if the section has only some of them and they are not too many."""
    plans = [each.result for each in section.subsections if each.result.kind is Kind.PLAN]
    if not plans or not all(CUT_SHORT in each.caveats for each in plans):
        return
    title = f"{plan_title(heist)}, in full"
    is_large = any(ONLY_THE_LIKELIEST in each.caveats for each in plans)
    if is_large or (result := plan.result(heist, whole=True)).row_count > _MOST_LINES_OF_A_PLAN:
        section.omissions.append(
            f"{quoted(title)} is too long for a report. The heist command has it, as --whole-plan."
        )
        return
    finding = "These lines cover every situation that the crew can meet."
    section.subsections.append(
        make_subsection(f"{name}-whole-plan", title, result, finding=finding)
    )


def _rulings(name: str, heist: Heist) -> Subsection:
    """Each ruling and convention in force at any stage, once."""
    switches = [
        (each.standing, f"Played with {check.setting_in_words(each.name)}. {_reason(each)}".strip())
        for check in heist.stage_checks.values()
        for each in check.base_check.declared.values()
        if each.standing != "rule"
    ]
    notes = [
        (note.standing, _plain(note.text, heist))
        for note in heist.notes_in_force
        if note.standing != "rule"
    ]
    rows = list(dict.fromkeys([*switches, *notes]))
    standings, reasons = zip(*rows, strict=True)
    return Subsection(
        f"{name}-rulings",
        "Rulings in force",
        make_result(Kind.OTHER, {"standing": standings, "reason": reasons}),
        "A ruling settles what the game leaves open. A convention supplies what the game lacks.",
        bullets=[f"{capital(standing)}: {reason}" for standing, reason in rows],
        show_table=False,
    )


def _reason(parameter: Parameter) -> str:
    """Its help, less an opening such as "Who wins on equal totals.", which only names it."""
    return re.sub(r"^(Who|What|Which|Whether|How) [^.]*\.\s*", "", parameter.help)


def _plain(text: str, heist: Heist) -> str:
    for stage in heist.stages:
        text = stage.check.in_plain_words(text)
    return text


def _has_a_use_for_points(heist: Heist) -> bool:
    """A check that pays for itself, as with `invokes`, cannot be given a pool of points too."""
    has_prices = any(rules.has_spends or rules.stage.cost for rules in heist.rules)
    return has_prices and not heist.points_spent()


def _against_points(name: str, heist: Heist) -> Subsection:
    """The odds by the crew's points or, if members own them, by the points of each owner."""
    is_shared, point = isinstance(heist.points, int), heist.point_name
    owned = [heist.points] if isinstance(heist.points, int) else list(heist.points.values())
    dearest, now = max(stage.cost for stage in heist.stages), max(owned, default=0)
    # Each point more for several owners multiplies the work.
    most = min(max(now + 2, dearest, _FEWEST_POINTS_TRIED) if is_shared else now + 1, limits.POINTS)
    step = most // (_MOST_POINT_STEPS + 1) + 1
    points = sorted({*range(0, most, step), most, now, min(now + 1, most)})
    try:
        result = sweep.result(heist, points=points)
    except InputError:
        if is_shared or not now:
            raise
        result = sweep.result(heist, points=points[:-1])  # one more each is past a limit
    hidden = dict(result.rows("points", "hidden"))
    loot = dict(result.rows("points", "loot")) if heist.most_loot else {}
    about = "" if now else heist.replace(points=1).odds_remarks()
    whom, points_name = "the crew", plural_of(point)
    if not isinstance(heist.points, int):
        whom = "each of " * (len(owned) > 1) + listing(map(named, heist.points))
        about = (
            f"This tries 0 to {max(hidden)} {points_name} for {whom}. "
            f"The heist itself has {heist.points_in_words}."
        )
    title = f"Chance of getting away, by {points_name}{'' if is_shared else ' each'}"
    return make_subsection(
        f"{name}-points",
        f"What {points_name} {'is' if points_name == point else 'are'} worth",
        result,
        finding=what_points_add(now, point, hidden, loot, whom),
        about=about,
        chart=partial(charts.curves, title=title),
    )
