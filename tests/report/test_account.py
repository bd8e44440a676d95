"""What is in force is gathered once, and every page and the terminal show it."""

import html
import inspect
import re
from dataclasses import fields, replace
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

import stealth_odds as so
from stealth_odds.checks.account import labelled_list
from stealth_odds.cli import app
from stealth_odds.display.explorer.study_text import study_text
from stealth_odds.studies.study import parse_study
from tests.studies.museum import MUSEUM

HIDE = so.fate.Hide(skill=3, observers=2)
GATE, YARD, VAULT = (so.Stage(name, HIDE) for name in ("gate", "yard", "vault"))
GATE = replace(GATE, next=["yard", "vault"], on_pass={"gain": "key", "loot": 5})
VAULT = replace(VAULT, must_pass=2, holding={"key": {"modifier": 1}})
PLAIN = so.Heist([GATE, replace(YARD, next="vault"), VAULT])
SHARED = {
    "alert": {"failure": 2},
    "progress": {"exceptional": 2},
    "per_alert": {"modifier": -1},
    "holding": {"key": {"modifier": 2}},
    "spends": [so.Bonus(3)],
    "sees": "own_roll",
}
# A new field of Stage, or argument of Heist, fails these tests until it has a value here.
OF_A_STAGE = SHARED | {"check": so.pf2e.Sneak(skill=1, observers=1), "next": []}
OF_A_STAGE |= {"must_pass": 2, "cost": 1, "needs": "key"}
OF_A_STAGE |= {"on_pass": {"loot": 3}, "on_fail": {"lose": "key"}}
OF_A_STAGE |= {"twists": [{"name": "nap", "chance": 0.25, "skip": True}]}
OF_A_HEIST = SHARED | {"alarm": 3, "points": 2, "start": ["gate", "yard"], "starts_with": "key"}
OF_A_HEIST |= {"stake": 10, "spending": "eager", "routing": "random"}
OF_A_HEIST |= {"stages": [*PLAIN.stages, so.Stage("roof", HIDE)]}


def assert_it_shows(heist, name):
    """The setting is in what baselines record, in what pages list, and in the explorer's study."""
    plain, changed = PLAIN.settings_in_force(), heist.settings_in_force()
    (key,) = (key for key in changed if key.name == name)
    assert changed[key].value != plain[key].value
    assert labelled_list(changed) != labelled_list(plain)
    assert parse_study(study_text(heist)).heists["explored"] == heist


@pytest.mark.parametrize("name", [x.name for x in fields(so.Stage) if x.compare][1:])
def test_every_field_of_a_stage_is_in_the_account(name):
    gate, yard, vault = PLAIN.stages
    if name == "progress":  # which needs a must_pass
        vault = replace(vault, progress=OF_A_STAGE[name])
        assert_it_shows(PLAIN.replace(stages=[gate, yard, vault]), "vault.progress")
    else:
        yard = replace(yard, **{name: OF_A_STAGE[name]})
        assert_it_shows(PLAIN.replace(stages=[gate, yard, vault]), f"yard.{name}")


ARGUMENTS = inspect.signature(so.Heist).parameters.values()


@pytest.mark.parametrize("name", [x.name for x in ARGUMENTS if "VAR" not in x.kind.name])
def test_every_argument_of_a_heist_is_in_the_account(name):
    assert_it_shows(PLAIN.replace(**{name: OF_A_HEIST[name]}), name)


def test_what_most_stages_share_is_said_once():
    lines = dict(labelled_list(parse_study(MUSEUM).heists["museum"].settings_in_force()))
    assert lines["Game"] == "Hiding in Fate 3, except at “roof”."
    assert "face (rated 3) and muscle (rated 2). Each is a sneak" in lines["Crew"]
    assert lines["At “fence”"] == "A guard rated 0; then “yard” or “roof”."
    assert lines["At “roof”"].startswith("Skulking in Fate 3; ")
    assert lines["At “vault”"].startswith("Only rogue rolls; a guard rated 3; retries until")


def test_what_varies_is_left_out():
    scene = so.Scene(HIDE, {"Ada": 4, "Bo": 1}, legs=2)
    rulings = "4dF as the dice and ties going to the guard"
    assert labelled_list(scene.settings_in_force(["Ada.skill", "legs"])) == [
        ("Game", "Hiding in Fate 3."),
        ("Rules of Fate 3", f"The game's usual rule, with {rulings}."),
        ("Crew", "A crew of Ada and Bo (rated 1)."),
        ("Settings", "A guard rated 2."),
    ]


def test_a_spend_that_only_python_can_say_is_in_the_account():
    class TakeTen(so.Spend):
        pass

    heist = so.Heist([YARD], points=1, spends=[TakeTen(name="take ten")])
    assert "can take ten (1 fate point" in dict(labelled_list(heist.settings_in_force()))["Points"]


STUDY = f"""
tiers.wod.expert = 10
{MUSEUM}
[[tables]]
name = "rooms"
check = "wod.sneak"
set = {{ skill = 5, rote = true }}
vary = {{ observers = [2, 3] }}

[[tables]]
name = "games"
compare = {{ systems = ["fate", "wod"], skill = ["trained", "expert"] }}
set.fate = {{ ties = "sneak" }}
"""
WANTED = {
    "museum": [
        "Game: Hiding in Fate 3",
        "face (rated 3)",
        "when the alert reaches 2",
        "+1 for failure",
        "level of alert adds 1 to",
        "sneak can invoke",
        "then “vault”",
    ],
    "rooms": ["Settings: A sneak rated 5; a rote action."],
    "games": ["Fate 3: Ties going to the sneak.", "Expert rated 10."],
}


def words_of(text):
    return " ".join(html.unescape(re.sub(r"</?strong>|\*\*|\\", "", text)).split())


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("s.toml").write_text(STUDY)
    return lambda line: CliRunner().invoke(app, line).output


@pytest.mark.parametrize("format", ["html", "markdown", "sheet", "xlsx"])
def test_each_report_shows_it(format, tmp_path):
    path = so.write_report(parse_study("report.sections = []" + STUDY), tmp_path, format)
    if format == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    else:
        text = words_of(path.read_text(encoding="utf-8"))
    assert [each for wanted in WANTED.values() for each in wanted if each not in text] == []


@pytest.mark.parametrize("name", WANTED)
def test_each_shared_page_shows_it(name, run):
    run(f"share {name} --study s.toml" + " --vary points=0..1" * (name == "museum"))
    text = words_of(Path("odds.html").read_text(encoding="utf-8"))
    assert [each for each in WANTED[name] if each not in text] == []


@pytest.mark.parametrize("line", ["heist s.toml", "list museum --study s.toml"])
def test_the_terminal_shows_it(line, run):
    text = words_of(run(line))
    assert [each for each in WANTED["museum"] if each not in text] == []
    assert "Heist(" not in text
