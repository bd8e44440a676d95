"""Whatever a game, a stage or a member is called, an edit to what is in force is named."""

import copy
import json
import random

import pytest

from tests.baselines.drafts import DOCKS, GAME, WAREHOUSE, compare, verify_after

# Keys of a table, a heist, a stage or a system, which a designer may also take for a parameter.
LOOKALIKES = ["cost", "next", "alert", "sees", "spends", "must_pass", "check", "sneak", "start"]
WOD = """[[heists]]
name = "haven"
check = "wod.sneak"
set = { skill = 5, observers = 4 }
alarm = 2
[[heists.stages]]
name = "gate"
"""


def test_a_stages_spends_are_not_lost_behind_its_games():
    before, after = GAME + WAREHOUSE, GAME + WAREHOUSE + "spends = []"
    assert compare(before, after).rules.to_numpy().tolist() == [
        ["warehouse", "office.spends", "not set", "none"]
    ]
    assert "stage office.spends changed from not set to none" in verify_after(before, after).text()


def test_a_stages_alert_is_not_lost_behind_a_parameter_of_that_name():
    after = WOD + "alert = { failure = 2 }"
    assert compare(WOD, after).rules.to_numpy().tolist() == [
        ["haven", "gate.alert", "{}", "{failure = 2}"]
    ]
    assert "stage gate.alert changed from {} to {failure = 2}" in verify_after(WOD, after).text()
    assert compare(WOD, WOD + "set.alert = false").rules["new"].tolist() == ["false"]


def test_verify_names_an_edit_to_a_game_once_for_all_of_its_stages():
    result = verify_after(GAME + WAREHOUSE, GAME.replace("7+observer", "8+observer") + WAREHOUSE)
    causes = [line.strip() for line in result.text().splitlines() if "Cause" in line]
    assert causes == ["Cause: system observer changed from 7+observer to 8+observer."]


def test_a_parameter_is_not_lost_behind_a_tier_of_that_name():
    before = '[[tables]]\nname = "t"\ncompare.systems = "wod"\n'
    found = compare(before, before + "set.wod.untrained = true")
    assert found.rules["rule"].tolist() == ["wod.untrained"]


def test_a_member_is_not_lost_behind_an_option():
    before = '[[tables]]\nname = "t"\ncheck = "pf2e.sneak"\nanalysis = "worth"\nset.observers = 2\n'
    before += 'options = { parameter = "modifier", to = 1, skill = [2] }\n'
    before += "scene.party = { worth = 3, bo = 4 }"
    found = compare(before, before.replace("worth = 3", "worth = 5"))
    assert found.rules.to_numpy().tolist() == [["t", "worth.skill", "3", "5"]]


def test_a_renamed_parameter_has_its_new_default_named():
    game = GAME[: GAME.index("parameters.")].replace("+light", "")
    before = game + "parameters = { cover = 0 }\n" + DOCKS + WAREHOUSE
    after = before.replace("cover = 0", "shade = 2").replace("cover", "shade")
    assert compare(before, after).rules.to_numpy().tolist() == [
        ["the system alleys", "sneak", "2d6+skill+cover", "2d6+skill+shade"],
        ["the system alleys", "parameters", "{cover = 0}", "{shade = 2}"],
    ]
    text = verify_after(before, after).text()
    assert "system parameters changed from {cover = 0} to {shade = 2}" in text
    assert "rule shade is now 2" in text


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("counts", "{ones = 1}", '{ones = "<= 2"}'),
        ("counts", "{ones = 1}", "{ones = {face = 1, among = 1}}"),
        ("marks", '{"too loud" = "ones > 0"}', '{"too loud" = "ones > 1"}'),
        ("parameters", "{cover = 0}", "{cover = {default = 0, steps = [0, 2]}}"),
    ],
)
def test_a_games_key_is_shown_as_it_was_written(key, old, new):
    keys = {"counts": "{ones = 1}", "marks": '{loud = "ones > 0"}', "parameters": "{cover = 0}"}
    game = GAME[: GAME.index("marks")].replace("+light", "")
    before, after = (
        game + "".join(f"{name} = {text}\n" for name, text in (keys | {key: each}).items()) + DOCKS
        for each in (old, new)
    )
    assert compare(before, after).rules.to_numpy().tolist() == [
        ["the system alleys", key, old, new]
    ]


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(each)}' for key, each in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def text_of(study):
    return "\n".join(f"{key} = {as_toml(each)}" for key, each in study.items())


def generated(rng):
    """A study, and its edits: each is a path, a new value, and the name that `diff` must give."""
    own, tier = rng.choice(LOOKALIKES), rng.choice(["modifier", "ties", "sneak", "adept"])
    first, second = rng.sample(["game", "worth", "alert", "old gate", "check", "sneak"], 2)
    lead, other = rng.sample(["Ada", "cost", "next", "party", "compare"], 2)
    game = {
        "name": "game",
        "sneak": f"2d4+skill+{own}",
        "observer": "5+observer",
        "ties": "sneak",
        "tiers": {"novice": 0, tier: 1, "master": 3},
        "parameters": {own: 0},
        "marks": {"loud": "natural <= 3"},
        "spends": [{"reroll": True}],
        "sees": "own_roll",
        "group": "half",
    }
    stages = [{"name": name, "set": {"observers": rng.randint(0, 2)}} for name in (first, second)]
    crew = {lead: 2, other: rng.randint(0, 1)}
    heist = {"name": "job", "check": "game.sneak", "crew": crew, "alarm": 2, "points": 1}
    scene = {"name": "scene", "check": "game.sneak", "set": {"observers": 1, "party": dict(crew)}}
    games = {"name": "games", "compare": {"systems": ["game", "wod"]}}
    study = {"systems": [game], "heists": [heist | {"stages": stages}], "tables": [scene, games]}

    rules = {
        "alert": {"failure": 2},
        "per_alert": {"modifier": -1},
        "spends": [{"bonus": 1}],
        "sees": "result",
    }
    values = {own: 1, "modifier": 1, "observers": 3, "ties": "observer", "legs": 2, "group": "all"}
    values |= {"rolls": "ride", f"{lead}.skill": 3, f"{other}.{own}": 1}
    of_game = {
        "sneak": f"2d6+skill+{own}",
        "observer": "6+observer",
        "ties": "observer",
        "exceptional": {"margin": 2},
        "dramatic": {"natural": 2},
        "always_fails": "natural = 3",
        "marks": {"loud": "natural <= 4"},
        "outcomes": {"success": {"narrow": "margin = 0"}},
        "spends": [{"bonus": 2}],
        "sees": "result",
        "group": "any",
    }
    system, job, stage = ("systems", 0), ("heists", 0), ("heists", 0, "stages", 1)
    of_stage = rules | {"must_pass": 1, "name": "new"}
    of_heist = rules | {"alarm": 3, "points": 2}
    edits = [((*system, key), value, key) for key, value in of_game.items()]
    edits += [((*job, key), value, key) for key, value in of_heist.items()]
    edits += [((*stage, key), value, f"{second}.{key}") for key, value in of_stage.items()]
    edits += [((*stage, "set", key), value, f"{second}.{key}") for key, value in values.items()]
    edits += [(("tables", 0, "set", key), value, key) for key, value in values.items()]
    edits += [
        ((*system, "parameters", own), 2, own),
        ((*system, "tiers", tier), 2, tier),
        ((*system, "conditions"), {"fog": {"modifier": 2}}, "conditions.fog"),
        ((*job, "crew", lead), 1, f"{lead}.skill"),
        ((*job, "set"), {own: 1}, own),
        ((*stage, "crew"), [lead], f"{second}.party"),
        (("tables", 1, "set"), {"game": {own: 1}}, f"game.{own}"),
        (("tables", 1, "set"), {"wod": {"alert": False}}, "wod.alert"),
        (("tiers",), {"wod": {"untrained": 1}}, "wod.untrained"),
    ]
    renamed = f"{second}.name"
    return study, [(*edit, "stage name" if name == renamed else name) for *edit, name in edits]


def edited(study, path, value):
    study = place = copy.deepcopy(study)
    for step in path[:-1]:
        place = place[step]
    place[path[-1]] = value
    return study


@pytest.mark.parametrize("seed", range(8))
def test_any_single_edit_to_a_generated_study_is_named(seed):
    rng = random.Random(seed)
    study, edits = generated(rng)
    for path, value, name in rng.sample(edits, 12):
        found = compare(text_of(study), text_of(edited(study, path, value)))
        usual = ["conditions.poor", "conditions.good"]  # a game's own conditions replace these
        assert [x for x in found.rules["rule"] if x not in usual] == [name], (path, value)
        assert "No rule changed here" not in found.text(), (path, value)
