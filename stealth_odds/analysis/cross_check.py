"""Does the sampler agree with the exact engine?"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from stealth_odds.analysis.evaluation.evaluate import evaluate, exact_chances
from stealth_odds.analysis.results.columns import Column, Unit, translated_column
from stealth_odds.analysis.results.result import AnalysisResult, Kind, analysis, make_result
from stealth_odds.analysis.varying.axes import as_axis
from stealth_odds.checks.challenge import Challenge, require_challenge
from stealth_odds.checks.odds import CHANCES
from stealth_odds.checks.simulation import Seed, read_trials
from stealth_odds.errors import InputError
from stealth_odds.words import spaced

BEYOND_DOUBT = 1e-6  # the chance that luck alone puts any row of a table beyond doubt


@analysis
def cross_check(
    checks: Challenge | Iterable[Challenge],
    *,
    trials: int = 100_000,
    rng: Seed = None,
    false_alarm: float = 0.001,
) -> AnalysisResult:
    """Do really thrown dice agree with the exact odds? Makes a binomial test of each chance.

    Args:
        checks: One check or scene, or several.
        trials: How many times to throw the dice of each.
        rng: A seed. One seed gives one result.
        false_alarm: The chance that any row at all fails to agree when both engines are right.

    Returns:
        A DataFrame with a row for each chance of each check: `exact`, `sampled` with its 95%
        interval from `low` to `high`, the test's `p_value`, and whether it `agrees`. Where
        `beyond_doubt` is true, luck would put any row so far off less than once in a million.

    Example:
        >>> table = so.cross_check(so.wod.Sneak(skill=7, observers=5), trials=10_000, rng=1)
        >>> bool(table["agrees"].all()), bool(table["beyond_doubt"].any())
        (True, False)
    """
    listed = as_axis("checks", checks)
    for check in listed:
        require_challenge(check)
    trials = read_trials(trials)
    if not isinstance(false_alarm, float) or not 0 < false_alarm < 1:
        raise InputError(f"false_alarm must be between 0 and 1, not {false_alarm!r}.")
    exact = exact_chances(listed, len(listed)).ravel()
    applies = ~np.isnan(exact)
    exact = exact[applies]
    found = evaluate(listed, len(listed), trials=trials, rng=rng)
    sampled, low, high = (
        np.column_stack([found[name + end] for name in CHANCES]).ravel()[applies].astype(float)
        for end in ("", "_low", "_high")
    )
    p_value = _two_sided(np.rint(sampled * trials), trials, exact)
    # Each row gets an equal share of the table's chance of a false alarm.
    agrees = p_value >= false_alarm / len(exact)
    beyond_doubt = ~agrees & (p_value < BEYOND_DOUBT / len(exact))
    cells = {
        "check": np.repeat([repr(check) for check in listed], len(CHANCES))[applies].tolist(),
        "chance": np.tile(CHANCES, len(listed))[applies].tolist(),
        "exact": exact,
        "sampled": sampled,
        "low": low,
        "high": high,
        "trials": np.full(len(exact), trials),
        "p_value": p_value,
        "agrees": agrees,
        "beyond_doubt": beyond_doubt,
    }
    summary = _verdict(agrees, beyond_doubt)
    columns = {
        "check": translated_column("check", ((repr(each), each.describe()) for each in listed)),
        "chance": translated_column("chance", ((name, spaced(name)) for name in CHANCES)),
    }
    doubt = Column(Unit.LABEL, "disagrees beyond doubt", is_needless=not beyond_doubt.any())
    return make_result(
        Kind.CROSS_CHECK,
        cells,
        keys=columns,
        columns=columns | {"beyond_doubt": doubt},
        summary=summary,
    )


def _verdict(agrees: Any, beyond_doubt: Any) -> str:
    if agrees.all():
        return f"All {len(agrees):,} sampled chances agree with the exact ones."
    apart = f"The engines disagree on {(~agrees).sum():,} of {len(agrees):,} chances"
    if beyond_doubt.any():
        return f"{apart}, and on {beyond_doubt.sum():,} beyond doubt: do not trust these odds."
    return f"{apart}. That could still be luck: run it again with more trials."


def _two_sided(count: Any, trials: int, chance: Any) -> Any:
    """The p-value of each count: twice the chance of the smaller tail that it lies in."""
    from scipy.special import betainc, betaincc  # scipy.stats takes far longer to import

    at_most = np.where(
        count < trials, betaincc(count + 1, np.maximum(trials - count, 1), chance), 1
    )
    at_least = np.where(count > 0, betainc(np.maximum(count, 1), trials - count + 1, chance), 1)
    return np.minimum(1, 2 * np.minimum(at_most, at_least))
