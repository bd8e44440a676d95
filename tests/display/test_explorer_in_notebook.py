"""An explorer among a notebook's cells: its Python runs as pasted, and it notices edits."""

import os
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import stealth_odds as so

GAME = """
import stealth_odds as so
NEEDED = 5
def needed():
    return NEEDED
class Wade(so.Opposed{name}):
    skill: int
    def contest(self):
        return so.Contest(sneak=so.d(8) + self.skill, observers=needed(), ties="sneak")
class Dive(so.Spend):
    def again(self, check, throw):
        return so.constant(8)
"""
STUDY = """
[[systems]]
name = "marsh"
sneak = "1d8+skill"
target = "5"
ties = "sneak"
tiers = [0, 1, 2, 3, 4]

[[heists]]
name = "ford"
check = "marsh.sneak"
spends = [{ reroll = true }]
stages = [{ name = "reeds", set = { skill = 1 } }]
"""
EVERY_KEY = """so.Heist(
    [
        so.Stage("gate", so.Scene(hide, {"Zoë": 3, "Ib": {"skill": 1, "modifier": 1}}, group="any"),
                 next=["old well", "toll", "barn"],
                 on_pass={"gain": "rope"}, on_fail={"next": "barn"}),
        so.Stage("old well", hide, needs="rope", must_pass=2, progress={"exceptional": 2}, next=[],
                 twists=[{"name": "fog", "chance": "30%", "set": {"observers": [0, 1]}}],
                 on_pass={"loot": 50}, spends=[], per_alert={}, alert={"failure": 2}),
        so.Stage("toll", None, cost=1, next="barn"),
        so.Stage("barn", so.dnd5e.Stealth(skill=3, observers=2), sees="result", holding={},
                 spends=[so.Bonus("d4", cost=[1, 2]), so.Reroll(keep="better", name="pray"),
                         so.dnd5e.HeroicInspiration()], on_pass={"loot": 20}),
    ],
    alarm=3, stake=40, per_alert={"modifier": -1}, holding={"rope": {"modifier": 1}},
    spends=[so.Boost({"modifier": 2})], spending="eager",
)"""


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """Runs a cell in IPython, and gives its last value."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    Path("marsh.toml").write_text(STUDY)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def run(code):
        done = shell.run_cell(code)
        done.raise_error()
        return done.result

    run(GAME.format(name=""))
    yield run
    InteractiveShell.clear_instance()


def put(explorer, name, text):
    explorer.controls[name].inputs[0].value = text


@pytest.mark.parametrize(
    "subject",
    [
        "so.Heist([so.Stage('reeds', Wade(skill=1))], spends=[so.Reroll()])",
        "so.load_study('marsh.toml').heists['ford']",
        "so.Heist([so.Stage('reeds', so.load_study('marsh.toml').systems['marsh'].check(skill=1))],"
        " spends=[so.Reroll()])",
        "mine",
    ],
    ids=["class", "study's heist", "declared game", "only by name"],
)
def test_its_python_runs_as_pasted(cell, subject):
    # A bonus of 0 never helps, but no Python can write its roll again.
    spends = "[so.Reroll(), so.Bonus(so.constant(0))]"
    cell(f"mine = so.Heist([so.Stage('reeds', Wade(skill=1))], spends={spends})")
    explorer = cell(f"so.explore({subject})")
    put(explorer, "points", "1")
    put(explorer, "reeds.skill", "2")
    assert cell(explorer.code).hidden == explorer.result.hidden == pytest.approx(1 - (2 / 8) ** 2)


def test_its_python_makes_a_whole_heist_afresh(cell):
    explorer = cell(f"hide = so.fate.Hide(skill=2, observers=1)\nso.explore({EVERY_KEY})")
    put(explorer, "points", "2")
    put(explorer, "old well.fog.chance", "0.5")
    *setup, last = explorer.code.split("\n\n")
    names = {}
    exec("\n".join(setup), names)
    again, shown = eval(last, names).check, explorer.result.check
    assert (again.design, again.values) == (shown.design, shown.values)


def test_its_python_names_a_users_spend(cell):
    explorer = cell(
        "so.explore(so.Heist([so.Stage('a', Wade(skill=0))], points=1, spends=[Dive()]))"
    )
    assert cell(explorer.code).hidden == 1


def test_an_edit_to_anything_that_the_rule_uses_makes_it_out_of_date(cell):
    explorer = cell("so.explore(so.Scene(Wade(skill=0), legs=2))")
    cell("unrelated = 1")
    assert (explorer.out_of_date, explorer.again.layout.display) == ("", "none")
    for edit, chance in ("NEEDED = 7", 2 / 8), ("def needed(): return 3", 6 / 8):
        cell(edit)
        assert explorer.out_of_date.startswith("Out of date")
        explorer.again.click()
        assert (explorer.out_of_date, explorer.result.hidden) == ("", pytest.approx(chance**2))


def test_a_rule_that_reads_a_pandas_table_is_out_of_date_only_once_that_changes(cell):
    cell("import pandas as pd\nfog = pd.DataFrame({'dc': [5]})")
    cell("def needed(): return int(fog.dc[0])")
    explorer = cell("so.explore(Wade(skill=0))")
    assert (explorer.out_of_date, explorer.result.hidden) == ("", 0.5)
    cell("fog.loc[0, 'dc'] = 6")
    assert explorer.out_of_date


@pytest.mark.parametrize("name", ["", ", name='marsh.wade'"], ids=["unnamed", "named"])
def test_a_class_that_is_defined_again_stays_out_of_date(cell, name):
    cell(GAME.format(name=name))
    explorer = cell("check = Wade(skill=0)\nso.explore(check)")
    cell(GAME.format(name=name).replace("so.d(8)", "so.d(10)"))
    assert "Wade has been defined again" in explorer.out_of_date
    put(explorer, "skill", "1")
    assert "Wade has been defined again" in explorer.out_of_date
    assert cell(explorer.code).hidden == explorer.result.hidden == 5 / 8
    assert cell("so.explore(check)").out_of_date
    assert not cell("so.explore(Wade(skill=0))").out_of_date


def test_another_game_may_use_the_same_class_name(cell):
    cell(GAME.format(name=", name='marsh.wade'"))
    explorer = cell("so.explore(Wade(skill=0))")
    cell(GAME.format(name=", name='river.wade'"))
    explorer.again.click()
    assert explorer.out_of_date == ""


@pytest.mark.parametrize("part", ["heists['ford']", "systems['marsh'].check(skill=1)"])
def test_an_edit_to_its_study_file_makes_it_out_of_date(cell, part):
    source = f"so.explore(so.load_study('marsh.toml').{part})"
    explorer = cell(source)
    assert explorer.out_of_date == ""
    Path("marsh.toml").write_text(STUDY.replace('"5"', '"6"'))
    os.utime("marsh.toml", (0, 0))  # the test is quicker than some file systems' clocks
    later = cell(source)
    assert "marsh.toml has been edited" in explorer.out_of_date
    assert (later.out_of_date, later.result.hidden) == ("", 0.5)


def test_the_games_side_by_side_notice_new_tiers(cell):
    cell("so.add_system('marsh', so.fate.Hide, tiers=range(5), compared=True)")
    explorer = cell("so.explore()")
    cell("so.add_system('marsh', so.fate.Hide, tiers=range(1, 6), compared=True)")
    assert explorer.out_of_date
    explorer.again.click()
    assert (explorer.out_of_date, explorer.result["skill_rating"].iloc[-1]) == ("", 3)


def test_interrupted_work_leaves_no_old_odds(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    explorer = so.explore(so.pf2e.Sneak(skill=0, observers=1))
    with monkeypatch.context() as patch:
        patch.setattr(so.pf2e.Sneak, "odds", interrupt)
        with pytest.raises(KeyboardInterrupt):
            put(explorer, "skill", "2")
    assert "interrupted" in explorer.output.value
    assert "%" not in explorer.output.value
    assert (explorer.result, explorer.code, explorer.again.layout.display) == (None, "", None)
    explorer.again.click()
    assert explorer.result.hidden == pytest.approx(0.6)
