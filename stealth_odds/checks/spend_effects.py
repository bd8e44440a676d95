"""What a spend does, and any other change to a check's parameters, in words."""

import inspect
import re
from collections.abc import Mapping

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter
from stealth_odds.checks.spends import Bonus, Boost, Reroll, Spend
from stealth_odds.checks.wording import Wording, counted
from stealth_odds.dice.roll import Roll
from stealth_odds.words import listing, quoted


def changes_in_words(check: Challenge, changes: Mapping[str, object]) -> str:
    """What some changes do, to follow "it": "takes 1 from the sneak's roll"."""
    return listing(_change(check, check.parameter(name), each) for name, each in changes.items())


def _change(check: Challenge, parameter: Parameter, change: object) -> str:
    meaning = check.in_plain_words(parameter.help).removesuffix(".")
    if parameter.kind not in (int, float) or not isinstance(change, int | float):
        if change is True and meaning:  # a switch's label says little
            return f"means {quoted(meaning[0].lower() + meaning[1:])}"
        return f"gives {parameter.describe(parameter.read(change))}"
    size = f"{abs(change):g}"
    if parameter.label.endswith("dice") and not (parameter.role and parameter.role.is_rating):
        dice = Wording(phrase=counted(parameter.label)).describe(abs(change))
        return f"{'takes away' if change < 0 else 'adds'} {dice}"
    # A modifier goes by what it is added to, since its sign alone is easily read backwards.
    added = re.match(r"(Dice a|A)dded to ([^,.]+)", meaning)
    if parameter.steps or (added and added[1] != "A"):
        unit = "{} step(s)" if parameter.steps else counted("dice")
        size = Wording(phrase=unit).describe(abs(change))
    what = added[2] if added else parameter.wording.noun
    return f"takes {size} from {what}" if change < 0 else f"adds {size} to {what}"


def effect_in_words(spend: Spend, check: Challenge) -> str:
    """What a spend does on a check, as a clause. One written in Python has its own first line."""
    if isinstance(spend, Boost):
        return f"bought before anyone throws, it {changes_in_words(check, spend.changes)}"
    if isinstance(spend, Bonus):
        amount = "its dice" if isinstance(spend.amount, Roll) else spend.amount
        return f"after the throw, it adds {amount} to the total"
    if not isinstance(spend, Reroll):
        return inspect.cleandoc(type(spend).__doc__ or "").partition("\n\n")[0].removesuffix(".")
    if own := check.spend_in_words(spend):
        return f"after the throw, {own}"
    stands = f"the {'better' if spend.keeps_better else 'new'} throw stands"
    return f"after the throw, that sneak's dice are all thrown again, and {stands}"
