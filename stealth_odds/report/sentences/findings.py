"""What a table shows, in a sentence worked out from its numbers."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from stealth_odds.analysis.conversion.convert import CLOSE
from stealth_odds.analysis.results.case_list import LABEL
from stealth_odds.analysis.results.columns import chance_of
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.varying.lookup import sneak_rating, variables
from stealth_odds.analysis.varying.variables import Number
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.system import System
from stealth_odds.checks.wording import Wording
from stealth_odds.display.tables.labels import wording
from stealth_odds.float_noise import NOISE, SURE_DIGITS
from stealth_odds.report.sentences.heist_findings import (
    best_route,
    likeliest_haul,
    plan_in_brief,
    spread_of_styles,
    weakest_link,
    where_caught,
)
from stealth_odds.report.sentences.matches import Matchup, match_of, match_of_comparison
from stealth_odds.report.sentences.phrases import (
    Row,
    TableWords,
    and_moves_mean,
    becomes,
    highest_and_lowest,
    loot_after,
    moves_odds,
    quoted,
    row_at,
    told_apart,
)
from stealth_odds.report.sentences.rankings import Game, across_games, whole_percent
from stealth_odds.words import capital, named, percentage_points, plural

_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth", 6: "sixth"}


def finding(words: TableWords) -> str:
    """The most telling thing about a table."""
    is_empty = words.result.frame.empty and words.result.kind not in (Kind.PLAN, Kind.SOLVE)
    if is_empty or words.result.kind is Kind.OTHER:
        return words.result.summary
    return _FINDING_BY_KIND[words.result.kind](words)


def finding_has_caveats(result: AnalysisResult) -> bool:
    """Whether a result's `finding` ends with its caveats, so that they need no other place."""
    is_only_a_summary = result.frame.empty and result.kind is not Kind.PLAN
    return is_only_a_summary or result.kind in (Kind.CONVERT, Kind.SOLVE)


def _match_at(words: TableWords, position: int, varied: bool = True) -> Matchup:
    """One row's match, with the values that the table varies or else without them."""
    if words.result.kind is Kind.COMPARE:
        return match_of_comparison(words, row_at(words.result.frame, position))
    check = words.checks[position]
    keys = [key for key in words.varying_keys if key != LABEL]
    return match_of(check, including=keys) if varied else match_of(check, apart_from=keys)


def _sweep(words: TableWords) -> str:
    frame, keys = words.result.frame, words.varying_keys
    hidden = frame["hidden"].to_numpy()
    if np.ptp(hidden) < NOISE:
        clause = _match_at(words, 0, varied=False).clause(whole_percent(hidden[0]))
        loot = words.result.cells.get("loot", hidden) if words.result.means else hidden
        ends = _loot_between(words, int(loot.argmin()), int(loot.argmax()))
        return f"{capital(clause)}{', on every row' if keys else ''}.{ends}"
    key, before, after = _most_telling_step(frame, keys)
    old, _ = told_apart(hidden[before], hidden[after])
    change = _change(words, key, row_at(frame, before), row_at(frame, after))
    return (
        f"{_match_at(words, before).sentence(old)} "
        f"With {change}, {becomes(hidden[before], hidden[after])}."
        f"{_loot_between(words, before, after)}"
    )


def _loot_between(words: TableWords, *positions: int) -> str:
    """A sentence on the loot in the rows that were just named, if the heist has any."""
    if "loot" not in words.result.means:
        return ""
    first, *others = dict.fromkeys(f"{words.result.cells['loot'][at]:,.2f}" for at in positions)
    return f" The mean loot {f'goes from {first} to {others[0]}' if others else f'is {first}'}."


def _change(words: TableWords, key: str, before: Row, after: Row) -> str:
    """What is new in the second row: "3 legs", or "a second guard, rated 4"."""
    old, new, said = before[key], after[key], wording(words.result, key)
    old, new = (each if isinstance(each, tuple) else (each,) for each in (old, new))
    is_one_more = new[:-1] == old and len(new) in _ORDINALS and isinstance(new[-1], int)
    if said.person and is_one_more:
        who = said.at_its_stage(f"a {_ORDINALS[len(new)]} {said.person}")
        return f"{who}, rated {said.value(new[-1])}{words.cost(after)}"
    return words.value(after, key) + words.cost(after)


def _most_telling_step(frame: pd.DataFrame, keys: list[str]) -> tuple[str, int, int]:
    """A key and two rows that are neighbours along it: the largest step, or a surprising one."""
    hidden = frame["hidden"].to_numpy()
    steps = pd.concat([_steps_along(frame, key, keys) for key in keys], ignore_index=True)
    size = steps["change"].abs()
    preferred = []
    if len(set(frame[keys[-1]].tolist())) == 2:  # the table is about the contrast between these
        preferred.append((steps["key"] == keys[-1]) & (size > 0))
    if len(keys) == 1:
        trend = np.sign(hidden[-2:].sum() - hidden[:2].sum())
        against_the_trend = steps["change"] * trend < 0
        in_doubt = np.abs(hidden[steps["after"]] - 0.5) < 0.48
        preferred += [against_the_trend, (size == 0) & in_doubt]
    among = next((each for each in preferred if each.any()), size >= 0)
    step = row_at(steps[among], int(size[among].argmax()))
    return step["key"], step["before"], step["after"]


def _steps_along(frame: pd.DataFrame, key: str, keys: list[str]) -> pd.DataFrame:
    """Each pair of rows that are neighbours along one key, and the change between them."""
    rows, hidden = pd.Series(np.arange(len(frame))), frame["hidden"].to_numpy()
    others: list[Any] = [pd.factorize(frame[k], use_na_sentinel=False)[0] for k in keys if k != key]
    before = (rows.groupby(others) if others else rows).shift().dropna().astype(int)
    moved = (hidden[before.index] - hidden[before]).round(SURE_DIGITS)
    return pd.DataFrame({"key": key, "before": before, "after": before.index, "change": moved})


def _cases(words: TableWords) -> str:
    frame, keys = words.result.frame, words.varying_keys
    hidden = frame["hidden"].to_numpy().round(SURE_DIGITS)
    if not keys or np.ptp(hidden) < NOISE:
        return _sweep(words)
    sentences: list[str] = []
    for word, position in ("highest", int(hidden.argmax())), ("lowest", int(hidden.argmin())):
        match, row = _match_at(words, position), row_at(frame, position)
        chance = whole_percent(row["hidden"])
        if sentences:  # the game has been named
            match = replace(match, game="")
        name = f" is {quoted(row[LABEL])}" if LABEL in keys and row[LABEL] else ""
        sentences.append(
            f"The {word}{name}: {match.clause(chance)}.{_loot_between(words, position)}"
        )
    return " ".join(sentences)


def _comparison(words: TableWords) -> str:
    """The encounter in which the systems differ most."""
    frame, keys = words.result.frame, words.varying_keys
    if "system" not in keys:
        return _sweep(words)
    encounter = np.arange(len(frame)) % (len(frame) // frame["system"].nunique())
    gaps = frame["hidden"].groupby(encounter).agg(np.ptp).round(SURE_DIGITS)
    positions = np.flatnonzero(encounter == gaps.idxmax()).tolist()
    rows = {_game(words, row): row for row in (row_at(frame, each) for each in positions)}
    ranking = across_games(
        {game: row["hidden"] for game, row in rows.items()},
        lambda game: match_of_comparison(words, rows[game]).clause(_hidden(rows[game])),
        lambda game: _hidden(rows[game]),
    )
    return (
        f"{ranking} The games differ most in that match."
        if len(keys) > 1 and gaps.any()
        else ranking
    )


def _game(words: TableWords, row: Row) -> Game:
    return Game(row["system"], words.system(row))


def _hidden(row: Row) -> str:
    return whole_percent(row["hidden"])


def _survival(words: TableWords) -> str:
    frame, match = words.result.frame, match_of(words.checks[0])
    if not frame["after"].is_unique:
        frame = frame.assign(after=[plural(step, "step") for step in frame["step"]])
    first, last = row_at(frame, min(1, len(frame) - 1)), row_at(frame, -1)
    sentence = capital(f"{match.clause(_hidden(last))}.")
    if first["step"] == last["step"]:
        return sentence
    return (
        f"{sentence} The chance of being still hidden after {first['after']} is {_hidden(first)}."
    )


def _levers(words: TableWords) -> str:
    match = match_of(words.checks[0])
    if (top := _largest_change(words)) is None:
        return f"For {match}, no single step changes the odds."
    (chance,) = words.result.chances
    what = "the odds" if chance == "hidden" else chance_of(chance)
    effect = moves_odds(_before(top, chance), top[chance], what) + loot_after(words, top)
    effect = and_moves_mean(words, top, effect)
    lever = _lever(words, top)
    return f"For {match}, the strongest lever is {lever}{words.cost(top)}, which {effect}."


def _lever(words: TableWords, row: Row) -> str:
    """A row of `levers`, as something to do: "raising the number of guards by 1"."""
    variable = variables(words.checks[0])[row["parameter"]]
    step = next(each for each in variable.neighbours() if each.change == row["change"])
    if isinstance(variable, Number):
        noun, size = Wording(words.value(row, "parameter")).noun, step.position - variable.now
        how_far = step.words if variable.scale.wording.is_a_die else f"by {round(abs(size), 9):g}"
        return f"{'raising' if size > 0 else 'lowering'} {noun} {how_far}"
    if variable.parameter.many:
        verb = "adding" if step.direction == "up" else "dropping"
        wording = variable.parameter.wording
        whose = f" for {named(wording.member)}" if wording.member else ""
        return wording.at_its_stage(f"{verb} {wording.value(step.choice)}{whose}")
    return f"playing with {variable.describe(step.position)}"


def costliest_ruling(row: Row | None, check: Challenge, system: System | None = None) -> str:
    """What a row of `rulings` changes. With `system`, the check is that game's even match."""
    if row is None:
        match = match_of(check, system=system)
        return f"For {match}, no other ruling changes the chance of staying hidden."
    parameter = check.parameter(row["ruling"])
    now, other = check.value_of(parameter.name), parameter.parse(row["value"])
    switch = parameter.describe(other)
    if parameter.kind is not bool:
        switch += f", not {parameter.wording.listed(now)}"
    old, new = told_apart(_before(row, "hidden"), row["hidden"])
    match = match_of(check, apart_from=[parameter.name], system=system).also(switch)
    loot = f" The mean loot is then {row['loot']:,.2f}." if check.most_loot else ""
    return capital(f"{match.clause(new)}, not {old}.{loot}")


def _largest_change(words: TableWords) -> Row | None:
    sizes = words.result.frame[words.result.change_column].astype(float).abs().fillna(0)
    return highest_and_lowest(words.result.frame, sizes)[0] if sizes.any() else None


def _before(row: Row, chance: str) -> float:
    return float(min(max(row[chance] - row["points"] / 100, 0), 1))


def _worth(words: TableWords) -> str:
    frame, keys = words.result.frame, words.result.keys
    check = words.checks[0]
    rating = [] if check.stage_checks else [sneak_rating(check).name]
    change = words.result.change_column
    unit = "percentage points" if change == "points" else "loot"
    most, least = (
        f"{row[change]:+.1f} {unit} with {words.row(row, keys)}"
        for row in highest_and_lowest(frame, frame[change].abs())
    )
    worth = most if most == least else f"{most}, where it matters most, and {least}"
    return about_match(
        match_of(check, apart_from=rating), f"{words.result.change} is worth {worth}."
    )


def _convert(words: TableWords) -> str:
    best, (_, *ratings) = row_at(words.result.frame, 0), words.result.keys
    gap, check = abs(best["error_points"]), words.checks[0]
    sides = " facing ".join(words.value(best, rating) for rating in ratings)
    sentence = (
        f"{match_of(check).sentence(whole_percent(check.odds().hidden))} "
        f"The closest match in {words.system(best)} is {sides}, at {_hidden(best)}"
    )
    sentence += "." if gap > CLOSE else f": {percentage_points(gap)} off."  # or a caveat has it
    return " ".join([sentence, *words.result.caveats])


def _profile(words: TableWords) -> str:
    frame = words.result.frame
    rows = [row_at(frame, position) for position in range(len(frame))]
    unguarded = words.result.unguarded
    even = {_game(words, x): x["even_match"] for x in rows if x["system"] not in unguarded}
    unranked = [
        f"{words.system(row)} has no guards, and so no even match: against its own difficulty, "
        f"the sneak stays hidden {whole_percent(row['even_match'])} of the time."
        for row in rows
        if row["system"] in unguarded
    ]
    return " ".join([*unranked, _even_matches(even)] if even else unranked)


def _even_matches(even: Mapping[Game, float]) -> str:
    return across_games(
        even,
        lambda game: (
            f"in {game.title}, an even match leaves the sneak hidden "
            f"{whole_percent(even[game])} of the time"
        ),
        lambda game: whole_percent(even[game]),
    )


def _first_anomaly(words: TableWords) -> str:
    return about_match(match_of(words.checks[0]), words.result.frame["finding"].iloc[0])


def _solve(words: TableWords) -> str:
    solved = [name.removesuffix("_count") for name in words.result.keys]
    return about_match(match_of(words.checks[0], apart_from=solved), words.result.summary)


def about_match(match: Matchup | str, sentence: str) -> str:
    """A sentence that names no match, after the match that it is about."""
    return f"Take {match}. {sentence}"


_FINDING_BY_KIND: Mapping[Kind, Callable[[TableWords], str]] = {
    Kind.ANOMALIES: _first_anomaly,
    Kind.CASES: _cases,
    Kind.COMPARE: _comparison,
    Kind.CONVERT: _convert,
    Kind.CONVERT_CASES: lambda words: words.result.subject,
    Kind.HAULS: likeliest_haul,
    Kind.LEVERS: _levers,
    Kind.PLAN: plan_in_brief,
    Kind.PLAY_STYLES: spread_of_styles,
    Kind.PROFILE: _profile,
    Kind.ROUTES: best_route,
    Kind.RULINGS: lambda words: costliest_ruling(_largest_change(words), words.checks[0]),
    Kind.SOLVE: _solve,
    Kind.STAGES: where_caught,
    Kind.SURVIVAL: _survival,
    Kind.SWEEP: _sweep,
    Kind.WEAK_LINKS: weakest_link,
    Kind.WORTH: _worth,
}
