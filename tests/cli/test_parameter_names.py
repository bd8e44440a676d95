"""A loaded check works everywhere, whatever its parameters are called."""

import json
import re
from pathlib import Path

import openpyxl
import pytest

RULES = """import stealth_odds as so

class Creep(so.Opposed, name="creep.sneak"):
    agility: int = so.rule("The sneak's rating.", role=so.Role.SNEAK)
    watch: so.Several[int] = so.rule("Each guard's rating.", role=so.Role.OBSERVERS, fewest=1)
    NAME: int = so.rule("A bonus.", 0)

    def contest(self):
        sneak = so.d(10) + self.agility + self.NAME
        return so.Contest(sneak=sneak, observers=[5 + each for each in self.watch], ties="observer")

so.add_system("creep", Creep, tiers=[0, 1, 2, 3, 4])
"""
# The sneak is hidden with chance (5 + agility + bonus - the best guard) / 10.
CREEP = 'check = "creep.sneak"\nset = { agility = 2, watch = 2 }\n'
TABLES = {
    "party": 'check = "creep.sneak"\nset.watch = 2\nscene.party = [2, 3]\nvary.legs = [1, 2]',
    "guards": CREEP + "vary.watch = [1, 3]",
    "cases": CREEP + 'cases = "cases.csv"',
    "games": 'compare = { systems = ["creep", "fate"], party = [1, 2] }',
    "profile": 'analysis = "profile"\noptions.systems = "creep"',
    "solve": CREEP + 'analysis = "solve"\noptions = { parameter = "agility", target = 0.7 }',
    "to": 'analysis = "convert"\ncheck = "wod.sneak"\nset.skill = 1\noptions.to = "creep"',
    "from": CREEP + 'analysis = "convert"\noptions.to = "fate"',
    **{name: f'{CREEP}analysis = "{name}"' for name in ["levers", "worth", "rulings", "anomalies"]},
}


def write(name, tables):
    Path("rules.py").write_text(RULES.replace("NAME", name))
    Path("s.toml").write_text(
        "".join(f'[[tables]]\nname = "{n}"\n{t}\n' for n, t in tables.items())
    )


def findings(run):
    path = run("report s.toml --load rules.py --format xlsx").strip()
    rows = openpyxl.load_workbook(path)["Contents"].iter_rows(5, values_only=True)
    return {title: finding for *_, title, finding in rows}


def test_roles_stand_in_for_the_usual_names(run):
    write("luck", TABLES)
    Path("cases.csv").write_text("label,agility,watch\nlow,0,2\nhigh,4,2\n")
    run("verify s.toml --update --load rules.py")
    run("verify s.toml --load rules.py")
    games = Path("s.baseline/games.csv").read_text()
    assert "creep.luck = 0" in games
    assert "creep.agility" not in games
    found = findings(run)
    assert found.keys().isdisjoint([None, "Left out"])
    assert found["party"].endswith("30% of the time. With a route of 2 legs, that falls to 9%.")
    assert found["guards"].endswith("60% of the time. With a guard rated 3, that falls to 40%.")
    assert re.search("highest is “high”.* 70% .* lowest is “low”.* 30% ", found["cases"])
    assert re.search(r"is agility \d facing a guard rated \d, at 30%", found["to"])
    assert {"More guards", "A bigger party", "A rating that is 1 higher"} <= found.keys()
    (row,) = json.loads(run("odds creep.sneak watch=2 party=2,3 --load rules.py --format json"))
    assert row["hidden"] == pytest.approx(0.3)
    assert "3 v 2" in run("compare creep skill=expert --load rules.py")


def test_roles_are_guarded_as_the_usual_names_are(run):
    write("luck", {"t": 'compare.systems = "creep"\nset.creep.agility = 3'})
    assert "come from its tiers" in run("verify s.toml --load rules.py", 2)
    write("luck", {"t": CREEP + 'cases = "cases.csv"'})
    Path("cases.csv").write_text('agility,party\n1,"2, 2"\n')
    assert "agility has no effect" in run("verify s.toml --load rules.py", 2)


@pytest.mark.parametrize("name", ["points", "value", "finding", "reason", "low", "system"])
def test_a_parameter_may_be_named_like_one_of_our_columns(run, name):
    tables = {
        "swept": f"{CREEP}vary.{name} = [0, 2]\nexpect.{name} = [0, 5]",
        "cases": f'{CREEP}cases = "cases.csv"',
        "solved": f'{CREEP}analysis = "solve"\n'
        f'options = {{ parameter = "{name}", target = 0.7, among = "0..3" }}',
    }
    write(name, tables)
    Path("cases.csv").write_text(f"label,{name}\nplain,0\nlucky,2\n")
    run("verify s.toml --update --load rules.py")
    assert Path("s.baseline/swept.csv").read_text().endswith("\n2,0,0.3,0.7,0,0.7\n")
    assert Path("s.baseline/solved.csv").read_text().endswith(f"{name},hidden\n2,0.7\n3,0.8\n")
    assert findings(run)["swept"].endswith(f"50% of the time. With {name} 2, that rises to 70%.")
    Path("cases.csv").write_text(f"label,{name}\nplain,0\nlucky,1\n")
    assert re.search(rf"lucky +hidden .* {name} 2 to 1\n", run("verify s.toml --load rules.py", 1))
    table = run(f"odds creep.sneak agility=2 watch=2 --vary {name}=0,2 --load rules.py")
    assert re.search(r"\n *2 +70.00% ", table)
