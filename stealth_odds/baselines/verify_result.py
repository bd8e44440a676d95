"""What `verify` found, written for a terminal or for a pull request."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from stealth_odds.baselines.baseline import FORMAT
from stealth_odds.baselines.blocks import Block, Findings, first_rows
from stealth_odds.baselines.changed_rules import across_stages, with_its_check
from stealth_odds.baselines.drift import MISSING, Drift
from stealth_odds.baselines.moves import Moves, moves_table, rounded
from stealth_odds.baselines.row_names import row_name
from stealth_odds.baselines.setting_changes import SettingChange
from stealth_odds.baselines.study_goals import why_untunable
from stealth_odds.studies.csv_format import cell_text
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import Target
from stealth_odds.text_table import Cell
from stealth_odds.words import listing, plural


@dataclass
class VerifyResult(Findings):
    """How a study compares with its baselines and its design targets."""

    path: Path
    study: Study
    drifts: Mapping[str, Drift]  # by table
    unused: Mapping[Path, bool]  # each baseline that no table uses, and whether it still exists
    updated: bool  # whether --update was given

    def __post_init__(self) -> None:
        self._changed_count = sum(drift.failed for drift in self.drifts.values())
        targets = [(table, each) for table in self.study.tables.values() for each in table.targets]
        self._failed_targets = [(table, each) for table, each in targets if not each.passed]
        self.title, self.summary = self.study.title, self._summary()

    @property
    def passed(self) -> bool:
        """Whether the baselines now hold, and every target is met."""
        baselines_hold = self.updated or not (self._changed_count or self.unused)
        return baselines_hold and not self._failed_targets

    def _summary(self) -> str:
        checked = f"{self.path}: {plural(len(self.drifts), 'table')} checked"
        if self.updated:
            count = sum(drift.needs_writing for drift in self.drifts.values())
            sentences = [f"{checked}, {plural(count, 'baseline')} written."]
        else:
            sentences = [f"{checked}, {self._changed_count or 'none'} changed."]
            if self.unused:
                sentences.append(f"{plural(len(self.unused), 'baseline')} unused.")
            if self._changed_count or self.unused:
                sentences.append("If that is intended, run verify again with --update.")
        if failed := self._failed_targets:
            sentences.append(f"{plural(len(failed), 'design target')} missed.")
            if any(why_untunable(table, target) is None for table, target in failed):
                command = f"stealth-odds tune {shlex.quote(str(self.path))}"
                sentences.append(f"To look for a fix, run: {command}")
        return " ".join(sentences)

    def blocks(self, top: int) -> Iterator[Block]:
        for name in sorted(self.drifts, key=lambda name: -self.drifts[name].largest_change):
            if self.drifts[name].failed or self.drifts[name].causes:
                yield self._drift_block(name, self.drifts[name], top)
        yield from self._older_format_blocks()
        for file, still_exists in self.unused.items():
            sentence = "No table has this name."
            if self.updated and still_exists:
                sentence += " It is not ours to delete, and verify will fail until you move it."
            yield Block(f"{file.name}: {'unused' if still_exists else 'removed'}", [sentence])
        for table, target in self._failed_targets:
            yield _target_block(table, target, top)

    def _drift_block(self, name: str, drift: Drift, top: int) -> Block:
        if self.updated and drift.fault == MISSING:
            return Block(f"{name}: baseline written", [])
        table = self.study.tables[name].as_recorded
        moves, renames = Moves(table, drift), drift.renames.changes
        causes = [
            # A change at one stage has that stage in its name.
            f"{rule.change}{rule.at_its_stages if len(rule.stages) > 1 else ''}"
            for rule in across_stages(table, _causes(table, drift))
        ]
        sentences = [f"The {rename}." for rename in renames]
        if drift.failed:
            state = f"{plural(moves.row_count, 'row')} changed" if moves else "changed"
            sentences += [f"Cause: {cause}." for cause in causes]
            sentences += drift.mismatches("not in the baseline", "only in the baseline")
        else:
            state = "no recorded number moved" if drift.partly_compared else "no number moved"
            sentences += [f"The {cause}." for cause in causes]
        if drift.changes and not causes:
            sentences.append("No setting changed, so a case, a rule's code or the baseline did.")
        if self.updated:
            state += ", baseline written"
        largest = moves_table(moves.with_stored_rows(), top, len(moves))
        return Block(f"{name}: {state}", sentences, largest)

    def _older_format_blocks(self) -> Iterator[Block]:
        if self.updated:
            names = [name for name, each in self.drifts.items() if each.stored_format < FORMAT]
            state, sentences = f"rewritten in format {FORMAT}", []
        else:
            names = [name for name, each in self.drifts.items() if each.partly_compared]
            state = "recorded in an older format"
            sentences = [
                "That format lacks some of today's cells, such as marks and named outcomes, so "
                "those were not compared. Run verify with --update to record them."
            ]
        if names:
            yield Block(f"{listing(names)}: {state}", sentences)


def _causes(table: StudyTable, drift: Drift) -> Iterable[SettingChange]:
    """A change to a game's keys is at each stage that uses the game, and is named after none."""
    return dict.fromkeys(
        with_its_check(table, cause)[1] if cause.standing == "system" else cause
        for cause in drift.causes
        if cause not in drift.renames.changes
    )


def _target_block(table: StudyTable, target: Target, top: int) -> Block:
    """Why a target fails, with the rows that are furthest outside it."""
    heading = f"{table.name}: design target missed"
    if target.why_untested:
        sentence = f"The target is {target}, but {target.why_untested}."
        return Block(heading, list(filter(None, [sentence, table.result.summary])))
    result, unit = table.result, table.result.unit(target.column)
    values, keys = result.values(target.column), [result.values(key) for key in table.keys]
    if not table.keys and len(values) == 1:  # its one row has no name to give
        found = rounded(unit, cell_text(values[0]))
        return Block(heading, [f"The target is {target}, and it is {found}."])
    missed = sorted(target.missed, key=target.distance_outside, reverse=True)
    rows = [
        [
            Cell(row_name(table, [cell_text(column[position]) for column in keys], position)),
            Cell(rounded(unit, cell_text(values[position])), figure=True),
        ]
        for position in missed[:top]
    ]
    sentence = f"The target is {target}, missed on {len(missed):,} of {plural(len(values), 'row')}."
    return Block(heading, [sentence], first_rows(["row", target.column], rows, len(missed)))
