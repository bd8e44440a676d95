"""What a table about a heist or a crew shows, in a sentence."""

from collections.abc import Mapping

import pandas as pd

from stealth_odds.analysis.hauls import GETS_AWAY
from stealth_odds.analysis.heist_summary import what_is_skipped, with_loot, without_failing
from stealth_odds.analysis.play_styles import range_of_play, styles_that_differ
from stealth_odds.display.tables.labels import label
from stealth_odds.float_noise import NOISE, SURE_DIGITS
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.run_outcomes import NO_FAILURE_STANDS, Getaway, hauls_of
from stealth_odds.report.sentences.matches import match_of
from stealth_odds.report.sentences.phrases import (
    Row,
    TableWords,
    and_moves_mean,
    highest_and_lowest,
    loot_after,
    moves_odds,
)
from stealth_odds.words import amount, capital, listing, named, percent, plural


def odds_finding(heist: Heist) -> str:
    """How often the crew gets away, with what, and how often with no failure left standing."""
    odds, match = heist.odds(), match_of(heist)
    hidden, clean = percent(odds.hidden, 0), percent(odds.also[NO_FAILURE_STANDS], 0)
    sentence = capital(match.clause(hidden)) + with_loot(odds.loot if heist.most_loot else None)
    unfailing = without_failing(heist, clean) if hidden != clean else ""
    return " ".join(filter(None, [f"{sentence}.", unfailing, what_is_skipped(odds.skipped)]))


def spread_of_styles(words: TableWords) -> str:
    """The range of the odds over the ways of playing, and which of them does worst."""
    result = styles_that_differ(words.result)
    loot = result.values("loot") if "loot" in result.means else ()
    sentence = range_of_play(result.values("hidden"), loot, 0)
    if sentence.startswith("However"):
        return sentence
    _, worst = highest_and_lowest(result.frame, result.frame["worth"])
    habits = [f"{label(result, x, worst[x])} {x}" for x in result.keys if worst[x] != "best"]
    worst_off = "Counting both, it does worst" if loot else "It does worst"
    return f"{sentence} {worst_off} with {listing(habits)}." if habits else sentence


def likeliest_haul(words: TableWords) -> str:
    """The commonest way to get away, how often the crew has the most, and how often nothing."""
    frame = words.result.frame
    away = frame[frame["ending"] == GETS_AWAY]
    if away.empty:
        return "The crew never gets away."
    caught = f"It is caught in {percent(frame['chance'].iloc[-1], 0)}."
    if words.result.columns["loot"].is_needless:
        usual, _ = highest_and_lowest(away, away["chance"])
        return (
            f"The crew most often gets away after {named(usual['stage'])}, in "
            f"{percent(usual['chance'], 0)} of runs. {caught}"
        )
    rows = away[["stage", "loot", "chance"]].itertuples(index=False)
    chances = hauls_of({Getaway(stage, loot): chance for stage, loot, chance in rows})
    likeliest = max(chances, key=lambda loot: round(chances[loot], SURE_DIGITS))
    hauls = {max(chances), likeliest, 0} & chances.keys()
    shares = [
        f"with {f'{loot:,} loot' if loot else 'nothing'} in {percent(chances[loot], 0)}"
        for loot in sorted(hauls, reverse=True)
    ]
    shares[0] += " of runs"
    if others := [chances[loot] for loot in chances if loot not in hauls]:
        shares.append(f"with another amount in {percent(sum(others), 0)}")
    return f"The crew gets away {listing(shares)}. {caught}"


def what_points_add(
    points: int, point: str, hidden: Mapping[int, float], loot: Mapping[int, float], whom: str
) -> str:
    """The odds with no points, and with one more than now. `loot` is empty if there is none."""
    most = max(hidden)

    def gain(before: int, after: int) -> str:
        if not loot:
            return moves_odds(hidden[before], hidden[after])
        odds = f"from {percent(hidden[before], 0)} to {percent(hidden[after], 0)}"
        haul = f"the mean loot from {amount(loot[before])} to {amount(loot[after])}"
        if hidden[after] < hidden[before] - NOISE and loot[after] > loot[before]:
            return f"leads to more risk for more loot: the odds go {odds}, and {haul}"
        return f"takes the odds {odds}, and {haul}"

    def getting_away(given: int) -> str:
        return f"gets away {percent(hidden[given], 0)} of the time{with_loot(loot.get(given))}."

    if all(abs(x[most] - x[0]) < NOISE for x in (hidden, loot) if x):
        return f"Even {plural(most, point)} would not change the odds."
    if not points:
        return f"Giving {whom} one {point} {gain(0, 1)}. With {most}, it {getting_away(most)}"
    sentence = f"Giving {whom} {plural(points, point)} {gain(0, points)}."
    if points < most:
        who = "it" if whom == "the crew" else "the crew"
        sentence += f" With one more, {who} {getting_away(points + 1)}"
    return sentence


def where_caught(words: TableWords) -> str:
    """The stage that ends the most runs, and those that the crew never comes to."""
    frame = words.result.frame
    worst, _ = highest_and_lowest(frame, frame["caught"])
    sentence = "The crew is never caught."
    if worst["caught"]:
        sentence = (
            f"The crew is caught most often at {named(worst['stage'])}, where "
            f"{percent(worst['caught'], 0)} of all runs end."
        )
    if unused := frame[frame["reached"] == 0]["stage"].tolist():
        sentence += f" It never comes to {listing(map(named, unused), 'or')}."
    return sentence


def best_route(words: TableWords) -> str:
    """The best and the worst route, and what the freedom to choose is worth."""
    frame = words.result.frame
    payable = frame[frame["hidden"].notna()]
    if payable.empty:
        return "The crew cannot be held to any one route."
    if "loot" in words.result.means:
        return _richest_route(payable)
    best, worst = highest_and_lowest(payable, payable["hidden"])
    high, low = percent(best["hidden"], 0), percent(worst["hidden"], 0)
    if len(payable) == 1:
        return f"The only route that the crew can take is {best['route']}, at {high}."
    if high == low:
        sentence = f"Held to any one route, the crew gets away {high} of the time."
    else:
        sentence = (
            f"Held to one route, the crew does best on {best['route']}, at {high}, "
            f"and worst on {worst['route']}, at {low}."
        )
    if (free := percent(min(frame["escapes"].sum(), 1), 0)) != high:
        sentence += f" Choosing as it goes, it gets away {free} of the time."
    return sentence


def _richest_route(frame: pd.DataFrame) -> str:
    """The routes with the most loot and with the best odds."""
    richest, safest = (
        highest_and_lowest(frame, frame[x].astype(float))[0] for x in ("loot", "hidden")
    )

    def described(row: Row) -> str:
        odds = f"gets away {percent(row['hidden'], 0)} of the time{with_loot(row['loot'])}"
        return f"{row['route']}: the crew {odds}"

    if richest["route"] == safest["route"]:
        return f"The richest route is also the safest. It is {described(richest)}."
    return f"The richest route is {described(richest)}. The safest is {described(safest)}."


def plan_in_brief(words: TableWords) -> str:
    """What a plan is. Its rows follow as a list."""
    if words.result.frame.empty:
        return "There is no plan to follow."
    if "advice" not in words.result.columns:
        return "This is how the crew plays, by habit."
    return "This is how a crew that knows the odds picks its way and spends its points."


def weakest_link(words: TableWords) -> str:
    """The member whose being seen costs the crew most."""
    frame = words.result.frame
    gain = words.result.change_column
    most, least = highest_and_lowest(frame, frame[gain])
    now = min(max(most["if_never_seen"] - most["points"] / 100, 0), 1)
    effect = moves_odds(now, most["if_never_seen"]) + loot_after(words, most)
    effect = and_moves_mean(words, most, effect)
    if "noticed" in frame and frame["noticed"].count() == 1:
        return (
            f"One roll stands for the whole crew, which stays hidden {percent(now, 0)} of the time."
        )
    if most["member"] == least["member"]:
        return f"No member is weaker than the rest: keeping any one out of sight {effect}."
    is_worst = frame[gain].round(SURE_DIGITS) == round(most[gain], SURE_DIGITS)
    worst = frame[is_worst]["member"].tolist()
    who = capital(listing(map(named, worst)))
    if len(worst) > 1:
        return f"{who} give the crew away most: keeping one of them out of sight {effect}."
    return f"{who} gives the crew away most: keeping that member out of sight {effect}."
