"""A declared game's own outcomes and marks, in tables and in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from stealth_odds.analysis.evaluation.named_chances import (
    MARK,
    MOST_ROWS_IN_DETAIL,
    OUTCOME,
    named_chances,
)
from stealth_odds.analysis.results.columns import Column, Unit, with_gaps
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.homebrew import declaration_of
from stealth_odds.dice.outcomes import DEGREES, as_outcome
from stealth_odds.display.plot import chart_for
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.report.sentences.phrases import Row, TableWords, highest_and_lowest, quoted
from stealth_odds.report.sentences.rankings import whole_percent
from stealth_odds.report.structure import Subsection
from stealth_odds.words import capital, listing, spaced

_MOST_MARKS_DRAWN = 3
_HIDDEN, _NOTICED = DEGREES[2:], DEGREES[:2]


def with_own_outcomes(result: AnalysisResult, checks: Sequence[Challenge]) -> AnalysisResult:
    """Rows of odds with a column for each outcome and mark, if they are of one declared check."""
    is_one_check = len(set(map(type, checks))) == 1 and declaration_of(type(checks[0]))
    if not (result.kind.is_odds and is_one_check and len(checks) <= MOST_ROWS_IN_DETAIL):
        return result
    found, columns = named_chances(checks, len(checks), alike=True), {}
    for code, word in checks[0].named_outcomes().items():
        if (name := OUTCOME + word) in found:
            degree, word = str(as_outcome(code).degree), spaced(word)
            columns[name] = Column(Unit.CHANCE, word, games_word=word, part_of=degree)
            columns[degree] = replace(result.columns[degree], is_needless=True)
    for word in checks[0].named_marks():
        columns[MARK + word] = Column(Unit.CHANCE, f"marked {word}", games_word=word)
    cells = {}
    for name, own in result.cells.items():
        cells[name] = own
        cells |= {x: with_gaps(found[x]) for x in columns if columns[x].part_of == name}
    cells |= {name: with_gaps(found[name]) for name in columns if name.startswith(MARK)}
    return result.with_cells(cells, columns)


def how_it_ends(result: AnalysisResult, row: Row) -> str:
    """Sentences on one row of `with_own_outcomes`, to follow its chance of staying hidden."""

    def with_chances(names: Sequence[str], joint: str = "or") -> str:
        words = {name: result.columns[name].games_word or spaced(name) for name in names}
        return listing((f"{quoted(words[x])} ({whole_percent(row[x])})" for x in names), joint)

    def outcomes(degrees: Sequence[str]) -> list[str]:
        shown = {name: x for name, x in result.columns.items() if not x.is_needless}
        return [name for name in shown if (shown[name].part_of or name) in degrees][::-1]

    sentences = []
    for opening, names in (
        ("Staying hidden is", outcomes(_HIDDEN)),
        ("Being noticed is", outcomes(_NOTICED)),
    ):
        possible = [name for name in names if row[name]]
        if len(possible) > 1 or any(result.columns[name].games_word for name in possible):
            sentences.append(f"{opening} {with_chances(possible)}.")
    if marks := [name for name in _marks(result) if row[name]]:
        overlap = ", and marks may overlap" if len(marks) > 1 else ""
        sentences.append(f"A roll can also be marked {with_chances(marks, 'and')}{overlap}.")
    return " ".join(sentences)


def marks_apart(name: str, title: str, result: AnalysisResult) -> Iterator[Subsection]:
    """A chart and table for each mark that varies, since a table's own chart shows none."""
    keys = TableWords(result).varying_keys
    varying = [x for x in _marks(result) if result.frame[x].round(SURE_DIGITS).nunique() > 1]
    for mark in varying[:_MOST_MARKS_DRAWN]:
        alone = replace(result.with_columns([*result.keys, mark]), wanted={})
        words, chance = TableWords(alone), capital(alone.chance_of(mark))
        lowest, highest = (
            f"{whole_percent(row[mark])} with {words.row(row, keys)}"
            for row in highest_and_lowest(alone.frame, alone.frame[mark])[::-1]
        )
        word = alone.columns[mark].games_word
        yield Subsection(
            f"{name}-{word}",
            f"{title}: {word}",
            alone,
            f"{chance} runs from {lowest} to {highest}.",
            chart=partial(chart_for(alone), title=chance),
        )


def _marks(result: AnalysisResult) -> list[str]:
    return [name for name in result.chances if name.startswith(MARK)]
