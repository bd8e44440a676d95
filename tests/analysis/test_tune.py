import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stealth_odds as so

ROGUE = so.dnd5e.Stealth(skill=7, observers=[3, 2])
CREW = {"rogue": 7, "bard": 3, "cleric": 2, "fighter": {"skill": 0, "disadvantage": True}}
GOALS = {"crew": (so.Scene(ROGUE, party=CREW), 0.50, 0.65), "rogue alone": (ROGUE, 0, 0.90)}
RULINGS = {"group": ["all", "majority", "half"], "ties": ["sneak", "observer"]}


class Creep(so.Opposed):
    """A d10 against 6: with ties to the sneak, hidden is (5 + agility + bonus) / 10."""

    agility: int = so.rule("", role=so.Role.SNEAK)
    bonus: int = so.rule("", 0, low=-3, high=3)
    bribes: int = so.rule("Each adds 2.", 0, low=0, high=2, prices=[3, 5])
    ties: so.Ties = so.ruling("", "sneak")
    point_name = "coin"

    def validate(self):
        if self.bonus == 3 and self.ties == "observer":
            raise so.InputError("That bonus needs ties for the sneak.")

    def contest(self):
        total = so.d(10) + self.agility + self.bonus + 2 * self.bribes
        return so.Contest(sneak=total, observers=6, ties=self.ties)


def rows(table):
    return [tuple(row) for row in table.round(9).itertuples(index=False)]


def test_the_5e_crew_is_mended_only_by_half_with_ties_to_the_observer():
    table = so.tune(GOALS, over=RULINGS)
    assert list(table) == ["group", "ties", "crew", "rogue alone", "changes"]
    # To beat 13, the four succeed with these chances, and at least two of them must.
    each = [0.7, 0.5, 0.45, 0.35**2]
    none = (1 - each[0]) * (1 - each[1]) * (1 - each[2]) * (1 - each[3])
    crew = 1 - none - sum(none * chance / (1 - chance) for chance in each)
    assert rows(table) == [("half", "observer", pytest.approx(crew), 0.7, 2)]
    assert "half the guard 61.70% 70.00% 2" in " ".join(so.table(table).text().split())


def ranges():
    ends = st.lists(st.integers(0, 20), min_size=2, max_size=2).map(sorted)
    return ends.map(lambda pair: (pair[0] / 25, min(1, pair[1] / 20 + 0.2)))


@settings(max_examples=40)
@given(
    bonuses=st.tuples(st.integers(-1, 1), st.integers(-1, 1)),
    wanted=st.tuples(ranges(), ranges()),
    over=st.fixed_dictionaries(
        {"bonus": st.lists(st.integers(-3, 3), min_size=1, max_size=4)},
        optional={
            "ties": st.just(["observer", "reroll"]),
            "group": st.lists(st.sampled_from(["any", "all", 2, 3]), min_size=1, max_size=3),
        },
    ),
)
def test_tune_agrees_with_brute_force(bonuses, wanted, over):
    checks = [
        Creep(agility=1, bonus=bonuses[0]),
        so.Scene(Creep(agility=0, bonus=bonuses[1]), party=[2, 0]),
    ]
    expected, misses = {}, []
    for values in itertools.product(*([None, *each] for each in over.values())):
        chosen = {name: new for name, new in zip(over, values, strict=True) if new is not None}
        try:
            changed = [
                check.replace(**{name: chosen[name] for name in chosen if name in check.parameters})
                for check in checks
            ]
        except so.InputError:
            continue
        moves = {}
        for old, new in zip(checks, changed, strict=True):
            for name in (name for name in old.values if old.values[name] != new.values[name]):
                steps = abs(old.values[name] - new.values[name]) if name == "bonus" else 1
                moves[name] = max(moves.get(name, 0), steps)
        chances = [round(check.odds().hidden, 9) for check in changed]
        room = min(min(x - low, high - x) for x, (low, high) in zip(chances, wanted, strict=True))
        misses.append((round(-room, 9), chances))
        if round(room, 9) >= 0:
            labels = [chosen[name] if name in moves else checks[1].values[name] for name in over]
            if "bonus" not in moves and bonuses[0] != bonuses[1]:
                labels[list(over).index("bonus")] = "unchanged"
            rank = len(moves), sum(moves.values()), round(-room, 9)
            expected[*labels, *chances, len(moves)] = rank

    table = so.tune({n: (checks[i], *wanted[i]) for i, n in enumerate("ab")}, over)
    assert (len(table), set(rows(table))) == (len(expected), set(expected))
    assert [expected[row] for row in rows(table)] == sorted(expected.values())
    if not expected:
        nearest = table.attrs["summary"].split("The nearest: ")[1].split(";")[0]
        best = [chances for miss, chances in misses if miss == min(misses)[0]]
        assert any(f"{100 * x + 1e-9:.2f}%" in nearest or x in (0, 1) for xs in best for x in xs)


def test_nothing_fits_and_the_nearest_misses_are_named():
    table = so.tune({"creep": (Creep(agility=0), 0.9, 1)}, {"bonus": range(-3, 4)})
    assert (len(table), list(table)) == (0, ["bonus", "creep", "changes"])
    assert (
        "Nothing meets every goal, out of 7 combinations. The nearest: bonus 3 (creep 80.00%); "
        "bonus 2 (creep 70.00%); bonus 1 (creep 60.00%)."
    ) in so.table(table).text()


def test_a_forbidden_combination_is_skipped_and_named():
    table = so.tune({"c": (Creep(agility=0), 0.7, 0.7)}, {"bonus": [2, 3], "ties": "observer"})
    assert rows(table) == [(2, "sneak", 0.7, 1)]
    assert "Skipped bonus 3 and ties going to the guard: That bonus needs" in table.attrs["summary"]


@pytest.mark.parametrize("name", ["bonus", "changes", "trials", "points_spent", "system", "<b>", 3])
def test_a_goal_may_have_any_name(name):
    table = so.tune({name: (Creep(agility=0), 0.6, 0.6)}, {"bonus": [1]})
    assert rows(table) == [(1, 0.6, 1)]
    assert str(name) in table.columns[1]
    assert [cell.text for cell in so.table(table).rows[0]] == ["1", "60.00%", "1"]


def test_a_goal_may_be_about_a_degree():
    goal = ROGUE, 0.35, 0.35, "exceptional"  # a total of 13 + margin or more
    assert rows(so.tune({"g": goal}, {"margin": range(1, 12)})) == [(8, 0.35, 1)]


def test_one_member_can_change():
    scene = so.Scene(ROGUE, party={"rogue": 7, "fighter": {"skill": 2, "disadvantage": True}})
    table = so.tune({"g": (scene, 0.3, 1), "r": (ROGUE, 0, 1)}, {"Fighter.Disadvantage": [False]})
    assert rows(table) == [(False, 0.75 * 0.5, 0.75, 1)]
    assert table.columns[0] == "fighter.disadvantage"


def test_a_member_can_be_held_still_while_the_rest_change():
    scene = so.Scene(Creep(agility=0), party={"ann": 0, "bob": 0})
    table = so.tune({"g": (scene, 0, 1)}, {"bonus": [1], "bob.bonus": [0]})
    assert sorted(rows(table), key=lambda row: row[2]) == [
        (0, "unchanged", 0.25, 0),
        (1, 0, 0.3, 2),
        (1, "unchanged", 0.36, 1),
    ]


def test_a_name_reaches_every_stage_of_a_heist_and_a_stage_can_be_named():
    job = so.Heist(
        [so.Stage("yard", Creep(agility=0)), so.Stage("hall", Creep(agility=0, bonus=2))]
    )
    assert rows(so.tune({"job": (job, 0, 1)}, {"bonus": [0, 2]})) == [
        ("unchanged", 0.35, 0),
        (2, 0.49, 1),
        (0, 0.25, 1),
    ]
    assert rows(so.tune({"job": (job, 0.42, 0.42)}, {"yard.bonus": [1]})) == [(1, 0.42, 1)]
    # Left to itself it keeps the stages as far apart as they were: 0.6 and 0.8.
    assert rows(so.tune({"job": (job, 0.48, 0.48)}))[0] == ("+1 each", 0.48, 1)


def test_its_own_suggestions_are_small_and_show_their_price():
    table = so.tune({"g": (Creep(agility=0), 0.7, 0.7)})
    assert list(table) == ["bonus", "bribes", "g", "changes", "points_spent"]
    assert rows(table) == [(2, 0, 0.7, 1, 0), (0, 1, 0.7, 1, 3)]
    assert "coins in all" in so.table(table).header


def test_its_own_suggestions_leave_the_people_the_route_and_the_risk():
    scene = so.Scene(Creep(agility=0), party=[-3, -3], legs=2)
    table = so.tune({"g": (scene, 0.6, 1)})
    assert len(table) > 0
    assert table["changes"].max() == 2
    assert not {"party", "agility", "legs"} & set(table)
    assert "alarm" not in table  # an alarm of 3 would fit, but only because it can never ring
    assert rows(so.tune({"g": (scene, 0.6, 1)}, {"alarm": [3]})) == [(3, 1, 1)]


def test_a_die_size_moves_by_its_own_steps():
    class Dice(so.Opposed):
        skill: int
        die: int = so.rule("", 8, steps=[4, 6, 8, 12, 20])

        def contest(self):
            return so.Contest(sneak=so.d(self.die) + self.skill, observers=4, ties="observer")

    goals = {"g": (Dice(skill=0), 0.55, 1)}
    assert rows(so.tune(goals)) == [(12, pytest.approx(8 / 12), 1), (20, 0.8, 1)]


def test_rules_that_meet_their_goals_get_no_suggestion():
    assert rows(so.tune({"g": (ROGUE, 0.7, 0.8)})) == [(0.75, 0)]


def test_most_changes_limits_a_search():
    assert so.tune(GOALS, RULINGS, most_changes=1).empty


def test_an_oversized_search_is_refused_before_any_odds_are_worked_out(monkeypatch):
    monkeypatch.setattr(so.dnd5e.Stealth, "resolve", None)
    wide = dict.fromkeys(["modifier", "observer_modifier"], range(-1000, 1001))
    with pytest.raises(so.InputError, match="4,004,001 combinations for 2 goals are too many"):
        so.tune(GOALS, wide)


@pytest.mark.parametrize(
    ("goals", "over", "message"),
    [
        ({}, None, "one or more goals"),
        ([(ROGUE, 0, 1)], None, "goals by name"),
        ({"g": ROGUE}, None, "The goal 'g': Give a check and its lowest"),
        ({"g": (ROGUE, 50, 65)}, None, "0.65 for 65%"),
        ({"g": (ROGUE, 0.6, 0.5)}, None, "lowest and then the highest"),
        ({"g": (ROGUE, float("nan"), 1)}, None, "lowest and then the highest"),
        ({"g": ("dnd5e", 0, 1)}, None, "Expected a check"),
        ({"g": (ROGUE, 0, 1, "hiden")}, None, "Did you mean 'hidden'"),
        (GOALS, ["ties"], "values to try for each"),
        (GOALS, {"tie": ["sneak"]}, "No goal has a parameter 'tie'. Did you mean 'ties'"),
        (GOALS, {"ties": ["guard"]}, "ties must be one of"),
        (GOALS, {"ties": []}, "no values"),
        (GOALS, {"ties": ["sneak"], "Ties": ["reroll"]}, "given twice"),
        ({"g": GOALS["crew"]}, {"skill": [1]}, "No goal has a parameter 'skill'"),
    ],
)
def test_bad_input(goals, over, message):
    with pytest.raises(so.InputError, match=message):
        so.tune(goals, over)


def test_threads_and_a_dask_cluster_give_the_same_table():
    from distributed import Client

    over = RULINGS | {"group": ["half", 2, 5], "modifier": range(-2, 3)}
    expected = so.tune(GOALS, over)
    assert len(expected) > 2
    with ThreadPoolExecutor(2) as threads:
        assert so.tune(GOALS, over, executor=threads).equals(expected)
    with Client(n_workers=1, host="127.0.0.1", dashboard_address=None) as client:
        assert so.tune(GOALS, over, executor=client.get_executor()).equals(expected)


def test_a_pair_of_rules_comes_before_one_circumstance():
    table = so.tune(GOALS)
    assert table.loc[0, ["group", "ties", "changes"]].tolist() == ["half", "observer", 2]


def test_a_variant_of_the_rules_is_no_circumstance():
    table = so.tune({"g": (so.wod.Sneak(skill=5, observers=5), 0.48, 0.75)}, most_changes=1)
    assert table.loc[0, "ties"] == "sneak"
    assert table["modifier"].max() > 0
