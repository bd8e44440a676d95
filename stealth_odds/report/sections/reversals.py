"""The reversals that a report's sweeps show, such as a d4 that beats a d6 at a penalty."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from stealth_odds.analysis.anomalies import anomalies
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.varying.lookup import numbers
from stealth_odds.analysis.varying.oddities import expected_direction
from stealth_odds.checks.challenge import Challenge
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.report.sentences.matches import match_of
from stealth_odds.report.sentences.phrases import TableWords

_MOST_LINES = 3  # along each axis of a table


def reversals_in(result: AnalysisResult, checks: Sequence[Challenge]) -> Iterator[pd.DataFrame]:
    """Rows of `anomalies` for the lines of a sweep that go the wrong way. Each has its `match`."""
    if result.kind is not Kind.SWEEP:
        return
    keys = TableWords(result).varying_keys
    for key in keys:
        for check, values in islice(_reversed_lines(result, checks, key, keys), _MOST_LINES):
            frame = anomalies.result(check, **{key: values}).frame
            frame = frame[frame["kind"] == "reversal"]
            match = match_of(check, including=keys, apart_from=[key])
            yield frame.assign(check=check.base_check.name, match=str(match))


def _reversed_lines(
    result: AnalysisResult, checks: Sequence[Challenge], key: str, keys: Iterable[str]
) -> Iterator[tuple[Challenge, list[float]]]:
    """A check and the key's values, for each line along it with a reversal, the largest first."""
    frame, number = result.frame, numbers(checks[0]).get(key)
    if number is None or not pd.api.types.is_numeric_dtype(frame[key]):
        return
    others = [pd.factorize(frame[x], use_na_sentinel=False)[0] for x in keys if x != key]
    lines = frame.groupby(others or [np.zeros(len(frame), np.int64)]).ngroup()
    steps = frame.sort_values(key)["hidden"].groupby(lines).diff().groupby(lines)
    rise, fall = steps.max(), -steps.min()
    # With no direction to expect, a line is odd if it goes both ways.
    wrong_way = {1: fall, -1: rise, 0: rise.clip(upper=fall)}[expected_direction(number)]
    sizes = wrong_way.round(SURE_DIGITS).sort_values(ascending=False, kind="stable")
    for line in sizes[sizes > 0].index:
        rows = np.flatnonzero(lines == line)
        yield checks[rows[0]], frame[key].iloc[rows].tolist()
