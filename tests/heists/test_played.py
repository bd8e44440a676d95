"""Things, twists, progress, loot, points of one's own and ways of playing."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stealth_odds as so
from stealth_odds import Heist, Stage
from stealth_odds.analysis.varying.heist_controls import heist_controls
from stealth_odds.display.explorer.one_heist import OneHeist
from tests.agreement import runs_agree
from tests.heists.test_heist import COIN
from tests.reference import PLAYED_CASES, heist_of

CREW = {"Mara": 4, "Jun": 3}
TWISTS = [
    {"name": "tea break", "chance": 0.25, "skip": True},
    {"name": "patrol", "chance": 0.25, "set": {"observers": [2, 1]}},
]


def gallery(**changes):
    easy, hard = (so.Scene(so.fate.Hide(skill=3, observers=each), CREW) for each in (1, 3))
    stages = [
        Stage("guardroom", easy, on_pass={"gain": "keycard"}, next="hall"),
        Stage("hall", easy, twists=TWISTS, on_pass={"loot": 100}, next=["vault", "back door"]),
        Stage(
            "vault",
            hard,
            holding={"keycard": {"modifier": 2}},
            must_pass=2,
            progress={"exceptional": 2},
            on_pass={"loot": 400},
            next="back door",
        ),
        Stage("back door", None),
    ]
    usual = {"points": {"Mara": 1, "Jun": 1}, "alarm": 2, "spending": "eager"}
    return Heist(stages, start=["guardroom", "hall"], **usual | changes)


def odds_of(heist):
    assert runs_agree(heist, 20_000)
    return heist.odds()


@pytest.mark.parametrize(
    ("spending", "hidden", "loot"), [("eager", 0.87517, 415.62), ("best", 0.90108, 420.80)]
)
def test_the_gallery(spending, hidden, loot):
    odds = odds_of(gallery(spending=spending))
    assert odds.hidden == pytest.approx(hidden, abs=5e-6)
    assert odds.loot == pytest.approx(loot, abs=5e-3)


def test_a_pathfinder_infiltration_with_criticals_counting_two():
    sneak = so.pf2e.Sneak(skill=7, observers=8)  # DC 18
    stage = Stage("manor", sneak, must_pass=6, progress={"exceptional": 2})
    odds = odds_of(Heist([stage], alarm=5, alert={"dramatic_failure": 2}))
    assert odds.hidden == pytest.approx(0.38699, abs=5e-6)
    assert odds.rolls == pytest.approx(7.503, abs=5e-4)


def test_a_pathfinder_obstacle_on_which_a_plain_miss_is_free():
    sneak = so.pf2e.Sneak(skill=10, observers=10)  # DC 20
    stage = Stage("lock", sneak, must_pass=3, progress={"exceptional": 2}, alert={"failure": 0})
    assert odds_of(Heist([stage])).dramatic_failure == pytest.approx(0.21759, abs=5e-6)


def test_free_misses_stay_exact_when_a_pass_is_very_rare():
    check = so.wod.Sneak(skill=1, observers=60)
    chance = check.odds().hidden
    assert 0 < chance < 1e-7
    alert = {"failure": 0, "dramatic_failure": 0}
    heist = Heist([Stage("wall", check, must_pass=2)], alert=alert)
    odds = heist.odds()
    assert odds.hidden == 1
    assert odds.rolls == pytest.approx(2 / chance, rel=1e-10)
    with pytest.raises(so.InputError, match=r"'wall'.*too long to sample"):
        heist.simulate(2, rng=1)


def test_a_point_is_kept_for_a_fumble_where_a_miss_is_free():
    sneak = so.pf2e.Sneak(skill=0, observers=5)  # a fumble 25%, a miss 45%, a pass 30%
    heist = Heist([Stage("lock", sneak, must_pass=1)], alert={"failure": 0}, points=1)
    unaided = 0.3 / 0.55
    assert odds_of(heist).hidden == pytest.approx(unaided + (1 - unaided) * unaided, abs=1e-12)


def test_progress_can_be_lost_but_never_falls_below_nothing():
    progress = {"failure": -1, "dramatic_failure": -1}
    heist = Heist([Stage("safe", COIN, must_pass=2, progress=progress)], alarm=2)
    # Pass, pass; or one miss before or between them, and then two passes.
    assert odds_of(heist).hidden == pytest.approx(1 / 4 + 1 / 8 + 1 / 16, abs=1e-12)


def test_a_crew_goes_for_a_lone_prize_at_better_than_even_odds():
    def job(skill, **stake):
        vault = Stage("vault", COIN.replace(skill=skill), on_pass={"loot": 100}, next=[])
        return odds_of(Heist([vault, Stage("home", None)], start=["vault", "home"], **stake))

    assert job(1).getaways == {("vault", 100): pytest.approx(0.55)}
    assert (job(-1).hauls, job(-1).rolls, job(-1).exceptional) == ({0: 1}, 0, 0)
    assert job(-1, stake=50).loot == pytest.approx(45)


def test_what_the_crew_carries_never_falls_below_nothing():
    stages = [Stage("toll", None, on_pass={"loot": -5}), Stage("safe", COIN, on_pass={"loot": 3})]
    assert odds_of(Heist(stages, alarm=2)).hauls == pytest.approx({0: 0.5, 3: 0.5})


def test_a_thing_reaches_every_members_own_value():
    scene = so.Scene(COIN, {"a": 0, "b": {"skill": 0, "modifier": 2, "advantage": False}})
    for holding, hidden in [
        ({"modifier": 2}, 0.6 * 0.7),
        ({"skill": 2}, 0.6 * 0.7),
        ({"a.modifier": 4}, 0.7 * 0.6),
        ({"advantage": True}, 0.75 * 0.84),
    ]:
        heist = Heist([Stage("door", scene)], starts_with="Cloak", holding={"cloak": holding})
        assert odds_of(heist).hidden == pytest.approx(hidden)


def test_a_things_change_for_one_member_adds_to_the_alerts_for_all():
    stages = [Stage("door", so.Scene(COIN, {"a": 0, "b": 0}), must_pass=1)]
    rules = {"holding": {"cloak": {"a.modifier": 4}}, "per_alert": {"modifier": -2}}
    heist = Heist(stages, alarm=2, starts_with="cloak", **rules)
    assert odds_of(heist).hidden == pytest.approx(0.35 + 0.65 * 0.6 * 0.4)


def test_only_its_owner_can_spend_a_point():
    stages = [Stage("door", so.Scene(COIN, {"Mara": 0, "Jun": 5}))]
    for points, hidden in ({"Mara": 2}, 0.75 * 0.75), ({"jun": 1}, 0.5 * 0.9375):
        assert odds_of(Heist(stages, points=points)).hidden == pytest.approx(hidden)


def test_the_new_parameters_can_be_replaced():
    heist = gallery()
    assert heist.replace(points=2).points == {"Mara": 2, "Jun": 2}
    assert heist.replace(**{"points": 0, "jun.Points": 3}).points == {"Mara": 0, "Jun": 3}
    assert heist.value_of("Mara.points") == 1
    assert heist.replace(spending="best", stake=9, routing="random") == gallery(
        spending="best", stake=9, routing="random"
    )
    calm = heist.replace(**{"hall.tea break.chance": 0.75, "starts_with": "Keycard"})
    assert (calm.value_of("tea break.chance"), calm.starts_with) == (0.75, ("keycard",))
    assert calm.odds().loot > heist.odds().loot
    assert calm == pickle.loads(pickle.dumps(calm)) != heist
    assert {"spending", "stake", "Jun.points", "hall.patrol.chance"} <= heist.parameters.keys()


def test_a_sweep_may_take_a_thing_away():
    heist = Heist([Stage("door", COIN)], starts_with="cloak", holding={"cloak": {"modifier": 2}})
    table = so.sweep(heist, starts_with=[[], ["cloak"]])
    assert table["hidden"].tolist() == pytest.approx([0.5, 0.6])
    assert heist.replace(starts_with=[]).replace(alarm=1).odds().hidden == pytest.approx(0.5)


def test_a_copy_can_be_given_a_new_thing_along_with_its_use():
    heist = Heist([Stage("door", COIN)], starts_with="key")
    assert "Nothing needs or is changed by: key." in repr(heist.odds())
    cloaked = heist.replace(starts_with="cloak", holding={"cloak": {"modifier": 2}})
    assert cloaked.odds().hidden == pytest.approx(0.6)


def test_the_printed_odds_have_the_loot_beside_hidden():
    for odds in gallery().odds(), gallery().simulate(1000, rng=1):
        labels = [line.split("  ")[0] for line in repr(odds).splitlines()]
        assert labels[2:4] == ["hidden", "mean loot"]
        assert {"gets away: back door, with 500 loot", "mean rolls"} <= {*labels}
    assert "loot" not in repr(Heist([Stage("door", COIN)]).odds())


def test_the_results_say_where_a_failure_can_have_no_sequel():
    heist = Heist([Stage("door", COIN, on_fail={"loot": 1})])
    assert "on_fail never applies" in repr(heist.odds())
    assert "on_fail" not in repr(heist.replace(alarm=2).odds())


def test_the_plan_goes_by_what_the_crew_carries():
    vault = Stage("vault", COIN.replace(skill=2), on_pass={"loot": 100}, next=[])
    hall = Stage("hall", COIN, on_pass={"loot": 100}, alert={"failure": 0}, next=["vault", "home"])
    table = so.plan(Heist([hall, vault, Stage("home", None)], stake=100), whole=True)
    # The vault is worth 0.6 * 100 - 40 to a crew with nothing, and 0.6 * 200 - 40 to one with 100.
    assert dict(zip(table["when"], table["advice"], strict=True)) == {
        "After “hall”, with no loot": "press on to “vault”",
        "After “hall”, with 100 loot": "leave by “home”",
    }


def test_the_usual_analyses_take_a_heist_that_uses_everything():
    heist = gallery(points={"Mara": 1, "Jun": 0})
    assert so.stages(heist)["caught"].sum() == pytest.approx(1 - heist.odds().hidden)
    assert so.routes(heist)["escapes"].sum() == pytest.approx(heist.odds().hidden)
    assert all("for Mara" in each for each in so.plan(heist)["when"] if each.startswith("At"))
    assert so.weak_links(heist)["member"].tolist() == ["Mara", "Jun"]
    assert {"Mara.points", "starts_with"} <= OneHeist(heist).parameters.keys()
    assert "Mara.points" in heist_controls(heist, None).axes


def worth(heist):
    return heist.resolve().worth


@settings(max_examples=30)
@given(st.sampled_from(PLAYED_CASES))
def test_no_style_beats_the_best_in_worth(case):
    heist = heist_of(case)
    best = worth(heist.replace(spending="best", routing="best"))
    for spending in "best", "eager", "last_ditch", "hoarding":
        for routing in "best", "random":
            assert worth(heist.replace(spending=spending, routing=routing)) <= best + 1e-9


@pytest.mark.parametrize(
    "case", [each for each in PLAYED_CASES if isinstance(each["heist"].get("points"), dict)]
)
def test_owned_points_never_beat_the_same_number_pooled(case):
    owned = heist_of(case).replace(spending="best")
    pooled = {**case["heist"], "points": owned.total_points, "spending": "best"}
    assert worth(owned) <= worth(heist_of({"heist": pooled})) + 1e-9


def passing_never_hurts(case):
    """Where a failure can pay, a better roll is not always a help."""
    stages = case["heist"]["stages"]
    harms = [{"lose", "next"} & each.get("on_pass", {}).keys() for each in stages]
    losses = [each.get("on_pass", {}).get("loot", 0) < 0 for each in stages]
    return not any([*harms, *losses, *("on_fail" in each for each in stages)])


@pytest.mark.parametrize("case", list(filter(passing_never_hurts, PLAYED_CASES)))
def test_a_thing_that_only_helps_never_lowers_worth(case):
    heist = heist_of(case).replace(spending="best", routing="best")
    edges = {"modifier": 1, "tn_modifier": -1}
    stages = []
    for rules in heist.rules:
        edge = {name: edges[name] for name in edges if name in rules.stage.check.parameters}
        holding = {**rules.holding, "charm": edge} if edge else rules.stage.holding
        stages.append(replace(rules.stage, holding=holding))
    own = {name: heist.value_of(name) for name in heist.declared}
    own["starts_with"] += ("charm",)
    assert worth(Heist(**heist.design | own | {"stages": stages})) >= worth(heist) - 1e-9


def stage(name="yard", check=COIN, **options):
    return Stage(name, check, **options)


def twist(**keys):
    return stage(twists=[{"name": "patrol", "chance": 0.5} | keys])


NAMED = so.Scene(COIN, {"Mara": 1, "Jun": 0})
FREE_MISS = {"alert": {"failure": 0, "dramatic_failure": 0}}
MANY = [f"thing {number}" for number in range(13)]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: stage(check=None, must_pass=1), "'yard'.*no check.*leave must_pass out"),
        (lambda: stage(check=None, twists=TWISTS), "'yard'.*no check.*leave twists out"),
        (lambda: stage(check=None, on_fail={"loot": 1}), "'yard'.*leave on_fail out"),
        (lambda: stage(must_pass=1, on_fail={"loot": 1}), "'yard'.*no on_fail. Leave out"),
        (lambda: stage(on_pass={"gains": "key"}), "'yard'.*Did you mean 'gain'"),
        (lambda: stage(on_pass="key"), "'yard'.*on_pass must be like"),
        (lambda: stage(on_pass={"gain": "key", "lose": "Key"}), "'yard'.*both gains and loses"),
        (lambda: stage(on_pass={"loot": 1.5}), "'yard': on_pass: loot must be a whole number"),
        (lambda: stage(on_fail={"loot": 10**10}), "'yard': on_fail: loot must be"),
        (lambda: stage(needs=3), "'yard'.*needs must be a thing's name"),
        (lambda: Heist([stage(on_fail={"next": "yard"})]), "'yard': on_fail.*later stage"),
        (lambda: Heist([stage(on_pass={"next": "vault"})]), "'yard': on_pass: Unknown stage"),
        (lambda: Heist([stage("a"), stage(needs="key")], starts_with="key"), "'a'.*Add a way"),
        (
            lambda: Heist([stage(needs="key", next=[]), stage("b")], start=["yard", "b"]),
            "'yard': needs names 'key'.*starts_with",
        ),
        (lambda: Heist([stage(on_pass={"lose": "kye"})], starts_with="key"), "'yard'.*mean 'key'"),
        (lambda: Heist([stage(holding={"key": {"modifier": 1}})]), "'yard': holding names 'key'"),
        (lambda: Heist([stage()], holding={"key": {"modifier": 1}}), "holding names 'key'"),
        (lambda: Heist([stage()], holding={"key": 2}), "holding must be like"),
        (
            lambda: Heist([stage()], starts_with="key", holding={"key": {"edge": 1}}),
            "'yard': holding 'key': Unknown.*edge",
        ),
        (
            lambda: Heist([stage()], starts_with="key", holding={"key": {"modifier": True}}),
            "'yard': holding 'key'.*give a number",
        ),
        (
            lambda: Heist(
                [stage(holding={"a": {"advantage": True}, "b": {"advantage": False}})],
                starts_with=["a", "b"],
            ),
            "'yard'.*'a' sets advantage.*only one",
        ),
        (lambda: twist(), "'yard'.*'patrol'.*neither set nor skip"),
        (lambda: twist(skip=True, set={"modifier": 1}), "'yard'.*'patrol'.*both set and skip"),
        (lambda: twist(skip=True, chance=0), "'yard'.*'patrol'.*above 0"),
        (lambda: twist(skip=True, chance=25), "'yard'.*'patrol'.*from 0 to 1"),
        (lambda: twist(skip=True, chance=float("nan")), "'yard'.*'patrol'.*from 0 to 1"),
        (lambda: stage(twists=[{"name": "a", "skip": True}]), "'yard'.*needs a chance"),
        (lambda: stage(twists=[TWISTS[0]] * 2), "'yard'.*Two twists"),
        (lambda: gallery().replace(**{"patrol.chance": 0.8}), "'hall'.*add up to 1.05. Lower"),
        (lambda: gallery().replace(**{"hall.patrl.chance": 0.1}), "Did you mean 'patrol'"),
        (lambda: Heist([twist(set={"observer": 1})]), "'yard'.*'patrol'.*mean 'observers'"),
        (
            lambda: Heist([replace(twist(set={"legs": 2}), check=NAMED)]),
            "'yard'.*'patrol'.*scene's",
        ),
        (lambda: Heist([replace(twist(set={"skill": 2}), check=NAMED)]), "'yard'.*a crew rolls"),
        (lambda: stage(progress={"success": 0.5}), "'yard'.*progress for success"),
        (lambda: Heist([stage(progress={"sucess": 2})]), "'yard'.*progress.*mean 'success'"),
        (
            lambda: Heist([stage(check=COIN.replace(skill=-30), must_pass=1)], **FREE_MISS).odds(),
            "'yard'.*without spending.*for ever. Make",
        ),
        (
            lambda: Heist([stage(must_pass=1, spends=[so.Reroll(cost=0)])], **FREE_MISS),
            "'yard'.*costs nothing.*Give that spend a cost",
        ),
        (lambda: Heist([stage(must_pass=1, alert={"failure": -1})]), "'yard'.*gains no progress"),
        (
            lambda: Heist([stage(must_pass=1, progress={"failure": -1}, **FREE_MISS)]),
            "'yard'.*does not raise the alert.*Give",
        ),
        (
            lambda: Heist([stage(must_pass=1, progress={"failure": -1}, alert={"success": -1})]),
            "'yard'.*loses progress and .* lowers the alert.*Give",
        ),
        (lambda: Heist([stage()], stake=0), "stake must be above 0"),
        (lambda: Heist([stage()], stake=-1), "stake must be"),
        (lambda: Heist([stage()], spending="eagre"), "Did you mean 'eager'"),
        (lambda: Heist([stage()], routing="worst"), "best or random"),
        (lambda: gallery().replace(starts_with="keycrd"), "Did you mean 'keycard'"),
        (lambda: Heist([stage(check=NAMED)], points={"Mra": 1}), "Did you mean 'Mara'"),
        (lambda: Heist([stage(check=NAMED)], points={"Mara": -1}), "Mara.points must be"),
        (lambda: Heist([stage("a", NAMED), stage()], points={"Mara": 1}), "'yard'.*Name who rolls"),
        (
            lambda: Heist(
                [stage(check=NAMED, cost=1, next=[]), stage("b", NAMED)],
                start=["yard", "b"],
                points={"Mara": 1},
            ),
            "'yard'.*Take its cost away",
        ),
        (lambda: gallery(points=2).replace(**{"Mara.points": 1}), "shares its points"),
        (lambda: gallery().replace(**{"Mra.points": 1}), "Did you mean 'Mara'"),
        (lambda: Heist([stage()], starts_with=MANY), "at most 12 things"),
        (lambda: stage(twists=[TWISTS[0]] * 11), "'yard'.*at most 10 twists"),
        (lambda: gallery(points={"Mara": 40, "Jun": 40}), "1,681 combinations"),
        (
            lambda: Heist([stage(f"s{n}", on_pass={"loot": 2**n}) for n in range(12)]),
            "'s10'.*over 1,000 different amounts",
        ),
        (
            lambda: Heist(
                [stage("a"), stage("b"), stage()],
                starts_with=MANY[:12],
                holding={thing: {"modifier": 1} for thing in MANY[:12]},
            ),
            "12,288 different rolls",
        ),
    ],
)
def test_bad_input_names_the_stage_and_the_edit(build, message):
    with pytest.raises(so.InputError, match=message):
        build()


def test_a_twists_chance_can_be_a_percentage():
    twist = {"name": "asleep", "chance": "30%", "skip": True}
    door = so.Stage("door", so.pf2e.Sneak(skill=0, observers=1), twists=[twist])
    assert so.Heist([door], alarm=1).odds().hidden == pytest.approx(0.3 + 0.7 * 0.5)
