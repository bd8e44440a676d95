"""Runs the Python that `--load` names, and points to the line of any error that it raises."""

import importlib
import linecache
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from stealth_odds.errors import InputError
from stealth_odds.rule_errors import error_in_words


@contextmanager
def user_code(sources: Iterable[str] | None) -> Iterator[None]:
    """Loads files or modules. An error from their code, now or in the block, names its line."""
    folders_loaded: list[Path] = []
    try:
        for source in sources or ():
            _load(source, folders_loaded)
        yield
    except (Exception, SystemExit) as error:
        if (where := _last_user_line(error, folders_loaded)) is None:
            raise
        file, number = where
        line = linecache.getline(file, number).strip()
        raise InputError(f"{file}, line {number}: {error_in_words(error)}\n    {line}") from None


def _load(source: str, folders_loaded: list[Path]) -> None:
    path = Path(source).resolve()
    if source.endswith(".py") and path.is_file():
        folders_loaded.append(path.parent)
        sys.path.append(str(path.parent))
        # Under a name of its own, rules.py or random.py can displace no other module.
        spec = spec_from_file_location(f"stealth_odds_loaded_{len(folders_loaded)}", path)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
        return
    sys.path.append(str(Path.cwd()))
    is_name = not source.endswith(".py") and all(map(str.isidentifier, source.split(".")))
    found = find_spec(source.partition(".")[0]) if is_name else None
    if found is None:
        raise InputError(f"Cannot load {source}: there is no such Python file or module.")
    folders = found.submodule_search_locations or [os.path.dirname(found.origin or "")]
    folders_loaded += map(Path, folders)
    try:
        importlib.import_module(source)
    except ModuleNotFoundError as error:
        if not f"{source}.".startswith(f"{error.name}."):
            raise
        raise InputError(f"Cannot load {source}: {error}.") from None


def _last_user_line(error: BaseException, folders_loaded: list[Path]) -> tuple[str, int] | None:
    """The file and line of the user's code that is nearest to an error in its traceback."""
    lines = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno))
    # A project may keep its environment, and so our code too, under its own folder.
    libraries = [Path(sys.prefix), Path(sys.base_prefix, "lib"), Path(__file__).parents[1]]
    for name, number in reversed(lines):
        file = Path(name)
        for folder in filter(file.is_relative_to, folders_loaded):
            libraries_inside = [each for each in libraries if each.is_relative_to(folder)]
            if not any(map(file.is_relative_to, libraries_inside)):
                return name, number or 0
    return None
