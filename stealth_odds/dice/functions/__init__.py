"""How a function gets into a roll, and how both engines call it.

A user's function must mean what it says of one throw, in plain Python, at the moment when it went
into the roll. `bind` takes a snapshot of it, and `apply` calls that for each different throw.

    binding        Takes a function in, and matches its arguments to counts by name
    snapshot       A user's function as it was, made of `copies` and wrapped in `guards`
    copies         Copies all that it can reach, so that a later edit changes no roll
    guards         Refuses or mends `is` and `~`, where Python would give a wrong chance
    plain_numbers  In the copy, numpy and pandas give Python's own numbers
    calling        Calls it throw by throw, or on whole arrays where that gives the same
    bytecode       Reads its compiled code, to tell where that is so
    arrays         Those arrays, which count as Python does
"""

from stealth_odds.dice.functions.arrays import WholeNumbers
from stealth_odds.dice.functions.binding import (
    Function,
    OfAFamily,
    TakesCounts,
    bind,
    by_name,
    name_of,
    unwrapped,
)
from stealth_odds.dice.functions.calling import apply, call_on_each, results_of
from stealth_odds.dice.functions.copies import is_ours, own_random_numbers

__all__ = ["Function", "WholeNumbers", "apply", "bind", "by_name", "call_on_each", "name_of"]
__all__ += ["OfAFamily", "TakesCounts", "is_ours", "own_random_numbers", "results_of", "unwrapped"]
