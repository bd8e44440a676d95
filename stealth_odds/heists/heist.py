"""A whole job: stages, an alert that rises, and points to spend where they matter."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Self

from stealth_odds import limits
from stealth_odds.checks.account import Named
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.has_parameters import keywords
from stealth_odds.checks.notes import Note
from stealth_odds.checks.roles import Role
from stealth_odds.checks.simulation import Seed, count_trials
from stealth_odds.checks.spends import Spend, require_spends
from stealth_odds.dice.outcomes import Degree
from stealth_odds.errors import InputError, at
from stealth_odds.heists.account import heist_settings
from stealth_odds.heists.effects import USUAL_PROGRESS, alert_in_force
from stealth_odds.heists.heist_odds import HeistEstimate, HeistOdds, count_runs
from stealth_odds.heists.heist_parameters import HeistParameters
from stealth_odds.heists.layout import END, START, Layout, find_layout, most_loot
from stealth_odds.heists.own_points import OwnPoints, require_clear_payers, require_owners
from stealth_odds.heists.purse import Purse
from stealth_odds.heists.reading import (
    Changes,
    read_by_result,
    read_holding,
    read_names,
    read_per_alert,
    read_things,
)
from stealth_odds.heists.remarks import on_points, on_what_never_applies
from stealth_odds.heists.run_outcomes import FLAWLESS, GETS_AWAY, NO_FAILURE_STANDS, caught_at
from stealth_odds.heists.solution import Solution
from stealth_odds.heists.solver import Solver
from stealth_odds.heists.stage import Names, Stage
from stealth_odds.heists.stage_roll import Rolls
from stealth_odds.heists.stage_rules import StageRules
from stealth_odds.heists.steps import Steps
from stealth_odds.heists.styles import AIMS, Stakes
from stealth_odds.heists.things import require_known_things, spelled, things_to_be_had
from stealth_odds.heists.validation import require_known_keys, require_practical_size
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import brief, capital, listing, plural, spelling

_SHARED_POINTS = Note(
    "convention",
    "The crew shares one pool of points, whoever owns them in the game.",
    only_with="party",
)
_USUAL_STAKE = Note(
    "convention", "Being caught is as bad as the most loot that any one route could gather is good."
)
_PRICE_OF_A_POINT = Note(
    "convention", "Nobody spends a point on a roll for less than one chance in a hundred."
)


@suggests_keywords
class Heist(HeistParameters):
    """A crew works through stages, and is caught when the alert reaches the alarm.

    By default the crew plays as well as it can, for the most loot less the `stake` if it is caught.
    With no loot, that makes getting away as likely as possible. A stage's parameters go by names
    such as "yard.observers", and a twist's chance by "yard.patrol.chance". A name with no stage
    before it changes every stage that has that parameter.

    Args:
        stages: The stages, in order.
        alarm: The alert at which the crew is caught.
        points: The fate points, Willpower, stress or the like that the crew shares. Or each
            member's own, by name, which makes "Mara.points" a parameter.
        start: The first stage's name, or several to choose from. By default, the first listed.
        alert: What a degree, or one of a check's own outcomes, adds to the alert. By default
            either kind of failure adds 1. A dramatic failure that is left out adds at least as
            much as any failure that is named. A mark adds to whatever the roll adds, and is then
            counted in `odds().also`.
        progress: What each adds towards a stage's `must_pass`. By default, a pass adds 1.
        per_alert: Numbers that are added to each check's parameters for each level of alert.
        holding: For each thing, the numbers that it adds to each check's parameters, or the
            switches that it sets, while the crew holds it.
        starts_with: The things that the crew holds from the start.
        stake: What being caught loses, in loot. By default, the most that one route could gather.
        spending: How points are used: "best", "eager", "last_ditch" or "hoarding".
        routing: How ways are chosen: "best" or "random".
        spends: What points buy. By default, whatever they buy in each stage's game.
        sees: What the crew knows when it spends after a throw: the "result", or only its
            "own_roll". By default, as in each stage's game.

    Example:
        >>> guard = so.fate.Hide(skill=3, observers=2)
        >>> job = so.Heist([so.Stage("yard", guard), so.Stage("vault", guard)], points=1)
        >>> [round(job.replace(points=points).odds().hidden, 3) for points in (0, 1)]
        [0.341, 0.704]
    """

    notes = [
        _SHARED_POINTS,
        Note(
            "convention",
            "A heist is exceptional if every roll was, and dramatic if a dramatic failure ends it.",
        ),
    ]
    marks = [NO_FAILURE_STANDS]
    mean_figures = "loot", "rolls"
    who_hides = "the crew", "gets away"

    # What a copy takes over from the heist that it is made from, as far as they are alike.
    _outline: Hashable = None  # all that the map depends on
    _layout: Layout
    _valid_under: object = None  # all that a stage's faults depend on, besides the stage
    _valid: Sequence[StageRules] = ()  # only for `validate`, as a notebook may since edit a rule

    def __init__(
        self,
        stages: Sequence[Stage],
        *unnamed: Any,
        alarm: int = 1,
        points: int | Mapping[str, int] = 0,
        start: Names | None = None,
        alert: Mapping[Any, int] | None = None,
        progress: Mapping[Any, int] | None = None,
        per_alert: Mapping[str, float] | None = None,
        holding: Mapping[str, Changes] | None = None,
        starts_with: Names | None = (),
        stake: float | None = None,
        spending: str = "best",
        routing: str = "best",
        spends: Sequence[Spend] | None = None,
        sees: str | None = None,
    ) -> None:
        if unnamed:
            raise InputError("Heist takes a list of stages, and the rest by name, as in alarm=2.")
        stages = _read_stages(stages)
        design: dict[str, Any] = {
            "stages": stages,
            "start": read_names(start, "start"),
            "alert": read_by_result(alert, "alert"),
            "progress": read_by_result(progress, "progress"),
            "per_alert": read_per_alert({} if per_alert is None else per_alert),
            "holding": read_holding({} if holding is None else holding),
            "spends": None if spends is None else require_spends(spends),
        }
        outline = design["start"], tuple([(x.outline, x.can_be_failed) for x in stages])
        if outline != self._outline:
            layout = find_layout(stages, design["start"])
            vars(self).update(
                _outline=outline, _layout=layout, _most_loot=most_loot(stages, layout)
            )
        starts_with = read_things(starts_with, "starts_with")
        words = {stage.check.base_check.point_name for stage in stages} - {"point"}
        self.__dict__.update(
            _design=design,
            _things=things_to_be_had(stages, [*self._things.values(), *starts_with]),
            point_name=words.pop() if len(words) == 1 else "point",
        )
        style = {"spending": spending, "routing": routing, "stake": stake}
        super().__init__(alarm=alarm, points=points, sees=sees, starts_with=starts_with, **style)

    @property
    def layout(self) -> Layout:
        """Its map."""
        return self._layout

    @property
    def rules(self) -> list[StageRules]:
        """The rules in force at each stage."""
        return [self._rules_at(stage) for stage in self.stages]

    @property
    def _rules_key(self) -> Hashable:
        """All that the rules in force at a stage depend on, besides the stage."""
        tables = [self._design[name] for name in ("alert", "progress", "per_alert", "holding")]
        return repr(tables), self._design["spends"], self.sees

    def _rules_at(self, stage: Stage) -> StageRules:
        def in_force(key: str) -> Any:
            """The stage's own, or else the heist's, which passes by a stage with no check."""
            if not stage.has_check:
                return {} if key != "spends" else None
            return self._design[key] if (own := getattr(stage, key)) is None else own

        return StageRules(
            stage,
            alert=alert_in_force(stage, self._design["alert"]),
            progress={**USUAL_PROGRESS, **self._design["progress"], **stage.progress},
            per_alert=in_force("per_alert"),
            holding=in_force("holding"),
            given_spends=in_force("spends"),
            sees=stage.sees or self.sees or stage.check.base_check.default_sees,
        )

    def rolls_in_one_trial(self) -> int:
        return sum(x.check.rolls_in_one_trial() * max(x.must_pass, 1) for x in self.stages)

    def validate(self) -> None:
        if self.stake == 0:
            raise InputError("stake must be above 0.", "For a crew with little to lose, give 1.")
        under = self._rules_key, tuple(self.things), type(self.points), bool(self.total_points)
        valid = {id(each.stage): each for each in self._valid if under == self._valid_under}
        new = [self._rules_at(stage) for stage in self.stages if id(stage) not in valid]
        require_known_things([each.stage for each in new], self._design["holding"], self.things)
        for each in new:
            with at(each.stage):
                each.validate(self.total_points)
                require_known_keys([each], each.stage.alert, each.stage.progress)
            valid[id(each.stage)] = each
        rules = [valid[id(stage)] for stage in self.stages]
        require_known_keys(rules, self._design["alert"], self._design["progress"])
        require_practical_size(rules, self.alarm)
        if isinstance(self.points, OwnPoints):
            require_clear_payers(self.points, new)
            require_owners(self.points, self.stages)
        vars(self).update(_valid=rules, _valid_under=under)

    def _rebuilt(self, arguments: Mapping[str, Any]) -> Self:
        """The copy knows this one's things, so that a sweep can take any of them away."""
        heist = object.__new__(type(self))
        for name in "_things", "_outline", "_layout", "_most_loot", "_valid", "_valid_under":
            vars(heist)[name] = vars(self)[name]
        type(self).__init__(heist, **arguments)
        return heist

    # Its odds.

    def resolve(self, rolls: Rolls | None = None) -> Solution:
        """Its solution. Heists that are given the same `rolls` build each stage's roll once."""
        return Solution(self.solver(rolls or Rolls()))

    def solver(self, rolls: Rolls) -> Solver:
        """What will find its play. Nothing is worked out yet."""
        alike = rolls.once(("heist's rules", self._rules_key), dict[Stage, StageRules])
        alike |= {stage: self._rules_at(stage) for stage in self.stages if stage not in alike}
        stages = [alike[stage] for stage in self.stages]
        return Solver(
            Steps(stages, self.layout, self.alarm, spelled(self.starts_with)),
            Purse.of(self.points),
            aim=AIMS[self.spending],
            picks_ways_at_random=self.routing == "random",
            stakes=Stakes(self.stake_in_force, self.most_loot),
            rolls=rolls,
        )

    def odds(self) -> HeistOdds:
        """The exact odds.

        Returns:
            What a check's odds have, and also the mean `loot` and `rolls`, and the `hauls`.

        Example:
            >>> safe = so.Stage("safe", so.pf2e.Sneak(skill=0, observers=1), on_pass={"loot": 100})
            >>> odds = so.Heist([safe]).odds()
            >>> round(odds.hidden, 6), round(odds.loot, 6), odds.rolls
            (0.5, 50.0, 1.0)
        """
        return HeistOdds.of(self, self.resolve())

    if TYPE_CHECKING:  # it is inherited, but what `simulate_each` gives it is narrower
        simulate: Callable[..., HeistEstimate]

    @classmethod
    def simulate_each(
        cls,
        checks: Sequence[Self],
        trials: int,
        rng: Seed,
        workers: int | None,
        executor: Executor | None,
    ) -> Iterator[HeistEstimate]:
        counted = count_trials(count_runs, checks, len(checks), trials, rng, workers, executor)
        for heist, runs in zip(checks, counted, strict=True):
            yield HeistEstimate.of(heist, runs, has_loot=bool(heist.most_loot))

    def named_marks(self) -> list[str]:
        """Its own mark, and those of its stages' checks that `alert` or `progress` names."""
        return list(dict.fromkeys([*self.marks, *(x for each in self.rules for x in each.marks)]))

    def named_degrees(self) -> Mapping[str, str]:
        """Nobody is caught by a dramatic failure in a game that has none."""
        checks = [stage.check for stage in self.stages if stage.has_check]
        has_worst = any("dramatic_failure" in each.named_degrees() for each in checks)
        return {x: y for x, y in self.degree_words.items() if has_worst or x != "dramatic_failure"}

    def named_outcomes(self) -> Mapping[int, str]:
        degrees = Degree.DRAMATIC_FAILURE, Degree.FAILURE
        caught = [caught_at(stage.name, each) for each in degrees for stage in self.stages[::-1]]
        return {each: each.name for each in [*caught, GETS_AWAY, FLAWLESS]}

    def goal_in_words(self, varied: Collection[str] = ()) -> str:
        own_names = [name.rpartition(".")[2] for name in varied]
        stages_by_goal: dict[str, list[str]] = {}
        for stage in self.stages:
            if goal := stage.check.base_check.goal_in_words(own_names):
                stages_by_goal.setdefault(goal, []).append(stage.name)
        text = "; ".join(f"at {listing(names)}, {goal}" for goal, names in stages_by_goal.items())
        changes_with_alert = any(each.per_alert for each in self.rules)
        return f"before any alert, {text}" if text and changes_with_alert else text

    def odds_remarks(self) -> str:
        """Says what the stages' checks must roll, and what in the heist can make no difference."""
        rules = self.rules
        if self.total_points:
            goal = self.goal_in_words()
            remarks = [f"{capital(goal)}." if goal else "", *on_points(rules)]
        else:
            remarks = [super().odds_remarks()]
        remarks += on_what_never_applies(rules, self.alarm, self.things)
        return " ".join(filter(None, remarks))

    def points_spent(self, name: str | None = None) -> int:
        """What its checks' own settings, such as invokes, cost if every stage is rolled once."""
        if self.total_points:  # `validate` has refused any
            return 0
        if name is None:
            return sum(stage.check.points_spent() for stage in self.stages)
        paid = [each for each in self.parameters_named(name) if each.prices]
        return sum(self.stage_checks[each.stage].points_spent(each.name_in_stage) for each in paid)

    def highest_useful(self, name: str) -> float:
        """Points may buy nothing, and a high alarm cannot ring if the crew takes the right ways."""
        rules = self.rules
        if name == "points" and not any(each.has_spends or each.stage.cost for each in rules):
            return 0
        if name != "alarm":
            return super().highest_useful(name)
        # The most alert from each place on: by the safest free way, unless the crew may take any.
        onward: dict[int, float] = {END: 0}
        takes_any_way = bool(self.most_loot) or self.routing != "best"
        is_free = {END: True} | {n: not (x.cost or x.needs) for n, x in enumerate(self.stages)}
        for place in sorted(self.layout.ways, reverse=True):
            exits = [ways or [END] for _, ways in self.layout.exits(place)]
            onward[place] = max(
                max(onward[x] for x in ways)
                if takes_any_way
                else min(onward[x] for x in ways if is_free[x])
                for ways in exits
            )
            if place != START and (own := rules[place]).stage.has_check:
                marks = sum(max(0, own.alert.get(spelling(mark), 0)) for mark in own.marks)
                onward[place] += (
                    math.inf if own.stage.must_pass else max(0, *own.alert.values()) + marks
                )
        return onward[START]

    def sneak_roll(self) -> Any:
        raise InputError("A heist has many rolls. Ask one stage's check for its distribution.")

    def _hidden_by_step(self) -> Iterable[tuple[str, float]]:
        """The chance of being uncaught after each stage. One that is avoided counts as passed."""
        solution = self.resolve()
        hidden, caught = solution.hidden, solution.forecast.caught
        for place, stage in enumerate(self.stages):
            later = sum(chance for each, chance in caught.items() if each > place)
            so_far = sum(chance for each, chance in caught.items() if each <= place)
            yield stage.name, (hidden + later) / (hidden + later + so_far)

    # In words.

    def _named_settings(self, varied: Collection[str]) -> Named:
        return heist_settings(self, self.rules, self.layout, varied)

    def setting_in_words(self, name: str) -> str:
        if name == "points":
            return self.points_in_words if self.total_points else plural(0, self.point_name)
        return super().setting_in_words(name)

    @property
    def title(self) -> str:
        return f"A heist of {plural(len(self.stages), 'stage')}"

    @property
    def notes_in_force(self) -> list[Note]:
        checks = [stage.check for stage in self.stages]
        notes = [note for check in checks for note in check.notes_in_force]
        if self.total_points and self._design["spends"] is None:
            notes += [note for check in checks for note in check.base_check.notes_on_spends]
        notes += [x for x in self.notes if x != _SHARED_POINTS or isinstance(self.points, int)]
        if self.most_loot and self.stake is None:
            notes.append(_USUAL_STAKE)
        if self.spending != "best":
            notes.append(_PRICE_OF_A_POINT)
        in_play = {"", *(each for check in checks for each in _in_play(check))}
        return [note for note in dict.fromkeys(notes) if note.only_with in in_play]

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and isinstance(other, Heist) and other.design == self.design

    def __hash__(self) -> int:
        return hash((self.stages, self.alarm, self.points))

    def __repr__(self) -> str:
        names = brief([stage.name for stage in self.stages])
        return f"Heist({', '.join(filter(None, [names, keywords(self.changes)]))})"


def _in_play(check: Challenge) -> Iterator[object]:
    """What a note's `only_with` can name: a party, and each value that a sneak is given."""
    if check.member_checks and check.value_of(Role.PARTY):
        yield "party"
    for member in check.base_check, *check.member_checks.values():
        for value in member.changes.values():
            yield from value if isinstance(value, tuple) else [str(value)]


def _read_stages(given: Any) -> tuple[Stage, ...]:
    if not isinstance(given, list | tuple) or not all(isinstance(each, Stage) for each in given):
        raise InputError(
            f'A heist takes a list of stages, as in [so.Stage("yard", check)], not {brief(given)}.'
        )
    if not 0 < len(given) <= limits.STAGES:
        raise InputError(f"A heist has 1 to {limits.STAGES} stages, not {len(given):,}.")
    if nested := [stage for stage in given if isinstance(stage.check, Heist)]:
        raise InputError(f"{nested[0]}: A stage cannot be a heist. List its stages here instead.")
    return tuple(given)
