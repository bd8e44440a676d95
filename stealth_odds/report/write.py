"""Writes the report of a study in one of its formats."""

from importlib.resources import files
from os import PathLike
from pathlib import Path

from stealth_odds.dice.roll import require_int
from stealth_odds.errors import InputError
from stealth_odds.files.access import write_files
from stealth_odds.keywords import suggests_keywords
from stealth_odds.report.choices import as_the_author_chose
from stealth_odds.report.formats import pages
from stealth_odds.report.outline import outline
from stealth_odds.report.sections.summary import live_comparison
from stealth_odds.report.structure import Report
from stealth_odds.studies.study import Study, parse_study
from stealth_odds.words import MOST_DIGITS, brief, choose


def _workbook(report: Report) -> dict[str, bytes]:
    from stealth_odds.report.formats.workbook import xlsx  # openpyxl is slow to import

    return xlsx(report)


_FORMATS = {
    "html": pages.html,
    "markdown": pages.markdown,
    "xlsx": _workbook,
    "sheet": pages.sheet,
}


@suggests_keywords
class CrossCheckError(RuntimeError):
    """A report was written, but throwing the dice disagrees with its exact odds beyond doubt.

    Args:
        warning: Which checks disagree. The report opens with the same words.
        path: The report's main file.

    Example:
        >>> error = so.CrossCheckError("Do not trust this report.", "report/index.html")
        >>> print(error.path.name, "-", error)
        index.html - Do not trust this report.
    """

    def __init__(self, warning: str, path: str | PathLike[str]) -> None:
        super().__init__(warning, path)
        self.warning, self.path = warning, Path(path)

    def __str__(self) -> str:
        return self.warning


@suggests_keywords
def write_report(
    study: Study | None,
    folder: str | PathLike[str],
    format: str = "html",
    *,
    digits: int | None = None,
) -> Path:
    """Writes a study up, with its findings, charts and tables.

    Args:
        study: A study from `load_study`, or None for the built-in comparison of five games.
        folder: Where to write. Only files from an earlier report are ever replaced.
        format: "html", "markdown", "xlsx", or "sheet" for a cheat sheet of the tables alone.
        digits: Decimal places for every table, in place of those that the study chooses.

    Returns:
        The path of the file to open.

    Raises:
        CrossCheckError: The report is written, but the sampler disagrees with it beyond doubt.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("heist.toml").write_text('''
        ... [[tables]]
        ... name = "alone"
        ... check = "fate.hide"
        ... set = { skill = 3, observers = 2 }
        ... ''')
        >>> so.write_report(so.load_study("heist.toml"), "report", "xlsx").name
        'report.xlsx'
    """
    format = choose(format, _FORMATS, "report format")
    if digits is not None:
        digits = require_int(digits, "digits", 0, MOST_DIGITS)
    is_built_in = study is None
    if study is None:
        study = parse_study(
            files("stealth_odds.report").joinpath("comparison.toml").read_text(encoding="utf-8")
        )
    if not isinstance(study, Study):
        raise InputError(f"Expected a study from load_study, or None, not {brief(study)}.")
    if not isinstance(folder, str | PathLike):
        raise InputError(f"Expected the folder to write in, not {brief(folder)}.")
    report = outline(study.work_out())
    if is_built_in:
        report.sections[0].subsections.append(live_comparison())
    report = as_the_author_chose(report, study, digits)
    contents = _FORMATS[format](report)
    write_files(Path(folder), contents, format)
    main_file = Path(folder, next(iter(contents)))
    if report.warning:
        raise CrossCheckError(report.warning, main_file)
    return main_file
