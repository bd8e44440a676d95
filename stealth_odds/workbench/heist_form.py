"""The form for a heist: its game, crew, alarm and points, and its stages."""

from collections.abc import Iterator
from dataclasses import replace

from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Role
from stealth_odds.checks.scene import Scene
from stealth_odds.heists.heist import Heist
from stealth_odds.words import capital
from stealth_odds.workbench.draft import Draft, Entry, View, unused_name, unused_table_name
from stealth_odds.workbench.fields import (
    Field,
    Group,
    Part,
    as_names,
    as_needed_value,
    as_text,
    button,
    choice_field,
    key_field,
    names_field,
    parameter_field,
    remove_button,
    row,
    setting_fields,
)
from stealth_odds.workbench.game_form import chosen_game, game_of
from stealth_odds.workbench.heist_edits import HeistEdits, one_or_list
from stealth_odds.workbench.spend_form import spend_fields
from stealth_odds.workbench.stage_form import (
    add_stage_button,
    check_options,
    kind_named,
    one_usual_guard,
    stage_card,
    usual_rating,
)


def chosen_heist(draft: Draft, view: View) -> Entry | None:
    """The heist that was picked, or else the first, if there is one."""
    heists = draft.whole.entries("heists")
    return next((x for x in heists if x.name == view.get("heist")), next(iter(heists), None))


def form(draft: Draft, view: View) -> list[Part]:
    """Which heist, and all of its keys."""
    heist, heists = chosen_heist(draft, view), draft.whole.entries("heists")
    if heist is None:
        return [Group("", [_add_heist(draft, view)], note="This study has no heist yet.")]
    edits, kind = HeistEdits(heist), kind_named(draft, heist.get("check"))
    titles = [(each.name, each.title) for each in heists]
    picker = Field(("heist",), "Heist", "choice", heist.name, options=titles, chooses="heist")
    stages = edits.stages
    add = add_stage_button(edits, stages[-1] if stages else None, "Add a stage")
    return [
        *[picker] * (len(heists) > 1),
        Group(
            "", [key_field(heist, "title", "Title", as_text, placeholder=heist.name), _game(heist)]
        ),
        Group("Stages", [*(stage_card(edits, stage) for stage in stages), add]),
        Group("Crew", list(_crew(edits, kind))),
        Group("Alarm and points", list(_alarm_and_points(heist, kind))),
        Field(("to decide",), "Set a target, and find a fix", "button", view={"tab": "decide"}),
        Group("How the crew plays", list(_play(heist)), "folded"),
        Group(
            "More about the heist", [*_rarer_fields(edits, kind), _add_heist(draft, view)], "folded"
        ),
    ]


def with_new_heist(draft: Draft, game: str, name: str) -> str:
    """The study's text with a heist of two stages in one of its games."""
    check = draft.games.systems[game].check
    rating, guard = usual_rating(draft, check.name), one_usual_guard(draft, check.name)
    crew = {"Lead": rating, "Lookout": rating}
    new = {"name": name, "title": "My heist", "check": check.name, "crew": crew}
    text = draft.whole.add("heists", new | {"alarm": 2, "points": 1})
    heist = Entry(draft, ("heists", len(draft.whole.entries("heists"))))
    values = {"set": guard} if guard else {}
    for stage in "way in", "prize":
        text = heist.add("stages", {"name": stage, **values}, text)
    return text


def _add_heist(draft: Draft, view: View) -> Field:
    name, game = unused_table_name(draft, "my-heist"), chosen_game(draft, view)
    return button(
        ("heists", "add"),
        "Add a heist",
        lambda: with_new_heist(draft, game, name),
        view={"heist": name},
    )


def _game(heist: Entry) -> Group:
    check = choice_field(heist, "check", "Game", check_options(heist.draft))
    game = game_of(heist.draft, heist.get("check"))
    to_game = Field(("to game",), "Change its dice", "button", view={"tab": "game", "game": game})
    return row(check, *[to_game] * bool(game))


def _crew(edits: HeistEdits, kind: type[Challenge] | None) -> Iterator[Part]:
    heist, sneak = edits.heist, kind and kind.declared_as(Role.SNEAK)
    given, alone = heist.get("crew"), ("set", sneak.name if sneak else "skill")
    usual = usual_rating(heist.draft, heist.get("check"))
    if isinstance(given, dict):
        yield from (_member(edits, at, name, alone[1]) for at, name in enumerate(given))
        crew = given
    else:
        yield (
            key_field(heist, "crew", "Each member's rating")
            if given
            else key_field(heist, alone, "The lone sneak's rating")
        )
        ratings = given if isinstance(given, list) else [given or heist.get(*alone) or usual]
        crew = {f"Sneak {number}": rating for number, rating in enumerate(ratings, 1)}
    name = unused_name(f"Sneak {len(crew) + 1}", list(crew))

    def add() -> str:
        if isinstance(given, dict):
            return heist.put(("crew", name), usual)
        return heist.put(("crew",), crew | {name: usual}, heist.put(alone, None))

    yield button(
        (*heist.path, "crew", "add"), "Add a member", add, focus=(*heist.path, "crew", len(crew))
    )


def _member(edits: HeistEdits, at: int, name: str, rating_key: str) -> Group:
    heist, path = edits.heist, (*edits.heist.path, "crew", at)
    has_own_settings = isinstance(heist.get("crew", name), dict)
    keys = ("crew", name, rating_key) if has_own_settings else ("crew", name)
    parts = [
        Field(path, f"Member {at + 1}", "name", name, lambda new: edits.rename_member(name, new)),
        key_field(
            heist,
            keys,
            f"{name}'s rating",
            as_needed_value,
            path=(*path, "rating"),
            key=(*heist.path, *keys),
        ),
    ]
    if len(edits.members) > 1:
        member = Entry(heist.draft, path)
        parts.append(remove_button(member, name, lambda: edits.remove_member(name)))
    return row(*parts)


def _alarm_and_points(heist: Entry, kind: type[Challenge] | None) -> Iterator[Part]:
    point = kind.point_name if kind else "point"
    yield row(
        key_field(
            heist,
            "alarm",
            "Alarm",
            placeholder="1",
            help="Failures raise the alert. At this level, the crew is caught.",
        ),
        key_field(
            heist,
            "points",
            f"{capital(point)}s",
            placeholder="0",
            help="For the whole crew to spend.",
        ),
    )
    modifier = kind and kind.declared_as(Role.SNEAK_MODIFIER)
    for name in dict.fromkeys([*([modifier.name] if modifier else []), *heist.table("per_alert")]):
        label = kind.declared[name].label if kind and name in kind.declared else name
        yield key_field(
            heist, ("per_alert", name), f"Each level of alert adds to the {label}", placeholder="0"
        )


def _play(heist: Entry) -> Iterator[Part]:
    for name in "spending", "routing", "sees", "stake":
        field = parameter_field(heist, (name,), Heist.declared[name])
        yield replace(field, help=field.help.replace("_", "-"))


def _rarer_fields(edits: HeistEdits, kind: type[Challenge] | None) -> Iterator[Part]:
    heist, names = edits.heist, [each.name for each in edits.stages]
    yield key_field(heist, "prose", "Description", as_text, kind="prose")
    yield names_field(
        heist,
        "start",
        "Starts at",
        heist.names("start") or names[:1],
        names,
        "",
        lambda now: heist.put(("start",), None if now in ([], names[:1]) else one_or_list(now)),
    )
    yield key_field(heist, "starts_with", "Things held at the start", as_names, placeholder="none")
    examples = {
        "holding": ("What things do while held", "{ keycard = { modifier = 2 } }"),
        "alert": ("What each result adds to the alert", "{ failure = 1, dramatic_failure = 2 }"),
    }
    for key, (label, example) in examples.items():
        yield key_field(heist, key, label, help=f"For example: {example}")
    sneak = kind and kind.declared_as(Role.SNEAK)
    in_crew = [sneak.name] if sneak and not heist.get("crew") else []
    fields, menu = setting_fields(heist, kind.declared if kind else {}, [], apart_from=in_crew)
    if kind and Scene.takes(kind):
        scene = Scene.own_parameters(kind)
        fields += [parameter_field(heist, ("scene", x), scene[x]) for x in ("group", "legs")]
    yield Group("At every stage", [*fields, *menu])
    yield Group(
        "What points buy here",
        spend_fields(heist),
        note="With nothing listed, what they buy in the game.",
    )
    yield button((*heist.path, "remove"), "Remove this heist", heist.removed)
