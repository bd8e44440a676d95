"""One web page in which anybody can play with the odds."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from stealth_odds.analysis.live_grid import LiveGrid, check_grid, comparison_grid
from stealth_odds.analysis.results.as_result import as_result
from stealth_odds.analysis.results.result import AnalysisResult
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.odds import Chances
from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.roll import require_int
from stealth_odds.display.live.page import live_page
from stealth_odds.errors import InputError
from stealth_odds.files.access import require_stamped_or_absent, write_stamped
from stealth_odds.keywords import suggests_keywords
from stealth_odds.report.formats.prose import in_authors_words, prose_html
from stealth_odds.report.sections.subsections import with_targets
from stealth_odds.studies.spec import TableSpec
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import MOST_DIGITS, brief, capital, listing

_TABLES = (pd.DataFrame, pd.Series, AnalysisResult, Chances, Distribution, StudyTable)
_DIGITS = 2


@suggests_keywords
def share(
    subject: Any,
    path: str | PathLike[str],
    *,
    title: str = "",
    digits: int | None = None,
    **axes: Any,
) -> Path:
    """Writes one web page in which anybody can try the odds, with a control for each axis.

    The page works offline. It holds the exact odds of every setting, worked out now.

    Args:
        subject: A check, a scene or a heist; or the systems to compare, as `compare` takes them,
            with None for the usual five; or any of our DataFrames, whose own axes are used. One of
            `study.tables` also brings its title, prose, digits and settings. A heist's own table
            there stands for the heist, and brings its target too.
        path: The file to write, ending in `.html`. Only an unedited page of ours is ever replaced.
        title: The page's heading.
        digits: Decimal places of the percentages. By default, the table's own, or else 2.
        **axes: The values of each control, as for `sweep` or `compare`. A single value is a
            setting, with no control. With no list among them, playable axes are chosen.

    Returns:
        The path of the page.

    Example:
        >>> sneak = so.wod.Sneak(skill=7, observers=5)
        >>> so.share(sneak, "odds.html", skill=range(1, 11), rote=[False, True]).name
        'odds.html'
        >>> so.share(["wod", "fate"], "games.html", title="Which game is kinder?").name
        'games.html'
    """
    if not isinstance(path, str | PathLike) or Path(path).suffix.lower() not in (".html", ".htm"):
        shown = brief(str(path) if isinstance(path, PathLike) else path)
        raise InputError(f"The page's name must end in .html, as in odds.html, not {shown}.")
    spec = subject.spec if isinstance(subject, StudyTable) else TableSpec(name="shared")
    digits = next(each for each in (digits, spec.digits, _DIGITS) if each is not None)
    digits = require_int(digits, "digits", 0, MOST_DIGITS)
    require_stamped_or_absent(Path(path))  # before the work, which may be long
    grid = _grid(subject, axes)
    title = str(title or _title(subject, grid.result))
    if grid.heist:
        titled = replace(grid.result, subject=grid.result.subject.replace(grid.heist.title, title))
        grid = grid._replace(result=titled, in_force=in_authors_words(grid.in_force))
    write_stamped(Path(path), live_page(grid, title, prose_html(spec.prose, 1), digits))
    return Path(path)


def _grid(subject: Any, axes: dict[str, Any]) -> LiveGrid:
    if isinstance(subject, Study):
        raise InputError(
            f"A page shows one of a study's tables: {listing(map(repr, subject), 'or')}. "
            f"Give it as study[{next(iter(subject))!r}]."
        )
    if isinstance(subject, StudyTable) and subject.spec.kind == "dice":
        raise InputError(
            f"{subject.name!r} is a table of dice, which has no settings to play with.",
            "For a page with its chart, write the study's report.",
        )
    if isinstance(subject, StudyTable) and subject.base and subject.name == subject.heist:
        targets = {each.column: (each.low, each.high) for each in subject.targets}
        return check_grid(subject.base, axes, targets.get("hidden"))
    if isinstance(subject, _TABLES):
        if axes:
            raise InputError(
                f"A table is shared with the axes that it has: leave out {listing(axes)}, or give "
                "the check itself."
            )
        if isinstance(subject, StudyTable):
            return LiveGrid(with_targets(subject), {}, subject.in_force)
        return LiveGrid(as_result(subject), {}, {})
    if sampling := sorted(axes.keys() & {"trials", "rng", "workers", "executor"}):
        raise InputError(
            f"share works out exact odds, and takes no {sampling[0]}. Give that to so.sweep or "
            "so.compare, and share the table."
        )
    if isinstance(subject, Challenge):
        return check_grid(subject, axes)
    if isinstance(subject, type):
        raise InputError(
            f"Give {subject.__name__} its parameters, as in {subject.__name__}(skill=5)."
        )
    if "systems" in axes:
        raise InputError('The systems to compare come first, as in share(["wod", "fate"], path).')
    return comparison_grid(subject, axes)


def _title(subject: Any, result: AnalysisResult) -> str:
    if isinstance(subject, Challenge):
        return subject.title
    if isinstance(subject, StudyTable):
        return subject.spec.title or capital(subject.name)
    if result.system_column and result.frame[result.system_column].nunique() > 1:
        return "Staying hidden, game by game"
    return "The odds of staying hidden" if "hidden" in result.chances else "The odds"
