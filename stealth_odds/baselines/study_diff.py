"""How one draft of a study differs from another."""

from collections.abc import Container, Iterator, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from stealth_odds.analysis.results.columns import Unit
from stealth_odds.baselines.baseline import Baseline, baseline_of
from stealth_odds.baselines.blocks import ROWS_SHOWN, Block, Findings, first_rows
from stealth_odds.baselines.changed_rules import changed_rules, own_settings, with_its_check
from stealth_odds.baselines.drift import Drift, find_drift
from stealth_odds.baselines.moves import count_rows, moves_of, moves_table, rounded
from stealth_odds.baselines.precision import as_number
from stealth_odds.baselines.renames import renamed, renamed_tables
from stealth_odds.studies.study import Study
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.targets import Target
from stealth_odds.text_table import Cell
from stealth_odds.words import listing, plural

if TYPE_CHECKING:
    import pandas as pd

_NOT_FIXED = "(not set)"


class TargetVerdict(NamedTuple):
    """One design target in the two drafts. It is None in a draft that lacks it."""

    table: str
    column: str
    old: Target | None
    new: Target | None

    @property
    def verdict(self) -> str:
        """One of won, lost, still met, still missed, added and removed."""
        if self.old is None or self.new is None:
            return "added" if self.old is None else "removed"
        if self.old.passed == self.new.passed:
            return "still met" if self.new.passed else "still missed"
        return "won" if self.new.passed else "lost"


class StudyDiff(Findings):
    """Which rules changed between two drafts, what moved, and which targets were won or lost."""

    def __init__(
        self, old: Study, new: Study, names: tuple[str, str] = ("the old draft", "the new draft")
    ) -> None:
        self.old, self.new = old, new
        # Each table that has a new name, by its old one.
        self.renamed = renamed_tables(_only_in(old, new), _only_in(new, old))
        old_tables = {self.renamed.get(name, name): each for name, each in old.tables.items()}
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
            name: moves_of(new.tables[name].as_recorded, drift)
            for name, drift in self.drifts.items()
        }
        self._changed_rules = changed_rules(old, new, self._renamed_systems, self.drifts)
        self._verdicts = _verdicts(old_tables, new.tables)
        self.title = f"{new.title}: what changed"
        self.summary = f"From {names[0]} to {names[1]}: {', '.join(self._counts_in_words())}."

    @property
    def rules(self) -> "pd.DataFrame":
        """A row for each setting that changed: `where`, `rule`, `old` and `new`."""
        changes = self._changed_rules.items()
        rows = [(", ".join(where), each.name, each.old, each.new) for each, where in changes]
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
            for move in moves
        ]
        return _frame(rows, ["table", "row", "column", "old", "new", "points", "also"])

    @property
    def targets(self) -> "pd.DataFrame":
        """A row for each design target in either draft: `table`, `column` and `verdict`."""
        rows = [(each.table, each.column, each.verdict) for each in self._verdicts]
        return _frame(rows, ["table", "column", "verdict"])

    def _counts_in_words(self) -> Iterator[str]:
        if self._changed_rules:
            yield f"{plural(len(self._changed_rules), 'rule')} changed"
        if moved := sum(drift.failed for drift in self.drifts.values()):
            yield f"{moved} of {plural(len(self.drifts), 'table')} moved"
        tables = {"added": self.added, "removed": self.removed, "renamed": list(self.renamed)}
        for state, names in tables.items():
            if names:
                yield f"{plural(len(names), 'table')} {state}"
        verdicts = [each.verdict for each in self._verdicts]
        for verdict in "won", "lost", "added", "removed", "still missed":
            if verdict in verdicts:
                yield f"{plural(verdicts.count(verdict), 'design target')} {verdict}"
        if not moved:
            yield "no number moved"

    def overview(self) -> Iterator[Block]:
        """The rules, the targets, and the tables and systems that came or went."""
        if self._changed_rules:
            rows = [
                [each.name, each.old or _NOT_FIXED, each.new or _NOT_FIXED, listing(where)]
                for each, where in self._changed_rules.items()
            ]
            yield _block("Rules changed", ["rule", "old", "new", "where"], rows)
        notable = [
            x for x in self._verdicts if x.verdict != "still met" or str(x.old) != str(x.new)
        ]
        if notable:
            header = ["verdict", "table", "target", "old", "new"]
            yield _block("Design targets", header, list(map(_verdict_row, notable)))
        old = [self._renamed_systems.get(name, name) for name in self.old.systems]
        new = self.new.systems
        came_or_went = {
            "Tables added": self.added,
            "Tables removed": self.removed,
            "Systems added": [name for name in new if name not in old],
            "Systems removed": [name for name in old if name not in new],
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
        if drift.causes:
            table = self.new.tables[name]
            rules = dict.fromkeys(with_its_check(table, each)[1].name for each in drift.causes)
            sentences.append(f"Changed here: {listing(rules)}.")
        elif drift.changes:
            sentences.append("No rule changed here, so some of the table's cases did.")
        return sentences + drift.mismatches("only in the new draft", "only in the old draft")

    def blocks(self, top: int) -> Iterator[Block]:
        yield from self.overview()
        for name, moves in self.moves_by_table.items():
            if self.drifts[name].failed:
                state = f"{plural(count_rows(moves), 'row')} changed" if moves else "changed"
                yield Block(f"{name}: {state}", self.explain(name), moves_table(moves, top))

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


def _verdicts(*drafts: Mapping[str, StudyTable]) -> list[TargetVerdict]:
    """Every design target in the old draft's tables or the new one's."""
    old, new = (
        {(name, each.column): each for name, table in tables.items() for each in table.targets}
        for tables in drafts
    )
    return [TargetVerdict(*key, old.get(key), new.get(key)) for key in new | old]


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


def _block(heading: str, header: list[str], rows: list[list[str]]) -> Block:
    return Block(heading, [], first_rows(header, [list(map(Cell, row)) for row in rows], len(rows)))


def _verdict_row(each: TargetVerdict) -> list[str]:
    ranges = dict.fromkeys(str(target) for target in (each.new, each.old) if target is not None)
    return [each.verdict, each.table, ", was ".join(ranges), _state(each.old), _state(each.new)]


def _state(target: Target | None) -> str:
    if target is None:
        return "no target"
    if target.passed:
        return "met"
    if len(target.values) == 1 and (value := target.values[0]) is not None:
        unit = Unit.CHANCE if target.is_chance else Unit.NUMBER
        return f"missed, at {rounded(unit, str(float(value)))}"
    missed = f"missed on {len(target.missed):,} of {plural(len(target.values), 'row')}"
    return target.why_untested or missed
