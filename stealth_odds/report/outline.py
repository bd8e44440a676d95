"""Arranges a study into a report's sections, and picks its opening findings."""

from collections.abc import Iterator
from importlib.metadata import version

from stealth_odds.analysis.results.result import Kind
from stealth_odds.analysis.varying.selection import find_system, ladder, middle, select_systems
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.system import TIERS, System
from stealth_odds.checks.system_account import rule_in_words
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.report.sections.central_check import OUTCOMES_TITLE
from stealth_odds.report.sections.comparison import (
    growth_section,
    plus_one_section,
    side_by_side_section,
)
from stealth_odds.report.sections.dice import dice_section
from stealth_odds.report.sections.game import game_section
from stealth_odds.report.sections.heist import heist_section
from stealth_odds.report.sections.job import job_section
from stealth_odds.report.sections.method import disagreement_warning, method_section
from stealth_odds.report.sections.subsections import most_balanced_check
from stealth_odds.report.sections.summary import summary_section
from stealth_odds.report.sections.targets import say_what_is_missed, targets_section
from stealth_odds.report.sentences.phrases import quoted
from stealth_odds.report.sentences.rankings import is_own, own_first
from stealth_odds.report.structure import Report, Section, Subsection
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.systems import all_systems
from stealth_odds.words import listing, spaced, spelling

Finding = tuple[str, Subsection]  # with its topic

_FINDINGS_PER_COMPARISON = 3
_FINDINGS_FOR_ALL_GAMES = 6


def outline(study: Study) -> Report:
    """The study's own tables, and the usual questions about the systems that it compares."""
    tables, release = [*map(_own_rows_first, study.tables.values())], version("stealth-odds")
    dice = dice_section([table for table in tables if table.spec.kind == "dice"])
    comparisons = [table for table in tables if table.base is None and _has_own_checks(table)]
    named = [system for table in comparisons for system in table.systems]
    asked = _sharing_a_tier([*named, *study.systems.values()])
    usual = [] if comparisons else _usual_rivals(study)
    systems = _sharing_a_tier([*asked, *usual])
    compared = [side_by_side_section(systems, comparisons)]
    named_heists = _named_heists(tables)
    if systems:
        job, jobs = job_section(systems)
        compared += [plus_one_section(systems), growth_section(systems), job]
        named_heists |= jobs
    _say_who_is_left_out(study, systems, comparisons, compared)
    if left_out := [each.title for each in usual if each not in systems]:
        compared[0].omissions.append(
            f"{listing(left_out)} cannot be set beside {asked[0].title}, because its tiers "
            f"({listing(map(spaced, asked[0].ladder))}) share no name with theirs "
            f"({listing(TIERS)})."
        )
    heists = [
        heist_section(name, heist, [table for table in tables if table.heist == name])
        for name, heist in study.heists.items()
    ]
    games = _game_sections(study, asked)
    targets = targets_section(tables)
    checks = [most_balanced_check(table) for table in tables if _has_own_checks(table)]
    method = method_section(systems, checks, named_heists, release)
    summary = summary_section(_summarised(study, systems), middle(systems) if systems else None)
    own_games = [games.pop(name) for name in list(games) if is_own(name)]
    is_missed = not all(target.passed for table in tables for target in table.targets)
    rules = [
        Section(
            f"How {system.title} is played", rule=rule_in_words(system), opens_report=not is_missed
        )
        for system in study.systems.values()
    ]
    body = [*rules, *heists, *own_games, *compared, *games.values(), dice]
    body = [targets, *body] if is_missed else [*body, targets]
    findings = _opening_findings(own_games, compared, heists, [*games.values()])
    findings += [(each.title, each) for each in dice.subsections[:_FINDINGS_PER_COMPARISON]]
    on_targets = [
        ("Missed targets" if is_missed else targets.title, x) for x in targets.subsections[:1]
    ]
    if is_missed:
        summary.about = [targets.subsections[0].finding]
    sections = [summary, *body, method]
    report = Report(
        study.title,
        release,
        findings=[*on_targets, *findings] if is_missed else [*findings, *on_targets],
        sections=[each for each in sections if each.has_content],
        warning=disagreement_warning(method),
        summary=next(iter(summary.subsections), None),
    )
    by_name = {table.name: table for table in tables}
    for each in report.subsections:
        if each.from_study:
            say_what_is_missed(each, by_name[each.name])
    _give_distinct_names(report.subsections, study)
    return report


def _has_own_checks(table: StudyTable) -> bool:
    """Whether a table is about checks, and not about a heist or bare dice."""
    return not table.heist and table.spec.kind != "dice"


def _named_heists(tables: list[StudyTable]) -> dict[Challenge, str]:
    """Each heist of the study, and a row of each table that changes one, with a name for it."""
    named: dict[Challenge, str] = {}
    titles = {table.name: table.title for table in tables}
    for table in tables:
        if table.heist:
            changed = "" if table.name == table.heist else f", as in {quoted(table.title)}"
            named.setdefault(most_balanced_check(table), titles[table.heist] + changed)
    return named


def _usual_rivals(study: Study) -> list[System]:
    """The published games that stand beside a study's own, with the tiers that it gives them."""
    if not study.systems:
        return []
    usual = [each for each in all_systems().values() if each.compared]
    own = len(study.systems)
    return select_systems([*study.systems.values(), *usual], study.tiers)[own:]


def _sharing_a_tier(systems: list[System]) -> list[System]:
    """Each of these systems once, as far as it has a tier in common with those before it."""
    found: dict[str, System] = {}
    for system in systems:
        if system.name not in found and ladder([*found.values(), system]):
            found[system.name] = system
    return own_first(found.values())


def _summarised(study: Study, systems: list[System]) -> list[System]:
    """The games that the study compares or declares, and any two or more that it uses."""
    found = {system.name: system for system in [*study.systems.values(), *systems]}
    bases = [table.base for table in study.tables.values() if table.base and not table.heist]
    used = {system.name: system for system in map(find_system, bases) if system}
    if found or len(used) > 1 or any(map(is_own, used)):
        found |= {name: system for name, system in used.items() if name not in found}
    return list(found.values())


def _own_rows_first(table: StudyTable) -> StudyTable:
    """A comparison with the rows of the designer's own games before the others."""
    result = table.result
    if result.kind not in (Kind.COMPARE, Kind.PROFILE):
        return table
    names = result.frame["system"].tolist()
    order = sorted(range(len(names)), key=lambda row: not is_own(names[row]))
    ordered = result.with_rows(order)
    return table.with_result(ordered, listed_checks=[table.checks[row] for row in order])


def _say_who_is_left_out(
    study: Study, systems: list[System], comparisons: list[StudyTable], sections: list[Section]
) -> None:
    """Notes each game that is missing from the sections that compare games, and why."""
    compared = [system for table in comparisons for system in table.systems]
    for game in {each.name: each for each in [*study.systems.values(), *compared]}.values():
        for table in comparisons if is_own(game.name) else ():
            if game.name not in [system.name for system in table.systems]:
                sections[0].omissions.append(
                    f"{game.title} is left out of {quoted(table.title)}, because the study names "
                    "other games for that table."
                )
        if game.name not in [system.name for system in systems]:
            for section in filter(lambda each: each.subsections, sections):
                section.omissions.append(
                    f"{game.title} cannot be set beside the other games here, because its tiers "
                    f"({listing(map(spaced, game.ladder))}) share no name with theirs."
                )


def _game_sections(study: Study, systems: list[System]) -> dict[str, Section]:
    compared = dict(study.systems) | {system.name: system for system in systems}
    known = all_systems() | compared
    tables_by_game: dict[str, list[StudyTable]] = {
        system.name: [] for system in [*systems, *compared.values()]
    }
    for table in study.tables.values():
        if table.base is not None and not table.heist:
            check = table.base.base_check
            games = [name for name, system in known.items() if system.check is type(check)]
            game = games[0] if games else check.name.partition(".")[0]
            tables_by_game.setdefault(game, []).append(table)
    return {
        name: game_section(
            name, known[name].title if name in known else name, compared.get(name), tables
        )
        for name, tables in tables_by_game.items()
    }


def _opening_findings(
    own_games: list[Section], compared: list[Section], heists: list[Section], others: list[Section]
) -> list[Finding]:
    games = [*own_games, *others]
    # A published game that is only there for comparison needs no finding of its own.
    studied = [x for x in others if any(y.from_study for y in x.subsections)]
    room = max(1, _FINDINGS_FOR_ALL_GAMES // max(len(own_games) + len(studied), 1))
    found = [*_heist_findings(heists), *_game_findings(own_games, room)]
    found += [
        (each.title, each)
        for section in compared
        for each in section.subsections[:_FINDINGS_PER_COMPARISON]
        if each.in_findings
        and (each.from_study or not own_games or any(map(is_own, each.result.values("system"))))
    ]
    found += _game_findings(studied, room)
    rulings = [
        (f"The costliest ruling, in {section.title}", each)
        for section in own_games or games
        for each in section.subsections
        if each.result.kind is Kind.RULINGS and each.result.frame["points"].any()
    ]
    if rulings:
        costliest = max(rulings, key=lambda pair: _largest_points(pair[1]))
        found = [pair for pair in found if pair[1] is not costliest[1]] + [costliest]
    return found


def _heist_findings(heists: list[Section]) -> Iterator[Finding]:
    """For each heist, its range, its odds, the study's tables and the rest, as there is room."""
    room = max(1, _FINDINGS_FOR_ALL_GAMES // max(len(heists), 1))
    extras = Kind.HAULS, Kind.STAGES  # the first to give way
    for section in heists:
        wanted = [
            each
            for each in section.subsections
            if (each.from_study or each.result.kind in (Kind.PLAY_STYLES, *extras))
            and each.result.kind is not Kind.PLAN
        ]
        leading = sorted(wanted, key=lambda x: x.result.kind in extras and not x.from_study)[:room]
        yield from ((f"{section.title}: {x.title}", x) for x in wanted if x in leading)


def _game_findings(games: list[Section], room: int) -> Iterator[Finding]:
    """For each game, its outcomes, and the study's tables and its anomalies as there is room."""
    for section in games:
        own = [each for each in section.subsections if each.from_study]
        added = [each for each in section.subsections if not each.from_study]
        anomalies = [each for each in added if each.result.kind is Kind.ANOMALIES]
        outcomes = [each for each in added if each.title == OUTCOMES_TITLE]
        for each in [*outcomes, *[*own, *anomalies][:room]]:
            yield f"{section.title}: {each.title}", each


def _largest_points(subsection: Subsection) -> float:
    return round(float(subsection.result.frame["points"].abs().max()), SURE_DIGITS)


def _give_distinct_names(subsections: list[Subsection], study: Study) -> None:
    """Renames the report's own tables to be safe on any disk, and unlike any of the study's."""
    taken = set(map(spelling, study))
    for each in subsections:
        if not each.from_study:
            name = "".join(letter if letter.isalnum() else "-" for letter in each.name)
            while spelling(name) in taken:
                name += "-2"
            taken.add(spelling(name))
            each.name = name
