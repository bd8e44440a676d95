"""A million rows that have all changed must fit in 2 GB, beside the table itself."""

import tracemalloc
from pathlib import Path

import pytest

import stealth_odds as so
from stealth_odds.baselines import baseline, verification
from stealth_odds.baselines.study_diff import StudyDiff
from stealth_odds.baselines.verification import run_verify

ROWS, MOST_BYTES_A_ROW = 2_000, 700
# A roll of 1 to 1,000 must reach the observer's number, so a bonus moves every row.
STUDY = """[[systems]]
name = "mille"
sneak = "d1000+skill+BONUS"
observer = "500+observer"
ties = "sneak"
tiers = [0, 1, 2, 3, 4]
exceptional = { margin = 200 }
dramatic = { margin = 200 }
[[tables]]
name = "t"
check = "mille.sneak"
vary = { skill = "1..50", observers = "1..40" }
"""
OLD, NEW = Path("old.toml"), Path("s.toml")


@pytest.fixture(autouse=True)
def _every_row_changed(_in_a_folder_of_its_own, monkeypatch):
    monkeypatch.setattr(baseline, "_ROWS_AT_A_TIME", 70)  # a small share, as of a large table
    for path in OLD, NEW:
        path.write_text(STUDY.replace("BONUS", "1"))
    so.verify(NEW, update=True)
    NEW.write_text(STUDY.replace("BONUS", "2"))


@pytest.mark.parametrize("command", ["verify", "update", "diff"])
def test_a_changed_row_takes_little_memory(command, monkeypatch):
    old, new = so.load_study(OLD), so.load_study(NEW)
    for study in old, new:  # working out the odds is not what is measured
        assert study.tables["t"].as_recorded.result.row_count == ROWS
    monkeypatch.setattr(verification, "load_study", lambda _: new)
    tracemalloc.start()
    try:
        if command == "diff":
            text = StudyDiff(old, new).text()
        else:
            text = run_verify(NEW, update=command == "update").text()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "2,000 rows changed" in text
    assert "And 1,980 more." in text
    assert peak < ROWS * MOST_BYTES_A_ROW


def test_a_baseline_that_is_written_in_parts_is_whole():
    so.verify(NEW, update=True)
    lines = Path("s.baseline/t.csv").read_text().splitlines()
    _, *rows = [line.split(",") for line in lines if not line.startswith("#")]
    pairs = [(skill, observer) for skill in range(1, 51) for observer in range(1, 41)]
    assert [(int(row[0]), int(row[1])) for row in rows] == pairs
    expected = [(503 + skill - observer) / 1000 for skill, observer in pairs]
    assert [float(row[-1]) for row in rows] == pytest.approx(expected)


def test_cases_with_the_same_values_share_one_check():
    Path("rooms.csv").write_text("label,observers\nGate,2\nHall,3\nYard,2\n")
    gate, hall, yard = so.load_cases("rooms.csv", "fate.hide", set={"skill": 3}).checks
    assert gate is yard
    assert (gate.observers, hall.observers) == ((2,), (3,))
