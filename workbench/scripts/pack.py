"""Writes workbench/generated/: the Python that the page loads, and its first screens.

It runs under Pyodide. Each module that the example needs is packed compiled, so that no visit
has to compile it. The others stay as source, which is smaller.
"""

import gzip
import json
import marshal
import sys
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER, cache_from_source
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from stealth_odds.workbench.session import first_screens

Files = Iterator[tuple[str, bytes]]

GENERATED = Path("workbench/generated")
PACKAGES, OUR_PACKAGE = Path("/packages"), Path("/repository/stealth_odds")
UNUSED = {"tests", "testing", "__pycache__", "f2py", "fft", "include", "bin", "v1", "RECORD"}
UNUSED |= {"polynomial", "METADATA", "_pyrepl", "unittest", "multiprocessing", "xml", "xmlrpc"}
UNUSED |= {"cli", "charts", "explorer", "templates"}  # ours that need what a browser lacks
UNUSED_ENDINGS = (".a", ".pxd", ".pyx", "_tests.cpython-314-wasm32-emscripten.so")


def is_needed(file: Path) -> bool:
    is_unused_stub = file.suffix == ".pyi" and file.parent != OUR_PACKAGE  # ours is read on import
    is_unused = UNUSED.intersection(file.parts) or file.name.endswith(UNUSED_ENDINGS)
    return file.is_file() and not (is_unused or is_unused_stub)


def packages(imported: set[str]) -> Files:
    for folder, root in (PACKAGES, PACKAGES), (OUR_PACKAGE, OUR_PACKAGE.parent):
        for file in sorted(filter(is_needed, folder.rglob("*"))):
            name = str(file.relative_to(root))
            if str(file) in imported and file.suffix == ".py":
                yield f"{name}c", Path(cache_from_source(str(file))).read_bytes()
            else:
                yield name, file.read_bytes()


def standard_library(imported: set[str]) -> Files:
    (source,) = (each for each in sys.path if each.endswith(".zip"))
    with ZipFile(source) as archive:
        for name in archive.namelist():
            if (path := f"{source}/{name}") in imported:
                code = marshal.dumps(compile(archive.read(name), path, "exec"))
                yield f"{name}c", MAGIC_NUMBER + bytes(12) + code  # a header with no date
            elif not UNUSED.intersection(Path(name).parts):
                yield name, archive.read(name)


def pack(name: str, files: Files) -> None:
    """A zip that is compressed as a whole, which is a tenth smaller than file by file."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for each in files:
            archive.writestr(*each)
    (GENERATED / name).write_bytes(gzip.compress(buffer.getvalue(), 9, mtime=0))


GENERATED.mkdir(exist_ok=True)
(GENERATED / "first-screens.json").write_text(json.dumps(first_screens()))
imported = {getattr(module, "__file__", None) or "" for module in sys.modules.values()}
pack("packages.bin", packages(imported))
pack("stdlib.bin", standard_library(imported))
