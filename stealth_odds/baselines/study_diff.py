"""How one draft of a study differs from another."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.baselines.baseline import Baseline, baseline_of
from stealth_odds.baselines.blocks import ROWS_SHOWN, Block, Findings, first_rows
from stealth_odds.baselines.changed_rules import changed_rules, own_settings
from stealth_odds.baselines.changes import CellChange
from stealth_odds.baselines.drift import Drift, find_drift
from stealth_odds.baselines.edits_alone import MOST_EDITS, LoneEffect, effects_table, lone_edits
from stealth_odds.baselines.moves import Moves, RowMove, moves_table
from stealth_odds.baselines.precision import as_number
from stealth_odds.baselines.renames import renamed, renamed_tables
from stealth_odds.baselines.target_verdicts import verdicts
from stealth_odds.errors import InputError
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import read_targets
from stealth_odds.text_table import Cell, Table
from stealth_odds.words import listing, plural

if TYPE_CHECKING:
    import pandas as pd


class StudyDiff(Findings):
    """Which rules changed between two drafts, what moved, and which targets were won or lost."""

    def __init__(
        self, old: Study, new: Study, names: tuple[str, str] = ("the old draft", "the new draft")
    ) -> None:
        self.old, self.new = old, new
        # Each table that has a new name, by its old one.
        self.renamed = renamed_tables(_only_in(old, new), _only_in(new, old))
        old_tables = {self.renamed.get(name, name): each for name, each in old.tables.items()}
        self._old_tables = old_tables
        self.added = [name for name in new.tables if name not in old_tables]
        self.removed = [name for name in old_tables if name not in new.tables]
        self._renamed_systems = renamed(own_settings(old), own_settings(new))
        drifts = {
            name: _drift(old_tables[name].as_recorded, table.as_recorded, new.systems)
            for name, table in new.tables.items()
            if name in old_tables
        }
        self.drifts = dict(sorted(drifts.items(), key=lambda pair: -pair[1].largest_change))
        self.moves_by_table = {
            name: Moves(new.tables[name].as_recorded, drift) for name, drift in self.drifts.items()
        }
        causes = {name: drift.causes for name, drift in drifts.items()}
        self.changed_rules = changed_rules(old, new, self._renamed_systems, causes)
        self._verdicts = verdicts(old_tables, new.tables)
        self.title = f"{new.title}: what changed"
        self.summary = f"From {names[0]} to {names[1]}: {', '.join(self._counts_in_words())}."

    @property
    def rules(self) -> "pd.DataFrame":
        """A row for each edit to the rules: `where`, `rule`, `old` and `new`."""
        rows = []
        for rule in self.changed_rules:
            stages = f" ({', '.join(rule.stages)})" if len(rule.stages) > 1 else ""
            name, _, old, new = rule.change
            rows.append((", ".join(rule.places) + stages, name, old, new))
        return _frame(rows, ["where", "rule", "old", "new"], dtype=object)

    @property
    def moves(self) -> "pd.DataFrame":
        """Each row that moved: `table`, `row`, `column`, `old`, `new`, `points` and `also`."""
        rows = [
            (
                name,
                move.main.row,
                move.main.column,
                *(_value(move.main.unit, text) for text in (move.main.old, move.main.new)),
                move.main.points,
                move.also,
            )
            for name, moves in self.moves_by_table.items()
            for move in moves.with_stored_rows()
        ]
        return _frame(rows, ["table", "row", "column", "old", "new", "points", "also"])

    @property
    def targets(self) -> "pd.DataFrame":
        """A row for each design target in either draft: `table`, `column` and `verdict`."""
        rows = [(each.table, each.column, each.verdict) for each in self._verdicts]
        return _frame(rows, ["table", "column", "verdict"])

    @property
    def alone(self) -> "pd.DataFrame":
        """Each edit's largest move: `table`, `edit`, `row`, `column`, `points` and `also`."""
        rows = [
            (name, edit, move.main.row, move.main.column, move.main.points, move.also)
            if move
            else (name, edit, None, None, 0.0, "")
            for name, effects in self.lone_effects.items()
            for edit, move, _, is_possible in effects
            if is_possible
        ]
        return _frame(rows, ["table", "edit", "row", "column", "points", "also"])

    def _counts_in_words(self) -> Iterator[str]:
        if self.changed_rules:
            yield f"{plural(len(self.changed_rules), 'rule')} changed"
        if moved := sum(drift.failed for drift in self.drifts.values()):
            yield f"{moved} of {plural(len(self.drifts), 'table')} moved"
        tables = {"added": self.added, "removed": self.removed, "renamed": list(self.renamed)}
        for state, names in tables.items():
            if names:
                yield f"{plural(len(names), 'table')} {state}"
        found = [each.verdict for each in self._verdicts]
        for verdict in "won", "lost", "added", "removed", "still missed":
            if verdict in found:
                yield f"{plural(found.count(verdict), 'design target')} {verdict}"
        if not moved:
            yield "no number moved"

    def overview(self) -> Iterator[Block]:
        """The targets, and the tables and systems that came or went."""
        if notable := [str(each) for each in self._verdicts if each.is_notable]:
            yield Block("Design targets", notable)
        old = {self._renamed_systems.get(name, name): x for name, x in self.old.systems.items()}
        new = self.new.systems
        came_or_went = {
            "Tables added": [self.new.tables[name].title for name in self.added],
            "Tables removed": [self.old.tables[name].title for name in self.removed],
            "Systems added": [new[name].title for name in new if name not in old],
            "Systems removed": [old[name].title for name in old if name not in new],
        }
        if sentences := [
            f"{what}: {listing(names)}." for what, names in came_or_went.items() if names
        ]:
            yield Block("Added and removed", sentences)
        if self.renamed:
            yield Block("Renamed", [f"{old} is now {new}." for old, new in self.renamed.items()])

    def explain(self, name: str) -> list[str]:
        """Sentences on why one table moved, and on what in it could not be matched."""
        drift = self.drifts[name]
        sentences = []
        here = [each for each in self.changed_rules if name in each.tables]
        if labels := dict.fromkeys(each.label for each in here if not each.is_a_new_name):
            sentences.append(f"Changed here: {'; '.join(labels)}.")
        elif drift.changes:
            sentences.append("No rule changed here, so some of the table's cases did.")
        return sentences + drift.mismatches("only in the new draft", "only in the old draft")

    def moves_table(self, name: str, top: int) -> Table | None:
        """One table's `top` largest moves."""
        table = self.new.tables[name].as_recorded

        def headed(change: CellChange) -> CellChange:
            return change._replace(column=table.result.heading(change.column))

        moves = self.moves_by_table[name]
        plain = (
            RowMove(headed(main), list(map(headed, others)))
            for main, others in moves.with_plain_rows()
        )
        return moves_table(plain, top, len(moves))

    @cached_property
    def lone_effects(self) -> dict[str, list[LoneEffect]]:
        """For each table of odds that several edits reach, what each does alone, and then all."""
        rules = [each for each in self.changed_rules if not each.is_a_new_name]
        wanted = [
            name
            for name, drift in self.drifts.items()
            if self.new.tables[name].result.kind.is_odds and not drift.fault
            if sum(name in rule.tables for rule in rules) > 1
        ]
        if not wanted or len(rules) > MOST_EDITS:
            return {}
        edits, effects = list(lone_edits(self.old, self.new, self.changed_rules)), {}
        for name in wanted:
            here = [x for x in edits if any(name in rule.tables for rule in x.rules)]
            if len(here) > 1:
                found = [self._effect(name, "; ".join(map(str, x.rules)), x.study) for x in here]
                found.sort(key=lambda each: -each.move.main.size if each.move else 0)
                effects[name] = [*found, self._effect(name, "all together", self.new)]
        return effects

    def _effect(self, name: str, edit: str, draft: Study | None) -> LoneEffect:
        old, new = self._old_tables[name], self.new.tables[name]
        table = draft and (draft.tables.get(name) or draft.tables.get(old.name))
        with suppress(InputError):  # as when a roll is too large without another edit
            if table:
                drift = _drift(old.as_recorded, table.as_recorded, self.new.systems)
                largest = next(Moves(table.as_recorded, drift).with_plain_rows(), None)
                met = [each.passed for each in read_targets(new.spec.expect, table.result)]
                return LoneEffect(edit, largest, all(met) if met else None)
        return LoneEffect(edit, is_possible=False)

    def blocks(self, top: int = ROWS_SHOWN) -> Iterator[Block]:
        if self.changed_rules:
            rows = [
                [Cell(text) for text in (each.label, *each.values, each.where)]
                for each in self.changed_rules
            ]
            rules = first_rows(["rule", "old", "new", "where"], rows, len(rows))
            yield Block("Rules changed", [], rules)
        yield from self.overview()
        for name, moves in self.moves_by_table.items():
            table = self.new.tables[name]
            if self.drifts[name].failed:
                has_rows = moves and table.result.row_count > 1
                state = f"{plural(moves.row_count, 'row')} changed" if has_rows else "changed"
                heading = f"{table.title}: {state}"
                yield Block(heading, self.explain(name), self.moves_table(name, top))
            if alone := effects_table(self.lone_effects.get(name, [])):
                yield Block(f"{table.title}: each edit alone", [], alone)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(self.summary)}</p>"]
        for heading, sentences, table in self.blocks(ROWS_SHOWN):
            parts.append(f"<p><b>{escape(heading)}</b></p>")
            parts += [f"<p>{escape(sentence)}</p>" for sentence in sentences]
            parts += [table.html()] if table else []
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _frame(rows: Sequence[object], columns: list[str], dtype: type | None = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows), columns=columns, dtype=dtype)


def _only_in(study: Study, other: Study) -> dict[str, Baseline]:
    own = {name: table for name, table in study.tables.items() if name not in other.tables}
    return {name: baseline_of(table) for name, table in own.items()}


def _drift(old: StudyTable, new: StudyTable, systems: Container[str]) -> Drift:
    before, after = baseline_of(old), baseline_of(new)
    drift = find_drift(new, before, after, systems)
    if old.kind != new.kind:
        fault = f"It was a {old.kind} table and is now a {new.kind} table, so no rows match."
    elif set(map(drift.renames.column, old.keys)) != set(new.keys):
        was, now = (listing(each.keys) or "nothing" for each in (old, new))
        fault = f"Its rows went by {was} and now go by {now}, so none of them match."
    else:
        return drift
    return Drift(after, fault, drift.causes)


def _value(unit: Unit, text: str) -> float | str | None:
    """A baseline's cell as a number, where it is a figure."""
    if unit not in (Unit.CHANCE, Unit.AVERAGE, Unit.GAIN) and not unit.is_points:
        return text
    return None if text == "none" else as_number(text)
