"""One stage of a heist, as a designer describes it."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import Any

from stealth_odds import limits
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.spends import SEES, Spend, require_spends
from stealth_odds.dice.outcomes import Degree
from stealth_odds.dice.roll import Roll, constant, require_int
from stealth_odds.errors import InputError, at
from stealth_odds.heists.consequence import Consequence, read_consequence
from stealth_odds.heists.reading import (
    Changes,
    read_by_result,
    read_holding,
    read_names,
    read_per_alert,
    read_things,
)
from stealth_odds.heists.twist import Twist, read_twists
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, choose, require_names

Names = str | Sequence[str]
# What only a roll gives a meaning to.
_OF_A_ROLL = [
    "must_pass",
    "twists",
    "on_fail",
    "alert",
    "progress",
    "per_alert",
    "holding",
    "spends",
    "sees",
]


class NoCheck(Challenge, name="no check", title="No roll"):
    """The check of a stage at which nobody rolls. It has no parameters, and always passes."""

    def resolve(self) -> Roll:
        return constant(Degree.SUCCESS)


@suggests_keywords
@dataclass(frozen=True, init=False)
class Stage:
    """One obstacle in a heist: a check or scene, what follows from it, and where the crew can go.

    Args:
        name: What to call it.
        check: Any check or scene, of any game. With None nobody rolls, and the stage is passed.
        next: A later stage's name, several to choose from, or `[]` to end the heist here. By
            default, the following stage.
        must_pass: With 0, the crew rolls once and moves on even after a failure. Otherwise it
            rolls until it has made this much progress.
        cost: Points that are paid on entering, as for a bribe.
        needs: A thing, or several, that the crew must hold to enter.
        on_pass: What follows a pass: a dict with any of `gain` and `lose` (things), `loot` (a
            number to add) and `next` (in place of the stage's own).
        on_fail: The same, for a failure that does not ring the alarm.
        twists: What may turn out otherwise before each roll. Each is a dict with a `name`, a
            `chance`, and either the parameters that it will `set`, or `skip` for no roll.
        alert: What each degree, outcome or mark adds to the alert here. Any that it leaves out add
            what the heist says, but a dramatic failure at least as much as a failure that it names.
        progress: What each adds towards `must_pass`. Any left out add what the heist says.
        per_alert: What each level of alert adds to the check's parameters, if not the heist's.
        holding: What each thing changes in the check's parameters, if not as in the heist.
        spends: What points buy here, if not the heist's spends.
        sees: What the crew knows when it spends here, if not as in the heist.
        held: Its parameters that a change for every stage, such as "observers", leaves alone.

    Example:
        >>> lock = so.Stage("lock", so.pf2e.Sneak(skill=0, observers=1), must_pass=1)
        >>> round(so.Heist([lock], alarm=2).odds().hidden, 6)
        0.75
    """

    name: str
    check: Challenge
    _: KW_ONLY
    next: tuple[str, ...] | None
    must_pass: int
    cost: int
    needs: tuple[str, ...]
    on_pass: Consequence
    on_fail: Consequence
    twists: tuple[Twist, ...]
    alert: Mapping[str, int]
    progress: Mapping[str, int]
    per_alert: Mapping[str, float] | None
    holding: Mapping[str, Changes] | None
    spends: tuple[Spend, ...] | None
    sees: str | None
    held: frozenset[str] = field(compare=False, repr=False)

    def __init__(
        self,
        name: str,
        check: Challenge | None,
        *,
        next: Names | None = None,
        must_pass: int = 0,
        cost: int = 0,
        needs: Names | None = None,
        on_pass: Mapping[str, object] | Consequence | None = None,
        on_fail: Mapping[str, object] | Consequence | None = None,
        twists: Sequence[Mapping[str, object] | Twist] | None = None,
        alert: Mapping[Any, int] | None = None,
        progress: Mapping[Any, int] | None = None,
        per_alert: Mapping[str, float] | None = None,
        holding: Mapping[str, Changes] | None = None,
        spends: Sequence[Spend] | None = None,
        sees: str | None = None,
        held: Collection[str] = (),
    ) -> None:
        require_names([name], "stage")
        self.__dict__["name"] = name
        with at(self):
            if not isinstance(check, Challenge | None):
                raise InputError(
                    "It needs a check or a scene, such as fate.Hide(skill=3, observers=2), or "
                    f"None for no roll, not {brief(check)}."
                )
            self.__dict__.update(
                check=NoCheck() if check is None else check,
                next=read_names(next, "next"),
                must_pass=require_int(must_pass, "must_pass", 0, limits.PASSES),
                cost=require_int(cost, "cost", 0, limits.POINTS),
                needs=read_things(needs, "needs"),
                on_pass=read_consequence(on_pass, "on_pass"),
                on_fail=read_consequence(on_fail, "on_fail"),
                twists=read_twists(twists),
                alert=read_by_result(alert, "alert"),
                progress=read_by_result(progress, "progress"),
                per_alert=None if per_alert is None else read_per_alert(per_alert),
                holding=None if holding is None else read_holding(holding),
                spends=None if spends is None else require_spends(spends),
                sees=None if sees is None else choose(sees, SEES, "value of sees"),
                held=frozenset(read_names(held, "held") or ()),
            )
            self._require_every_key_to_apply()

    @property
    def has_check(self) -> bool:
        """Whether anyone rolls here."""
        return not isinstance(self.check, NoCheck)

    @property
    def can_be_failed(self) -> bool:
        """Whether a crew can leave it without having passed."""
        return self.has_check and not self.must_pass

    @property
    def consequences(self) -> dict[str, Consequence]:
        """Its `on_pass` and `on_fail`, by those names."""
        return {"on_pass": self.on_pass, "on_fail": self.on_fail}

    @cached_property
    def outline(self) -> Hashable:
        """Its place on the map: the ways in and out, and what the crew gains or loses by them."""
        ways = self.name, self.cost, self.needs, self.next
        return ways, self.has_check, self.on_pass, self.on_fail

    def consequence(self, passed: bool) -> Consequence:
        """What follows when the crew leaves."""
        return self.on_pass if passed else self.on_fail

    def _require_every_key_to_apply(self) -> None:
        if not self.has_check and (given := [key for key in _OF_A_ROLL if getattr(self, key)]):
            raise InputError(
                f"It has no check, so it takes no {given[0]}.",
                f"Give it a check, or leave {given[0]} out.",
            )
        if self.must_pass and self.on_fail:
            raise InputError(
                "With must_pass the crew rolls until it passes, so it takes no on_fail.",
                "Leave out one of the two.",
            )

    def __str__(self) -> str:
        return f"Stage {self.name!r}"

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.name, self.check))

    def __getstate__(self) -> dict[str, object]:
        """Leaves out what is cached, since another process hashes text in another way."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


# What a stage can be given besides its name and its check. Studies and accounts go by this list.
STAGE_KEYS = [each.name for each in fields(Stage) if each.kw_only and each.compare]
