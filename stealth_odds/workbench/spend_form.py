"""The fields for what points buy, in a game or in a heist."""

from typing import Any

from stealth_odds.workbench.draft import Entry
from stealth_odds.workbench.fields import (
    Field,
    Part,
    as_needed_value,
    button,
    key_field,
    remove_button,
    row,
)

# Each kind of spend, with its label and the one to start from.
_KINDS: dict[str, tuple[str, Any]] = {
    "reroll": ("a reroll", True),
    "bonus": ("a bonus after the roll", 2),
    "boost": ("a modifier before the roll", {"modifier": 2}),
}


def spend_fields(owner: Entry) -> list[Part]:
    """A row for each spend, and a button for another."""
    given = owner.get("spends")
    if given is not None and not isinstance(given, list):
        return [key_field(owner, "spends", "What a point buys")]
    add = button(
        (*owner.path, "spends", "add"),
        "Add something to buy",
        lambda: owner.add("spends", {"reroll": True}),
    )
    return [*map(_spend_row, owner.entries("spends")), add]


def _spend_row(spend: Entry) -> Part:
    kind = next((each for each in _KINDS if spend.get(each) is not None), "")
    kept = {key: spend.get(key) for key in ("cost", "most") if spend.get(key) is not None}
    parts = [
        Field(
            (*spend.path, "kind"),
            "It buys",
            "choice",
            kind,
            lambda new: spend.put((), {new: _KINDS[new][1], **kept}),
            options=[(name, label) for name, (label, _) in _KINDS.items()],
        )
    ]
    if kind == "bonus":
        parts.append(key_field(spend, "bonus", "Amount", as_needed_value, placeholder="2 or d6"))
    if kind == "boost":
        keys = ("boost", "modifier") if [*spend.table("boost")] == ["modifier"] else ("boost",)
        parts.append(key_field(spend, keys, "Amount", as_needed_value))
    parts.append(key_field(spend, "cost", "Cost", placeholder="1"))
    return row(*parts, remove_button(spend, f"spend {spend.place + 1}"))
