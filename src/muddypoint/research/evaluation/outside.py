"""Reading tables of summaries that something else made."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from muddypoint.errors import MuddypointError
from muddypoint.reading.formats import read_grid
from muddypoint.records import GroupKey
from muddypoint.research.evaluation.records import ScoredBullet
from muddypoint.settings import SYSTEM_NAMES

COLUMNS = ("course", "lecture", "prompt", "rank", "phrase")

# Where a row is, and its cells by column.
Row = tuple[str, dict[str, str]]


@dataclass(frozen=True, slots=True)
class Outside:
    """One system's bullets, the corpus's groups that it is `lacking`, and `strays` that the corpus lacks."""

    name: str
    bullets: list[ScoredBullet]
    lacking: list[GroupKey]
    strays: list[GroupKey]


def read_summaries(paths: Iterable[str], keys: Collection[GroupKey]) -> list[Outside]:
    """A table is a file, a Parquet folder or a store."""
    tables: list[Outside] = []
    for path in map(Path, paths):
        for name, rows in _by_system(path).items():
            while name in (*SYSTEM_NAMES, *(table.name for table in tables)):
                name += "+"
            tables.append(_outside(name, rows, keys, path))
    return tables


def _by_system(path: Path) -> dict[str, list[Row]]:
    """A file may hold several systems, as an evaluation's own bullets do."""
    if path.is_dir():
        return {path.resolve().name: list(_folder_rows(path))}
    rows, systems = list(_rows(path, {})), defaultdict(list)
    for place, row in rows:
        systems[f"{path.stem}:{row.get('system', '')}"].append((place, row))
    return systems if len(systems) > 1 else {path.stem: rows}


def _outside(name: str, rows: list[Row], keys: Collection[GroupKey], path: Path) -> Outside:
    # Readers trim cells, and a corpus keeps its names as they are.
    known = {tuple(part.strip() for part in key): key for key in keys}
    bullets: dict[tuple[GroupKey, int], ScoredBullet] = {}
    strays = set()
    for place, row in rows:
        written = GroupKey(row["course"], row["lecture"], row["prompt"])
        if not (key := known.get(written)):
            strays.add(written)
            continue
        rank = _number(row, "rank", place, least=1)
        if not row["phrase"]:
            raise MuddypointError(f"{place}: the phrase is empty")
        if (key, rank) in bullets:
            raise MuddypointError(f"{place}: a second bullet of rank {rank} in one group")
        supporters = _number(row, "supporters", place, least=0) if row.get("supporters") else None
        bullets[key, rank] = ScoredBullet(name, *key, rank, row["phrase"], supporters)
    if not bullets:
        raise MuddypointError(
            f"{path} has no row with the course, lecture and prompt of a corpus group, "
            f"such as {' / '.join(min(keys))}"
        )
    if len({bullet.supporters is None for bullet in bullets.values()}) > 1:
        raise MuddypointError(f"{path} gives supporters for some bullets only; give them for all or none")
    lacking = set(keys).difference(key for key, _ in bullets)
    return Outside(name, list(bullets.values()), sorted(lacking), sorted(strays))


def _folder_rows(path: Path) -> Iterator[Row]:
    """As pandas reads one: names that start with . or _ are skipped, and `course=A/` gives a column."""
    folder = path / "summaries" if (path / "summaries").is_dir() else path
    for file in sorted(folder.rglob("*.parquet")):
        parts = file.relative_to(folder).parts
        if file.is_file() and not any(part.startswith((".", "_")) for part in parts):
            pairs = (part.split("=", 1) for part in parts[:-1] if "=" in part)
            yield from _rows(file, {name: unquote(value).strip() for name, value in pairs})


def _rows(file: Path, given: dict[str, str]) -> Iterator[Row]:
    try:
        grid = read_grid(file.read_bytes(), file.suffix)
    except (OSError, MuddypointError) as error:
        raise MuddypointError(f"cannot read {file}: {getattr(error, 'strerror', error)}") from error
    for number, reason in grid.unreadable.items():
        raise MuddypointError(f"{file}, row {number}: {reason}")
    header: list[str] = []
    for number, row in enumerate([grid.header or (), *grid.rows]):
        cells = [cell.strip() for cell in row]
        names = [cell.lower() for cell in cells]
        if set(COLUMNS) <= {*names, *given}:
            header = names
        elif header and any(cells[len(header) :]):
            raise MuddypointError(f"{file}, row {number}: more cells than columns")
        elif header and any(cells):
            own = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
            yield f"{file}, row {number}", given | own
    if not header:
        raise MuddypointError(f"{file} needs the columns {', '.join(COLUMNS)}, and perhaps supporters")


def _number(row: dict[str, str], column: str, place: str, least: int) -> int:
    digits = row[column].removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9 or int(digits) < least:
        raise MuddypointError(f"{place}: {column} must be a whole number of at least {least}")
    return int(digits)
