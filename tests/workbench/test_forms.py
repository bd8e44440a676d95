import re
import tomllib

import pytest

from stealth_odds.studies.study import parse_study
from stealth_odds.workbench.session import TABS
from stealth_odds.workbench.starts import EXAMPLE, starts
from tests.workbench.visitor import Visitor

STARTS = {start["title"]: start["text"] for start in starts()}
STAGE = "heists/0/stages/"


def stages(visitor):
    return [(each["name"], each.get("next")) for each in visitor.study["heists"][0]["stages"]]


def figure(visitor):
    return visitor.blocks["headline"]["figure"]


@pytest.mark.parametrize("title", STARTS)
def test_every_start_has_answers_in_every_tab_and_fields_that_differ(title):
    for tab in TABS:
        visitor = Visitor(STARTS[title], tab)
        ids = [each["id"] for each in visitor.fields]
        assert visitor.blocks
        assert len(set(ids)) == len(ids)


@pytest.mark.parametrize("tab", ["game", "heist"])
@pytest.mark.parametrize("title", ["The example", "A press-your-luck burglary, in D&D 5e", "GURPS"])
def test_typing_what_a_field_shows_changes_no_odds_and_loses_no_comment(title, tab):
    visitor = Visitor(STARTS[title], tab)
    name = next(iter(parse_study(visitor.text).tables))
    before = parse_study(visitor.text).tables[name].result.values("hidden")
    for field in visitor.fields:
        is_a_menu_of_more = field["id"].endswith("another")
        if field["write"] and field["kind"] != "button" and not is_a_menu_of_more:
            text = visitor.edit(field, field["value"])["text"]
            if text != visitor.text:
                assert parse_study(text).tables[name].result.values("hidden") == before, field["id"]
                assert re.findall("# .*", text) == re.findall("# .*", visitor.text), field["id"]


@pytest.mark.parametrize("text", [EXAMPLE.replace("cost = 1", ""), STARTS["A heist"]], ids=[1, 2])
def test_no_button_of_a_heist_leaves_a_mistake(text):
    visitor = Visitor(text, "heist")
    for field in visitor.fields:
        if field["write"] and field["kind"] == "button" and field["label"] != "Remove this heist":
            edited = visitor.edit(field)["text"]
            assert edited != text, field["id"]
            assert parse_study(edited).heists, field["id"]


@pytest.mark.parametrize("junk", ["3", '"x"', "[1]", "{ a = 1 }", "[{ a = [] }]", "true"])
def test_a_value_of_the_wrong_kind_never_breaks_a_form(junk):
    keys = re.findall(r"^(\w+) = ", EXAMPLE, re.MULTILINE)
    for key in dict.fromkeys(keys):
        text = re.sub(rf"^{key} = .*", f"{key} = {junk}", EXAMPLE, flags=re.MULTILINE)
        for tab in TABS:
            assert isinstance(next(Visitor(text, tab).replies())["form"], list), (key, tab)
    for tab in TABS:
        assert Visitor(f"systems = {junk}\nheists = {junk}\ntables = {junk}", tab).mistake


def test_a_game_s_dice_and_sliders():
    visitor = Visitor(STARTS["A game"], "game")
    visitor.use("The sneak rolls", "d6+skill").use("Each guard rolls", "4+observer")
    assert figure(visitor) == "50.00%"  # 4 or more on a d6
    assert figure(visitor.use("Who wins a tie", "observer")) == "33.33%"
    assert figure(visitor.use("Sneak's rating", "3")) == "66.67%"
    assert figure(visitor.use("Number of sneaks", "2")) == "44.44%"
    assert figure(visitor.use("Guard's rating", "2")) == "25.00%"
    assert figure(visitor.use("Number of sneaks", "1")) == "50.00%"
    assert visitor.study["tables"][0]["set"] == {"observers": 2, "skill": 3}


def test_a_game_can_change_what_the_sneak_is_up_against():
    visitor = Visitor(STARTS["A game"], "game").use("Against", "target")
    assert figure(visitor) == "72.22%"  # 6 or more on 2d6
    visitor.use("The sneak rolls", "d4").use("Against", "under")
    assert figure(visitor.use("The sneak must roll under", "skill + 2")) == "75.00%"
    visitor.use("Against", "observer").use("The sneak rolls", "d4+skill")
    assert figure(visitor.use("Each guard rolls", "d4+observer")) == "62.50%"


def test_a_game_s_degrees_and_tiers():
    visitor = Visitor(STARTS["A game"], "game").use("A natural", "12", "systems/0/exc")
    visitor.use("The game's word for it", "a flourish").use("Master", "5")
    best = visitor.blocks["outcomes"]["bars"][0]
    assert (best["label"], best["text"]) == ("A flourish", "2.78%")
    assert visitor.blocks["by-rating"]["curve"]["labels"][-1] == "5"


def test_looking_at_a_game_adds_no_table_until_a_slider_moves():
    visitor = Visitor(STARTS["Savage Worlds"], "game")
    assert figure(visitor) == "81.25%"  # a d8 and the wild d6 both miss 4: 3/8 x 1/2
    before = len(visitor.study["tables"])
    assert len(visitor.use("Title", "Mine").study["tables"]) == before
    slider = next(each for each in visitor.fields if each["kind"] == "slider")
    assert len(visitor.use(slider["label"], "4").study["tables"]) == before + 1
    assert figure(visitor) == "62.50%"


def test_a_built_in_game_s_copy_has_its_odds_and_its_own_dice():
    visitor = Visitor(STARTS["Fate 3"], "game")
    before = figure(visitor)
    assert figure(visitor.use("Make a copy whose dice can change")) == before
    assert figure(visitor.use("The sneak rolls", "9+skill")) == "100%"


def test_a_new_stage_takes_over_the_ways_on():
    visitor = Visitor(EXAMPLE, "heist").use("Add a stage after", within=f"{STAGE}0")
    assert stages(visitor)[:2] == [("gangway", None), ("new stage", ["saloon", "cargo hold"])]


def test_removing_a_stage_joins_the_ways_round_it():
    visitor = Visitor(EXAMPLE, "heist").use("Remove", within=f"{STAGE}1")
    assert stages(visitor)[0] == ("gangway", ["safe", "cargo hold"])
    visitor = Visitor(EXAMPLE, "heist").use("Remove", within=f"{STAGE}0")
    assert visitor.study["heists"][0]["start"] == ["saloon", "cargo hold"]
    visitor = Visitor(EXAMPLE, "heist").use("Remove", within=f"{STAGE}3")
    assert stages(visitor)[1:] == [("saloon", []), ("cargo hold", None)]


def test_a_new_fork_leaves_the_other_ways_as_they_were():
    visitor = Visitor(STARTS["A heist"], "heist").use("Add a stage")
    visitor.use("Leads to", ["prize", "new stage"], f"{STAGE}0")
    assert stages(visitor)[:2] == [("way in", ["prize", "new stage"]), ("prize", "new stage")]
    assert not visitor.mistake


def test_a_stage_that_moves_takes_the_other_s_place_on_the_map():
    visitor = Visitor(EXAMPLE, "heist").use("Move up", within=f"{STAGE}3")
    assert stages(visitor) == [
        ("gangway", ["saloon", "safe"]),
        ("saloon", "cargo hold"),
        ("safe", None),
        ("cargo hold", None),
    ]


def test_a_new_name_is_used_everywhere():
    more = '[[tables]]\nname = "t"\nheist = "ferry"\n[tables.vary]\nsafe.Rook.skill = [1, 2]  # x\n'
    visitor = Visitor(EXAMPLE + more, "heist")
    before = figure(visitor)
    visitor.use("Name", "purser's safe", f"{STAGE}3").use("Member 1", "Old Rook")
    assert figure(visitor) == before
    assert visitor.study["tables"][-1]["vary"] == {"purser's safe": {"Old Rook": {"skill": [1, 2]}}}
    assert visitor.text.endswith("# x\n")
    assert list(visitor.study["heists"][0]["crew"]) == ["Old Rook", "Wren"]


def test_a_member_s_own_settings_follow_them():
    own = 'holding = { cloak = { "Wren.modifier" = 1 } }\nnext = "safe"'
    text = EXAMPLE.replace("alarm = 2", 'alarm = 2\nstarts_with = "cloak"')
    visitor = Visitor(text.replace('next = "safe"', own), "heist")
    before, rating = figure(visitor), visitor.field("Wren's rating")
    assert figure(visitor.use("Member 2", "Jay")) == before
    assert "Jay = 5" in visitor.edit(rating, "5")["text"]  # as if typed before the form caught up
    assert "Jay" not in visitor.use("Remove Jay").text


def test_sliders_read_ratings_as_the_study_does():
    text = EXAMPLE.replace("{ skill = 1, observers = 1 }", '{ skill = "3", observers = "3, 2" }')
    visitor = Visitor(text, "game").use("Number of guards", "3")
    assert visitor.field("Sneak's rating")["value"] == "3"
    assert visitor.study["tables"][1]["set"]["observers"] == [3, 2, 2]


def test_a_built_in_game_s_rulings_and_its_copy_reach_its_heists():
    text = '[[heists]]\nname = "a"\ncheck = "d20_modern.hide"\n'
    text += 'stages = [{ name = "b", set = { skill = 0, observers = 0 } }]\n'
    visitor = Visitor(text, "game").use("Who wins a tie", "sneak")
    assert visitor.blocks["heists"]["bars"][0]["text"] == "52.50%"
    visitor.use("Make a copy whose dice can change").use("The sneak rolls", "d20+skill+1")
    assert visitor.blocks["heists"]["bars"][0]["text"] == "57.25%"  # 229 of 400 pairs


DARK = """[[heists]]
name = "a"
check = "fate.hide"
crew = [4, 3]
points = 1
stages = [{ name = "b", set = { observers = [2, 1], environment = "darkness" } }]
"""


@pytest.mark.parametrize(
    "text", [DARK, STARTS["A press-your-luck burglary, in D&D 5e"]], ids=[1, 2]
)
def test_a_heist_keeps_its_odds_in_a_copy_that_lacks_its_settings(text):
    visitor = Visitor(text, "game")
    before = visitor.blocks["heists"]["bars"]
    assert visitor.use("Make a copy whose dice can change").blocks["heists"]["bars"] == before
    assert visitor.study["heists"][0]["check"].startswith("my_")
    more = visitor.field("The sneak rolls")["value"] + " + 3d4"
    visitor.use("The sneak rolls", more).view = {"tab": "decide"}
    assert "3d4" in str(visitor.blocks["changes"]["labelled"])


@pytest.mark.parametrize("name", ["", "Saloon", "a.b"])
def test_a_name_that_would_muddle_the_map_is_refused(name):
    visitor = Visitor(EXAMPLE, "heist")
    assert "name" in visitor.edit(visitor.field("Name", f"{STAGE}0"), name)["refused"]


def test_things_and_loot():
    visitor = Visitor(STARTS["A heist"], "heist").use("Points", "0").use("Alarm", "1")
    visitor.use("Remove Lookout").use("Things gained", "key", f"{STAGE}0/on_pass")
    visitor.use("Things needed", "key", f"{STAGE}1").use("Loot value", "1000", f"{STAGE}1/on_pass")
    assert visitor.mistake["field"].startswith(f"{STAGE}0")  # a crew with no key would be stuck
    visitor.use("Add a way round it").use("Stake", "1")
    one = (1296 + 146) / 2 / 1296  # 2d6 against 2d6, with ties to the sneak
    assert figure(visitor) == f"{100 * one**2:.2f}%"
    assert visitor.blocks["headline"]["sentences"] == [f"{1000 * one**2:.0f} loot on average."]


def test_a_target_is_missed_and_then_met_by_each_fix():
    visitor = Visitor(EXAMPLE, "decide").use("At most, in %", "70", "heists")
    assert visitor.study["heists"][0]["expect"] == {"hidden": ["60%", "70%"]}
    assert [each["met"] for each in visitor.blocks["targets"]["verdicts"]] == [False]
    visitor.view["fix"] = "wanted"
    offers = visitor.blocks["fix"]["offers"]
    assert offers
    for offer in offers:
        hidden = parse_study(offer["text"]).heists["ferry"].odds().hidden
        assert 0.6 <= hidden <= 0.7
        assert float(offer["gives"].removesuffix("%")) == pytest.approx(100 * hidden, abs=0.051)


def test_a_heist_far_from_its_target_is_offered_larger_steps():
    text = EXAMPLE.replace("observers = 4", "observers = 8").replace('"60%", "80%"', '"65%", "80%"')
    text = text.replace("points = 2", "points = 0").replace("{ modifier = -1 }", "{}")
    (offer, *_) = Visitor(text, "decide", fix="wanted").blocks["larger"]["offers"]
    assert 0.65 <= parse_study(offer["text"]).heists["ferry"].odds().hidden <= 0.8


def test_an_answer_shows_what_its_sender_changed():
    blocks = Visitor(EXAMPLE.replace("alarm = 2", "alarm = 3"), "decide", before=EXAMPLE).blocks
    assert [cell["text"] for cell in blocks["sent-0"]["table"]["rows"][0][1:3]] == ["2", "3"]
    assert blocks["sent"]["labelled"][0][1].startswith("77.90% then")
    assert blocks["changes"]["sentences"] == ["Nothing has changed."]


def test_a_table_of_cases_stays_in_the_text_and_no_file_is_read():
    cases = '[[tables]]\nname = "rooms"\ncheck = "wod.sneak"\ncases = "rooms.csv"\n\n'
    text = EXAMPLE.replace("[[tables]]", f"{cases}[[tables]]", 1).replace('"80%"', '"70%"')
    assert "rooms.csv" in Visitor(text, "tables").blocks["table"]["sentences"][0]
    for offer in Visitor(text, "decide", fix="wanted").blocks["fix"]["offers"]:
        assert tomllib.loads(offer["text"])["tables"][0]["cases"] == "rooms.csv"


def test_formulas_and_their_numbers():
    visitor = Visitor(STARTS["Dice"], "dice", show="at_least").use("Formula 1", "d4+edge")
    assert visitor.study["tables"][0]["set"] == {"edge": 1}
    rows = visitor.use("Edge", "2").blocks["table"]["table"]["rows"]
    assert [cell["text"] for cell in rows[4]] == ["5", "50.00%", "66.67%"]
