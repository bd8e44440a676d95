"""Edits to a heist that reach several keys, so that its map and its names stay whole."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from stealth_odds.studies import editing
from stealth_odds.studies.sections import KeyPath
from stealth_odds.words import require_names, spelling
from stealth_odds.workbench.draft import Entry, unused_name

_START = "."  # which no stage can be called

Replace = Callable[[str], list[str]]  # from one name in a list to those that take its place


def one_or_list(names: list[str]) -> str | list[str]:
    """Names as a study writes them."""
    return names[0] if len(names) == 1 else names


@dataclass(frozen=True)
class HeistEdits:
    """Each method gives the study's new text."""

    heist: Entry

    @property
    def stages(self) -> list[Entry]:
        """The heist's stages."""
        return self.heist.entries("stages")

    @property
    def members(self) -> list[str]:
        """The names of its crew. There are none if it is a list of ratings."""
        return list(self.heist.table("crew"))

    def onward(self, stage: Entry) -> list[str]:
        """The stages that one leads to."""
        return self._following(stage) if stage.get("next") is None else stage.names("next")

    def lead_to(self, stage: Entry, names: list[str]) -> str:
        """Links a stage to others."""
        return self._with_map(self.heist.draft.text, self._map() | {stage.name: names})

    def add_stage(self, after: Entry | None, values: Mapping[str, Any]) -> str:
        """A new stage, which takes over the ways on from the one before it."""
        name = unused_name("new stage", [each.name for each in self.stages])
        if after is None:
            return self.heist.add("stages", {"name": name, **values})
        path = (*after.path[:-1], after.place + 1)
        text = editing.insert(self.heist.draft.text, path, {"name": name, **values})
        return self._with_map(text, self._map() | {after.name: [name], name: self.onward(after)})

    def is_the_only_way(self, stage: Entry) -> bool:
        """Whether the crew has no other way on, from the start or from some stage."""
        return [spelling(stage.name)] in ([*map(spelling, each)] for each in self._map().values())

    def add_way_round(self, stage: Entry) -> str:
        """Lets a crew go past a stage. Past the last, that takes a new one with no roll."""
        text, ways, onward = self.heist.draft.text, self._map(), self.onward(stage)
        if not onward:
            onward = [unused_name("way out", [each.name for each in self.stages])]
            text = self.heist.add("stages", {"name": onward[0], "check": False})
            ways[onward[0]] = []
        for name, each in ways.items():
            if [*map(spelling, each)] == [spelling(stage.name)]:
                ways[name] = [*each, *onward]
        return self._with_map(text, ways)

    def remove_stage(self, stage: Entry) -> str:
        """Ways that led to the stage lead on to where it did."""
        replace = _replacing(stage.name, self.onward(stage))
        text = stage.removed(self._relinked(replace, self._links()))
        return self._with_map(text, {x: _all(replace, ways) for x, ways in self._map().items()})

    def swap_stages(self, first: Entry) -> str:
        """A stage and the one after it change places, on the map as in the list."""
        second = self.stages[first.place + 1]
        others = {spelling(first.name): [second.name], spelling(second.name): [first.name]}

        def other(name: str) -> list[str]:
            return others.get(spelling(name), [name])

        swapped = {other(name)[0]: _all(other, ways) for name, ways in self._map().items()}
        return self._with_map(editing.swap(self.heist.draft.text, first.path), swapped)

    def rename_stage(self, stage: Entry, typed: str) -> str:
        """Renames a stage, wherever it is named."""
        name = typed.strip()
        require_names([name, *(x.name for x in self.stages if x.path != stage.path)], "stage")
        text = self._relinked(_replacing(stage.name, [name]), self._links())
        return self._with_parameters_renamed(stage.put(("name",), name, text), stage.name, name)

    def rename_member(self, old: str, typed: str) -> str:
        """Renames one of the crew, wherever they are named."""
        name = typed.strip()
        require_names([name, *(each for each in self.members if each != old)], "member")
        text = self._relinked(_replacing(old, [name]), self._stage_crews())
        for key in "crew", "points":
            if self.heist.get(key, old) is not None:
                text = editing.rename(text, (*self.heist.path, key, old), name)
        return self._with_parameters_renamed(text, old, name)

    def remove_member(self, name: str) -> str:
        """A stage that only this member rolled at goes back to the whole crew."""
        text = self._with_parameters_renamed(self.heist.draft.text, name, None)
        for stage, keys in self._stage_crews():
            others = [each for each in stage.names(*keys) if spelling(each) != spelling(name)]
            text = stage.put(keys, others or None, text)
        return self.heist.put(("crew", name), None, self.heist.put(("points", name), None, text))

    def _following(self, stage: Entry) -> list[str]:
        return [each.name for each in self.stages[stage.place + 1 : stage.place + 2]]

    def _map(self) -> dict[str, list[str]]:
        """The ways on from each stage, and from the start."""
        start = self.heist.names("start") or [each.name for each in self.stages[:1]]
        return {_START: start} | {stage.name: self.onward(stage) for stage in self.stages}

    def _with_map(self, text: str, ways: Mapping[str, list[str]]) -> str:
        """An edited text with these ways on. It is left unsaid that a stage leads to the next."""
        edited = HeistEdits(Entry(self.heist.draft.with_text(text), self.heist.path))
        forks = [{*map(spelling, each)} for each in ways.values()]
        now = edited._map()
        if now[_START] != ways[_START]:
            text = edited.heist.put(("start",), one_or_list(ways[_START]) or None, text)
        for stage in edited.stages:
            wanted, following = ways[stage.name], edited._following(stage)
            pair = {spelling(stage.name), *map(spelling, following)}
            is_plain = wanted == following and not (following and any(pair <= x for x in forks))
            if wanted != now[stage.name] or (stage.get("next") is None and not is_plain):
                text = stage.put(("next",), None if is_plain else one_or_list(wanted), text)
        return text

    def _links(self) -> Iterator[tuple[Entry, KeyPath]]:
        """Each key that can name stages."""
        yield self.heist, ("start",)
        for stage in self.stages:
            for keys in ("next",), ("on_pass", "next"), ("on_fail", "next"):
                yield stage, keys

    def _stage_crews(self) -> list[tuple[Entry, KeyPath]]:
        """Each key that names some of the crew."""
        return [
            (stage, ("crew",))
            for stage in self.stages
            if {*map(spelling, stage.names("crew"))} & {*map(spelling, self.members)}
        ]

    def _relinked(self, replace: Replace, links: Iterable[tuple[Entry, KeyPath]]) -> str:
        text = self.heist.draft.text
        for entry, keys in links:
            old = entry.names(*keys)
            new = _all(replace, old)
            if new != old:
                was_a_list = isinstance(entry.get(*keys), list)
                text = entry.put(keys, new if was_a_list else one_or_list(new), text)
        return text

    def _with_parameters_renamed(self, text: str, old: str, new: str | None) -> str:
        """Renames a stage or member in names such as "yard.observers". None removes those."""
        tables = [
            table
            for table in self.heist.draft.whole.entries("tables")
            if spelling(table.get("heist") or table.get("check")) == spelling(self.heist.name)
        ]
        twists = [twist for stage in self.stages for twist in stage.entries("twists")]
        for entry in (self.heist, *self.stages, *twists, *tables):
            things = [("holding", thing) for thing in entry.table("holding")]
            for keys in [("set",), ("vary",), ("per_alert",), *things]:
                text = _renamed_within(text, (*entry.path, *keys), entry.get(*keys), old, new)
            if new and isinstance(name := entry.get("options", "parameter"), str):
                text = entry.put(("options", "parameter"), _with_owner(name, old, new), text)
        return text


def _renamed_within(text: str, path: KeyPath, values: Any, old: str, new: str | None) -> str:
    """TOML reads `yard.observers = 2` as a table within a table, but not if it is in quotes."""
    for key, inner in values.items() if isinstance(values, dict) else ():
        name = f"{key}." if isinstance(inner, dict) else key
        is_theirs = spelling(old) in map(spelling, name.split(".")[:-1])
        if is_theirs and new is None:
            text = editing.remove(text, (*path, key))
            continue
        text = _renamed_within(text, (*path, key), inner, old, new)
        if is_theirs and new:
            text = editing.rename(text, (*path, key), _with_owner(name, old, new).rstrip("."))
    return text


def _with_owner(name: str, old: str, new: str) -> str:
    *owners, last = name.split(".")
    return ".".join([*(new if spelling(x) == spelling(old) else x for x in owners), last])


def _all(replace: Replace, names: list[str]) -> list[str]:
    return list(dict.fromkeys(each for name in names for each in replace(name)))


def _replacing(old: str, new: list[str]) -> Replace:
    return lambda name: new if spelling(name) == spelling(old) else [name]
