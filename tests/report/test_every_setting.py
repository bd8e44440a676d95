"""Each kind of page has every setting of each sample, in words.

`WORDS` was written by hand from the samples. Two tests keep it honest: it must have an entry for
all that a sample sets, and a setting's words must go when the setting is changed.
"""

import html
import re
import shutil
import tomllib
from functools import cache, reduce
from operator import getitem
from pathlib import Path

import openpyxl
import pytest
import tomlkit
from typer.testing import CliRunner

import stealth_odds as so
from stealth_odds.checks.account import labelled_list
from stealth_odds.cli import app
from stealth_odds.studies.study import parse_study

SAMPLES = Path(__file__).parent / "samples" / "pages"
# They name or select things, or are on every row of a table, or decide no figure.
NO_SETTINGS = {"name", "tiers", "cases", "vary", "compare", "analysis", "heist", "expect", "digits"}
ONLY_WORDS = {"title", "prose", "point_name"}


def at(stage, words):
    """Words on the line of one stage."""
    return f"At “{stage}”:(?:(?!At “).)*{words}"


def two_stages(title, first, second):
    (one, its_guard), (other, others_guard) = first, second
    alike = its_guard == others_guard
    return {
        "title": title,
        "check": "Hiding in Fate 3",
        "crew.rogue": r"rogue \(rated 4\)",
        "crew.face": r"face \(rated 3\)",
        "alarm": "caught when the alert reaches 2",
        "points": "1 fate point for the whole job",
        f"{one}.set.observers": f"stage with a roll: A guard rated {its_guard}"
        if alike
        else at(one, f"guard rated {its_guard}"),
        f"{other}.set.observers": f"stage with a roll: A guard rated {its_guard}"
        if alike
        else at(other, f"guard rated {others_guard}"),
    }


# By sample, and by the name of a game, heist or table: a pattern for each setting.
WORDS = {
    "opera": {
        "lantern": {
            "title": "Lantern & Lock",
            "sneak": "2d6 plus the sneak's rating",
            "observer": "7 plus the guard's rating",
            "ties": "must equal or beat",
            "exceptional.margin": "Winning by 4 or more",
            "dramatic.natural": "A natural 2 always loses",
            "point_name": "nerve point",
            "spends": "thrown again, and the new throw stands",
        },
        "opera": {
            "title": "The Opera House Sapphire",
            "prose": "takes the catwalk or the cloakroom; Ines opens the safe alone",
            "check": "Sneaking in Lantern & Lock",
            "crew.Ines": r"Ines \(rated 4\)",
            "crew.Bo": r"Bo \(rated 3\)",
            "crew.Tam": r"Tam \(rated 2\)",
            "alarm": "caught when the alert reaches 2",
            "points": "1 nerve point for the whole job",
            "per_alert.modifier": "level of alert takes 1 from the sneak's rating",
            "stage door.set.observers": at("stage door", "guard rated 1"),
            "stage door.next": at("stage door", "then “catwalk” or “cloakroom”"),
            "catwalk.set.observers": at("catwalk", "2 guards rated 2 and 1"),
            "catwalk.next": at("catwalk", "then “gallery”"),
            "cloakroom.set.observers": at("cloakroom", "guard rated 0"),
            "cloakroom.cost": at("cloakroom", "cost of 1 nerve point"),
            "gallery.set.observers": at("gallery", "guard rated 2"),
            "safe.crew": at("safe", "Only Ines rolls"),
            "safe.set.observers": at("safe", "guard rated 3"),
            "safe.must_pass": at("safe", "retries until a roll passes"),
        },
    },
    "two-jobs": {
        "bank": two_stages("The bank job", ("lobby", 1), ("vault", 3)),
        "train": two_stages("The night train", ("roof", 4), ("mail car", 4)),
    },
    "long-names": {
        "fort": {
            "title": "大阪城",
            "check": "Hiding in Fate 3",
            "crew.美咲": r"美咲 \(rated 4\)",
            "crew.服部半蔵": r"服部半蔵 \(rated 3\)",
            "alarm": "caught when the alert reaches 3",
            "points": "1 fate point for the whole job",
            "alert.dramatic_failure": r"\+3 for dramatic failure",
            "per_alert.observer_modifier": "level of alert adds 2 to each observer's roll",
            "外堀を泳いで渡る.set.observers": at("外堀を泳いで渡る", "guard rated 0"),
            "外堀を泳いで渡る.next": "then “西の丸[^”]*”, “天守閣[^”]*” or “門番[^”]*”",
            "西の丸庭園を横切る.set.observers": at("西の丸庭園を横切る", "guard rated 1"),
            "西の丸庭園を横切る.next": at("西の丸庭園を横切る", "then “将軍の宝物庫”"),
            "天守閣の屋根を伝う.set.observers": at("天守閣の屋根を伝う", "guard rated 1"),
            "天守閣の屋根を伝う.next": at("天守閣の屋根を伝う", "then “将軍の宝物庫”"),
            "門番に賄賂を渡す.cost": at("門番に賄賂を渡す", "cost of 1 fate point"),
            "門番に賄賂を渡す.set.observers": at("門番に賄賂を渡す", "guard rated -1"),
            "将軍の宝物庫.set.observers": at("将軍の宝物庫", "guard rated 2"),
        },
    },
    "hidden-settings": {
        "enc": {
            "title": "Act one",
            "prose": "All at night",
            "check": "Sneaking in World of Darkness",
            "set.modifier": "-3 dice|modifier of -3",
            "set.rote": "a rote action",
        },
        "cmp": {
            "study.tiers.wod.expert": "[Ee]xpert rated 10",
            "set.fate.ties": "Fate 3: [^.]*[Tt]ies going to the sneak",
            "set.fate.invokes": "Fate 3: [^.]*2 invokes",
            "set.wod.willpower": "World of Darkness: [^.]*Willpower",
        },
    },
    "lighthouse": {
        "salt": {
            "title": "Salt & Sabotage",
            "sneak": "2 highest of 3 six-sided",
            "observer": "d8 plus the guard's rating",
            "ties": "ties going to the guard|tie goes to the (guard|observer)",
            "exceptional.margin": "Winning by 6 or more",
            "dramatic.natural": "A natural 3 or less always loses",
            "marks.splash": "“splash” if the natural roll is 7",
            "point_name": "2 favours",
            "spends": "adds d4 to the total.*the better throw stands",
        },
        "light": {
            "title": "The lighthouse lens",
            "prose": "carry off the lens before dawn",
            "check": "Sneaking in Salt & Sabotage",
            "crew.Oda": r"Oda \(rated 2\)",
            "crew.Pim": r"Pim \(rated 1\)",
            "points.Oda": "1 for Oda",
            "points.Pim": "2 for Pim",
            "alarm": "caught when the alert reaches 3",
            "alert.dramatic_failure": r"\+2 for dramatic failure",
            "alert.splash": r"\+1 more with splash",
            "per_alert.observer_modifier": "level of alert adds 1 to each observer's rating",
            "holding.oilskin.modifier": "olding “oilskin” adds 1 to the sneak's rating",
            "starts_with": "starts with “oilskin”",
            "spending": r"helps to pass \(eager spending\)",
            "stake": "caught as losing 250 loot",
            "jetty.set.observers": at("jetty", "guard rated 2"),
            "jetty.twists": at("jetty", "“fog” on 30% of rolls, with a guard rated 0"),
            "jetty.on_fail.lose": at("jetty", "on a failure: lose “oilskin”"),
            "jetty.on_fail.next": at("jetty", "on to “cellar” or “cliff”"),
            "jetty.on_pass.gain": at("jetty", "on a pass: gain “key”"),
            "jetty.next": at("jetty", "after a pass, “stairs”"),
            "cellar.set.observers": at("cellar", "guard rated 1"),
            "cellar.set.ties": at("cellar", "ties going to the sneak"),
            "cellar.scene.group": at("cellar", "the best result counts"),
            "cellar.next": at("cellar", "then “stairs”"),
            "cliff.check": at("cliff", "Sneaking in Pathfinder 2e"),
            "cliff.crew.Oda": at("cliff", r"only Oda \(rated 7\) rolls"),
            "cliff.set.observers": at("cliff", "guard rated 3"),
            "cliff.per_alert.modifier": at("cliff", "level of alert takes 2 from"),
            "cliff.holding": "Except at “cliff” and “lamp room”, holding",
            "stairs.set.observers": at("stairs", "2 guards rated 2;"),
            "stairs.next": at("stairs", "then “lamp room”"),
            "lamp room.crew": at("lamp room", "Only Pim rolls"),
            "lamp room.set.observers": at("lamp room", "guard rated 3"),
            "lamp room.holding.key.modifier": at("lamp room", "“key” adds 2 to"),
            "lamp room.must_pass": at("lamp room", "until progress reaches 2"),
            "lamp room.progress.exceptional": at("lamp room", r"\+2 for exceptional success"),
            "lamp room.on_pass.loot": at("lamp room", r"\+300 loot"),
            "boat.check": at("boat", "No roll"),
        },
        "fog": {
            "title": "In thicker fog",
            "set.jetty.fog.chance": "“fog” on 100% of rolls",
            "set.starts_with": "no things held at the start|starts without",
        },
        "alone": {
            "title": "One rower",
            "check": "Sneaking in Salt & Sabotage",
            "set.modifier": "[Aa] modifier of -1",
        },
    },
}


def source(sample):
    return (SAMPLES / f"{sample}.toml").read_text("utf-8")


def settings(table, name="", path=()):
    """Each setting in part of a study, by its name in `WORDS`, with its path of keys."""
    for key, value in table.items():
        if key == "stages":
            for place, stage in enumerate(value):
                yield from settings(stage, f"{stage['name']}.", (*path, key, place))
        elif key in NO_SETTINGS:
            continue
        elif isinstance(value, dict) and value:
            yield from settings(value, f"{name}{key}.", (*path, key))
        else:
            yield f"{name}{key}", (*path, key)


def paths(sample):
    """The path of each setting, by its owner's name and its own."""
    study = tomllib.loads(source(sample))
    found = {
        (entry["name"], name): path
        for kind in ("systems", "heists", "tables")
        for place, entry in enumerate(study.get(kind, []))
        for name, path in settings(entry, path=(kind, place))
    }
    tiers = settings(study.get("tiers", {}), "study.tiers.", ("tiers",))
    return found | {("cmp", name): path for name, path in tiers}


def with_number_raised(sample, path):
    study = tomlkit.parse(source(sample))
    reduce(getitem, path[:-1], study)[path[-1]] += 1
    return tomlkit.dumps(study)


def words_of(path):
    """What a reader can read in a page or a workbook, on one line."""
    if path.suffix == ".xlsx":
        rows = (row for sheet in openpyxl.load_workbook(path) for row in sheet.values)
        return " ".join(str(cell) for row in rows for cell in row if cell is not None)
    text = re.sub(r"<(script|style)\b.*?</\1>", "", path.read_text("utf-8"), flags=re.S)
    text = re.sub(r"<[^>]*>", " ", re.sub(r"</?(strong|em)>|[*\\]", "", text))
    return " ".join(html.unescape(text).split())


def missing(text, sample, owners=None):
    """The settings of some of a sample's games, heists and tables that a text does not have."""
    return [
        (owner, name)
        for owner in owners or WORDS[sample]
        for name, pattern in WORDS[sample][owner].items()
        if not re.search(pattern, text)
    ]


def run(*words):
    result = CliRunner().invoke(app, list(map(str, words)))
    assert result.exit_code in (0, 1), result.output


@cache
def study_of(sample):
    """The sample, for a report of only its own tables and heists."""
    return parse_study("report.sections = []\n" + source(sample), SAMPLES / "study.toml")


def test_every_sample_has_words_for_all_that_it_sets():
    assert {path.stem for path in SAMPLES.glob("*.toml")} == WORDS.keys()
    for sample, owners in WORDS.items():
        listed = {(owner, name) for owner in owners for name in owners[owner]}
        assert paths(sample).keys() - {("levers", "title")} == listed


@pytest.mark.parametrize("sample", WORDS)
def test_the_words_for_a_number_go_when_it_changes(sample):
    study = tomllib.loads(source(sample))
    numbers = {x: at for x, at in paths(sample).items() if type(reduce(getitem, at, study)) is int}
    assert numbers
    for (owner, name), path in numbers.items():
        if not name.endswith("chance"):  # it is already 1
            tables = parse_study(with_number_raised(sample, path), SAMPLES / "study.toml").tables
            table = tables.get(owner) or next(iter(tables.values()))
            text = " ".join(map(": ".join, labelled_list(table.in_force)))
            assert (owner, name) in missing(text, sample, [owner])


@pytest.mark.parametrize("format", ["html", "markdown", "sheet", "xlsx"])
@pytest.mark.parametrize("sample", WORDS)
def test_a_report(sample, format, tmp_path):
    assert missing(words_of(so.write_report(study_of(sample), tmp_path, format)), sample) == []


def games_of(sample):
    return [each["name"] for each in tomllib.loads(source(sample)).get("systems", [])]


TABLES = [(sample, x) for sample in WORDS for x in WORDS[sample] if x not in games_of(sample)]


@pytest.mark.parametrize(("sample", "name"), TABLES)
def test_a_shared_heist_or_table(sample, name, tmp_path):
    few_cells = ["--vary", "alarm=1..4"] if name in study_of(sample).heists else []
    page = tmp_path / "page.html"
    run("share", name, "--study", SAMPLES / f"{sample}.toml", "-o", page, *few_cells)
    absent = missing(words_of(page), sample, [name, *games_of(sample)])
    assert absent == [("salt", "point_name"), ("salt", "spends")] * (name == "alone")  # no heist


@pytest.mark.parametrize("sample", WORDS)
def test_a_diff_page(sample, tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    old = re.sub(r"alarm = \d", "alarm = 1", source(sample)).replace("3d6kh2", "2d6")
    old = old.replace("rote = true", "rote = false").replace("invokes = 2", "invokes = 1")
    (tmp_path / "old.toml").write_text(old, "utf-8")
    run("diff", tmp_path / "old.toml", tmp_path / f"{sample}.toml", "-o", tmp_path / "diff.html")
    absent = missing(words_of(tmp_path / "diff.html"), sample)
    assert [each for each in absent if each[1] != "prose"] == []


def test_a_page_without_its_list_is_found_out(tmp_path):
    page = so.write_report(study_of("opera"), tmp_path, "sheet")
    page.write_text(re.sub(r'<ul class="in-force.*?</ul>', "", page.read_text("utf-8")), "utf-8")
    wanted = WORDS["opera"]["opera"].keys() - ONLY_WORDS
    assert {name for _, name in missing(words_of(page), "opera", ["opera"])} == wanted
