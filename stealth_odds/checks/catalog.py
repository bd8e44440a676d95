"""Checks and systems by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Self, TypeVar

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.system import System
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose, spelling

T = TypeVar("T")


@dataclass
class Catalog:
    """Checks and systems by name. A study adds its own to a copy, so that they stay its own."""

    checks: dict[str, type[Challenge]] = field(default_factory=dict)
    systems: dict[str, System] = field(default_factory=dict)
    built_in: frozenset[str] = frozenset()  # the names that nothing may replace
    heists: dict[str, Challenge] = field(default_factory=dict)  # only a study's catalog has any

    def copy(self) -> Self:
        """A catalog that can be added to without changing this one, in order game by game."""
        systems = dict(sorted(self.systems.items(), key=lambda named: named[1].place))
        places = {name: place for place, name in enumerate(systems)}
        order = sorted(self.checks, key=lambda name: places.get(name.split(".")[0], len(places)))
        return type(self)({name: self.checks[name] for name in order}, systems, self.built_in)

    def check(self, name: str) -> type[Challenge]:
        """The kind of check with this name."""
        return _find(self.checks, name, "check")

    def system(self, name: str) -> System:
        """The system with this name."""
        return _find(self.systems, name, "system")

    def add_check(self, check: type[Challenge]) -> None:
        """Adds a check. A definition that is run again replaces its earlier one, in systems too."""
        earlier = self._remove_earlier(self.checks, check.name)
        if earlier and issubclass(check, earlier) and check.__name__ != earlier.__name__:
            self.checks[earlier.name] = earlier
            raise InputError(
                f"{check.__name__} would replace {earlier.__name__}, which it builds on, wherever "
                f"{check.name!r} is used.",
                "Give it a name of its own, or none. To change the game itself, edit "
                f"{earlier.__name__} and run its definition again.",
            )
        self.checks[check.name] = check
        for name, system in self.systems.items():
            if system.check is earlier:
                self.systems[name] = system.redefined(check)

    def add_system(self, system: System) -> None:
        """Adds a system, in place of any earlier one with its name."""
        self._remove_earlier(self.systems, system.name)
        self.systems[system.name] = system

    def _remove_earlier(self, entries: dict[str, T], name: str) -> T | None:
        """Removes and returns the user's earlier entry with this name, however it was spelled."""
        import_module("stealth_odds.systems")  # so that the built-in names are taken first
        if spelling(name) in self.built_in:
            raise InputError(f"{name!r} is built in. Give yours another name.")
        same = [known for known in entries if spelling(known) == spelling(name)]
        return entries.pop(same[0]) if same else None


CATALOG = Catalog()  # the built-in games, and whatever the user's own Python defines


@suggests_keywords
def add_system(
    name: str,
    check: type[Challenge],
    *,
    tiers: Mapping[str, int] | Sequence[int],
    **details: Any,
) -> System:
    """Makes a game known by name, to `compare`, `convert`, studies and the command line.

    Args:
        name: What to call it.
        check: The class of its central check.
        tiers: Five ratings, from untrained to master, or ratings by the names of your own tiers.
        **details: `conditions`, `title`, `settings`, `compared` and the rest, as for `System`.

    Returns:
        The system.

    Example:
        >>> gritty = so.add_system("gritty", so.fate.Hide, tiers=[-1, 0, 1, 2, 3])
        >>> so.compare("gritty", skill="expert")["skill_rating"].tolist()
        [2]
    """
    system = System(name, check, tiers, **details)  # type: ignore[arg-type]
    CATALOG.add_system(system)
    return system


def _find(entries: Mapping[str, T], name: str, what: str) -> T:
    if isinstance(name, str) and name in entries:
        return entries[name]
    try:
        return entries[choose(name, entries, what)]
    except InputError as error:
        raise error.with_advice(
            "For one that a study declares, give the command --study FILE.",
            "For one in Python, give it --load FILE, or import that file.",
        ) from None
