"""A shared heist's controls, and how its account reads."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import stealth_odds as so
from stealth_odds.analysis.forks import WAY
from stealth_odds.analysis.live_grid import check_grid
from stealth_odds.checks.account import labelled_list
from stealth_odds.cli import app
from stealth_odds.report.sentences.findings import finding
from stealth_odds.report.sentences.phrases import TableWords
from stealth_odds.studies.study import parse_study
from tests.display.live_pages import cells_of, controls_of, data_of, expected, opening_cell

SAMPLES = Path(__file__).parent / "samples" / "pages"
COIN = so.pf2e.Sneak(skill=0, observers=1)  # it passes on 11 or more


def told(heist, *varied):
    return dict(labelled_list(heist.settings_in_force(varied)))


def corridor(stages, target):
    """So many even chances, with none to be failed, and a reroll for each point."""
    listed = ", ".join(f'{{ name = "door {place}" }}' for place in range(stages))
    return parse_study(f"""
        [[heists]]
        name = "job"
        check = "pf2e.sneak"
        set = {{ skill = 0, observers = 1 }}
        spends = [{{ reroll = true, most = 20 }}]
        stages = [{listed}]
        {target}
    """).tables["job"]


def test_the_points_run_on_to_the_target(tmp_path):
    # With p points, 4 doors take 4 heads in 4 + p tosses: 0.9270 with 8, and 0.9539 with 9.
    page = so.share(corridor(4, 'expect.hidden = ["95%", "99%"]'), tmp_path / "job.html")
    assert controls_of(page)["points"] == [str(points) for points in range(10)]
    verdicts = {note["verdict"] for note in data_of(page)["notes"][1:]}
    assert verdicts == {
        f"{x}: the target is 95% to 99%" for x in ("Too hard", "In range", "Too easy")
    }
    assert data_of(page)["target"] == [0.95, 0.99]


def test_with_no_target_the_points_run_on_until_they_gain_little(tmp_path):
    # From 0.0625 with none to 0.9894 with 12, nine tenths of the gain is reached with 8.
    page = so.share(corridor(4, ""), tmp_path / "job.html")
    assert controls_of(page)["points"][-1] == "8"


def test_a_rating_runs_on_to_a_target_that_points_and_the_alarm_cannot_reach(tmp_path):
    page = so.share(corridor(1, 'expect.hidden = ["5%", "25%"]'), tmp_path / "job.html")
    assert "25.00%" in {cell["hidden"] for cell in cells_of(page).values()}


def test_the_stages_that_matter_most_have_controls_and_the_rest_are_named(tmp_path):
    # A step of 1 in 20 takes the largest share off the smallest chance.
    stages = [so.Stage(f"hall {n}", COIN.replace(skill=n, observers=0)) for n in range(1, 8)]
    heist = so.Heist([*stages, so.Stage("vault", COIN.replace(observers=6))], spends=[])
    page = so.share(heist, tmp_path / "job.html")
    guards = [name for name in controls_of(page) if name.endswith(".observers")]
    assert guards == [*(f"hall {n}.observers" for n in range(1, len(guards))), "vault.observers"]
    assert opening_cell(page) == expected(heist)
    held = page.read_text("utf-8").partition("There is no control for")[2].split("</p>")[0]
    assert [n for n in range(1, 8) if f"hall {n}" in held] == [*range(len(guards), 8)]


def test_the_command_lines_changes_are_on_the_page(tmp_path):
    page = tmp_path / "job.html"
    line = f"share opera safe.observers=5 spending=eager --vary points=0..1 --digits 0 -o {page}"
    result = CliRunner().invoke(app, [*line.split(), "--study", str(SAMPLES / "opera.toml")])
    assert result.exit_code == 0
    text = page.read_text("utf-8")
    assert "Only Ines rolls; a guard rated 5" in text
    assert "(eager spending)" in text
    assert "<strong>catwalk</strong>" in text
    assert 'alt="The map of the heist"' in text
    assert "." not in opening_cell(page)["hidden"]


def test_each_setting_says_which_way_the_crew_goes(tmp_path):
    ways = [so.Stage("door", COIN, next=[]), so.Stage("bribe", None, cost=1)]
    hall = so.Stage("hall", COIN, next=["door", "bribe"])
    heist = so.Heist([hall, *ways], spends=[])
    page = so.share(heist, tmp_path / "job.html", points=[0, 1])
    assert [note["details"][-1] for note in data_of(page)["notes"][1:]] == [
        "Way taken: “door” after “hall”",
        "Way taken: “bribe” after “hall”",
    ]


def test_a_large_page_says_it_only_near_its_opening_setting(tmp_path):
    ways = [so.Stage("door", COIN, next=[]), so.Stage("bribe", None, cost=1)]
    heist = so.Heist([so.Stage("hall", COIN, next=["door", "bribe"]), *ways], points=7, alarm=5)
    grid = check_grid(heist, {"points": range(10), "alarm": range(1, 11)}).result
    said = {(points, alarm) for points, alarm, way in grid.rows("points", "alarm", WAY) if way}
    assert {(7, 1), (0, 5), (7, 5)} <= said
    assert len(said) < 50


def declared(game, heist=""):
    return parse_study(f"""
        [[systems]]
        name = "mine"
        sneak = "2d6+skill"
        observer = "7+observer"
        ties = "sneak"
        tiers = [0, 1, 2, 3, 4]
        {game}
        [[heists]]
        name = "job"
        check = "mine.sneak"
        stages = [{{ name = "door", set = {{ skill = 1, observers = 1 }} }}]
        {heist}
    """)


def test_a_games_own_prose_gives_its_rules(tmp_path):
    table = declared('prose = "Throw **two** dice."').tables["job"]
    text = so.share(table, tmp_path / "job.html", alarm=[1, 2]).read_text("utf-8")
    assert "Rules of mine:</strong> Throw two dice.</li>" in text


def test_the_rule_never_gives_a_tie_to_the_side_that_a_heist_takes_it_from():
    assert "equal or beat 7" in told(declared("").heists["job"])["Rules of mine"]
    lines = told(declared("", 'set = { ties = "observer" }').heists["job"])
    assert "equal or beat" not in lines["Rules of mine"]
    assert "ties going to the guard" in " ".join(lines.values()).lower()


@pytest.mark.parametrize(("natural", "words"), [(2, "A natural 2 always"), (3, "3 or less always")])
def test_the_lowest_natural_roll_has_no_or_less(natural, words):
    heist = declared(f"dramatic = {{ natural = {natural} }}").heists["job"]
    assert words in told(heist)["Rules of mine"]


def test_a_push_is_spelled_out_and_luck_has_no_plural():
    game = 'point_name = "luck"\nspends = [{ reroll = "face < 3", most = 50 }]'
    points = told(declared(game, "points = 2").heists["job"])["Points"]
    assert points.startswith("2 luck for the whole job")
    assert "(1 luck, as often as wanted): after the throw, all the dice that show" in points


def test_results_are_listed_as_they_can_happen():
    prowl, alert = so.blades.Prowl(skill=1), {"partial success": 1, "failure": 2}
    roof = so.Stage("roof", prowl.replace(position="desperate"), alert={"dramatic_failure": 3})
    yard = so.Stage("yard", prowl, must_pass=4)
    lines = " ".join(told(so.Heist([yard, roof], alert=alert, progress={"success": 2})).values())
    assert "+2 for success or partial success" in lines
    assert "+1 for partial success, +3 for dramatic failure" in lines


def test_rulings_on_parties_and_legs_need_a_party_and_legs():
    def notes(check):
        return " ".join(x.text for x in so.Heist([so.Stage("a", check)], points=1).notes_in_force)

    alone = so.blades.Prowl(skill=1)
    assert not re.search("group action|shares one pool", notes(alone))
    assert "group action" in notes(so.Scene(alone, party=[1, 2]))
    assert " leg " not in notes(so.Scene(alone, party=[1, 2]))
    assert " leg " in notes(so.Scene(alone, legs=2))
    assert "hush" not in notes(so.fate.Hide(skill=2, observers=1))
    assert "hush" in notes(so.fate.Hide(skill=2, observers=1, stunts="hush"))


def test_a_shared_table_has_its_own_digits(tmp_path):
    table = so.load_study(SAMPLES / "hidden-settings.toml").tables["enc"]
    assert "." not in opening_cell(so.share(table, tmp_path / "a.html"))["hidden"]
    assert "." in opening_cell(so.share(table, tmp_path / "b.html", digits=1))["hidden"]


def test_a_stage_with_no_check_is_no_exception():
    heist = so.Heist([so.Stage("a", COIN), so.Stage("b", None)], per_alert={"modifier": -1})
    assert "except" not in " ".join(told(heist).values()).lower()
    assert told(heist)["At “b”"] == "No roll; then the crew gets away."


def test_a_thing_that_helps_at_one_stage_of_several_is_listed_there():
    safe = so.Stage("safe", COIN, holding={"key": {"modifier": 2}})
    lines = told(so.Heist([so.Stage("a", COIN), so.Stage("b", COIN), safe], starts_with="key"))
    assert lines["Things"] == "The crew starts with “key”."
    assert "Holding “key” adds 2 to the Stealth check" in lines["At “safe”"]
    assert lines["At every stage with a roll"] == "A guard rated 1."


def test_the_way_after_a_failure_is_told_when_a_pass_has_its_own():
    gate = so.Stage("gate", COIN, on_pass={"next": "vault"}, next="cells")
    heist = so.Heist([gate, so.Stage("cells", None), so.Stage("vault", None)], alarm=2)
    assert told(heist)["At “gate”"].endswith("on to “vault”; after a failure, “cells”.")


def test_an_outcome_that_overrules_its_degree_is_told_even_at_nothing():
    stage = so.Stage("roof", so.blades.Prowl(skill=2))
    heist = so.Heist([stage], alarm=3, alert={"success": 1, "partial success": 0})
    assert "0 for partial success, +1 for failure, success or" in told(heist)["Alert"]


def test_a_passive_perception_is_said_once():
    check = so.dnd5e.Stealth(skill=5, passive_perception=14)
    for challenge in check, so.Heist([so.Stage("shop", check)]):
        assert " ".join(told(challenge).values()).count("14") == 1


def test_what_a_table_varies_is_explained_but_not_given():
    heist = so.load_study(SAMPLES / "lighthouse.toml").heists["light"]
    lines = told(heist, "alarm", "spending", "stake", "Oda.skill")
    assert "reaches its limit." in lines["Alert"]
    assert "with hoarding spending, it spends only at the last check" in lines["Play"]
    assert "250" not in lines["Play"]
    assert lines["Crew"].startswith("A crew of Oda and Pim (rated 1).")


def test_a_twists_chance_is_a_percentage():
    twist = {"name": "nap", "chance": 0.25, "skip": True}
    heist = so.Heist([so.Stage("gate", COIN, twists=[twist])])
    assert heist.parameter("gate.nap.chance").describe(1.0) == "“nap” on 100% of rolls at “gate”"


def test_runs_that_meet_no_fork_have_no_forced_odds():
    gate = so.Stage("gate", COIN, on_fail={"next": ["roof", "drain"]}, next=[])
    ways = [so.Stage("roof", COIN, next=[]), so.Stage("drain", COIN.replace(skill=5))]
    table = so.routes(so.Heist([gate, *ways], alarm=2)).set_index("route")
    assert table["hidden"].isna().to_dict() == {
        "no choice comes up": True,
        "roof": False,
        "drain": False,
    }
    assert table["hidden"].tolist()[1:] == pytest.approx([0.75, 0.875])
    assert table["escapes"].tolist() == pytest.approx([0.5, 0, 0.375])
    assert "cannot" not in table.attrs["summary"]


@pytest.mark.parametrize("command", ["heist", "odds tower --study"])
def test_the_terminal_wraps_a_heists_remarks(command):
    study = Path(so.__file__).parent / "studies" / "gallery" / "press-your-luck.toml"
    lines = CliRunner().invoke(app, [*command.split(), str(study)]).output.splitlines()
    assert max(len(line) for line in lines if "passive" in line) <= 100


def test_a_sheet_has_the_strongest_levers_and_no_figure_rounded_away(tmp_path):
    text = (SAMPLES / "two-jobs.toml").read_text("utf-8")
    text += '[[tables]]\nname = "steps"\nheist = "bank"\nanalysis = "levers"'
    sheet = so.write_report(parse_study("report.sections = []\n" + text), tmp_path, "sheet")
    page = sheet.read_text("utf-8")
    assert re.findall("<h2>(.*?)</h2>", page) == ["The bank job", "The night train", "steps"]
    assert re.search(r"Only 16 of \d+ steps", page)
    assert "+&lt;1" not in page
    assert ">2.0<" in page  # the mean rolls


def test_a_report_lists_no_routing_for_a_map_with_no_fork(tmp_path):
    text = (SAMPLES / "two-jobs.toml").read_text("utf-8").rpartition("[[heists]]")[0]
    study = parse_study('report.sections = ["heists"]\n' + text.replace("alarm = 2", "alarm = 1"))
    page = so.write_report(study, tmp_path, "markdown").read_text("utf-8")
    assert "| hoarding |" in page
    assert "random" not in page.lower()


def test_the_strongest_lever_names_its_stage():
    heist = so.Heist([so.Stage("yard", so.fate.Hide(skill=0, observers=2))])
    levers = so.levers.result(heist)
    added = levers.with_rows([name == "yard.stunts" for name in levers.values("parameter")])
    assert re.search("is adding [^,]* at “yard”", finding(TableWords(added, [heist])))


def test_a_lone_sneak_and_a_party_can_share_a_heist(tmp_path):
    heist = so.Heist(
        [so.Stage("a", COIN), so.Stage("b", so.Scene(COIN, {"B": 3, "C": 4}))], points=1
    )
    controls = controls_of(so.share(heist, tmp_path / "job.html"))
    assert controls["a.observers"] == controls["b.observers"] == ["0", "1", "2"]


def test_a_heist_with_no_pool_and_no_fork_has_no_play(tmp_path):
    heist = so.Heist([so.Stage("a", so.fate.Hide(skill=2, observers=2, invokes=1))])
    assert [*controls_of(so.share(heist, tmp_path / "job.html"))] == ["a.observers", "skill"]
    assert "Play" not in told(heist)


def test_a_rating_that_a_party_replaces_is_a_clear_error():
    heist = so.Heist([so.Stage("a", COIN), so.Stage("b", so.Scene(COIN, [3, 4]))])
    with pytest.raises(so.InputError, match="no one skill"):
        heist.value_of("skill")
