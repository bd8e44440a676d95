"""A study: the tables that a designer keeps beside a game's rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from stealth_odds.checks.origins import record_origin
from stealth_odds.checks.system import System
from stealth_odds.errors import InputError, at
from stealth_odds.files.access import read_text
from stealth_odds.heists.heist import Heist
from stealth_odds.keywords import suggests_keywords
from stealth_odds.studies.catalog import catalog_of
from stealth_odds.studies.spec import ReportSpec, read_spec
from stealth_odds.studies.table import StudyTable
from stealth_odds.studies.table_builder import read_table
from stealth_odds.text_table import Table, card
from stealth_odds.words import brief, choose, spelling

if TYPE_CHECKING:
    import pandas as pd


class UnknownTableError(InputError, KeyError):
    """A study has no such table. It is also a KeyError, so that `get` works."""

    __str__ = InputError.__str__


@suggests_keywords
@dataclass(frozen=True, eq=False, repr=False)
class Study(Mapping[str, "pd.DataFrame"]):
    """A study file's tables: a mapping from each table's name to its DataFrame.

    `load_study` makes one. A table is worked out when it is first asked for. A study can be
    pickled, copied and sent to another process.

    Args:
        title: The study's title, or else its file's name.
        tables: Each table by name, with its checks, settings and design targets.
        systems: The systems that the study declares.
        tiers: The ratings that the study gives to tiers, by system.
        presentation: The prose, digits and sections that its `[report]` chooses.
        heists: Its heists by name. Each is also a table of one row, under the same name.
        text: What its file said.
        path: Its file.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("heist.toml").write_text('[[tables]]\\nname = "games"\\ncompare = {}')
        >>> study = so.load_study("heist.toml")
        >>> study.title, len(study["games"]), study.tables["games"].kind
        ('heist', 5, 'compare')
    """

    title: str
    tables: Mapping[str, StudyTable]
    systems: Mapping[str, System]
    tiers: Mapping[str, Any]
    presentation: ReportSpec = field(default_factory=ReportSpec)
    heists: Mapping[str, Heist] = field(default_factory=dict)
    text: str = ""
    path: Path = Path("study.toml")

    # A Mapping would compare its DataFrames with ==, which has no single answer.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def work_out(self) -> Self:
        """Works out every table now, so that a fault in any of them is raised here."""
        for table in self.tables.values():
            _ = table.result
        return self

    def __getitem__(self, name: str) -> "pd.DataFrame":
        try:
            table = self.tables.get(name) or self.tables[choose(name, self.tables, "table")]
        except InputError as error:
            raise UnknownTableError(str(error)) from None
        return table.frame

    def __contains__(self, name: object) -> bool:
        return spelling(name) in map(spelling, self.tables)

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def __repr__(self) -> str:
        return self._card().text()

    def _repr_html_(self) -> str:
        return self._card().html()

    def _card(self) -> Table:
        rows = [
            (name, each.kind, f"{each.result.row_count:,}") for name, each in self.tables.items()
        ]
        return card(self.title, ("table", "kind", "rows"), rows)


@suggests_keywords
def load_study(path: str | PathLike[str]) -> Study:
    """Reads a study file. Each table is worked out, exactly, on first use. No code is ever run.

    Args:
        path: The study's TOML file. Its case tables are looked for in the same folder.

    Returns:
        The study, which maps each table's name to its DataFrame.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("heist.toml").write_text('''
        ... [[tables]]
        ... name = "alone"
        ... check = "wod.sneak"
        ... vary = { skill = "1..3" }
        ... ''')
        >>> so.load_study("heist.toml")["alone"]["hidden"].round(3).tolist()
        [0.3, 0.51, 0.657]
    """
    if not isinstance(path, str | PathLike):
        raise InputError(f"Expected the path of a study file, not {brief(path)}.")
    study = parse_study(read_text(Path(path)), Path(path))
    for name, system in study.systems.items():
        record_origin(system.check, Path(path), f"systems[{name!r}].check")
    for name, heist in study.heists.items():
        record_origin(heist, Path(path), f"heists[{name!r}]")
    return study


def parse_study(text: str, path: Path = Path("study.toml")) -> Study:
    """A study from its text. `path` is for messages, and for finding case tables beside it."""
    with at(path):
        spec = read_spec(text)
        catalog = catalog_of(spec)
        if not spec.all_tables:
            raise InputError(
                "It has no [[tables]] or [[heists]]. `stealth-odds init` writes an example."
            )
    tables = {table.name: read_table(table, catalog, path) for table in spec.all_tables}
    own = {entry.name: catalog.systems[entry.name] for entry in spec.systems}
    heists = {name: cast(Heist, heist) for name, heist in catalog.heists.items()}
    return Study(spec.title or path.stem, tables, own, spec.tiers, spec.report, heists, text, path)
