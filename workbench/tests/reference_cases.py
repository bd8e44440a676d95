"""Works out every reference case under Pyodide, where numpy's integers default to 32 bits."""

import numpy as np

import stealth_odds as so
from tests.reference import (
    CHECK_CASES,
    CREW_CASES,
    HEIST_CASES,
    PLAYED_CASES,
    SCENE_CASES,
    heist_of,
)


def check_of(case):
    check = so.make_check(case["check"], **case["args"])
    return so.Scene(check, **case["scene"]) if "scene" in case else check


def largest_gap(challenge, case):
    odds = challenge.odds()
    names = [name for name in ("hidden", "loot", "rolls") if name in case]
    found, wanted = [getattr(odds, name) for name in names], [case[name] for name in names]
    if "odds" in case:
        found += [odds.dramatic_failure, odds.failure, odds.success, odds.exceptional]
        wanted += case["odds"]
    return np.abs(np.subtract(found, wanted)).max()


assert np.dtype(int).itemsize == 4, "This is meant to run under Pyodide."
for name, cases, build, tolerance in [
    ("checks", CHECK_CASES, check_of, 1e-12),
    ("scenes", SCENE_CASES, check_of, 1e-12),
    ("crews", CREW_CASES, check_of, 1e-12),
    ("heists", HEIST_CASES, heist_of, 1e-11),
    ("heists as played", PLAYED_CASES, heist_of, 1e-8),
]:
    gaps = [largest_gap(build(case), case) for case in cases]
    wrong = [line for line, gap in enumerate(gaps, 1) if not gap <= tolerance]
    assert not wrong, f"Under Pyodide, these {name} differ from the reference: {wrong}"
    print(f"{len(cases)} {name} match, to {max(gaps):.1g}")
