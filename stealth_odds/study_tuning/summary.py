"""What tuning a study found: the changes that fit, the edited text, and both in words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from stealth_odds.analysis.tuning.rule_changes import Reach
from stealth_odds.analysis.tuning.search import Combination
from stealth_odds.analysis.tuning.tune import cost_in_words, skipped_in_words
from stealth_odds.baselines.blocks import ROWS_SHOWN, Block, first_rows
from stealth_odds.baselines.study_diff import StudyDiff
from stealth_odds.errors import InputError
from stealth_odds.study_tuning.instructions import instructions
from stealth_odds.study_tuning.search import Fix, StudySearch, missed_targets
from stealth_odds.text_table import Cell, Table
from stealth_odds.words import listing, plural


class Offer(NamedTuple):
    """Some changes that meet the targets."""

    changes: list[str]  # in words, and last what players would then pay, if anything
    gives: str  # the figure, after them, of the row that misses by most now
    text: str  # the edited study


class Tuning:
    """Runs a search, and holds what it found.

    Attributes:
        fits: Each combination of changes that meets the targets, the smallest first.
        fix: The first that works as an edit, with the edited `text`. None if no edit is offered.
        succeeded: Whether the study, after any fix, meets every target.
    """

    def __init__(self, study: StudySearch) -> None:
        self._study, self._search, self._searched = study, study.search, study.search.run()
        self.fits = self._searched.fits
        self.fix = study.first_fix(self.fits) if self.fits and self.fits[0].changes else None
        self._missed = missed_targets(self.fix.study if self.fix else study.study)
        self.succeeded = not self._missed

    def offers(self, most: int) -> list[Offer]:
        """The smallest of `fits` that work as edits, each ready to be made."""
        offers = []
        for fit in self.fits[:most] if self.fix else ():
            with suppress(InputError):
                text, gives = self._study.first_fix([fit]).text, self._search.text(self._worst, fit)
                words = [each.words_with_old_value for each in fit.changes]
                cost = cost_in_words(self._search, fit)
                offers.append(Offer([*words, *[f"a cost of {cost}"] * bool(cost)], gives, text))
        return offers

    def in_words(self, combination: Combination) -> str:
        """Some changes, each with the value that it replaces, and what players would then pay."""
        words = listing(each.words_with_old_value for each in combination.changes)
        cost = cost_in_words(self._search, combination)
        return (words or str(combination)) + (f", for {cost}" if cost else "")

    def blocks(self, top: int = ROWS_SHOWN) -> Iterator[Block]:
        """What there is to say, in lists of `top` lines. A block may be a heading alone."""
        if self._study.untunable:
            yield Block("These targets cannot be tuned", [f"{x}." for x in self._study.untunable])
        if skipped := skipped_in_words(self._searched.skipped):
            yield Block(skipped, [])
        if self.fix:
            yield from self._about_the_fix(self.fix, top)
        elif self.fits:
            which = " that can be tuned" if self._study.untunable else ""
            yield Block(f"{self._study.study.title} already meets every design target{which}.", [])
        else:
            yield from self._about_the_misses(top)
        if self.fits and self._missed:
            yield Block(f"That leaves {listing(self._missed.values())} missed.", [])

    def text(self, top: int = ROWS_SHOWN) -> str:
        """The blocks for a terminal, and then the lines to edit."""
        paragraphs = [block.text() for block in self.blocks(top)]
        if self.fix:
            path = self._study.path
            paragraphs += [
                f"The edit to make in {path}, whose lines are numbered as they are now:",
                instructions(self._study.text, self.fix.text),
            ]
        return "\n\n".join(paragraphs)

    def _about_the_fix(self, fix: Fix, top: int) -> Iterator[Block]:
        best, is_ours = fix.combination, self._search.suggested
        heading = f"The smallest change that meets the targets: {self.in_words(best)}"
        only_circumstances = is_ours and best.reach >= Reach.CIRCUMSTANCE
        remarks = ["No small change to the rules alone does it."] * only_circumstances
        yield Block(heading, remarks, self._goals_table(best, top))
        others: dict[str, list[Combination]] = {}
        for fit in self.fits:
            if fit is not best:
                is_apart = is_ours and fit.reach >= Reach.CIRCUMSTANCE
                heading = "Circumstances that fit" if is_apart else "Other changes that fit"
                others.setdefault(heading, []).append(fit)
        for heading, fits in others.items():
            yield Block(heading, [], self._fits_table(fits, top))
        # An edit reaches tables with no target too, through their system or their heist.
        drifts = StudyDiff(self._study.study, fix.study).drifts
        tables = [each for name, each in fix.study.tables.items() if drifts[name].failed]
        if moved := [each.title for each in tables if not each.targets]:
            noun = "table" if len(moved) == 1 else "tables"
            yield Block(f"The smallest change also moves the {noun} {listing(moved)}.", [])

    def _about_the_misses(self, top: int) -> Iterator[Block]:
        for miss in self._searched.nearest:
            table = self._goals_table(miss, top, only_missed=True)
            yield Block(f"A near miss: {self.in_words(miss)}", [], table)
        tried = plural(self._searched.tried, "combination")
        advice = "Widen a target, or try more with --over NAME=VALUES or --most-changes N."
        yield Block(f"Nothing meets every target, out of {tried}. {advice}", [])

    @cached_property
    def _worst(self) -> int:
        """The goal that is missed by most now."""
        goals, now = self._search.goals, self._searched.now.chances
        return max(range(len(goals)), key=lambda at: float(goals[at].distance_outside(now[at])))

    def _fits_table(self, fits: Sequence[Combination], top: int) -> Table | None:
        """Each fit, with what it gives for the row that misses its target by most now."""
        goals, worst = self._search.goals, self._worst
        rows = [
            [Cell(self.in_words(fit)), Cell(self._search.text(worst, fit), True)]
            for fit in fits[:top]
        ]
        return first_rows(["change", goals[worst].name], rows, len(fits))

    def _goals_table(self, after: Combination, top: int, only_missed: bool = False) -> Table | None:
        """Each goal's chance before and after, those that are missed now first."""
        goals, now = self._search.goals, self._searched.now

        def misses(index: int, combination: Combination) -> bool:
            return bool(goals[index].distance_outside(combination.chances[index]))

        found = [at for at in range(len(goals)) if not only_missed or misses(at, after)]
        found.sort(key=lambda at: not misses(at, now))
        rows = [
            [Cell(goals[at].name), Cell(goals[at].wanted)]
            + [Cell(self._search.text(at, each), True) for each in (now, after)]
            for at in found[:top]
        ]
        return first_rows(["row", "target", "now", "after"], rows, len(found))
