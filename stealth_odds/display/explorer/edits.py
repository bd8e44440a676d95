"""Notices that a user has edited the game behind an explorer."""

import sys

from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.checks.catalog import CATALOG
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.origins import origin_of
from stealth_odds.dice.functions import bind


def rules_of(check: Challenge) -> list[object]:
    """A copy of its rules, which equals a later one until something that they use is edited."""
    return [bind(kind) for kind in _classes_of(check)]


def what_replaced(check: Challenge) -> str:
    """A sentence on the newer definition of its game, which it does not follow, or else ""."""
    classes = _classes_of(check)
    for origin in map(origin_of, [check, *classes]):
        if origin and origin.is_edited:
            return f"{origin.file.name} has been edited since it was loaded."
    for kind in (base for each in classes for base in each.__mro__):
        if _is_defined_again(kind):
            return f"{kind.__name__} has been defined again."
    return ""


def _classes_of(check: Challenge) -> list[type]:
    """The classes of its checks, and of any spends that it was given."""
    parts: list[object] = [each.base_check for each in check.stage_checks.values() or [check]]
    if check.stage_checks:
        heist = require_heist(check, "explore")
        for spends in heist.design["spends"], *(stage.spends for stage in heist.stages):
            parts += spends or ()
    return list(dict.fromkeys(map(type, parts)))


def _is_defined_again(kind: type) -> bool:
    if kind.__module__.startswith("stealth_odds.") or origin_of(kind):
        return False
    name = getattr(kind, "name", "")
    in_module = getattr(sys.modules.get(kind.__module__), kind.__qualname__, kind)
    latest = CATALOG.checks.get(name, in_module)
    # Two games in one notebook may each call their class Sneak.
    return latest is not kind and isinstance(latest, type) and getattr(latest, "name", "") == name
