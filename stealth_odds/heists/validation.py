"""Faults that only show in a heist as a whole."""

from collections.abc import Iterable, Sequence

from stealth_odds import limits
from stealth_odds.errors import InputError
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.words import choose, listing


def require_known_keys(
    stages: Sequence[StageRules], alert: Iterable[str], progress: Iterable[str]
) -> None:
    """Refuses a key of `alert` or `progress` that names no result of these stages' checks."""
    for table, names in ("alert", alert), ("progress", progress):
        for name in names:
            known = dict.fromkeys(key for rules in stages for key in rules.keys)
            choose(name, known, f"degree or outcome in {table}")


def require_practical_size(stages: Sequence[StageRules], alarm: int) -> None:
    """Refuses a heist whose size is plain before anything is worked out."""
    states = sum(max(each.stage.must_pass, 1) for each in stages) * alarm
    if states > limits.STATES:
        raise InputError(
            f"The passes that the stages need, times the alarm, make {states:,} situations to "
            f"plan for. The limit is {limits.STATES:,}."
        )
    if (rolls := sum(each.different_rolls(alarm) for each in stages)) > limits.ROLLS:
        most = max(stages, key=lambda each: each.different_rolls(alarm))
        raise InputError(
            f"The alert, the things held and the twists make {rolls:,} different rolls, with the "
            f"most at {most.stage.name!r}. The limit is {limits.ROLLS:,}.",
            "Give each stage a holding of only the things that matter there.",
        )
    marks = list(dict.fromkeys(mark for each in stages for mark in each.marks))
    if len(marks) > limits.HEIST_MARKS:
        raise InputError(
            f"A heist can go by at most {limits.HEIST_MARKS} marks, and this one names "
            f"{listing(marks)}."
        )
