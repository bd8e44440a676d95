"""The Dice tab: several formulas, and their distributions together."""

from collections.abc import Iterator
from contextlib import suppress

from stealth_odds.dice.distribution import Distribution
from stealth_odds.dice.notation import DIALECTS, Formula
from stealth_odds.display.palette import series_styles
from stealth_odds.errors import InputError, at
from stealth_odds.studies.dice_table import distributions, side_by_side
from stealth_odds.words import capital, spaced, spelling
from stealth_odds.workbench.blocks import Block, Curve, digits_of, line, table_block
from stealth_odds.workbench.draft import Draft, Entry, View, unused_table_name
from stealth_odds.workbench.fields import (
    Field,
    Group,
    Part,
    button,
    choice_field,
    key_field,
    remove_button,
    row,
)

DIALECT_OPTIONS = [("", "not said"), *((name, name.title()) for name in DIALECTS)]
DIALECT_HELP = "Whose notation it is. A formula that they read in different ways needs this."

_CHANCES = ("exactly", "at_least", "at_most")
_FIRST_FORMULA = "2d6"
_MOST_POINTS = 2_500  # on one line


def form(draft: Draft, view: View) -> list[Part]:
    """The formulas, their dialect and their variables, and which chance to show."""
    entry = _dice_entry(draft)
    formulas, is_a_list = entry.names("dice"), isinstance(entry.get("dice"), list)
    add = button(
        (*entry.path, "dice", "add"),
        "Add a formula",
        lambda: entry.add("dice", "") if is_a_list else entry.put(("dice",), [*formulas, ""]),
        focus=(*entry.path, "dice", len(formulas)),
    )
    chances = [(each, spaced(each)) for each in _CHANCES]
    show = Field(("show",), "Chance of", "choice", _shown(view), options=chances, chooses="show")
    dialect = choice_field(entry, "dialect", "Dialect", DIALECT_OPTIONS, help=DIALECT_HELP)
    names = dict.fromkeys([*_variables(entry), *map(spelling, entry.table("set"))])
    numbers = [key_field(entry, ("set", name), capital(name)) for name in names]
    examples = "Try 2d6+1, 2d20kh1, 4d6dl1, 4dF, d6!, 7d10!>=8, or 2d6+skill."
    return [
        Group(
            "Formulas",
            [*(_formula_row(entry, place) for place in range(len(formulas))), add],
            note=examples,
        ),
        *([Group("Numbers in the formulas", [row(*numbers)])] if numbers else []),
        Group("", [row(show, dialect)]),
    ]


def answers(draft: Draft, view: View) -> Iterator[Block]:
    """A curve for each formula, what each means, and the table."""
    entry = _dice_entry(draft)
    table = entry.draft.study.tables[entry.name]
    with at(table.place):
        found, chance = distributions(table.spec), _shown(view)
    if not found:
        yield Block(id="curve", title="Type a formula to see its chances.")
        return
    result = side_by_side(found, chance)
    values, *columns = result.cells
    stride = result.row_count // _MOST_POINTS + 1
    drawn = result.with_rows(slice(None, None, stride))
    notes = [f"Only one value in every {stride:,} is drawn."] * (stride > 1)
    styles = series_styles(len(found))
    lines = [
        line(name, style, drawn.values(column), chosen=False)
        for name, style, column in zip(found, styles, columns, strict=True)
    ]
    numbers = drawn.values(values)
    curve = Curve(
        title="value",
        labels=list(map(str, numbers)),
        numbers=numbers,
        place=None,
        lines=lines,
        fits_scale=chance == "exactly",
    )
    yield Block(id="curve", title=result.subject.removesuffix("."), curve=curve, notes=notes)
    meanings = [(name, _meaning(each)) for name, each in found.items()]
    yield Block(id="meanings", title="How each formula was read", labelled=meanings)
    yield table_block("table", "The numbers", result, digits_of(table))


def _meaning(found: Distribution) -> str:
    _, _, words = found.meaning.partition(": ")  # which starts with the formula
    return f"{capital(words)} Mean {found.mean:z.2f}, deviation {found.deviation:.2f}."


def _shown(view: View) -> str:
    return view["show"] if view.get("show") in _CHANCES else _CHANCES[0]


def _dice_entry(draft: Draft) -> Entry:
    """The study's first table of dice. If it has none, the one that the first edit will add."""
    for entry in draft.whole.entries("tables"):
        if entry.get("dice") is not None:
            return entry
    new = {"name": unused_table_name(draft, "dice"), "dice": [_FIRST_FORMULA]}
    return draft.pending_table(new)


def _formula_row(entry: Entry, place: int) -> Part:
    keys = ("dice", place) if isinstance(entry.get("dice"), list) else ("dice",)

    def write(text: str) -> str:
        return _with_numbers(
            Entry(entry.draft.with_text(entry.put(keys, text.strip())), entry.path)
        )

    path = (*entry.path, "dice", place)
    formula = key_field(entry, keys, f"Formula {place + 1}", path=path, write=write)
    remove = remove_button(Entry(entry.draft, path), f"formula {place + 1}")
    return row(formula, *[remove] * (len(entry.names("dice")) > 1))


def _with_numbers(entry: Entry) -> str:
    """The text with `set` matching the names in the formulas.

    A new name is set to 1. One that is still 1 goes once no formula has it, so that typing "edge"
    leaves no "e" or "ed" behind.
    """
    text, used = entry.draft.text, _variables(entry)
    for name in used:
        if entry.get("set", name) is None:
            text = entry.put(("set", name), 1, text)
    for name, value in entry.table("set").items():
        if value == 1 and spelling(name) not in used:
            text = entry.put(("set", name), None, text)
    return text


def _variables(entry: Entry) -> list[str]:
    """The names in the formulas that can be read."""
    names: list[str] = []
    for text in entry.names("dice"):
        with suppress(InputError):
            names += Formula(text, entry.get("dialect")).variables
    return list(dict.fromkeys(map(spelling, names)))
