"""What a GM must know of a converted list, in words."""

from collections.abc import Sequence

from stealth_odds.analysis.conversion.case_matching import Encounter, SneakRatings
from stealth_odds.analysis.conversion.convert import CLOSE
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.system import System
from stealth_odds.float_noise import SURE_DIGITS
from stealth_odds.words import at_most, listing, plural

IS_CLOSE, TOO_EASY, TOO_HARD = "close", "too easy", "too hard"

CARRIED_ROLES = (Role.SNEAK, Role.PARTY, Role.OBSERVERS)
_MOST_NAMED = 7


def verdict(error: float) -> str:
    """What to call a match that is off by so many points."""
    if round(abs(error), SURE_DIGITS) <= CLOSE:
        return IS_CLOSE
    return TOO_EASY if error > 0 else TOO_HARD


def sneaks_in_words(sneaks: SneakRatings, checks: Sequence[Challenge], system: System) -> str:
    """A sentence on each sneak's old and new rating."""
    parties = [check.value_of(Role.PARTY) for check in checks]
    crews = [party for party in parties if isinstance(party, Crew)]
    members = dict.fromkeys(pair for crew in crews for pair in zip(crew, crew.ratings, strict=True))
    if len(sneaks) == 1 and not members:
        ((old, new),) = sneaks.items()
        return f"In {system.title}, a sneak who was rated {old} is rated {new} throughout."
    named = {rating for _, rating in members}
    pairs = [f"{name}'s {old} becomes {sneaks[old]}" for name, old in members]
    pairs += [f"{old} becomes {new}" for old, new in sneaks.items() if old not in named]
    return f"In {system.title}, each sneak has one rating throughout: {listing(pairs)}."


def verdicts_in_words(verdicts: list[str]) -> str:
    """A sentence on how many rows have no close match."""
    counts = {verdict: verdicts.count(verdict) for verdict in (TOO_EASY, TOO_HARD)}
    if not (far := sum(counts.values())):
        return (
            f"Every encounter is within {CLOSE} percentage points of its old chance of staying "
            "hidden."
        )
    kinds = listing(f"{count:,} {verdict}" for verdict, count in counts.items() if count)
    return (
        f"No match is within {CLOSE} percentage points for {far:,} of "
        f"{plural(len(verdicts), 'encounter')}: {kinds}."
    )


def not_carried(checks: Sequence[Challenge], system: System) -> str:
    """A sentence on the parameters that the old odds depend on, and the new rows do not have."""
    names: dict[str, None] = {}
    for check in checks:
        base = check.base_check
        of_members = [each for each in check.parameters.values() if each.member]
        for parameter in [*map(base.parameter, base.changes), *of_members]:
            if base.parameter(parameter.plain_name).role not in CARRIED_ROLES:
                names[parameter.label] = None
    if not names:
        return ""
    named = at_most(_MOST_NAMED, names)
    return (
        f"Not carried over to {system.title}: {listing(named)}. The new ratings are matched to "
        "odds that include them, so add nothing for them in play."
    )


def changed_guards(before: Sequence[Encounter], after: Sequence[Encounter], system: System) -> str:
    """A sentence on the rows that could not keep their guards, or the differences between them."""
    if system.observer_parameter is None:
        return f"{system.title} has no guards, so only its conditions tell encounters apart."
    pairs = [(old.guards, new.guards) for old, new in zip(before, after, strict=True)]
    sentences = []
    if count := sum(len(old) != len(new) for old, new in pairs):
        sentences.append(
            f"In {plural(count, 'encounter')}, the number of guards is the nearest that "
            f"{system.title} allows."
        )
    if count := sum(len(old) == len(new) and len({*old}) > len({*new}) for old, new in pairs):
        sentences.append(
            f"In {plural(count, 'encounter')}, there are too few ratings to keep all guards apart."
        )
    return " ".join(sentences)
