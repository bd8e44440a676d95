import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import stealth_odds as so

PACKAGE = Path(so.__file__).parent
LAYERS = [
    "dice",
    "checks",
    "systems",
    "heists",
    "analysis",
    "display",
    "studies",
    "baselines",
    "study_tuning",
    "report",
    "workbench",
    "cli",
    "__main__",
]
FILES = {str(file.relative_to(PACKAGE)): file for file in sorted(PACKAGE.rglob("*.py"))}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(name):
    first = re.split(r"[./\\]", name.removeprefix("stealth_odds."))[0]
    return LAYERS.index(first) if first in LAYERS else -1


@pytest.mark.parametrize("name", FILES)
def test_imports_point_one_way(name):
    ours = [each for each in imports(FILES[name]) if each.startswith("stealth_odds.")]
    assert [each for each in ours if layer(each) > layer(name)] == []


def test_no_files_import_each_other_in_a_circle():
    modules = {f"stealth_odds.{name[:-3].replace('/', '.')}": file for name, file in FILES.items()}
    needs = {
        module: {part for each in imports(file) for part in (each, each.rpartition(".")[0])}
        for module, file in modules.items()
    }
    order = graphlib.TopologicalSorter(needs).static_order()  # raises on a circle
    assert set(modules) <= set(order)


def asks_for_a_heist_or_scene(file):
    calls = [x for x in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(x, ast.Call)]
    kinds = [ast.unparse(x.args[-1]) for x in calls if ast.unparse(x.func) == "isinstance"]
    return any(re.search(r"\b(Heist|HasStages|HeistBuilder|Scene)\b", each) for each in kinds)


def test_only_files_that_are_about_heists_or_crews_test_for_one():
    """Any other asks the `Challenge`."""
    above = [name for name in FILES if layer(name) > LAYERS.index("heists")]
    assert {Path(name).as_posix() for name in above if asks_for_a_heist_or_scene(FILES[name])} == {
        "analysis/heist_summary.py",
        "analysis/weak_links.py",
        "cli/heist_command.py",
        "display/charts/heist_map.py",
        "studies/heist_builder.py",
    }


def test_neither_engine_imports_the_other():
    for engine, other in ("exact", "sampler"), ("sampler", "exact"):
        files = list((PACKAGE / "dice" / engine).glob("*.py"))
        assert files
        assert [each for file in files for each in imports(file) if other in each] == []


def test_games_use_only_the_public_api():
    allowed = {"stealth_odds", *(f"stealth_odds.{name}" for name in so.__all__)}
    for file in (PACKAGE / "systems").rglob("*.py"):
        if file != PACKAGE / "systems" / "__init__.py":
            used = {each for each in imports(file) if each.startswith(("stealth_odds", "pandas"))}
            assert {each for each in used - allowed if ".systems." not in each} == set()


def test_one_checks_odds_need_no_slow_library():
    code = (
        "import sys, stealth_odds as so; print(so.wod.Sneak(skill=3).odds())\n"
        "sys.exit(any(name in sys.modules for name in ['pandas', 'scipy', 'matplotlib']))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_every_public_name_imports():
    assert all(getattr(so, name) is not None for name in so.__all__)
