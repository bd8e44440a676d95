"""The Python that gives the odds on show, ready to paste into another cell."""

import sys
from collections.abc import Mapping
from pathlib import Path

from stealth_odds.analysis.heist_summary import require_heist
from stealth_odds.checks.catalog import CATALOG
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.crew import Crew
from stealth_odds.checks.origins import Origin, origin_of
from stealth_odds.checks.spends import Bonus, Spend
from stealth_odds.dice.roll import Roll
from stealth_odds.heists.consequence import Consequence
from stealth_odds.heists.heist import Heist
from stealth_odds.heists.stage import STAGE_KEYS, NoCheck, Stage
from stealth_odds.heists.twist import Twist

_IMPORT = "import stealth_odds as so"


class _CannotBeWrittenError(Exception):
    """No Python makes this value afresh, as for a class that was defined inside a function."""


def python_text(given: Challenge, changes: Mapping[str, object]) -> str:
    """The Python for the odds of what an explorer was given, with some parameters changed.

    It makes the check or the heist afresh. Where it cannot, it starts from the user's variable.
    """
    writer = _Writer()
    try:
        if origin := origin_of(given):
            return writer.script(writer.replaced(writer.loaded(origin), changes) + ".odds()")
        return writer.script(writer.challenge(given.replace(**changes)) + ".odds()")
    except _CannotBeWrittenError:
        for name, value in list(vars(sys.modules["__main__"]).items()):
            if value is given and not name.startswith("_"):
                return writer.replaced(name, changes) + ".odds()"
        return "# To see its Python, give it a name, as in mine = ..., and then so.explore(mine)."


def comparison_python(systems: list[str], keywords: Mapping[str, object]) -> str:
    """The Python that calls `compare` with these systems and keywords."""
    writer = _Writer()
    return writer.script(writer.call("so.compare", [repr(systems)], keywords))


class _Writer:
    """Writes expressions, and gathers the lines that must come before them."""

    def __init__(self) -> None:
        self._imports = {_IMPORT: None}
        self._studies: dict[Path, str] = {}  # each file's variable, unlike any of the user's own

    def script(self, expression: str) -> str:
        here = Path.cwd()
        loads = [
            f"{name} = so.load_study({str(_shortest(file, here))!r})"
            for file, name in self._studies.items()
        ]
        return "\n".join([*self._imports, "", *loads, expression])

    def call(self, function: str, first: list[str], keywords: Mapping[str, object]) -> str:
        plain = {name: each for name, each in keywords.items() if name.isidentifier()}
        dotted = {name: each for name, each in keywords.items() if name not in plain}
        arguments = [*first, *(f"{name}={self._value(each)}" for name, each in plain.items())]
        if dotted:
            arguments.append(f"**{self._value(dotted)}")
        return f"{function}({', '.join(arguments)})"

    def replaced(self, expression: str, changes: Mapping[str, object]) -> str:
        return self.call(f"{expression}.replace", [], changes) if changes else expression

    def loaded(self, origin: Origin) -> str:
        number = len(self._studies) + 1 if self._studies else ""
        return f"{self._studies.setdefault(origin.file, f'explored_study{number}')}.{origin.part}"

    def challenge(self, check: Challenge) -> str:
        if check.stage_checks:
            return self._heist(require_heist(check, "explore"))
        base, kind = check.base_check, type(check.base_check)
        if base is not check:
            return self.call("so.Scene", [self.challenge(base)], check.scene_changes)
        if kind is NoCheck:
            return "None"
        if origin := origin_of(kind):
            return self.call(self.loaded(origin), [], base.changes)
        if CATALOG.checks.get(kind.name) is not kind:
            return self.call(self._class_name(kind), [], base.changes)
        if _is_importable(kind) and kind.__module__.partition(".")[0] != "stealth_odds":
            self._imports[f"import {kind.__module__}"] = None
        return self.call("so.make_check", [repr(kind.name)], base.changes)

    def _heist(self, heist: Heist) -> str:
        stages = "".join(f"    {self._stage(stage)},\n" for stage in heist.stages)
        own = {name: now for name, now in heist.changes.items() if name in heist.declared}
        design = {key: each for key, each in heist.design.items() if each not in (None, {})}
        del design["stages"]
        return self.call("so.Heist", [f"[\n{stages}]"], own | design)

    def _stage(self, stage: Stage) -> str:
        usual = Stage(stage.name, stage.check)
        keys = {x: getattr(stage, x) for x in STAGE_KEYS if getattr(stage, x) != getattr(usual, x)}
        return self.call("so.Stage", [repr(stage.name), self.challenge(stage.check)], keys)

    def _value(self, value: object) -> str:
        if isinstance(value, Consequence | Twist):
            return self._value(value.as_table())
        if isinstance(value, Spend):
            return self._spend(value)
        if isinstance(value, tuple | list):
            return f"[{', '.join(map(self._value, value))}]"
        if isinstance(value, Mapping) and not isinstance(value, Crew):
            pairs = (f"{self._value(key)}: {self._value(each)}" for key, each in value.items())
            return f"{{{', '.join(pairs)}}}"
        return repr(str(value) if isinstance(value, str) else value)  # a StrEnum is its text

    def _spend(self, spend: Spend) -> str:
        kind = type(spend)
        # A spend's repr leaves out the arguments of a subclass, and cannot show a roll.
        has_own_arguments = kind.__init__.__module__ != Spend.__module__
        if has_own_arguments or (isinstance(spend, Bonus) and isinstance(spend.amount, Roll)):
            raise _CannotBeWrittenError
        name = f"so.{kind.__name__}" if kind.__module__ == Spend.__module__ else None
        return (name or self._class_name(kind)) + repr(spend).removeprefix(kind.__name__)

    def _class_name(self, kind: type) -> str:
        name = kind.__qualname__
        if getattr(sys.modules.get(kind.__module__), name, None) is not kind:
            raise _CannotBeWrittenError
        if _is_importable(kind):
            self._imports[f"from {kind.__module__} import {name}"] = None
        return name


def _is_importable(kind: type) -> bool:
    """Whether a class comes from a module, and not from one of the notebook's own cells."""
    return kind.__module__ != "__main__" and kind.__module__ in sys.modules


def _shortest(file: Path, folder: Path) -> Path:
    return file.relative_to(folder) if file.is_relative_to(folder) else file
