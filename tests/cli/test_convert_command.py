import io
import subprocess
import sysconfig
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook
from rich.cells import cell_len

import stealth_odds as so

COMMAND = Path(sysconfig.get_path("scripts"), "stealth-odds")
NOTE = "A bugbear, a wolf and two goblins. The fire is low, and the wolf sleeps by the door."
ROOMS = [
    ["Encounter", "Observers", "Page", "Notes"],
    ["The chief's cave, past the twin pools and up the chimney", "0 3 -1 -1", 12, NOTE],
    ["東京タワー", 6, 14, "@dusk"],
    ["Lair", 30, 31, None],
]


def installed(line, *more, code=0):
    done = subprocess.run([COMMAND, *line.split(), *more], capture_output=True, encoding="utf-8")
    assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr
    return done


@pytest.fixture(autouse=True)
def _rooms(_in_a_folder_of_its_own):
    book = Workbook()
    for row in ROOMS:
        book.active.append(row)
    book.save("rooms.xlsx")


def test_a_workbook_becomes_csv_that_can_be_played():
    done = installed("convert dnd5e skill=7 --cases rooms.xlsx --to wod --skill 8 --format csv")
    table = pd.read_csv(io.StringIO(done.stdout), keep_default_na=False)
    assert table["before"].tolist() == pytest.approx([0.75, 0.6, 0])
    assert table["notes"].tolist() == [NOTE, "'@dusk", ""]
    bugbear, wolf, goblin, twin = guards = list(map(int, table["observers"][0].split(",")))
    assert wolf > bugbear > goblin == twin
    played = so.wod.Sneak(skill=8, observers=guards).odds().hidden
    assert table["hidden"][0] == pytest.approx(played)
    assert table["match"][2] == "too easy"
    assert "No match is within 5 percentage points" in done.stderr


@pytest.mark.parametrize("width", [60, 80, 100])
def test_the_table_fits_the_terminal_and_loses_no_word(run, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = run("convert dnd5e skill=7 --cases rooms.xlsx --to fate")
    assert max(map(cell_len, text.splitlines())) <= width
    assert set(f"{ROOMS[1][0]} {NOTE}".split()) <= set(text.split())


def test_a_monster_table_as_markdown():
    sample = Path(__file__).parents[1] / "studies" / "samples" / "sheets" / "bestiary.csv"
    line = "convert dnd5e.stealth skill=7 --to dnd5e --keep size --format markdown --column"
    done = installed(line, "passive_perception=senses after passive Perception", "--cases", sample)
    assert "| Gate warden | 70.00% | 7 | 4 | 7 | 14 | 70.00% | 0 | close | Medium |" in done.stdout


def test_a_date_is_refused():
    sample = Path(__file__).parents[1] / "studies" / "samples" / "sheets" / "date-for-guards.csv"
    done = installed("convert wod --to fate --cases", sample, code=2)
    assert "row 2: observers is 05/04/26, which looks like a date" in done.stderr


def test_one_encounter_needs_no_file(run):
    assert "4, 2" in run("convert wod skill=7 observers=4,2 --to wod")
    assert "give --cases" in run("convert wod skill=7 --to fate --keep cr", code=2)


def test_a_report_shows_every_converted_row(run):
    Path("many.csv").write_text("name,observers\n" + "".join(f"Room {n},3\n" for n in range(120)))
    Path("s.toml").write_text(
        '[[tables]]\nname = "t"\nanalysis = "convert"\ncheck = "dnd5e.stealth"\n'
        'set = { skill = 7 }\ncases = "many.csv"\noptions = { to = "pf2e" }'
    )
    run("report s.toml -o out --format markdown")
    assert "| Room 119 |" in Path("out/README.md").read_text(encoding="utf-8")


def test_a_list_with_no_sneak_says_where_to_give_one(run):
    Path("guards.csv").write_text("label,observers\nGate,2 1")
    assert "skill=VALUE" in run("convert dnd5e --cases guards.csv --to fate", 2)
