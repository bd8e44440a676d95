"""One table of a study, with everything that went into it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from stealth_odds.analysis.evaluation.named_chances import named_chances
from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.analysis.results.columns import Column, Unit, with_gaps
from stealth_odds.analysis.results.result import AnalysisResult, Kind
from stealth_odds.analysis.stages import stages
from stealth_odds.analysis.sweep import swept_checks
from stealth_odds.checks.account import Account, Setting
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter
from stealth_odds.checks.system import System
from stealth_odds.errors import at
from stealth_odds.studies.comparison import encounters
from stealth_odds.studies.spec import TableSpec
from stealth_odds.studies.targets import Target, read_targets

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, kw_only=True)
class StudyTable:
    """One of a study's tables. Its numbers are worked out when they are first asked for."""

    name: str
    title: str
    spec: TableSpec = field(repr=False)  # what the study says of it
    place: str = field(repr=False)  # where it is in its study, for messages
    work_out: Callable[[], AnalysisResult] = field(repr=False)  # this must be picklable
    in_force: Account = field(repr=False)  # on every row
    base: Challenge | None = None  # the check that it starts from: the first row's, if they differ
    heist: str = ""  # the name of the study's heist that it is about, if it is about one
    systems: tuple[System, ...] = field(default=(), repr=False)
    axes: Mapping[str, Any] = field(default_factory=dict, repr=False)  # a sweep's or a comparison's
    listed_checks: Sequence[Challenge] = field(default=(), repr=False)  # if no axes give them
    # The declarations of those of its columns that hold a parameter's values.
    parameters: Mapping[str, Parameter] = field(default_factory=dict, repr=False)
    caveat: str = field(default="", repr=False)  # on the study's own text

    @cached_property
    def _worked_out(self) -> tuple[AnalysisResult, tuple[Target, ...]]:
        with at(self.place):
            result = self.work_out()
            if self.caveat:
                subject = result.subject and f"{result.subject.removesuffix('.')}."
                result = replace(result, subject=subject, caveats=(*result.caveats, self.caveat))
            return result, read_targets(self.spec.expect, result)

    @property
    def result(self) -> AnalysisResult:
        """Its cells, and what they mean."""
        return self._worked_out[0]

    @property
    def targets(self) -> tuple[Target, ...]:
        """Its design targets, each with the numbers that it applies to."""
        return self._worked_out[1] if self.spec.expect else ()

    def with_result(self, result: AnalysisResult, **changes: Any) -> "StudyTable":
        """The same table with other cells, such as its rows in another order."""
        return replace(self, work_out=partial(replace, result), caveat="", **changes)

    def make_checks(self) -> Iterable[Challenge]:
        """`checks`, one at a time. Most uses need no row's check, and a large table has many."""
        if self.listed_checks:
            return self.listed_checks
        if self.base is not None:
            return swept_checks(self.base, self.axes)
        if self.spec.dice is not None:
            return ()
        return encounters(self.result, self.systems, self.axes.get("conditions"))

    @property
    def kind(self) -> str:
        """Its kind: sweep, cases, survival, compare, distribution or an analysis's name."""
        return self.result.kind.value

    @property
    def keys(self) -> tuple[str, ...]:
        """The columns that identify a row."""
        return self.result.keys

    @cached_property
    def as_recorded(self) -> "StudyTable":
        """The table that its baseline holds.

        Rows of odds also have the chances of the game's own outcomes and marks. A plan is only
        wording, so its stages stand for it.
        """
        if self.result.kind is Kind.PLAN:
            by_stage = stages.result(require_heist(self.base, "plan"))
            return self.with_result(by_stage, spec=TableSpec(name=self.name))
        if not self.result.kind.is_odds:
            return self
        # Rows name other outcomes only in other games, or where a scene's alarm lets a leg fail.
        alike = not self.systems and "alarm" not in self.parameters
        named = named_chances(self.make_checks(), self.result.row_count, alike=alike)
        cells = {**self.result.cells, **{name: with_gaps(each) for name, each in named.items()}}
        columns = {name: Column(Unit.CHANCE, name) for name in named}
        return self.with_result(self.result.with_cells(cells, columns)) if named else self

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """The table as a plain DataFrame, for users. Our own code reads `result`."""
        return self.result.to_frame()

    @cached_property
    def checks(self) -> Sequence[Challenge]:
        """Each row's check in a sweep, case table or comparison. Otherwise, those analysed."""
        return list(self.make_checks())

    @property
    def settings(self) -> dict[str, Setting]:
        """What is in force on every row. If two share a name, the second is like "stage a.cost"."""
        found: dict[str, Setting] = {}
        for key, setting in self.in_force.items():
            found[f"{key.kind} {key.name}" if key.name in found else key.name] = setting
        return found

    @property
    def rulings(self) -> dict[str, Setting]:
        """The settings that are rulings or conventions."""
        wanted = ("ruling", "convention")
        return {name: each for name, each in self.settings.items() if each.standing in wanted}
