"""What can set one of a crew's situations apart from another, and the words for it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from stealth_odds.heists.advice import Advice
from stealth_odds.heists.layout import START
from stealth_odds.heists.solver import Solver
from stealth_odds.heists.steps import State
from stealth_odds.words import listing, named, spaced, spelling

Values = Sequence[int]


class Feature(NamedTuple):
    """One thing that advice can depend on."""

    value: Callable[[Advice], int]
    in_words: Callable[[Values, Values], str]  # from some of its values, and all that occur
    is_ordered: bool = True


def features_at(solver: Solver, advice: Advice, things: Mapping[str, str]) -> Iterator[Feature]:
    """What advice at this point in the heist can depend on, from the hardest to keep track of.

    `things` has each thing's name as its author wrote it.
    """
    steps, purse, state = solver.steps, solver.purse, advice.state
    if len(purse.owners) > 1:
        yield Feature(lambda x: int(purse.totals[x.balance]), partial(_points, "", " in all"))
        for owner in sorted(purse.owners, key=lambda x: spelling(x) == spelling(advice.member)):
            balances = purse.pool_of(owner).split(np.arange(purse.size))[0].tolist()
            yield Feature(partial(_own_points, balances), partial(_points, owner, ""))
    yield Feature(lambda x: x.state.loot, _loot)
    yield Feature(lambda x: x.state.progress, lambda *x: f"progress at {_range(*x)}")
    if len(purse.owners) < 2:
        yield Feature(lambda x: x.balance, partial(_points, "", ""))
    yield Feature(lambda x: x.state.alert, lambda *x: f"the alert at {_range(*x)}")
    ahead = [steps.stages[each] for each in steps.layout.later[state.stage]]
    asked = {thing for rules in ahead for thing in rules.needs | rules.things}
    if not state.is_leaving:
        asked |= steps.stages[state.stage].things
    for thing in sorted(asked):
        name = named(spaced(things.get(thing, thing)))
        yield Feature(partial(_holds, thing), partial(_holding, name))
    if not state.is_leaving:
        twists = ["", *(twist.name for twist in steps.stages[state.stage].stage.twists)]
        yield Feature(lambda x: twists.index(x.twist), partial(_twists, twists), is_ordered=False)


def moment_of(solver: Solver, state: State) -> str:
    """How a line starts, before the stage's name: "At", "After" or "After failing"."""
    if state.stage == START:
        return "To begin"
    if not state.is_leaving:
        return "At"
    if len({frozenset(ways) for _, ways in solver.steps.layout.exits(state.stage)}) > 1:
        return "After passing" if state.passed else "After failing"
    return "After"


def all_of(phrases: Sequence[str]) -> str:
    """Features' words as one condition: "on “patrol”, with 1 point and the alert at 2"."""
    own = [each for each in phrases if each.startswith(("on ", "with ", "without "))]
    held = [each for each in phrases if each not in own]
    held.sort(key=lambda each: not each[0].isdigit())  # not "the alert at 0 and 1 point"
    return ", ".join([*own, *([f"with {listing(held)}"] if held else [])])


def _holds(thing: str, advice: Advice) -> int:
    return int(thing in advice.state.things)


def _own_points(by_balance: Values, advice: Advice) -> int:
    return by_balance[advice.balance]


def _holding(name: str, own: Values, every: Values) -> str:
    return name if own[0] else f"without {name}"


def _twists(names: Sequence[str], own: Values, every: Values) -> str:
    if 0 not in own:
        return f"on {listing((named(names[each]) for each in own), 'or')}"
    if len(own) == 1:
        return "with no twist"
    return f"without {listing((named(names[each]) for each in every if each not in own), 'or')}"


def _loot(own: Values, every: Values) -> str:
    return "no loot" if max(own) == 0 else f"{_range(own, every)} loot"


def _points(owner: str, after: str, own: Values, every: Values) -> str:
    span = _range(own, every)
    points = {"0": "no points", "1": "1 point"}.get(span, f"{span} points")
    return f"{named(owner)} having {points}" if owner else points + after


def _range(own: Values, every: Values) -> str:
    low, high = min(own), max(own)
    if low == high:
        return f"{low:,}"
    if high == max(every):
        return f"{low:,} or more"
    return f"{low:,} {'or' if low + 1 == high else 'to'} {high:,}"
