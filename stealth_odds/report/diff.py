"""Draft against draft, and its page of before-and-after charts."""

from os import PathLike
from pathlib import Path

from stealth_odds.baselines.study_diff import StudyDiff
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.studies.study import Study, load_study
from stealth_odds.words import brief

Draft = Study | str | PathLike[str]


@suggests_keywords
def diff(old: Draft, new: Draft, output: str | PathLike[str] | None = None) -> StudyDiff:
    """What did this draft change? Compares two studies' rules, numbers and design targets.

    Tables are matched by name, and their rows by their labels. What has a new name is matched by
    its settings.

    Args:
        old: The earlier study's file, or a study from `load_study`.
        new: The later one.
        output: Where to write a page with before-and-after charts: an `.html` file, or a folder
            for `index.html`. Only an unedited page from an earlier comparison is ever replaced.

    Returns:
        The comparison, which prints as text. Its `rules`, `moves`, `alone` and `targets` are
        DataFrames, `added`, `removed` and `renamed` have tables' names, and `markdown()` suits a
        pull request.

    Example:
        >>> from pathlib import Path
        >>> draft = '''
        ... [[tables]]
        ... name = "even"
        ... check = "fate.hide"
        ... set = { skill = 2, observers = 2, ties = "observer" }
        ... expect = { hidden = [0.5, 0.7] }
        ... '''
        >>> _ = Path("first.toml").write_text(draft)
        >>> _ = Path("second.toml").write_text(draft.replace('"observer"', '"sneak"'))
        >>> changed = so.diff("first.toml", "second.toml")
        >>> changed.moves["points"].round(2).tolist(), changed.targets["verdict"].tolist()
        ([16.87], ['won'])
    """
    if not isinstance(output, str | PathLike | None):
        raise InputError(f"Expected a file or folder to write the page in, not {brief(output)}.")
    names = _name(old, "the old draft"), _name(new, "the new draft")
    before, after = (each if isinstance(each, Study) else load_study(each) for each in (old, new))
    found = StudyDiff(before, after, names)
    if output is not None:
        from stealth_odds.report.formats.diff_page import write_page  # matplotlib is slow to import

        write_page(found, page_path(output))
    return found


def page_path(output: str | PathLike[str]) -> Path:
    """The page's file: the one named, or index.html in the folder named."""
    path = Path(output)
    return path if path.suffix.lower() in (".html", ".htm") else path / "index.html"


def _name(draft: Draft, otherwise: str) -> str:
    return otherwise if isinstance(draft, Study) else str(draft)
