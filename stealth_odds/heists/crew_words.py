"""A heist's crew in words: the whole of it once, and then only how each stage's differs."""

from collections import Counter
from collections.abc import Collection, Sequence

from stealth_odds.checks.crew import Crew
from stealth_odds.checks.roles import Role
from stealth_odds.heists.stage_rules import StageRules, rollers_of
from stealth_odds.words import listing


class CrewWords:
    """The members who have names, apart from those of their values that are `varied`."""

    def __init__(self, stages: Sequence[StageRules], varied: Collection[str]) -> None:
        self._stages = stages
        self._by_stage: dict[str, dict[str, str]] = {}  # each member's words, by name
        for stage in (each.stage for each in stages):
            here = [name.removeprefix(f"{stage.name}.") for name in varied]
            party, declared = stage.check.value_of(Role.PARTY), stage.check.base_check.declared
            if isinstance(party, Crew) and "party" not in here:
                held = party.without(here)
                self._by_stage[stage.name] = {x: str(Crew({x: held[x]}, declared)) for x in held}
        crews = self._by_stage.values()
        self.members = {
            name: Counter(crew[name] for crew in crews if name in crew).most_common(1)[0][0]
            for name in dict.fromkeys(name for crew in crews for name in crew)
        }

    def sentences(self, may_spend: bool) -> str:
        """Who they are, each as at most stages, and the order in which they throw."""
        sentences = [f"A crew of {listing(self.members.values())}."] if self.members else []
        if len(self.members) > 1:
            sentences.append(
                "Each is a sneak. The crew's roll is one throw by each, unless a stage says who "
                "rolls."
            )
        with_spends = (each.stage.check for each in self._stages if may_spend and each.has_spends)
        if any(len(rollers_of(check)) > 1 for check in with_spends):
            sentences.append(
                "Members throw one at a time, in the order named, and each has finished spending "
                "before the next throws."
            )
        return " ".join(sentences)

    def is_whole_at(self, stage: str) -> bool:
        """Whether all of the members roll there, in their usual order and as they usually are."""
        return list(self._by_stage.get(stage, {}).items()) == list(self.members.items())

    def who_rolls_at(self, stage: str) -> str:
        """As in "only Ines rolls". It is empty if those who roll there have no names."""
        if not (crew := self._by_stage.get(stage)):
            return ""
        who = listing(name if crew[name] == self.members[name] else crew[name] for name in crew)
        verb = "rolls" if len(crew) == 1 else "roll"
        return f"{'only' if len(crew) < len(self.members) else 'here'} {who} {verb}"
