"""`rule`, `ruling` and `convention`: how a check's class declares a parameter."""

from collections.abc import Mapping
from typing import Any

from stealth_odds.checks.parameters import REQUIRED, Parameter, Standing
from stealth_odds.checks.roles import Role
from stealth_odds.checks.wording import Wording
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose, typed


@suggests_keywords
def rule(help: str = "", default: Any = REQUIRED, **options: Any) -> Any:
    """Declares a parameter that comes from the game's rules.

    Args:
        help: What the parameter means, in a sentence.
        default: Its value when none is given. Without one, it is required.
        **options: What it may be and what it stands for: `low`, `high`, `step`, `steps`,
            `playable`, `role`, `lower_is_better`, `instead_of`, `prices`, `choices`, `words`,
            `fewest`, `most`, `repeats`, `per_observer`, `signless`, `shared` and `variant`. And
            how people read it: a `label` for headings, a `phrase` for sentences, as in
            "{} noisy floorboard(s)", and `value_labels`.

    Returns:
        The declaration, to assign to an annotated name in a check's class.

    Example:
        >>> class Creep(so.Check):
        ...     noise: int = so.rule("How loud the floor is.", 0, low=0, high=3)
        >>> Creep(noise=4)
        Traceback (most recent call last):
        stealth_odds.errors.InputError: noise must be a whole number from 0 to 3, not 4.
    """
    return _declaration("rule", help, default, options)


@suggests_keywords
def ruling(help: str, default: Any, **options: Any) -> Any:
    """Declares a switch for a point on which the game is silent or unclear.

    Args:
        help: The open point, and the reason for the default.
        default: The ruling in force.
        **options: As for `rule`.

    Returns:
        The declaration. `so.rulings` shows what each other setting of it would change.

    Example:
        >>> class Creep(so.Check):
        ...     ties: so.Ties = so.ruling("The draft does not say who wins a tie.", "observer")
        >>> Creep().parameters["ties"].standing
        'ruling'
    """
    return _declaration("ruling", help, default, options)


@suggests_keywords
def convention(help: str, default: Any, **options: Any) -> Any:
    """Declares a switch for a degree that the game lacks.

    Args:
        help: How the degree is supplied.
        default: The convention in force.
        **options: As for `rule`.

    Returns:
        The declaration.

    Example:
        >>> class Creep(so.Check):
        ...     margin: int = so.convention("Winning by this much is exceptional.", 5, low=1)
        >>> Creep().parameters["margin"].standing
        'convention'
    """
    return _declaration("convention", help, default, options)


def _declaration(standing: Standing, help: str, default: Any, given: dict[str, Any]) -> Parameter:
    known = (
        "role low high playable step steps lower_is_better instead_of prices choices or_number "
        "words fewest most repeats per_observer signless shared variant label phrase value_labels"
    )
    options = {choose(name, known.split(), "option of a parameter"): given[name] for name in given}
    if options.get("role") is not None:
        options["role"] = choose(options["role"], Role, "role")
    if "steps" in options:
        options["steps"] = tuple(sorted(set(options["steps"])))
    if isinstance(options.get("prices"), int):
        options["prices"] = [options["prices"]]
    label, phrase = options.pop("label", ""), options.pop("phrase", "")
    values = options.pop("value_labels", {})
    if not isinstance(values, Mapping):
        raise InputError(f"value_labels must map each value to its words, not {brief(values)}.")
    if wrong := [each for each in (label, phrase, *values.values()) if not isinstance(each, str)]:
        raise InputError(f"A label or a phrase must be text, not {brief(wrong[0])}.")
    wording = Wording(label, phrase, {typed(value): words for value, words in values.items()})
    return Parameter(help=help, default=default, standing=standing, own_wording=wording, **options)
