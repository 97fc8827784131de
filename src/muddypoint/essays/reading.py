"""Read a table of essays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from muddypoint.errors import MuddypointError
from muddypoint.essays.columns import column_roles, essay_grid, find_header, id_header
from muddypoint.essays.documents import parse
from muddypoint.essays.identities import private_ids, without_identity
from muddypoint.essays.text_files import naming_file
from muddypoint.reading.grid import NESTED, Grid, Row

MOST_ESSAYS = 50_000
LONGEST_ESSAY = 30_000
_NUMBER = re.compile(r"([-+]?\d{1,6}(?:[.,]\d+)?(?:[eE][-+]?0?\d)?)( ?/ ?\d+| ?%)?")
_NO_SCORE = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True, repr=False)
class Essay:
    essay_id: str
    text: str
    score: float | None = None
    row: int = 0
    is_student_id: bool = False


class Reject(NamedTuple):
    row: int
    essay_id: str
    reason: str


class Essays(NamedTuple):
    """`out_of` is the 4 of scores written as 3/4."""

    usable: list[Essay]
    rejects: list[Reject]
    hides_ids: bool = False
    lacks_ids: bool = False
    out_of: float | None = None


def read_essays(location: str, with_scores: bool = True) -> Essays:
    """Without an id column, an essay's id is its place among the essays, from 1."""
    with naming_file(location):
        grid = essay_grid(location)
        id_name, (_, header) = id_header(grid), find_header(grid)
        listed = list(islice(_rows(grid), MOST_ESSAYS + 1))
        if len(listed) > MOST_ESSAYS:
            raise MuddypointError(f"more than the limit of {MOST_ESSAYS:,} essays; split the file")
        ids = [
            cells.get("essay_id", str(n)).replace(NESTED, "").strip()
            for n, (_, cells, _) in enumerate(listed, 1)
        ]
        private = private_ids(id_name, header, ids) - {""}
        is_student_id = id_name not in ("", "id") and not id_name.startswith("essay")
        essays = Essays([], [], bool(private), not id_name and len(header) > len(column_roles(header)))
        scales: dict[str, int] = {}
        rows: dict[str, int] = {}
        for given, (number, cells, reason) in zip(ids, listed, strict=True):
            hidden = given if given in private else ""
            essay_id = given if given and not hidden else f"row {number}"
            if reason:
                essays.rejects.append(Reject(number, essay_id, reason))
            elif (earlier := rows.setdefault(essay_id, number)) != number:
                raise MuddypointError(f"rows {earlier} and {number} have the same id; give each its own")
            else:
                score = _score(cells.get("score", ""), number, scales) if with_scores else None
                text = without_identity(cells["text"], header, grid.rows[number - 1], hidden)
                text = re.sub(r"\r\n?", "\n", text)
                essays.usable.append(Essay(essay_id, text, score, number, is_student_id))
        if not essays.usable:
            why = f" (row {essays.rejects[0].row}: {essays.rejects[0].reason})" if essays.rejects else ""
            raise MuddypointError(f"no essay can be used{why}" if why else "it holds no essays")
    return essays._replace(out_of=next((float(total[1:]) for total in scales), None))


def _rows(grid: Grid) -> Iterator[tuple[int, dict[str, str], str | None]]:
    """Each essay's row number, its cells by role, and any reason why it cannot be used."""
    start, header = find_header(grid)
    columns = column_roles(header)
    numbers = [
        number
        for number, row in enumerate(grid.rows[start:], start + 1)
        if "".join(row).strip() or number in grid.unreadable
    ]
    # With one column, a blank row is an empty essay, unless every essay is set apart by blank rows.
    is_spaced = len(numbers) > 2 and all(later - earlier > 1 for earlier, later in pairwise(numbers))
    if len(header) == 1 and numbers and not is_spaced:
        numbers = list(range(start + 1, numbers[-1] + 1))
    for number in numbers:
        if (row := grid.rows[number - 1]) != header:
            # With one column nothing is separated, so a comma is part of the essay.
            whole = (",".join(row),) if len(header) == 1 else row
            cells = {role: whole[index] if index < len(whole) else "" for role, index in columns.items()}
            is_split = _is_split(whole, header, columns["text"])
            yield number, cells, grid.unreadable.get(number) or _why_unusable(cells, is_split)


def _is_split(row: Row, header: Row, text: int) -> bool:
    """Whether an essay runs on past the header, or after a comma into a column with no name."""
    name, rest = ("".join(cells[text + 1 : text + 2]) for cells in (header, row))
    runs_on = not name.strip() and rest.startswith(" ") and not rest.isspace()
    return runs_on or bool("".join(row[len(header) :]).strip())


def _why_unusable(cells: dict[str, str], is_split: bool) -> str | None:
    if is_split:
        return "the row has more cells than the header; put the essay in quotation marks"
    if NESTED in cells.values():
        return "a field holds a list or an object"
    return why_unscorable(cells["text"])


def why_unscorable(text: str) -> str | None:
    if len(text) > LONGEST_ESSAY:
        return f"the essay is over the limit of {LONGEST_ESSAY:,} characters"
    return None if any(parse(found[0]).words for found in _WORD.finditer(text)) else "the essay is empty"


def _score(cell: str, row: int, scales: dict[str, int]) -> float | None:
    """`scales` collects each "/4" or "%" with the first row that has it."""
    cell = cell.strip().lstrip("'")
    if cell.lower() in _NO_SCORE:
        return None
    if not (found := _NUMBER.fullmatch(cell)):
        raise MuddypointError(f"the score in row {row} is not a number; write a number, or leave it blank")
    if found[2]:
        scales.setdefault(found[2].replace(" ", "").replace("%", "/100"), row)
    if len(scales) > 1:
        raise MuddypointError(
            f"the scores in rows {min(scales.values())} and {row} are out of different totals; use one scale"
        )
    return float(found[1].replace(",", "."))
