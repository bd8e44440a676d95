"""The explorer: a Jupyter widget whose odds follow its controls."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.keywords import suggests_keywords

if TYPE_CHECKING:
    from stealth_odds.display.explorer.widget import Explorer


@suggests_keywords
def explore(check: Challenge | None = None) -> "Explorer":
    """A control for each parameter, beside odds that follow them. It needs the notebook extra.

    Args:
        check: The check, scene or heist to start from. With none, the systems are side by side.

    Returns:
        A widget, which appears when it ends a notebook's cell. Its `result` is the odds on show,
        its `code` is the Python that gives them, and its `study` is a study's table that does.

    Example:
        >>> explorer = so.explore(so.fate.Hide(skill=4, observers=2))
        >>> round(explorer.result.hidden, 4)
        0.7392
    """
    if check is not None:
        require_challenge(check)
    if find_spec("ipywidgets") is None:
        raise ModuleNotFoundError(
            'explore needs the notebook extra. In your clone, run: pip install ".[notebook]"',
            name="ipywidgets",
        )
    from stealth_odds.display.explorer.all_systems import AllSystems
    from stealth_odds.display.explorer.one_check import OneCheck
    from stealth_odds.display.explorer.one_heist import OneHeist
    from stealth_odds.display.explorer.widget import Explorer

    if check is None:
        return Explorer(AllSystems())
    return Explorer(OneHeist(check) if check.stage_checks else OneCheck(check))
