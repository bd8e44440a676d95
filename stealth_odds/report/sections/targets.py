"""The section on a study's design targets: which are missed, the worst first, and by how much."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from stealth_odds.analysis.results.case_list import LABEL
from stealth_odds.analysis.results.columns import CHANCE_OF
from stealth_odds.analysis.results.result import Kind, make_result
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.report.sections.subsections import make_subsection
from stealth_odds.report.sentences.matches import match_of
from stealth_odds.report.sentences.phrases import TableWords, quoted, row_at
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.presentation import SectionKind
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import Target
from stealth_odds.words import capital, digits_outside, listing, percent_outside, plural

_MOST_MISSES_NAMED = 4


def targets_section(tables: Sequence[StudyTable]) -> Section:
    """Each design target, and the rows that miss it."""
    section = Section("Design targets", kind=SectionKind.TARGETS)
    if not (pairs := [(table, target) for table in tables for target in table.targets]):
        return section
    pairs.sort(key=lambda pair: (pair[1].passed, -_worst_miss(pair[1])))
    cells = {
        "table": [table.title for table, _ in pairs],
        "target": [f"{_what(table, target)}: {target.range_in_words}" for table, target in pairs],
        "met": [target.passed for _, target in pairs],
        "cases": [len(target.values) for _, target in pairs],
        "cases_missed": [len(target.missed) for _, target in pairs],
    }
    failed = [(table, target) for table, target in pairs if not target.passed]
    result = make_result(Kind.OTHER, cells, keys=["table", "target"])
    bullets = [describe_failure(table, target) for table, target in failed]
    if failed:
        finding = _how_many_missed([table for table, _ in failed], len(pairs))
        worst = describe_failure(*failed[0], most_named=1)
        finding += f" {worst}" if len(failed) == 1 else f" The worst: {worst}"
        bullets = [each for each in bullets if each != worst]
    else:
        finding = "The target is met." if len(pairs) == 1 else f"All {len(pairs)} targets are met."
    section.subsections.append(
        Subsection("targets", "Met and missed", result, finding, bullets=bullets)
    )
    for table, target in failed:
        section.subsections += _missed_degree(table, target)
    return section


def _how_many_missed(tables: Sequence[StudyTable], targets: int) -> str:
    """How many of so many targets are missed. `tables` has the table of each one that is."""
    if targets == 1:
        return "The design target is missed."
    count = f"{len(tables)} of {plural(targets, 'design target')}"
    if len(tables) == 1:
        return f"{count} is missed."
    by_title = Counter(quoted(table.title) for table in tables)
    places = (f"{missed} in {title}" for title, missed in by_title.items())
    return f"{count} are missed: {listing(places)}."


def say_what_is_missed(subsection: Subsection, table: StudyTable) -> None:
    """Adds a table's missed targets to its own subsection."""
    if failed := [target for target in table.targets if not target.passed]:
        worst = max(failed, key=_worst_miss)
        if worst.missed:
            subsection.finding += (
                f" A target of {worst.range_in_words} is missed: {_what(table, worst)} is "
                f"{next(_misses(table, worst))}."
            )
        else:
            subsection.finding += " A target cannot be tested."
        if worst.missed and table.result.row_count == 1:  # the finding has said it all
            failed.remove(worst)
        misses = [describe_failure(table, target) for target in failed]
        subsection.bullets = [*misses, *subsection.bullets]


def describe_failure(
    table: StudyTable, target: Target, most_named: int = _MOST_MISSES_NAMED
) -> str:
    """What a table wants, and its worst misses."""
    match = None if table.base is None else match_of(table.base)
    game = f", in {match.game}," if match and match.game else ""
    wants = (
        f"{quoted(table.title)}{game} wants {_what(table, target)} to be {target.range_in_words}"
    )
    if target.why_untested:
        reason = "it applies to no row" if target.values else target.why_untested
        return f"{wants}, but {reason}."
    text = f"{wants}, but it is {'; '.join(islice(_misses(table, target), most_named))}."
    if len(target.missed) > most_named:
        text += f" It is missed in {len(target.missed):,} of {len(target.values):,} cases."
    return text


def _misses(table: StudyTable, target: Target) -> Iterator[str]:
    """Each miss, the worst first: "22.5% with 3 legs (17.5 percentage points too low)"."""
    words = TableWords(table.result)
    match = None if table.base is None else match_of(table.base)
    misses = {row: round(target.distance_outside(row), SURE_DIGITS) for row in target.missed}
    for position in sorted(misses, key=lambda row: -misses[row]):
        row, figure = row_at(table.result.frame, position), _figure(target, position)
        keys = [key for key in words.varying_keys if key not in ("system", target.column)]
        place = f" in {words.system(row)}" if "system" in words.result.keys else ""
        if LABEL in keys and row[LABEL]:
            place += f" for {quoted(row[LABEL])}"
        keys = [key for key in keys if key != LABEL]
        if keys:
            place += f" with {words.row(row, keys)}"
        elif match and not place:
            place = f" for {replace(match, game='')}"
        yield f"{figure}{place} ({_gap(target, position)})"


def _gap(target: Target, position: int) -> str:
    """How far a row is from the target, to as many decimals as its figure has."""
    scale = 100 if target.is_chance else 1
    value, low, high = (scale * x for x in (target.values[position] or 0, target.low, target.high))
    gap = round(scale * target.distance_outside(position), digits_outside(value, low, high))
    size = f"{gap:.10f}".rstrip("0").rstrip(".")
    unit = f" percentage point{'' if gap == 1 else 's'}" if target.is_chance else ""
    return f"{size}{unit} too {'low' if value < low else 'high'}"


def _what(table: StudyTable, target: Target) -> str:
    if (target.is_chance and target.column in CHANCE_OF) or target.column in table.result.means:
        return table.result.chance_of(target.column)
    return quoted(table.result.heading(target.column))


def _figure(target: Target, position: int) -> str:
    """A row's figure, with enough digits to show that it misses."""
    value = target.values[position] or 0
    if target.is_chance:
        return percent_outside(value, target.low, target.high)
    return f"{round(value, digits_outside(value, target.low, target.high)):.12g}"


def _worst_miss(target: Target) -> float:
    """How far off the worst row is, with a chance in percentage points."""
    worst = max(map(target.distance_outside, target.missed), default=0)
    return round(100 * worst if target.is_chance else worst, SURE_DIGITS)


def _missed_degree(table: StudyTable, target: Target) -> Iterator[Subsection]:
    """A chart and table for a missed degree, since the table's own show only `hidden`."""
    result, column = table.result, target.column
    if not (result.kind.is_odds and target.is_chance and target.missed) or column == "hidden":
        return
    if not TableWords(result).varying_keys:  # a lone row already shows every degree
        return
    alone = result.with_frame(
        result.frame[[*result.keys, column]], wanted={column: (target.low, target.high)}
    )
    subsection = make_subsection(
        f"{table.name}-{column}",
        f"{capital(result.chance_of(column))} in {quoted(table.title)}",
        alone,
        finding=describe_failure(table, target, most_named=1),
        in_findings=False,
    )
    if subsection.chart and alone.columns[column].games_word:
        subsection.chart = partial(subsection.chart, title=capital(alone.chance_of(column)))
    yield subsection
