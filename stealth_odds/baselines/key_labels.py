"""Plain words for those keys of a study that are not parameters, which declare their own."""

from stealth_odds.words import spaced

# The keys of a study's own system that hold the formulas of its contest.
FORMULAS = {
    "sneak": "sneak's roll",
    "observer": "guard's roll",
    "target": "target number",
    "under": "number to roll under",
    "observer_under": "guard's number to roll under",
    "total": "sneak's total",
    "observer_total": "guard's total",
}
_OTHERS = {
    "check": "game",
    "exceptional": "what is exceptional",
    "dramatic": "what is a dramatic failure",
    "spends": "what points buy",
    "alert": "what raises the alert",
    "per_alert": "what each level of alert does",
    "must_pass": "passes needed",
    "cost": "cost to enter",
    "next": "way on",
    "start": "way in",
    "on_pass": "what a pass brings",
    "on_fail": "what a failure brings",
}


def key_label(key: str) -> str:
    """What a key is about, as in "what points buy"."""
    return (FORMULAS | _OTHERS).get(key, spaced(key))
