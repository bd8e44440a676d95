"""The parameters of a declared system's check."""

from dataclasses import replace
from typing import Any

from stealth_odds.checks.homebrew.inner_keys import OwnParameter
from stealth_odds.checks.homebrew.sides import Side
from stealth_odds.checks.parameters import REQUIRED, Parameter
from stealth_odds.checks.roles import USUAL_NAMES
from stealth_odds.checks.rules_and_rulings import rule, ruling
from stealth_odds.checks.wording import Wording, counted
from stealth_odds.dice.contest import Ties
from stealth_odds.dice.notation.parts import Arithmetic, NamedValue, walk
from stealth_odds.errors import InputError, at
from stealth_odds.words import spaced

USUAL_DICE = (4, 6, 8, 10, 12)  # a d20 is a step only in a game that names it


def parameters_of(sneak: Side, opposition: Side | None) -> dict[str, tuple[Any, Parameter]]:
    """Each parameter's annotation and declaration, by name."""
    game = sneak.game
    found: dict[str, tuple[Any, Parameter]] = {
        "skill": (int, _rating(sneak, "The sneak's rating."))
    }
    found["modifier"] = int, _modifier(sneak, "the sneak's")
    if opposition and opposition.is_rated:
        observers = replace(_rating(opposition, "Each observer's rating."), fewest=1)
        if not opposition.has_rating:
            help = (
                "The observers have no rating, so list a 0 for each, as in [0, 0, 0] for three. "
                "To add to their rolls, use observer_modifier."
            )
            observers = rule(help, (0,), low=0, high=0, playable=(0, 0), fewest=1)
        found["observers"] = tuple[int, ...], observers
        found["observer_modifier"] = int, _modifier(opposition, "each observer's")
    if game.ties is not None:
        found["ties"] = Ties, ruling("Who wins on equal totals.", game.ties)
    sides = [side for side in (sneak, opposition) if side]
    for name, own in game.parameters.items():
        with at(f"parameters: {name}"):
            if not any(name in side.used for side in sides):
                raise InputError(
                    f'No formula uses it. Put it in one, as in sneak = "2d6+skill+{name}".'
                )
            kind, each = _own(name, own, is_a_die=any(side.sizes_a_die(name) for side in sides))
            found[name] = kind, replace(each, counts_dice=any(_counts_dice(x, name) for x in sides))
    if "observers" in game.labels and opposition and not opposition.has_rating:
        raise InputError("labels: The observers have no rating to label.")
    return {name: (kind, _worded(name, each, sides)) for name, (kind, each) in found.items()}


def _worded(name: str, parameter: Parameter, sides: list[Side]) -> Parameter:
    """A parameter under its author's label. If it is the size of a die, 8 reads as "d8"."""
    label = sides[0].game.labels.get(name, parameter.own_wording.label)
    if name in ("skill", "observers"):
        side = sides[0 if name == "skill" else -1]
        owner, _, trait = label.rpartition("'s ")
        heading = label if owner or not label else f"{USUAL_NAMES[name].person}'s {trait}"
        words = Wording(heading, trait=trait, is_a_die=_is_a_size(side, side.rating_name, "rating"))
    else:
        phrase = f"{label} {{+}}" if label and name in USUAL_NAMES else ""
        if parameter.counts_dice and (label or spaced(name)).endswith("dice"):
            phrase = counted(label or spaced(name))
        words = Wording(label, phrase, is_a_die=any(_is_a_size(side, name) for side in sides))
    return replace(parameter, own_wording=words)


def _counts_dice(side: Side, name: str) -> bool:
    """Whether it is a number of dice, and not something to add to one, as in `(skill+bonus)d6`."""
    for parts in (list(walk(dice.count)) for dice in side.formula.dice if not dice.signed):
        is_a_sum = any(isinstance(each, Arithmetic) and each.sign in "+-" for each in parts)
        if not is_a_sum and any(isinstance(x, NamedValue) and x.name == name for x in parts):
            return True
    return False


def _is_a_size(side: Side, *names: str) -> bool:
    """Whether one of these is itself a die's size, as it is not in `d(skill+2)`."""
    sizes = [dice.sides for dice in side.formula.dice]
    return any(isinstance(each, NamedValue) and each.name in names for each in sizes)


def _rating(side: Side, help: str) -> Any:
    game = side.game
    ratings, steps = game.ratings, game.steps
    if side.rating_is_a_die and not steps:
        # In d(skill+2) a rating is not the size itself, so only the tiers are known to be dice.
        is_the_size = any(isinstance(dice.sides, NamedValue) for dice in side.formula.dice)
        steps = (*ratings, *USUAL_DICE) if is_the_size else tuple(ratings)
    in_play = game.steps or ratings
    playable = (min(in_play), max(in_play)) if in_play else None
    return rule(
        help, REQUIRED, playable=playable, steps=steps, lower_is_better=game.lower_is_better
    )


def _modifier(side: Side, whose: str) -> Any:
    if side.modifier_goes_to == "formula":
        return rule(f"The {side.modifier_name} in {whose} formula.", 0)
    return rule(f"Added to {whose} {side.modifier_goes_to}.", 0)


def _own(name: str, own: OwnParameter, *, is_a_die: bool) -> tuple[Any, Parameter]:
    if own.low > own.high:
        raise InputError(f"low is {own.low}, which is above high, {own.high}.")
    kind: type = type(own.default)
    options: dict[str, Any] = {}
    if own.choices:
        kind, options = str, {"choices": own.choices}
    elif kind is int:
        sizes = [each for each in (own.default, *USUAL_DICE) if own.low <= each <= own.high]
        steps = own.steps or (sizes if is_a_die else ())
        options = {"low": own.low, "high": own.high, "steps": steps}
    parameter = rule(own.help, own.default, label=own.label, **options)
    parameter.annotated(name, kind).read(own.default)  # so that an error has the key's place
    return kind, parameter
