"""What each of a draft's edits would do if it were the only one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from stealth_odds.baselines.baseline import as_stored
from stealth_odds.baselines.blocks import first_rows
from stealth_odds.baselines.changed_rules import ChangedRule, changed_rules
from stealth_odds.baselines.changes import CellChange
from stealth_odds.baselines.mixed_drafts import Difference, MixedDrafts
from stealth_odds.baselines.moves import RowMove, figure_cells
from stealth_odds.baselines.setting_changes import changed_settings
from stealth_odds.errors import InputError
from stealth_odds.studies.study import Study
from stealth_odds.text_table import Cell, Table
from stealth_odds.words import listing, spaced

MOST_EDITS = 20  # each is a study to work out


class LoneEdit(NamedTuple):
    """The old draft with one changed rule, or with a few that only work together."""

    rules: Sequence[ChangedRule]
    study: Study | None  # None if it needs other edits too


class LoneEffect(NamedTuple):
    """What one edit alone does to one table."""

    edit: str  # in words
    move: RowMove | None = None  # the largest, if anything moves
    meets_targets: bool | None = None  # None if the table has none
    is_possible: bool = True  # without other edits


def effects_table(effects: Sequence[LoneEffect]) -> Table | None:
    """The effects on one table for a reader, or None if there are none."""
    has_targets = any(each.meets_targets is not None for each in effects)
    header, rows = ["edit", "change", "largest move", "target"][: 3 + has_targets], []
    for edit, move, meets_targets, is_possible in effects:
        moved, what = Cell("", True), "none" if is_possible else "it needs another edit"
        if move:
            loot = [each for each in move.others if each.column == "loot"]
            moved, what = figure_cells(move.main)[-1], listing(map(_in_words, [move.main, *loot]))
            what += f" for {move.main.row}" if move.main.row else ""
        verdict = {True: "met", False: "missed", None: ""}[meets_targets]
        rows.append([Cell(edit), moved, Cell(what), Cell(verdict)][: len(header)])
    return first_rows(header, rows, len(rows))


def _in_words(change: CellChange) -> str:
    old, new, _ = figure_cells(change)
    return f"{spaced(change.column)} {old.text} to {new.text}"


def lone_edits(old: Study, new: Study, rules: Sequence[ChangedRule]) -> Iterator[LoneEdit]:
    """A draft for each of the `rules`, made from the differences in the text that cause it.

    A difference that changes some other rule, or leaves no valid study, is half of an edit, as
    when a value moves from each stage to the heist. All such halves are made together.
    """
    drafts = MixedDrafts(old, new)
    causes: dict[tuple[ChangedRule, ...], list[Difference]] = {}
    for difference in drafts.differences:
        changed: tuple[ChangedRule, ...] = ()
        with suppress(InputError):
            own = _rules_between(old, drafts.with_only([difference]))
            matches = [[rule for rule in rules if _is_same(each, rule, new)] for each in own]
            if all(matches):
                changed = tuple(rule for rule in rules if any(rule in each for each in matches))
        causes.setdefault(changed, []).append(difference)
    halves = causes.pop((), [])
    for changed, differences in causes.items():
        yield LoneEdit(changed, _valid(drafts, differences))
    explained = {rule for changed in causes for rule in changed}
    if rest := [rule for rule in rules if rule not in explained and not rule.is_a_new_name]:
        yield LoneEdit(rest, _valid(drafts, halves))


def _valid(drafts: MixedDrafts, differences: list[Difference]) -> Study | None:
    try:
        return drafts.with_only(differences)
    except InputError:
        return None


def _rules_between(old: Study, new: Study) -> list[ChangedRule]:
    """The changed rules, found without working out any odds."""
    causes = {
        name: changed_settings(
            as_stored(old.tables[name].in_force), as_stored(table.in_force), table
        )
        for name, table in new.tables.items()
        if name in old.tables
    }
    return changed_rules(old, new, {}, causes)


def _is_same(early: ChangedRule, rule: ChangedRule, new: Study) -> bool:
    """Whether a rule of a mixed draft is one of the new draft, where it may have other names."""
    is_renamed = early.tables.isdisjoint(new.tables)
    is_in_place = is_renamed or not early.tables.isdisjoint(rule.tables)
    return is_in_place and (early.label, early.values) == (rule.label, rule.values)
