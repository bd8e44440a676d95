"""Answers the workbench's script. Each request is JSON, and gets any number of replies."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from stealth_odds import limits
from stealth_odds.errors import CANNOT_COMPUTE, InputError
from stealth_odds.progress import reporting_to
from stealth_odds.systems import CATALOG
from stealth_odds.workbench import (
    decide_tab,
    dice_tab,
    game_answers,
    game_form,
    heist_answers,
    heist_form,
    tables_tab,
)
from stealth_odds.workbench.blocks import Block
from stealth_odds.workbench.draft import Draft, View
from stealth_odds.workbench.fields import Part, fields_in, id_of
from stealth_odds.workbench.links import Link, fragment_of, read_fragment, require_small
from stealth_odds.workbench.mistakes import Mistake, locate, unreadable
from stealth_odds.workbench.starts import EXAMPLE, starts

Reply = dict[str, Any]


class Tab(NamedTuple):
    """One of a visitor's jobs."""

    form: Callable[[Draft, View], list[Part]]
    answers: Callable[[Draft, View], Iterator[Block]]


TABS = {
    "dice": Tab(dice_tab.form, dice_tab.answers),
    "game": Tab(game_form.form, game_answers.answers),
    "heist": Tab(heist_form.form, heist_answers.answers),
    "decide": Tab(decide_tab.form, decide_tab.answers),
    "tables": Tab(tables_tab.form, tables_tab.answers),
}

# In each tab, the key of the view that picks an entry of the study.
_PICKERS = {"heist": "heist", "game": "game", "dice": "", "decide": "", "tables": "table"}


class Session:
    """One page's Python. It keeps the latest draft only to save reading it twice."""

    def __init__(self) -> None:
        self._draft = Draft("", CATALOG)
        self._last_good: dict[str, Any] = {}

    def answer(self, request: str, send: Callable[[str], object]) -> None:
        """Sends each reply as soon as it is ready, with news of progress in between."""

        def report(label: str, done: int, total: int) -> None:
            send(json.dumps({"progress": {"label": label, "share": done / total}}))

        with reporting_to(report):
            for reply in self.replies(**json.loads(request)):
                send(json.dumps(reply, allow_nan=False))

    def replies(self, ask: str, **given: Any) -> Iterator[Reply]:
        """The replies to one request. `ask` names the method that takes the rest."""
        methods: dict[str, Callable[..., Iterator[Reply]]] = {
            "show": self._show,
            "edit": self._edit,
            "link": self._link,
            "open link": self._open_link,
            "open file": self._open_file,
        }
        try:
            yield from methods[ask](**given)
        except CANNOT_COMPUTE as error:
            yield {"refused": str(_in_words(error))}

    def _show(self, text: str, opened: str, view: View) -> Iterator[Reply]:
        """The tab's form, and then its answers or what is wrong."""
        draft = self._draft_of(text, opened)
        try:
            tab = view.get("tab") or _first_tab(draft)
            form = [part.as_json() for part in TABS[tab].form(draft, view)]
        except CANNOT_COMPUTE as error:
            yield {"form": None}
            yield {"mistake": self._explained(unreadable(_in_words(error), text), view)}
            return
        yield {"form": form, "tab": tab, "title": draft.whole.title}
        try:
            for block in TABS[tab].answers(draft, view):
                self._last_good = draft.given
                yield {"block": block}
        except (*CANNOT_COMPUTE, MemoryError) as error:
            own = _in_words(error)
            mistake = unreadable(own, text)
            with suppress(*CANNOT_COMPUTE):  # as when the text is nested too deeply to edit
                mistake = locate(own, draft, self._last_good)
            yield {"mistake": self._explained(mistake, view)}

    def _edit(self, text: str, view: View, id: str, value: Any) -> Iterator[Reply]:
        """The text after one field is used."""
        draft = self._draft_of(text, self._draft.opened)
        for field in fields_in(TABS[view.get("tab") or _first_tab(draft)].form(draft, view)):
            if field.write and id_of(field.path) == id:
                yield {"text": field.write(value)}
                return
        raise InputError("That part of the study had gone, so your last change was not made.")

    def _link(self, text: str, tab: str, before: str = "") -> Iterator[Reply]:
        link = Link(study=text, tab=tab, before="" if before == text else before)
        yield {"fragment": fragment_of(link)}

    def _open_link(self, fragment: str) -> Iterator[Reply]:
        link = read_fragment(fragment)
        yield {
            "text": link.study,
            "tab": link.tab if link.tab in TABS else "",
            "before": link.before,
        }

    def _open_file(self, contents: list[int]) -> Iterator[Reply]:
        """The script reads no more than `first_screens` says, and one byte."""
        if len(contents) > limits.WORKBENCH_CHARACTERS:
            raise InputError(
                f"This file is too long: the limit is {limits.WORKBENCH_CHARACTERS:,} bytes."
            )
        try:
            yield {"text": bytes(contents).decode("utf-8-sig"), "tab": ""}
        except UnicodeDecodeError:
            raise InputError(
                "This is not a study. A study is a .toml file of UTF-8 text."
            ) from None

    def _draft_of(self, text: str, opened: str) -> Draft:
        require_small(text)
        if opened != self._draft.opened:  # another study, whose games and mistakes are its own
            self._draft, self._last_good = Draft(text, CATALOG, opened), {}
        self._draft = self._draft.with_text(text)
        return self._draft

    def _explained(self, mistake: Mistake, view: View) -> Reply:
        """A mistake, with the field that shows its key and the view that has that field."""
        reply = {"message": mistake.message, "where": mistake.where, "line": mistake.line}
        if not mistake.path:
            return reply
        wanted, top = id_of(mistake.path), self._draft.whole.get(*mistake.path[:2], "name")
        views = [view, *({**view, "tab": tab, key: str(top)} for tab, key in _PICKERS.items())]
        for each in (each for each in views if each.get("tab")):
            with suppress(*CANNOT_COMPUTE):
                if field := _field_showing(wanted, TABS[each["tab"]].form(self._draft, each)):
                    return reply | {"field": field, "view": each}
        return reply


def first_screens() -> Reply:
    """What the page needs before Python has loaded: the example's replies, and the starts."""
    session = Session()
    screens = {
        tab: list(session.replies("show", text=EXAMPLE, opened=EXAMPLE, view={"tab": tab}))
        for tab in ("", *TABS)
    }
    return {
        "example": EXAMPLE,
        "screens": screens,
        "starts": starts(),
        "mostBytes": limits.WORKBENCH_CHARACTERS,
    }


def _field_showing(key: str, form: list[Part]) -> str:
    """The narrowest field that holds a key or, for a whole entry, the first within it."""
    ids = {id_of(each.key or each.path): id_of(each.path) for each in fields_in(form)}
    around = sorted((x for x in ids if f"{key}/".startswith(f"{x}/")), reverse=True)
    return next((ids[x] for x in [*around, *(x for x in ids if x.startswith(f"{key}/"))]), "")


def _first_tab(draft: Draft) -> str:
    """The tab that shows what a study is mostly about."""
    tables = draft.whole.entries("tables")
    if draft.whole.entries("heists"):
        return "heist"
    if draft.whole.entries("systems") or any(each.get("check") for each in tables):
        return "game"
    return "dice" if any(each.get("dice") for each in tables) else "tables"


def _in_words(error: Exception) -> InputError:
    if isinstance(error, MemoryError):
        return InputError("This needs more memory than a browser gives. Use the command line.")
    return error if isinstance(error, InputError) else InputError(f"This cannot be used: {error}")
