"""A plan's lines are read back as a game master would read them, and its weights found by hand."""

import re

import numpy as np
import pytest

import stealth_odds as so
from stealth_odds.heists.advice import advise
from stealth_odds.heists.conditions import conditions_for
from stealth_odds.heists.plan_lines import Plan
from tests.analysis.jobs import bribe_job, embassy_job, passing, vault_job

NUMBER = r"(no|[\d,]*\d)(?: (?:or|to) ([\d,]*\d|more))?"


def holds(condition, piece, purse):
    """Whether a condition's words are true of a situation. Every word must be understood."""
    state, tests = piece.state, []

    def within(value):
        def test(found):
            ends = [{"no": "0", "more": "9999"}.get(x, x) for x in found.groups(found[1])]
            low, high = (int(end.replace(",", "")) for end in ends)
            tests.append(low <= value <= high)
            return ""

        return test

    def has(found):
        names, present = re.findall("“(.*?)”", found[0]), {*state.things, piece.twist}
        is_there = any(x in present or x.replace(" ", "_") in present for x in names)
        tests.append(is_there != found[0].startswith("without"))
        return ""

    for pattern, value in [
        *(
            (rf"{name} having {NUMBER} points?", purse.pool_of(name).split(piece.balance)[0])
            for name in purse.owners
        ),
        (rf"{NUMBER} points?(?: in all)?", purse.totals[piece.balance]),
        (rf"progress at {NUMBER}", state.progress),
        (rf"the alert at {NUMBER}", state.alert),
        (rf"{NUMBER} loot", state.loot),
    ]:
        condition = re.sub(pattern, within(value), condition)
    condition = re.sub(r"(without |on )?“.*?”( or “.*?”)*", has, condition)
    if "no twist" in condition:
        tests.append(not piece.twist)
    assert not re.sub(r"with|and|no twist|[ ,]", "", condition)
    return all(tests)


def applies(when, piece, job, purse):
    found = re.search(r", for (.*?)(?=, (with|on|after)|$)", when)
    when, members = (when.replace(found[0], ""), found[1]) if found else (when, "")
    when, _, already = when.partition(", after “")
    where, _, condition = when.partition(", ")
    state = piece.state
    moments = ["After", "After passing" if state.passed else "After failing"]
    name = job.stages[state.stage].name
    places = [f"{x} {name}" for x in (moments if state.is_leaving else ["At"])]
    return (
        re.sub("[“”]", "", where) in (places if state.stage >= 0 else ["To begin"])
        and already.removesuffix("”") == piece.already
        and (not members or piece.member in re.split(", | and ", members))
        and holds(condition, piece, purse)
    )


@pytest.mark.parametrize(
    "job",
    [
        vault_job(points=4, alarm=3, **{"vault.must_pass": 2}),
        embassy_job(),
        embassy_job(spending="last_ditch"),
        embassy_job({"Ines": 2, "Bo": 1}),
    ],
    ids=["shared", "things", "habit", "owned"],
)
def test_the_whole_plan_gives_each_situation_its_own_advice_and_no_other(job):
    solution, rows = job.resolve(), so.plan(job, follow_ups=True).to_numpy()
    pieces, purse = list(advise(solution.forecast)), solution.solver.purse
    assert len(so.plan(job)) <= 5 < len(rows) < len(pieces)
    for piece in pieces:
        assert {x for _, when, x in rows if applies(when, piece, job, purse)} == {piece.what}


def test_a_thing_that_only_another_way_asks_for_makes_no_second_situation():
    stages = [
        so.Stage("office", passing(0.5), on_pass={"gain": "key"}, next=["safe", "hall"]),
        so.Stage("safe", passing(0.1), needs="key", next=[]),
        so.Stage("hall", passing(0.7)),
    ]
    solution = so.Heist(stages, alarm=2, alert={"failure": 0}, points=2).resolve()
    assert {state.things for state in solution.forecast.reached if state.stage == 2} == {
        frozenset()
    }


def test_situations_that_no_words_tell_apart_each_get_their_line():
    features, wanted = np.array([[0], [0], [1]]), np.array([True, False, False])
    (found,) = conditions_for(wanted, features, np.ones(3), [True])
    assert (found.allowed, found.covers.tolist()) == ({0: [0]}, [True, True, False])


def test_weights_by_hand():
    solution = bribe_job().resolve()
    lines = Plan(solution.solver, list(advise(solution.forecast)), {}).whole()
    assert {line.when: line.weight for line in lines} == pytest.approx(
        {
            "At “gate”": 0.5 * 0.5 * 0.25,  # a reroll saves a quarter of runs, which must climb
            "After “gate”, with 1 point": 0.5 * (0.9 - (1 - 0.75**2)),
            "After “gate”, with no points": 0,  # no other way is open
        }
    )


def test_the_five_lines_are_those_that_cost_most_to_ignore():
    # Seven forks in a row. A wrong turn multiplies the odds by its stage's chance.
    chances, stages = [0.9, 0.3, 0.8, 0.2, 0.85, 0.5, 0.6], []
    for n, chance in enumerate(chances):
        stages += [
            so.Stage(f"Fork {n}", None, next=[f"Bad {n}", f"Good {n}"]),
            so.Stage(f"Bad {n}", passing(chance), next=f"Fork {n + 1}"),
            so.Stage(f"Good {n}", passing(0.95)),
        ]
    job = so.Heist([*stages, so.Stage("Fork 7", None)])
    assert so.plan(job)["advice"].tolist() == [f"go to Good {n}" for n in (1, 2, 3, 5, 6)]
    assert "matter most" in so.plan(job).attrs["summary"]
    assert len(so.plan(job, whole=True)) == 7


def test_when_to_press_on_takes_one_line():
    stages = [
        so.Stage("desk", passing(0.5), on_pass={"gain": "key"}, next=["vault", "door"]),
        so.Stage("vault", passing(0.9), needs="key", on_pass={"loot": 100}, next="door"),
        so.Stage("door", None),
    ]
    assert so.plan(so.Heist(stages, alarm=2)).to_numpy()[:, 1:].tolist() == [
        ["After “desk”, with “key”", "press on to “vault”. In other situations, leave by “door”"]
    ]


def test_a_twist_can_change_the_advice():
    # On a patrol a reroll passes 5% of the time, and the point is better kept for the vault.
    patrol = {"name": "patrol", "chance": 0.5, "set": {"observers": 16}}
    hall = so.Stage(
        "hall",
        passing(0.8),
        twists=[patrol],
        on_pass={"loot": 100},
        alert={"failure": 0, "dramatic_failure": 0},
    )
    table = so.plan(so.Heist([hall, so.Stage("vault", passing(0.9))], points=1), whole=True)
    advice = dict(zip(table["when"], table["advice"], strict=True))
    assert advice["At “hall”, on “patrol”"] == "spend nothing"
    assert advice["At “hall”, with no twist"].startswith("reroll")


def test_a_habit_is_not_called_advice():
    table = so.plan(bribe_job(spending="eager"))
    assert list(table) == ["stage", "when", "does"]
    assert "advice" not in so.table(table).text()
    summary = so.plan(bribe_job(points=0, routing="random")).attrs["summary"]
    assert "at random" in summary
    assert "nothing to decide" not in summary
    with pytest.raises(so.InputError, match="whole must be true or false"):
        so.plan(bribe_job(), whole="no")


def test_a_large_jobs_short_plan_says_that_it_leaves_rare_rolls_out(monkeypatch):
    monkeypatch.setattr("stealth_odds.heists.advice._MOST_DECISIONS", 0)
    monkeypatch.setattr("stealth_odds.heists.advice._FEWEST_STATES", 3)
    assert "likeliest situations" in so.plan(embassy_job()).attrs["summary"]
    assert "likeliest" not in so.plan(embassy_job(), whole=True).attrs["summary"]
