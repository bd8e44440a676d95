import inspect

import pytest

import stealth_odds as so

HIDE = so.fate.Hide(skill=2, observers=1)
HEIST = so.Heist([so.Stage("door", HIDE)])
FATE = so.all_systems()["fate"]


def is_ours(function):
    return inspect.isfunction(function) and function.__module__.startswith("stealth_odds")


def public_functions():
    """Each function, constructor and method behind a name in __init__.pyi."""
    things = {name: getattr(so, name) for name in so.__all__}
    things |= {f"charts.{name}": getattr(so.charts, name) for name in so.charts.__all__}
    things |= {f"images.{x}": getattr(so.images, x) for x in ("figure", "png", "save", "svg")}
    things |= {"faces": so.faces, "Faces": type(so.faces([so.d(6)])), "odds": type(HEIST.odds())}
    things |= {"Table": type(so.table(HIDE))}
    found = {}
    for name, thing in things.items():
        members = inspect.getmembers(thing) if inspect.isclass(thing) else [("", thing)]
        for member, each in members:
            is_constructor = member in ("__init__", "__new__")
            function = getattr(each, "__func__", each)
            if (is_constructor or not member.startswith("_")) and is_ours(function):
                found.setdefault(function, f"{name}.{member}".strip("."))
    return {name: function for function, name in found.items()}


def keywords_of(function):
    return [
        name
        for name, each in inspect.signature(function).parameters.items()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        and name not in ("self", "cls")
    ]


FUNCTIONS = {name: each for name, each in public_functions().items() if keywords_of(each)}

# A function that takes any keyword runs before it can refuse one, so it needs real arguments.
NEEDS = {
    "Bonus.__init__": (so.Bonus, {"amount": 1}),
    "Boost.__init__": (so.Boost, {"changes": {"modifier": 1}}),
    "Reroll.__init__": (so.Reroll, {}),
    "Scene.__init__": (so.Scene, {"check": HIDE}),
    "System.at_ratings": (FATE.at_ratings, {"sneak": 1, "observers": [1]}),
    "System.encounter": (FATE.encounter, {"skill": "trained", "observers": "trained"}),
    "add_system": (so.add_system, {"name": "x", "check": so.fate.Hide, "tiers": range(5)}),
    "compare": (so.compare, {}),
    "convention": (so.convention, {"help": "", "default": 1}),
    "notation": (lambda **given: so.notation("d6", **given), {}),
    "roll": (lambda **given: so.roll("d6", **given), {}),
    "rule": (so.rule, {}),
    "ruling": (so.ruling, {"help": "", "default": 1}),
    "share": (so.share, {"subject": HIDE, "path": "page.html"}),
    "sweep": (lambda **given: so.sweep(HIDE, **given), {}),
    "images.figure": (so.images.figure, {"data": HIDE}),
    "images.png": (so.images.png, {"data": HIDE}),
    "images.save": (so.images.save, {"data": HIDE, "path": "chart.svg"}),
    "images.svg": (so.images.svg, {"data": HIDE}),
}


def test_the_walk_finds_functions_constructors_and_methods():
    assert {
        "pool",
        "Heist.__init__",
        "Challenge.simulate",
        "charts.curves",
        *NEEDS,
    } <= FUNCTIONS.keys()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_public_keyword_is_suggested(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, needed = NEEDS.get(name, (FUNCTIONS[name], {}))
    for keyword in keywords_of(FUNCTIONS[name]):
        given = {key: value for key, value in needed.items() if key != keyword}
        with pytest.raises(so.InputError, match=f"Did you mean '{keyword}'"):
            function(**given, **{keyword + keyword[-1]: needed.get(keyword, "text")})


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda: so.compare(observer="trained"), "observers"),
        (lambda: so.compare(leg=2), "legs"),
        (lambda: so.sweep(HIDE, trails=10), "trials"),
        (lambda: so.sweep(HIDE, tie=["sneak"]), "ties"),
        (lambda: so.share(HIDE, "page.html", titel="Hiding"), "title"),
        (lambda: so.Stage("door", HIDE, mustpass=1), "must_pass"),
        (lambda: HEIST.simulate(trails=10), "trials"),
        (lambda: so.Bonus(2, cots=2), "cost"),
        (lambda: so.d(6).reroll(1, time=2), "times"),
        (lambda: so.images.svg(HIDE, titel="Hiding"), "title"),
        (lambda: so.add_system("x", so.fate.Hide, tiers=range(5), titel="X"), "title"),
        (lambda: so.fate.Hide(skil=2, observers=1), "skill"),
    ],
)
def test_a_misspelt_keyword_suggests_the_right_one(call, meant):
    with pytest.raises(so.InputError, match=f"Did you mean '{meant}'"):
        call()


def test_a_good_keyword_with_a_bad_value_is_not_called_misspelt():
    with pytest.raises(so.InputError, match="ties must be"):
        so.sweep(HIDE, ties=["nobody"])
    with pytest.raises(TypeError, match="missing 1 required"):
        so.pool(count=2)


def test_a_keyword_in_another_case_is_read_as_meant():
    assert so.roll(so.highest(so.d(2), so.d(2), Keep=2)).mean == 3
