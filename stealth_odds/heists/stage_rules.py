"""The rules in force at one stage: its own, or else the heist's, or else its game's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.members import own_contest, same_observers
from stealth_odds.checks.scene import Scene
from stealth_odds.checks.spends import Bonus, Boost, Spend, adjusted
from stealth_odds.dice.contest import Contest
from stealth_odds.dice.counts import Counts
from stealth_odds.dice.outcomes import DEGREES, Degree, Outcome, as_outcome, is_hidden
from stealth_odds.dice.scene_roll import CAUGHT, PASSED
from stealth_odds.errors import InputError, at
from stealth_odds.heists.changes import CheckChanges
from stealth_odds.heists.effects import Effect, is_a_vote, outcome_names, require_an_end
from stealth_odds.heists.reading import Changes
from stealth_odds.heists.stage import Stage
from stealth_odds.heists.things import Things, spelled
from stealth_odds.heists.twist import Twist, chance_of_no_twist
from stealth_odds.words import listing, spelling


class Twisted(NamedTuple):
    """A stage under one of its twists, or under none."""

    twist: str  # "" for none
    chance: float
    rules: "StageRules | None"  # None if the roll is skipped


@dataclass(frozen=True, eq=False)
class StageRules:
    """A stage, with everything that it leaves to the heist filled in."""

    stage: Stage
    alert: Mapping[str, int]
    progress: Mapping[str, int]
    per_alert: Mapping[str, float]
    holding: Mapping[str, Changes]
    given_spends: tuple[Spend, ...] | None  # None leaves them to the game
    sees: str

    @cached_property
    def needs(self) -> Things:
        """What the crew must hold to enter."""
        return spelled(self.stage.needs)

    @cached_property
    def things(self) -> Things:
        """Those that change its roll."""
        return spelled(self.holding)

    @cached_property
    def twisted(self) -> list[Twisted]:
        """All that can be drawn before a roll. No twist comes first, if it has any chance."""
        twists, plain = self.stage.twists, chance_of_no_twist(self.stage.twists)
        drawn = [Twisted(twist.name, twist.chance, self._under(twist)) for twist in twists]
        return [Twisted("", plain, self), *drawn] if plain else drawn

    def different_rolls(self, alarm: int) -> int:
        """How many versions of its roll the alert, the things held and the twists can make."""
        return (alarm if self.per_alert else 1) * (1 << len(self.holding)) * self._rolled_draws

    @cached_property
    def outcome_names(self) -> dict[int, str]:
        """The check's own outcomes under any twist, in their plain spelling."""
        twisted = [each.rules for each in self.twisted if each.twist and each.rules]
        names = {code: name for each in twisted for code, name in each.outcome_names.items()}
        return names | outcome_names(self.stage.check)

    @cached_property
    def keys(self) -> list[str]:
        """All that `alert` and `progress` can name here."""
        marks = map(spelling, self.stage.check.named_marks())
        return list(dict.fromkeys([*DEGREES, *self.outcome_names.values(), *marks]))

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """The check's marks that `alert` or `progress` names."""
        named = self._named - {*DEGREES, *self.outcome_names.values()}
        return tuple(mark for mark in self.stage.check.named_marks() if spelling(mark) in named)

    @cached_property
    def goes_by_outcome(self) -> bool:
        """Whether `alert` or `progress` tells any of the check's own outcomes from its degree."""
        if is_a_vote(self.stage.check):
            return False
        return bool(self.marks or self._named & {*self.outcome_names.values()} - {*DEGREES})

    @cached_property
    def goes_by_passing(self) -> bool:
        """Whether all of its members' passes do the same, and so do all of their failures."""
        if is_a_vote(self.stage.check) or not self._named <= {*DEGREES}:
            return False
        effects = [*self.effects, *(self.effect_of(as_outcome(each)) for each in Degree)]
        progress = bool(self.stage.must_pass)
        return len({(x.passes, x.alert, x.progress * progress) for x in effects}) == 2

    @cached_property
    def has_degrees(self) -> bool:
        """Whether its roll can be exceptional or dramatic. It cannot where several members ride."""
        return self.stage.check.degrees_that_apply() == DEGREES

    @cached_property
    def is_one_contest(self) -> bool:
        """Whether its roll is a single contest. Points can be spent only on those."""
        check = self.stage.check
        if isinstance(check, Scene) and check.legs > 1:
            return False
        members = dict.fromkeys(rollers_of(check).values())
        return all(each.takes_spends and isinstance(each.resolve(), Contest) for each in members)

    @property
    def has_spends(self) -> bool:
        """Whether there is anything for points to buy."""
        return any(map(self.spends_of, rollers_of(self.stage.check).values()))

    def as_counted(self, outcome: Outcome) -> Outcome:
        """A roll's outcome as the heist counts it. A crew that rides only passes or fails."""
        if self.has_degrees:
            return outcome.unmarked.marked(*outcome.marks.intersection(self.marks))
        return PASSED if is_hidden(outcome) else CAUGHT

    def effect_of(self, outcome: Outcome) -> Effect:
        """What an outcome does, as it is counted. Its marks add to what its name or degree adds."""
        name = self.outcome_names.get(int(outcome.unmarked), spelling(outcome.name))
        keys = name, spelling(outcome.name), str(outcome.degree)  # from the narrowest
        marks = sorted(map(spelling, outcome.marks))

        def added(table: Mapping[str, int]) -> int:
            own = next(table[key] for key in keys if key in table)
            return own + sum(table.get(mark, 0) for mark in marks)

        result = f"{name} with {listing(marks)}" if marks else name
        return Effect(added(self.alert), added(self.progress), bool(is_hidden(outcome)), result)

    @cached_property
    def effects(self) -> list[Effect]:
        """What each of the check's own outcomes does, if it has no marks."""
        return [self.effect_of(as_outcome(code)) for code in self.outcome_names]

    def require_an_end(self, effects: Collection[Effect]) -> None:
        """Refuses results with which the crew could roll for ever."""
        if self.stage.must_pass:
            can_idle = any(each.moves_neither for each in effects)
            members = rollers_of(self.stage.check).values() if can_idle else ()
            spends = [spend for member in members for spend in self.spends_of(member)]
            free = [repr(each) for each in spends if 0 in each.prices[: each.most]]
            require_an_end(effects, free[0] if free else "")

    def check_at(self, alert: int, things: Things = frozenset()) -> Challenge:
        """The stage's check or scene at a level of alert, for a crew with these things."""
        return self._changes.check_at(alert, things)

    def spends_of(self, member: Challenge) -> Sequence[Spend]:
        """What one member can buy."""
        if not self.is_one_contest:
            return ()
        return member.own_spends() if self.given_spends is None else self.given_spends

    def validate(self, points: int) -> None:
        """Raises InputError for rules that do not suit the stage's check."""
        stage, check = self.stage, self.stage.check
        if isinstance(check, Scene) and check.alarm > check.legs:
            raise InputError(
                f"Its scene has alarm={check.alarm} and legs={check.legs}, so it cannot fail. A "
                "scene's alarm counts only its own legs: give the alarm to the heist."
            )
        if points and check.points_spent():
            raise self._paid_outside_the_pool()
        if stage.spends and not self.is_one_contest:
            raise InputError("Points can be spent only on one contest, or a scene of one leg.")
        if stage.must_pass:
            self.require_an_end(self.effects)
        _ = self._changes  # working them out is what finds their faults
        for twist, _, twisted in self.twisted:
            if twist and twisted is not None:
                with at(f"The twist {twist!r}"):
                    twisted.validate(points)
        if not (self.given_spends and self.is_one_contest):
            return
        members = rollers_of(check).values()
        for member in members:
            for spend in self.given_spends:
                with at(repr(spend)):
                    require_usable(spend, member, shares_observers=len(members) > 1)

    def _paid_outside_the_pool(self) -> InputError:
        """The error for a check that buys something itself, in a heist that has points."""
        check, base = self.stage.check, self.stage.check.base_check
        paid = [name for name in base.declared if check.points_spent(name)]
        message = (
            f"{listing(paid)} on its check takes nothing from the heist's points. Leave it "
            "out, and the crew will spend its points where they do the most good."
        )
        boosts = [spend for spend in self.spends_of(base) if isinstance(spend, Boost)]
        for name in paid if self.is_one_contest else ():
            if base.declared[name].kind is bool and not any(name in b.changes for b in boosts):
                message += (
                    f' To let it buy {name}, list so.Boost({{"{name}": True}}) in spends, or in a '
                    f"study {{ boost = {{ {name} = true }} }}."
                )
        return InputError(message)

    @cached_property
    def _rolled_draws(self) -> int:
        return sum(each.rules is not None for each in self.twisted) * self.stage.has_check

    @cached_property
    def _changes(self) -> CheckChanges:
        return CheckChanges.read(self.stage.check, self.per_alert, self.holding)

    @property
    def _named(self) -> set[str]:
        return {*self.alert, *(self.progress if self.stage.must_pass else ())}

    def _under(self, twist: Twist) -> "StageRules | None":
        if twist.skip:
            return None
        with at(twist):
            check = twist.applied_to(self.stage.check)
        return replace(self, stage=replace(self.stage, check=check, twists=()))


def rollers_of(check: Challenge) -> dict[str, Challenge]:
    """Each member who rolls, with their own check. A lone sneak has no name."""
    rollers = {"": check.base_check}
    if isinstance(check, Scene) and check.party is not None:
        rollers = check.rollers
    first, *others = rollers.values()
    return rollers if others else dict(first.spenders() or rollers)


def require_usable(spend: Spend, member: Challenge, *, shares_observers: bool) -> None:
    """Refuses a spend that has no meaning for a member's roll."""
    contest = own_contest(member)
    if isinstance(spend, Bonus) and (isinstance(contest.sneak, Counts) or not member.has_total):
        raise InputError(
            f"{member.name} has no total for a Bonus to add to. To add dice before the roll, "
            "use a Boost."
        )
    if isinstance(spend, Boost):
        boosted = own_contest(adjusted(member, spend.changes))
        if shares_observers and not same_observers(contest, boosted):
            raise InputError(
                "A Boost is one member's, so it cannot change the observers' rolls or the tie "
                "rule, which the whole crew shares."
            )
