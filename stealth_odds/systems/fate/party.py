"""hush and stay_close in a scene's party, which then follows the rules of `fate.group`."""

from collections.abc import Mapping
from typing import Self

from stealth_odds import InputError, Note
from stealth_odds.systems.fate.stealth import Alone

LEADING = [
    Note("ruling", "hush covers the weakest allies first."),
    Note("ruling", "With stay_close, an ally rated below the leader gets +1."),
    Note("ruling", "No stunt but hush and stay_close applies to a group."),
]
IN_A_PARTY = [
    Note(
        "ruling",
        "A party's best-rated member with hush leads it as a group, with no other stunt.",
        only_with="hush",
    ),
    Note(
        "ruling",
        "In such a party, an ally who rolls keeps stunts and invokes of their own.",
        only_with="hush",
    ),
]


class InAParty(Alone):
    """One sneak's check, which each member of a party makes unless one of them leads the rest."""

    def pace_of_party(self) -> str:
        """The pace that `fate.group` would have."""
        return "still"

    def rollers_in(self, party: Mapping[str, Self], group: str | int) -> Mapping[str, Self]:
        is_still = self.pace_of_party() == "still"
        stunt = "hush" if is_still else "stay_close"  # hush alone does nothing on the move
        can_lead = [name for name, member in party.items() if stunt in member.stunts]
        if len(party) == 1 or not can_lead:
            return party
        leaders_name = max(can_lead, key=lambda name: party[name].skill)
        leader = party[leaders_name]
        allies = {name: member for name, member in party.items() if name != leaders_name}
        if reason := self.why_not_a_group(leader, allies, group):
            raise InputError(f"{reason}, or write {_as_a_group(leader, allies)}.")

        weakest_first = sorted(allies, key=lambda name: allies[name].skill + allies[name].modifier)
        covered = weakest_first[: leader.allies_covered() if is_still else 0]
        rollers = {name: self._led_by(leader, ally) for name, ally in allies.items()}
        rollers[leaders_name] = leader.with_values({"stunts": ()})
        return {name: rollers[name] for name in party if name not in covered}

    def why_not_a_group(self, leader: Self, allies: Mapping[str, Self], group: str | int) -> str:
        """What keeps a party from following `fate.group`'s rules, and the edit that mends it."""
        if group != "all":
            return (
                f"With hush the party's worst roll stands for all, so group cannot be {group!r}. "
                "Leave out either group or the stunt"
            )
        rivals = [name for name, ally in allies.items() if "stay_close" in ally.stunts]
        if rivals and "stay_close" not in leader.stunts:
            return (
                f"A party has one leader, but {rivals[0]!r} has stay_close and another has hush "
                "and is rated as high. Give these stunts to only one of them"
            )
        return ""

    def _led_by(self, leader: Self, ally: Self) -> Self:
        """An ally's check. The stunts and invokes that are set for everyone are the leader's."""
        return ally.with_values(
            {
                "stunts": () if ally.stunts == self.stunts else ally.stunts,
                "invokes": 0 if ally.invokes == self.invokes else ally.invokes,
                "modifier": ally.modifier + leader.help_for(ally.skill),
            }
        )


def _as_a_group(leader: InAParty, allies: Mapping[str, InAParty]) -> str:
    """The `fate.group` that a party comes nearest to."""
    values = {
        "skill": leader.skill,
        "allies": [ally.skill for ally in allies.values()],
        **leader.changes,
        "pace": leader.pace_of_party(),
    }
    keywords = (
        f"{name}={list(value) if isinstance(value, tuple) else value!r}"
        for name, value in values.items()
        if name not in ("crowded", "sprint", "tracking")  # they matter only to other stunts
    )
    return f"fate.group({', '.join(keywords)})"
