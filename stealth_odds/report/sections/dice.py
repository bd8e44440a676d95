"""The section on a study's tables of dice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from stealth_odds.dice.distribution import Distribution
from stealth_odds.display import charts
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.report.structure import Section, Subsection
from stealth_odds.studies.dice_table import distributions, side_by_side
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import listing

_MOST_VALUES_DRAWN = 5_000
_TAIL = 0.1  # of the throws, left out at each end of a formula's usual range


def dice_section(tables: Sequence[StudyTable]) -> Section:
    """For each table of dice, a chart of its formulas together, and how they differ."""
    return Section("Dice", list(map(_subsection, tables)))


def _subsection(table: StudyTable) -> Subsection:
    found = distributions(table.spec)
    together = side_by_side(found, "exactly")
    return Subsection(
        table.name,
        table.title,
        table.result,
        _finding(found),
        about=table.result.summary,
        chart=charts.distribution if together.row_count <= _MOST_VALUES_DRAWN else None,
        chart_data=replace(table.result, subject="", caveats=()),  # they stand just above it
        table_data=together if len(found) > 1 else None,
        from_study=True,
    )


def _finding(found: Mapping[str, Distribution]) -> str:
    """Which formulas have the highest and the lowest average, and how widely they spread."""
    if len(found) == 1:
        ((text, only),) = found.items()
        return f"{text} averages {_mean(only)}, and {_usual_range(only)}."
    highest, lowest = _ends({text: each.mean for text, each in found.items()})
    if highest == lowest:
        averages = f"Every formula averages {_mean(found[highest[0]])}."
    else:
        averages = (
            f"The highest average is {_mean(found[highest[0]])}, for {listing(highest)}, "
            f"and the lowest is {_mean(found[lowest[0]])}, for {listing(lowest)}."
        )
    widest, steadiest = _ends({text: each.deviation for text, each in found.items()})
    if widest == steadiest:
        return f"{averages} They all vary by as much."
    return (
        f"{averages} Results vary most with {listing(widest)} and least with {listing(steadiest)}."
    )


def _ends(figures: Mapping[str, float]) -> tuple[list[str], list[str]]:
    """The formulas that share the highest figure, and those that share the lowest."""
    sure = {text: round(figure, SURE_DIGITS) for text, figure in figures.items()}
    high, low = max(sure.values()), min(sure.values())
    return [x for x in sure if sure[x] == high], [x for x in sure if sure[x] == low]


def _mean(distribution: Distribution) -> str:
    return f"{distribution.mean:z,.2f}".rstrip("0").removesuffix(".")


def _usual_range(distribution: Distribution) -> str:
    low, high = distribution.quantile(_TAIL), distribution.quantile(1 - _TAIL)
    values = f"{low:,}" if low == high else f"from {low:,} to {high:,}"
    return f"at least {1 - 2 * _TAIL:.0%} of throws are {values}"
