"""The Tables tab: any of the study's tables."""

from collections.abc import Iterator

from stealth_odds.report.formats.prose import prose_lines
from stealth_odds.words import listing
from stealth_odds.workbench.blocks import Block, digits_of, table_block, verdicts_of
from stealth_odds.workbench.draft import Draft, Entry, View
from stealth_odds.workbench.fields import Field, Group, Part, as_text, button, key_field

_KEYS = {
    "vary": "What varies",
    "set": "What is fixed",
    "scene": "The party and its route",
    "compare": "What is compared",
    "options": "Options of the analysis",
}


def form(draft: Draft, view: View) -> list[Part]:
    """Which table, and the study's title."""
    title = Group("The study", [key_field(draft.whole, "title", "Title of the study", as_text)])
    if (entry := _chosen(draft, view)) is None:
        return [title]
    titles = [(each.name, each.title) for each in _entries(draft)]
    parts = [Field(("table",), "Table", "choice", entry.name, options=titles, chooses="table")]
    if entry.path[0] == "tables":
        parts += [key_field(entry, key, label) for key, label in _KEYS.items() if entry.get(key)]
        parts.append(button((*entry.path, "remove"), "Remove this table", entry.removed))
    note = "To add a table, write its [[tables]] in the study's text."
    return [Group("", parts, note=note), title]


def answers(draft: Draft, view: View) -> Iterator[Block]:
    """The table that was picked."""
    tables, entry = draft.study.tables, _chosen(draft, view)
    assert entry  # a study with no table is refused
    if entry.name not in tables:
        why = (
            f"Its cases are in {listing(entry.names('cases'))}, which a web page cannot open. Save "
            "the study beside that file, and use the stealth-odds command."
        )
        yield Block(id="table", title=entry.title, sentences=[why])
        return
    table = tables[entry.name]
    block = table_block("table", table.title, table.result, digits_of(table))
    block["sentences"] = prose_lines(table.spec.prose) + list(filter(None, [table.result.subject]))
    block["verdicts"] = verdicts_of(table)
    yield block


def _entries(draft: Draft) -> list[Entry]:
    return draft.whole.entries("tables") + draft.whole.entries("heists")


def _chosen(draft: Draft, view: View) -> Entry | None:
    entries = _entries(draft)
    return next((x for x in entries if x.name == view.get("table")), next(iter(entries), None))
