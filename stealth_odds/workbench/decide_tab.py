"""The Decide tab: design targets, the smallest fix, and what has changed since opening."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from stealth_odds.baselines.study_diff import StudyDiff
from stealth_odds.checks.system_account import rule_in_words
from stealth_odds.errors import InputError
from stealth_odds.number_text import parse_number
from stealth_odds.studies.targets import read_ends
from stealth_odds.study_tuning.search import StudySearch, missed_targets
from stealth_odds.study_tuning.summary import Tuning
from stealth_odds.text_table import Table
from stealth_odds.words import capital, percent, typed
from stealth_odds.workbench.blocks import (
    Block,
    Verdict,
    cells_of,
    csv_of_cells,
    digits_of,
    verdicts_of,
)
from stealth_odds.workbench.draft import FILE, Draft, Entry, View, parse_without_case_tables
from stealth_odds.workbench.fields import Field, Group, Part, row

_MOST_OFFERS, _MOST_ROWS = 6, 8
_LARGER_STEPS = {"alarm": "1..8", "points": "0..8"}  # for a heist that is far from its target
_NOT_ODDS = ("analysis", "dice", "cases")  # the keys of tables that can have no target here


def form(draft: Draft, view: View) -> list[Part]:
    """The lowest and the highest chance wanted of each heist and table of odds."""
    entries = draft.heists_and_tables
    rows = [_target_row(x) for x in entries if all(x.get(key) is None for key in _NOT_ODDS)]
    note = "How often should the crew get away, or the sneak stay hidden? Leave empty for any."
    if not rows:
        note = "Add a game or a heist, and you can set a target for it here."
    search = Field(("fix",), "Find the smallest fix", "button", view={"fix": "wanted"})
    return [Group("Design targets", [*rows, *[search] * bool(rows)], note=note)]


def answers(draft: Draft, view: View) -> Iterator[Block]:
    """Whether each target is met, a fix if one was asked for, and what has changed."""
    verdicts = [
        Verdict(text=f"{table.title}: {each['text']}", met=each["met"])
        for table in draft.study.tables.values()
        for each in verdicts_of(table, with_figure=True)
    ]
    none = [] if verdicts else ["There is no target yet."]
    yield Block(id="targets", title="Targets", verdicts=verdicts, sentences=none)
    if view.get("fix"):
        yield from _fixes(draft)
    opened = draft.with_text(draft.opened)
    if before := view.get("before"):
        yield from _changes("sent", "What the sender changed", draft.with_text(before), opened)
    yield from _changes("changes", "Since you opened this study", opened, draft)


def _target_row(entry: Entry) -> Group:
    path, ends = (*entry.path, "expect", "hidden"), _typed_ends(entry.get("expect", "hidden"))

    def end_field(end: int, label: str, placeholder: str) -> Field:
        def write(text: str) -> str:
            low, high = (text.strip(" %") if at == end else ends[at] for at in (0, 1))
            wanted = [f"{low or 0}%", f"{high or 100}%"] if low or high else None
            return entry.put(("expect", "hidden"), wanted)

        return Field((*path, end), label, value=ends[end], write=write, placeholder=placeholder)

    lowest, highest = end_field(0, "At least, in %", "0"), end_field(1, "At most, in %", "100")
    return row(lowest, highest, title=entry.title)


def _typed_ends(given: Any) -> list[str]:
    """A target's ends in percent, as they stand in the fields. An end that is no limit is empty."""
    try:
        ends = [typed(100 * each) for each in read_ends("hidden", given, is_chance=True)]
    except InputError:
        pair = given if isinstance(given, list) and len(given) == 2 else ["", ""]
        ends = [str(each).removesuffix("%") for each in pair]
    return ["" if parse_number(x) == limit else x for x, limit in zip(ends, (0, 100), strict=True)]


def _fixes(draft: Draft) -> Iterator[Block]:
    title = "The smallest fix"
    if not missed_targets(draft.study):
        yield Block(
            id="fix", title=title, sentences=["No target is missed, so there is nothing to fix."]
        )
        return
    try:
        tuning = _tuning(draft)
    except InputError as error:
        yield Block(id="fix", title=title, sentences=[str(error.without_advice())])
        return
    if offers := _offers(tuning, _MOST_OFFERS):
        yield Block(id="fix", title=title, offers=offers, notes=["The smallest comes first."])
    else:
        sentences = ["No one or two small changes meet every target. Try a wider target."]
        yield Block(id="fix", title=title, sentences=sentences)
    if draft.study.heists:
        with suppress(InputError):  # as when no heist has a target
            larger = _offers(_tuning(draft, _LARGER_STEPS), _MOST_OFFERS // 2)
            if larger := [each for each in larger if each not in offers]:
                yield Block(id="larger", title="By the alarm and the points alone", offers=larger)


def _tuning(draft: Draft, over: Mapping[str, str] | None = None) -> Tuning:
    return Tuning(StudySearch(FILE, over, text=draft.text, parse=parse_without_case_tables))


def _offers(tuning: Tuning, most: int) -> list[dict[str, str]]:
    return [
        {"words": capital(",\nand ".join(changes)), "gives": gives, "text": text}
        for changes, gives, text in tuning.offers(most)
    ]


def _changes(name: str, title: str, old: Draft, new: Draft) -> Iterator[Block]:
    if old.text == new.text:
        yield Block(id=name, title=title, sentences=["Nothing has changed."])
        return
    try:
        before = old.study.work_out()
    except InputError:
        why = "It had a mistake before, so there is nothing to compare with."
        yield Block(id=name, title=title, sentences=[why])
        return
    diff = StudyDiff(before, new.study, ("then", "now"))
    main = [*_then_and_now(diff), *_new_games(diff)]
    yield Block(id=name, title=title, sentences=[] if main else [diff.summary], labelled=main)
    open_count = len([*diff.overview()])
    for number, (heading, sentences, table) in enumerate(diff.blocks(_MOST_ROWS)):
        part: Literal["open", "folded"] = "open" if number < open_count else "folded"
        block = Block(id=f"{name}-{number}", title=heading, sentences=sentences, part=part)
        if table:
            block["table"], block["csv"] = cells_of(_without_also(table)), csv_of_cells(table)
        yield block


def _then_and_now(diff: StudyDiff) -> Iterator[tuple[str, str]]:
    """The chance in each heist and each other table of one row, if it has moved."""
    for name, new in diff.new.tables.items():
        results = [each.result for each in (diff.old.tables.get(name), new) if each]
        if len(results) == 2 and all(x.kind.is_odds and x.row_count == 1 for x in results):
            then, now = (percent(x.values("hidden")[0], digits_of(new)) for x in results)
            if then != now:
                yield new.title, f"{then} then, and {now} now."


def _new_games(diff: StudyDiff) -> Iterator[tuple[str, str]]:
    """How each game that has been added is rolled, since it has no old rules to differ from."""
    for name, system in diff.new.systems.items():
        if name not in diff.old.systems and (rule := rule_in_words(system)):
            yield f"{system.title} is new", " ".join(rule.sentences)


def _without_also(table: Table) -> Table:
    """The column of every other figure that moved would crowd the page. The CSV keeps it."""
    kept = [at for at, heading in enumerate(table.header) if heading != "also"]
    rows = [[cells[at] for at in kept] for cells in table.rows]
    return replace(table, header=[table.header[at] for at in kept], rows=rows)
