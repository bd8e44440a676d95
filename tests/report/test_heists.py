from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

import stealth_odds as so
from stealth_odds.report.outline import outline
from stealth_odds.studies.study import parse_study
from tests.studies.museum import ARMOURED, MUSEUM

TABLE = '[[tables]]\nname = "t"\n'


def subsections(text):
    return {each.name: each for each in outline(parse_study(text)).subsections}


@pytest.fixture(scope="module")
def museum():
    return subsections(MUSEUM)


def test_a_heist_that_no_table_uses_has_a_whole_section(museum):
    parts = ["stages", "points", "routes", "plan", "weak-links", "rulings"]
    rest = [f"museum-{each}" for each in parts]
    assert list(museum) == ["museum-play-styles", "museum", *rest, "cross-check"]
    assert museum["museum"].finding.startswith(
        "In Fate 3, with 1 fate point and the alarm at 2, the crew gets away 76% of the time"
    )
    assert museum["museum-points"].finding == (
        "Giving the crew 1 fate point raises the odds from 46% to 76%. "
        "With one more, it gets away 92% of the time."
    )
    assert museum["museum-stages"].chart is so.charts.heist_map
    assert "After “fence”: go to “yard”." in museum["museum-plan"].bullets


def test_the_cross_check_covers_each_heist_by_name():
    bank = MUSEUM.replace('"museum"', '"bank"').replace("points = 1", "points = 0")
    frame = subsections(MUSEUM + bank)["cross-check"].result.frame
    exact = frame[frame["chance"] == "hidden"].set_index("check")["exact"].round(5).to_dict()
    assert exact == {"museum": 0.76133, "bank": 0.45988}
    assert frame["agrees"].all()


@pytest.mark.parametrize("format", ["html", "markdown", "xlsx"])
def test_each_format_has_the_plan_and_says_where_points_are_no_use(format, tmp_path):
    study = parse_study(MUSEUM.replace('check = "fate.skulk"', "scene.legs = 2"))
    path = so.write_report(study, tmp_path, format)
    if format == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    else:
        text = path.read_text(encoding="utf-8")
    assert "invoke if 1 or 2 short" in text
    assert "Points cannot be spent at roof" in text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("vary.points = [0, 1]", "46% of the time. With 1 fate point, that rises to 76%."),
        ("vary.vault.observers = [3, 4]", "With a guard rated 4 at “vault”, that falls"),
        ("vary.vault.observers = [[3], [3, 3]]", "With a second guard at “vault”, rated 3,"),
        ("vary.vault.rogue.skill = [4, 5]", "With “rogue” rated 5 at “vault”,"),
        ("vary.vault.must_pass = [1, 2]", "With 2 passes needed at “vault”,"),
        (
            "set.vault.crowded = true\nset.points = 2",
            "With 2 fate points and a crowd at “vault”.",
        ),
    ],
)
def test_findings_use_the_tables_words(keys, words):
    found = subsections(f'{MUSEUM}{TABLE}heist = "museum"\n{keys}')["t"]
    assert words in f"{found.finding} {found.about}"


def test_a_scene_with_a_party_says_who_gives_it_away():
    scene = f'{TABLE}check = "dnd5e.stealth"\nset.observers = 2\nscene.party = '
    # 0.8 x 0.55 x 0.16 with the fighter, and 0.8 x 0.55 without.
    assert subsections(scene + ARMOURED)["t-weak-links"].finding == (
        "“fighter” gives the crew away most: keeping that member out of sight raises the odds "
        "from 7% to 44%."
    )
    assert "t-weak-links" not in subsections(scene + "[2, 2]")


def test_the_job_in_a_game_without_chance_in_its_guards():
    found = subsections(TABLE + 'compare.systems = ["dnd5e", "obscured"]')["job"].result.frame
    by_system = found.groupby("system")["hidden"].agg(list)
    tiers = so.all_systems()["dnd5e"].tiers
    novice, trained = (
        (21 - (10 + tiers[guard] - tiers["expert"])) / 20 for guard in ("novice", "trained")
    )
    # The crew takes the yard, and may fail once: at the fence, in the yard, or at the vault.
    stage = novice**3
    expected = stage**2 * (1 - (1 - trained) ** 2) + 2 * stage * (1 - stage) * trained
    assert by_system["dnd5e"][0] == pytest.approx(expected, abs=1e-12)
    assert by_system["dnd5e"][1] > expected
    assert by_system["obscured"] == pytest.approx([by_system["obscured"][0]] * 5)


def test_notes_on_what_is_left_out_give_no_advice_on_python(tmp_path):
    study = so.load_study(Path(__file__).parents[1] / "studies/samples/pool-from-zero.toml")
    page = so.write_report(study, tmp_path, "markdown").read_text(encoding="utf-8")
    assert "so it never ends" in page
    assert "roll_off" not in page.replace("\\", "")


def test_a_match_that_is_not_close_gives_its_gap_once():
    options = 'options = { to = "dnd5e", skill = 0, observers = 10 }'
    check = 'check = "dnd5e.stealth"\nset = { skill = 0, observers = 1 }\nanalysis = "convert"\n'
    assert subsections(TABLE + check + options)["t"].finding.count("45.0 percentage") == 1


@pytest.mark.parametrize("format", ["html", "markdown", "xlsx"])
def test_a_title_with_a_lone_surrogate(format, tmp_path):
    study = parse_study(TABLE + 'check = "wod.sneak"\nset.skill = 3', Path("caf\udce9.toml"))
    tables = {"t": replace(study.tables["t"], title="odd \ud800")}
    assert so.write_report(replace(study, tables=tables), tmp_path, format).stat().st_size


def test_owned_points_and_the_whole_plan():
    found = subsections((Path(__file__).parent / "samples/embassy.toml").read_text("utf-8"))
    assert found["embassy-points"].finding.startswith("Giving each of Ines and Bo 2 fate points")
    assert len(found["embassy-plan"].bullets) == 5 < len(found["embassy-whole-plan"].bullets)
    for part in "play-styles", "hauls", "points", "routes", "weak-links":
        assert "loot" in found[f"embassy-{part}"].finding
