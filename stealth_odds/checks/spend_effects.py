"""What a spend does, and any other change to a check's parameters, in words."""

import inspect
from collections.abc import Iterable, Mapping

from stealth_odds.checks.account import as_typed
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.spends import Bonus, Boost, Reroll, Spend
from stealth_odds.dice.roll import Roll
from stealth_odds.words import listing

_WHOLE_THROW = {"reroll": True}


def changes_in_words(check: Challenge, changes: Mapping[str, object]) -> str:
    """Numbers that are added to some of a check's parameters, and switches that are set."""

    def in_words(name: str, change: object) -> str:
        parameter = check.parameter(name)
        if parameter.kind not in (int, float):
            return parameter.describe(parameter.read(change))
        return f"{parameter.label} {change:+g}" + " in steps" * bool(parameter.steps)

    return listing(in_words(*each) for each in changes.items())


def what_they_mean(check: Challenge, names: Iterable[str]) -> str:
    """In brackets, the help of those parameters whose labels say little: modifiers and switches."""
    helps = [
        check.in_plain_words(each.help).removesuffix(".")
        for each in map(check.parameter, names)
        if each.help and (each.kind is bool or (each.role and not each.role.is_rating))
    ]
    return f" ({'; '.join(text[0].lower() + text[1:] for text in helps)})" if helps else ""


def effect_in_words(spend: Spend, check: Challenge) -> str:
    """What a spend does on a check, as a clause. One written in Python has its own first line."""
    if isinstance(spend, Boost):
        switches = [name for name, change in spend.changes.items() if isinstance(change, bool)]
        gain = changes_in_words(check, spend.changes) + what_they_mean(check, switches)
        return f"before anyone throws, it gives {gain}"
    if isinstance(spend, Bonus):
        amount = "its dice" if isinstance(spend.amount, Roll) else spend.amount
        return f"after the throw, it adds {amount} to the total"
    if not isinstance(spend, Reroll):
        return inspect.cleandoc(type(spend).__doc__ or "").partition("\n\n")[0].removesuffix(".")
    stands = f"the {'better' if spend.keeps_better else 'new'} throw stands"
    terms = {key: each for key, each in spend.as_table().items() if key != "keep"}
    if terms in ({}, _WHOLE_THROW):
        return f"after the throw, all the dice are thrown again, and {stands}"
    how = "as the game's rule says" if spend in check.own_spends() else f"by {as_typed(terms)}"
    return f"after the throw, dice are thrown again {how}, and {stands}"
