"""Each command that takes a study, on one with a table of dice."""

from pathlib import Path

import numpy as np
import pytest

import stealth_odds as so

STUDY = """
[[tables]]
name = "dice"
dice = ["2d6+skill", "d12", "2*d4"]
set = { skill = 1 }
"""


@pytest.fixture(autouse=True)
def _study(_in_a_folder_of_its_own):
    Path("dice.toml").write_text(STUDY)


def test_table_prints_the_same_figures_as_roll(run):
    rows = run("table dice.toml dice --format csv").splitlines()
    alone = run("roll 2d6+skill skill=1 --format csv").splitlines()
    assert rows[:12] == [f"dice,{alone[0]}", *(f"2d6+skill,{row}" for row in alone[1:])]


def test_verify_and_diff_name_the_number_that_changed(run):
    run("verify dice.toml --update")
    run("verify dice.toml")
    Path("old.toml").write_text(STUDY)
    Path("dice.toml").write_text(STUDY.replace("skill = 1", "skill = 2"))
    assert "set.skill changed from 1 to 2" in run("verify dice.toml", 1)
    assert "dice: 10 rows changed" in run("diff old.toml dice.toml")


def test_share_points_to_the_report(run):
    assert "is a table of dice" in run("share dice --study dice.toml -o dice.html", 2)
    assert not Path("dice.html").exists()


@pytest.mark.parametrize(
    "others", ["", '[[tables]]\nname = "x"\ncheck = "blades.prowl"\nset.skill = 2']
)
def test_the_report_has_a_chart_a_finding_and_a_column_for_each_formula(run, others):
    Path("dice.toml").write_text(STUDY + others)
    run("report dice.toml -o out --format markdown")
    text = " ".join(Path("out/README.md").read_text().replace("\\", "").split())
    assert "The highest average is 8, for 2d6+skill, and the lowest is 5, for 2*d4." in text
    assert "Results vary most with d12 and least with 2*d4." in text  # variances 11.9, 5.8 and 5
    assert "| 2 | 0% | 8.3% | 25.0% |" in text
    assert Path("out/charts/dice.svg").exists()


@pytest.mark.parametrize(
    ("dice", "finding"),
    [
        ('"d20"', "d20 averages 10.5, and at least 80% of throws are from 2 to 18."),
        ('["3d6", "d20"]', "Every formula averages 10.5. Results vary most with d20"),
        ('["d4", "d4+1"]', "for d4. They all vary by as much."),
    ],
)
def test_the_finding_is_true_of_one_formula_and_of_equal_ones(run, dice, finding):
    Path("dice.toml").write_text(f'[[tables]]\nname = "dice"\ndice = {dice}')
    run("report dice.toml -o out --format markdown")
    assert finding in Path("out/README.md").read_text()


def test_the_chart_has_a_line_for_each_formula_that_passes_over_no_impossible_value():
    lines = {
        x.get_label(): x.get_ydata() for x in so.plot(so.load_study("dice.toml")["dice"]).lines
    }
    assert list(lines) == ["2d6+skill", "d12", "2*d4"]
    assert lines["d12"] == pytest.approx([1 / 12] * 12)
    assert lines["2*d4"] == pytest.approx([0.25, np.nan] * 3 + [0.25], nan_ok=True)
