"""The card for one stage of a heist."""

from collections.abc import Iterator, Mapping
from functools import partial

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.studies.check_builder import dotted_items
from stealth_odds.words import listing, spaced, spelling
from stealth_odds.workbench.draft import Draft, Entry, unused_name
from stealth_odds.workbench.encounter import middle_rating
from stealth_odds.workbench.fields import (
    Field,
    Group,
    Options,
    Part,
    Settings,
    as_names,
    as_text,
    as_value,
    button,
    choice_field,
    key_field,
    names_field,
    remove_button,
    row,
    setting_fields,
    shown,
)
from stealth_odds.workbench.game_form import game_of
from stealth_odds.workbench.heist_edits import HeistEdits, one_or_list

# Choosing "no roll" hides these keys' fields, so it must take the keys out of the stage too.
_OF_A_ROLL = ("set", "crew", "must_pass", "on_fail", "twists")


def check_options(draft: Draft) -> Options:
    """Every check that a stage can have, the study's own first."""
    own = [spelling(f"{each.name}.sneak") for each in draft.whole.entries("systems")]
    checks = sorted(draft.games.checks.items(), key=lambda named: spelling(named[0]) not in own)
    games = {system.check: system.title for system in draft.games.systems.values()}
    return [(name, games.get(kind) or kind.full_title()) for name, kind in checks]


def kind_named(draft: Draft, name: object) -> type[Challenge] | None:
    """The kind of check with this name, if there is one."""
    return {spelling(key): kind for key, kind in draft.games.checks.items()}.get(spelling(name))


def usual_rating(draft: Draft, check: object) -> int:
    """The middle tier's rating in a check's game."""
    system = draft.games.systems.get(game_of(draft, check))
    return middle_rating(system) if system else 0


def one_usual_guard(draft: Draft, check: object) -> dict[str, int]:
    """What a new stage sets: a guard of the middle tier, if its check has guards with ratings."""
    kind = kind_named(draft, check)
    guards = kind.declared_as(Role.OBSERVERS) if kind else None
    return {guards.name: usual_rating(draft, check)} if guards and guards.low < guards.high else {}


def add_stage_button(edits: HeistEdits, after: Entry | None, label: str) -> Field:
    """A button for a new stage, which starts with one guard of the middle tier."""
    heist = edits.heist
    guard = one_usual_guard(heist.draft, heist.get("check"))
    is_needed = any(heist.get("set", name) is None for name in guard)
    values = {"set": guard} if is_needed else {}
    new = (*heist.path, "stages", after.place + 1 if after else 0, "name")
    path = (*(after or heist).path, label)
    return button(path, label, lambda: edits.add_stage(after, values), focus=new)


def stage_card(edits: HeistEdits, stage: Entry) -> Group:
    """A stage's fields, with the commonest first."""
    heist, has_roll = edits.heist, stage.get("check") is not False
    kind = kind_named(heist.draft, stage.get("check") or heist.get("check")) if has_roll else None
    name = key_field(
        stage, "name", "Name", kind="name", write=lambda x: edits.rename_stage(stage, x)
    )
    parts: list[Part] = [name]
    settings, more = _settings(heist, stage, kind.declared if kind else {})
    parts += [*settings, *_who_rolls(edits, stage) * has_roll]
    if later := [each.name for each in edits.stages[stage.place + 1 :]]:
        parts.append(
            names_field(
                stage,
                "next",
                "Leads to",
                edits.onward(stage),
                later,
                "With none, the crew is away.",
                lambda names: edits.lead_to(stage, names),
            )
        )
    parts += [
        *_lock(edits, stage),
        _rewards(stage, "on_pass", "On a pass"),
        Group("More about this stage", [*_rarer_fields(edits, stage, has_roll), *more], "folded"),
        row(*_buttons(edits, stage)),
    ]
    return Group(f"{stage.place + 1}. {stage.name}", parts, "folded", _summary(edits, stage, kind))


def _settings(heist: Entry, stage: Entry, declared: Mapping[str, Parameter]) -> Settings:
    has_crew = stage.get("crew") is not False and bool(stage.get("crew") or heist.get("crew"))
    unused = [x for x, each in declared.items() if has_crew and each.role is Role.SNEAK]
    unused = [name for name in unused if stage.get("set", name) is None]
    always = [
        name
        for name, each in declared.items()
        if each.required or each.role in (Role.OBSERVERS, Role.SNEAK_MODIFIER)
    ]
    return setting_fields(stage, declared, always, heist.table("set"), unused)


def _who_rolls(edits: HeistEdits, stage: Entry) -> list[Part]:
    given, members = stage.get("crew"), edits.members
    are_names = isinstance(given, str | list) and all(type(x) is str for x in given)
    if given is not None and not (members and are_names):
        return [key_field(stage, "crew", "Who rolls")]
    if len(members) < 2:
        return []
    now = stage.names("crew") or members

    def write(names: list[str]) -> str:
        return stage.put(("crew",), names if 0 < len(names) < len(members) else None)

    return [names_field(stage, "crew", "Who rolls", now, members, "", write)]


def _lock(edits: HeistEdits, stage: Entry) -> Iterator[Part]:
    yield row(
        key_field(stage, "needs", "Things needed", as_names, placeholder="none"),
        key_field(stage, "cost", "Cost in points", placeholder="0"),
        title="To enter",
    )
    if (stage.get("needs") or stage.get("cost")) and edits.is_the_only_way(stage):
        yield button(
            (*stage.path, "round"), "Add a way round it", lambda: edits.add_way_round(stage)
        )


def _rewards(stage: Entry, key: str, title: str) -> Group:
    return row(
        key_field(stage, (key, "loot"), "Loot value", placeholder="0"),
        key_field(stage, (key, "gain"), "Things gained", as_names, placeholder="none"),
        key_field(stage, (key, "lose"), "Things lost", as_names, placeholder="none"),
        title=title,
    )


def _rarer_fields(edits: HeistEdits, stage: Entry, has_roll: bool) -> Iterator[Part]:
    checks = [("", "as in the heist"), *check_options(stage.draft), ("false", "no roll")]

    def write_check(name: str) -> str:
        text = stage.put(("check",), as_value(name))
        for key in _OF_A_ROLL if name == "false" else ():
            text = stage.put((key,), None, text)
        return text

    yield choice_field(stage, "check", "What is rolled", checks, write=write_check)
    if not has_roll:
        return
    help = "With 0, the crew rolls once and goes on, even after a failure."
    yield key_field(stage, "must_pass", "Passes needed", placeholder="0", help=help)
    yield _rewards(stage, "on_fail", "On a failure")
    if later := [each.name for each in edits.stages[stage.place + 1 :]]:
        keys = "on_fail", "next"
        yield names_field(
            stage,
            keys,
            "A failure leads to",
            stage.names(*keys),
            later,
            "With none, the usual way.",
            lambda names: stage.put(keys, one_or_list(names) if names else None),
        )
    twists = stage.entries("twists")
    yield from map(_twist, twists)
    name = unused_name("twist", [each.name for each in twists])
    new = {"name": name, "chance": "20%", "skip": True}
    yield button((*stage.path, "twists", "add"), "Add a twist", lambda: stage.add("twists", new))


def _twist(twist: Entry) -> Group:
    def write_effect(text: str) -> str:
        with_skip = twist.put(("skip",), None if text.strip() else True)
        return twist.put(("set",), as_value(text), with_skip)

    effect = key_field(twist, "set", "What changes", write=write_effect, placeholder="no roll")
    return Group(
        f"Twist {twist.place + 1}",
        [
            row(
                key_field(twist, "name", "What happens", as_text),
                key_field(twist, "chance", "How often"),
                remove_button(twist, f"twist {twist.place + 1}"),
            ),
            effect,
        ],
        note="Leave the change empty to skip the roll, or write one like { modifier = -2 }.",
    )


def _buttons(edits: HeistEdits, stage: Entry) -> Iterator[Field]:
    stages, at = edits.stages, stage.place
    for label, first, place in ("Move up", at - 1, at - 1), ("Move down", at, at + 1):
        if 0 <= place < len(stages):
            # The keyboard follows the stage, and at either end only one way is left.
            then = {0: "Move down", len(stages) - 1: "Move up"}.get(place, label)
            swap = partial(edits.swap_stages, stages[first])
            yield button((*stage.path, label), label, swap, focus=(*stages[place].path, then))
    yield add_stage_button(edits, stage, "Add a stage after")
    if len(stages) > 1:
        yield button((*stage.path, "remove"), "Remove", lambda: edits.remove_stage(stage))


def _summary(edits: HeistEdits, stage: Entry, kind: type[Challenge] | None) -> str:
    """What the card shows while it is folded."""
    guards = kind.declared_as(Role.OBSERVERS) if kind else None
    ratings = shown(stage.get("set", guards.name)) if guards else ""
    facts = {
        "guards rated": ratings,
        **{
            spaced(x): shown(value)
            for x, value in dotted_items(stage.table("set"))
            if not guards or spelling(x) != guards.name
        },
        "needs": listing(stage.names("needs")),
        "costs": shown(stage.get("cost")),
        "gives": listing(stage.names("on_pass", "gain")),
        "loot": shown(stage.get("on_pass", "loot")),
        "then": listing(edits.onward(stage), "or") or "away",
    }
    return "; ".join(f"{label} {text}" for label, text in facts.items() if text)
