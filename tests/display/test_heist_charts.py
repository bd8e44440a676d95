"""What the charts of heists and crews show, and the explorer on them."""

import itertools

import pytest

import stealth_odds as so
from stealth_odds.analysis.results.as_result import as_result
from stealth_odds.display.drawing.map_layout import arrange
from tests.analysis.jobs import bribe_job, crew_job, crew_scene, embassy_job, long_job
from tests.display.examples import example


def texts(data):
    ax = so.images.figure(data).axes[0]
    return [" ".join(each.get_text().split()) for each in [*ax.texts, *ax.get_yticklabels()]]


def test_the_map_has_each_stages_figures_in_whatever_order_the_rows_are():
    wanted = ["porter", "costs 1 hero point", "50.0% reach it", "5.0% caught", "0.50 points spent"]
    for data in bribe_job(), so.stages(bribe_job()).sort_values("caught"):
        assert texts(data)[-7:-1] == [*wanted, "51.3% get away"]


def test_part_of_a_table_of_stages_is_drawn_as_bars():
    part = so.stages(bribe_job()).head(2)
    assert {"25.0%", "18.8%"} <= set(texts(part))
    assert "budget 1, wall" in texts(example("joined stages"))
    with pytest.raises(so.InputError, match="a row for each stage"):
        so.charts.heist_map(part)


@pytest.mark.parametrize("room", [250, 520])
def test_the_layout_keeps_every_way_and_nothing_overlaps(room):
    moves = {(a, b): 0.1 for a, b in itertools.combinations(range(9), 2) if a == 0 or b - a > 3}
    rows = arrange(moves, room)
    for row in rows:
        edges = [edge for n in row for edge in (n.x - n.width / 2, n.x + n.width / 2)]
        assert [0, *edges, room] == sorted([0, *edges, room])
    leaving = {(s.place, n.place) for row in rows for n in row for s in n.sources if s.is_box}
    assert leaving == set(moves)


def test_routes_and_weak_links():
    assert {"12.5%", "closed"} <= set(texts(example("routes")))
    assert "hall \u2192 boat" in texts(so.routes(long_job()).head(6))
    assert {"fighter (noticed 84%)", "+37.0"} <= set(texts(example("weak links")))


def test_a_member_follows_the_crew_until_given_a_value():
    explorer = so.explore(crew_scene())
    explorer.controls["modifier"].inputs[0].value = "1"
    assert explorer.result.hidden == pytest.approx(0.85 * 0.6 * 0.45**2)
    explorer.controls["rogue.modifier"].inputs[0].value = "0"
    assert explorer.result.hidden == pytest.approx(0.8 * 0.6 * 0.45**2)


def test_the_explorers_code_gives_a_heists_odds():
    explorer = so.explore(crew_job())
    explorer.controls["yard.fighter.disadvantage"].inputs[0].value = False
    explorer.controls["hall.observers"].inputs[0].value = "2, 0"
    assert explorer.result.hidden == pytest.approx(0.176 * 0.0704)
    assert eval(explorer.code.split("\n\n")[-1], {"so": so}).hidden == explorer.result.hidden


def test_a_member_has_no_control_for_what_the_whole_crew_shares():
    controls = so.explore(crew_scene()).controls
    assert "rogue.advantage" in controls
    assert not {"party", "skill", "rogue.passive", "rogue.observers"} & controls.keys()


def test_the_map_shows_failures_ways_locks_and_loot():
    table = so.stages(embassy_job())
    shown = texts(table)
    assert {"needs cellar key", "pass: +1,200 loot", "no roll"} <= set(shown)
    assert "fail: lose uniform, on to chase" in shown
    assert f"{embassy_job().odds().loot:,.0f} loot on average" in shown
    failures = [move[:2] for move in as_result(table).moves if move.follows_failure]
    assert failures == [("ballroom", "chase")]
