"""Each edit of a study's text is checked against the same edit of what TOML reads from it."""

import copy
import re
import tomllib

import pytest

from stealth_odds.studies import editing
from stealth_odds.studies.examples import example_text

AWKWARD = '''\
# About the whole study
Title = "Docks"  # its name
tiers.wod = { expert = 8 }
tiers.fate.master = 6

# The game
[[systems]]
name = "tide"
prose = """
[[heists]]
# not a comment"""
dice.omen = [
  [1],
]

[systems.parameters.light]  # a choice
default = "dim"

# The first job
[[heists]]
name = "pier"
"per alert" = { modifier = -1 }

[heists.crew]
Ada = 3  # the leader
# Bo is new
Bo = { skill = 2 }

# The way in
[[heists.stages]]
name = "gate"
set = { observers = [2, 1], Ada.skill = 4 }

[[tables]]
name = "between"

[[heists.stages]]  # the prize
name = "hold"
[heists.stages.on_pass]
loot = 5

[[heists]]
name = "barge"
stages = [
    { name = "plank", next = ["deck"] },  # slippery
    { name = "deck" },
]'''
STUDIES = [AWKWARD, example_text("press-your-luck"), example_text("savage-worlds")]
each_study = pytest.mark.parametrize("text", STUDIES, ids=["awkward", "heist", "game"])


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def found(study, path):
    for key in path:
        study = study[key]
    return study


def comments(text):
    return sorted(re.findall(r"# .*", text))


def plain_values(text):
    study = tomllib.loads(text)
    return [path for path in paths(study) if not isinstance(found(study, path), dict | list)]


def entries(text):
    study = tomllib.loads(text)
    return [x for x in paths(study) if isinstance(x[-1], int) and isinstance(found(study, x), dict)]


@each_study
def test_a_new_value_changes_nothing_else(text):
    for path in plain_values(text):
        wanted = tomllib.loads(text)
        found(wanted, path[:-1])[path[-1]] = 'a "new" one'
        after = editing.put(text, path, 'a "new" one')
        assert tomllib.loads(after) == wanted, path
        if path[-1] != "prose":
            assert comments(after) == comments(text), path


@each_study
def test_a_key_can_be_added_to_any_table(text):
    study = tomllib.loads(text)
    for path in [(), *(each for each in paths(study) if isinstance(found(study, each), dict))]:
        wanted = copy.deepcopy(study)
        found(wanted, path)["new key"] = {"inner": [1, 2]}
        after = editing.put(text, (*path, "new key", "inner"), [1, 2])
        assert tomllib.loads(after) == wanted, path
        assert comments(after) == comments(text), path


@each_study
def test_anything_can_be_removed(text):
    for path in paths(tomllib.loads(text)):
        wanted, gone = tomllib.loads(text), path
        while len(gone) > 1 and isinstance(gone[-2], str) and len(found(wanted, gone[:-1])) == 1:
            gone = gone[:-1]
        del found(wanted, gone[:-1])[gone[-1]]
        assert tomllib.loads(editing.remove(text, path)) == wanted, path


@each_study
def test_an_entry_can_go_before_or_after_any_other(text):
    for *path, place in entries(text):
        for at in place, place + 1:
            wanted = tomllib.loads(text)
            found(wanted, path).insert(at, {"name": "new"})
            after = editing.insert(text, (*path, at), {"name": "new"})
            assert tomllib.loads(after) == wanted, (path, at)
            assert comments(after) == comments(text)


@each_study
def test_neighbours_can_change_places(text):
    for *path, place in entries(text):
        wanted = tomllib.loads(text)
        if len(pair := found(wanted, path)[place : place + 2]) == 2:
            found(wanted, path)[place : place + 2] = pair[::-1]
            after = editing.swap(text, (*path, place))
            assert tomllib.loads(after) == wanted, (path, place)
            assert comments(after) == comments(text)


def test_a_comment_moves_with_the_heading_under_it():
    after = editing.swap(AWKWARD, ("heists", 0, "stages", 0))
    assert after.index('"hold"') < after.index('# The way in\n[[heists.stages]]\nname = "gate"')
    assert '["deck"] },  # slippery' in editing.swap(AWKWARD, ("heists", 1, "stages", 0))


def test_a_renamed_key_keeps_its_place_and_its_comment():
    after = editing.rename(AWKWARD, ("heists", 0, "crew", "ada"), "Ada Lune")
    assert after == AWKWARD.replace("Ada = 3", '"Ada Lune" = 3')
    after = editing.rename(AWKWARD, ("heists", 0, "stages", 0, "set", "observers"), "guards")
    assert after == AWKWARD.replace("observers", "guards")
    after = editing.rename(AWKWARD, ("systems", 0, "parameters", "light"), "lamp")
    assert after == AWKWARD.replace("light", "lamp")
    text = "[crew]\nAl.skill = 3  # Al = best\n'Al'.modifier = 1\nHal = 2\n[points]\nAl = 1\n"
    after = editing.rename(text, ("crew", "Al"), "Bo")
    assert after == text.replace("Al.skill", "Bo.skill").replace("'Al'", "Bo")


def test_a_key_is_found_however_it_is_spelled():
    after = editing.put(AWKWARD, ("heists", 0, "per_alert", "modifier"), -2)
    assert after == AWKWARD.replace("modifier = -1", "modifier = -2")
    after = editing.put(AWKWARD, ("heists", 0, "stages", 0, "set", "ada.skill"), 5)
    assert after == AWKWARD.replace("Ada.skill = 4", "Ada.skill = 5")


def test_a_study_can_be_built_from_nothing():
    text = editing.insert("", ("heists", 0), {"name": "job"})
    text = editing.insert(text, ("heists", 0, "stages", 0), {"name": "door"})
    text = editing.insert(text, ("heists", 0, "stages", 0, "twists", 0), {"name": "dog"})
    assert editing.put(text, ("title",), "Mine") == (
        'title = "Mine"\n[[heists]]\nname = "job"\n\n'
        '[[heists.stages]]\nname = "door"\ntwists = [{ name = "dog" }]\n'
    )


@pytest.mark.parametrize(
    ("path", "start"),
    [
        (("title",), "Title"),
        (("heists", 0, "crew", "Bo", "skill"), "Bo ="),
        (("heists", 0, "stages", 1), "[[heists.stages]]  # the prize"),
        (("heists", 1, "stages", 1, "name"), '    { name = "deck"'),
    ],
)
def test_the_line_of_a_value(path, start):
    assert AWKWARD.splitlines()[editing.line_of(AWKWARD, path) - 1].startswith(start)
