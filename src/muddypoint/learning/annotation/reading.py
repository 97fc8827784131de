"""A Word file as a sheet: ours, or one in the layout of Luo, Liu and Litman (2016)."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.learning.annotation.records import FORMAT, Entry, Row, Section, Sheet, marks_of
from muddypoint.learning.annotation.word import Cell, Table, read_blocks

_PROMPT = re.compile(r"\s*prompt\s*\d*\s*:\s*(?:[“\"](.*)[”\"]|(.*))", re.I | re.S)
_ROLES = {
    "rank": "rank",
    "phrases?": "phrase",
    "students|student number|supporters|count": "count",
    "kind": "kind",
    "responses?|answers?": "response",
    "row|sentence id": "row",
    "student id": "student",
}
_DETAILS = ("course", "lecture", "annotator", "sheet")
_EMPTY = Cell("", [], None)

Line = dict[str, Cell]


@dataclass
class _Prompt:
    text: str
    summary: list[Line] = field(default_factory=list)
    answers: list[Line] = field(default_factory=list)


def read_sheet(path: Path) -> Sheet:
    """The course, lecture and annotator are empty where the sheet does not give them."""
    prompts: list[_Prompt] = []
    details: dict[str, str] = {}
    roles: list[str] = []
    for block in read_blocks(path):
        if isinstance(block, str):
            if heading := _PROMPT.fullmatch(block.rstrip()):
                prompts.append(_Prompt(heading[heading.lastindex or 0]))
                roles = []
        elif prompts:
            roles = _add_table(prompts[-1], block, roles)
        elif any(map(_header, block)):
            raise MuddypointError("a table comes before the first heading like “Prompt 1: …”; put it back")
        else:
            details |= _details(block)
    if not prompts:
        raise MuddypointError("it has no heading like “Prompt 1: …”, so it is not an annotation sheet")
    sections = tuple(_section(prompt, f"prompt {number}") for number, prompt in enumerate(prompts, 1))
    course, lecture, annotator, stamp = (details.get(name, "") for name in _DETAILS)
    return Sheet(course, lecture, sections, annotator, _draft(stamp))


def _details(table: Table) -> dict[str, str]:
    return {_name(cells[0]): cells[1].text.strip() for cells in table if len(cells) == 2}


def _draft(stamp: str) -> str:
    found = re.search(r"format (\d{1,9}), draft (\w*)", stamp)
    if found and int(found[1]) > FORMAT:
        raise MuddypointError(f"it has sheet format {found[1]}, and this muddypoint knows {FORMAT}; upgrade")
    return found[2] if found else ""


def _name(cell: Cell) -> str:
    return " ".join(re.findall("[a-z]+", cell.text.lower()))


def _header(cells: list[Cell]) -> list[str]:
    """The role of each column, or nothing if this is not a header. A numbered row never is."""
    roles = [next((r for p, r in _ROLES.items() if re.fullmatch(p, _name(cell))), "") for cell in cells]
    is_header = {"rank", "phrase"} <= {*roles} or ("response" in roles and {"row", "student"} & {*roles})
    return roles if is_header else []


def _add_table(prompt: _Prompt, table: Table, roles: list[str]) -> list[str]:
    """A table without a header goes on from the one before, as after a page break."""
    for cells in table:
        if header := _header(cells):
            roles = header
        elif any(cell.text.strip() for cell in cells):
            if len(cells) != len(roles):
                raise MuddypointError(
                    f"a table under “{prompt.text[:60]}” has lost its header, or has merged or split cells"
                )
            (prompt.summary if "phrase" in roles else prompt.answers).append(
                dict(zip(roles, cells, strict=True))
            )
    return roles


def _section(prompt: _Prompt, place: str) -> Section:
    rows = _rows(prompt.answers)
    if not rows:
        raise MuddypointError(f"{place} has no table of answers, with the columns Row and Response")
    if repeated := [number for number, times in Counter(row.number for row in rows).items() if times > 1]:
        raise MuddypointError(
            f"{place} has row {repeated[0]} twice; delete the copy, or put back a missing “Prompt” heading"
        )
    entries = (_entry(line, position) for position, line in enumerate(prompt.summary, 1))
    return Section(prompt.text, tuple(entry for entry in entries if entry.phrase), rows)


def _entry(line: Line, position: int) -> Entry:
    phrase, count, kind = (
        " ".join(line.get(role, _EMPTY).text.split()) for role in ("phrase", "count", "kind")
    )
    rank = re.search(r"\d{1,9}", line["rank"].text)
    return Entry(
        int(rank[0]) if rank else position,
        _main_colour(line["rank"]) or _main_colour(line["phrase"]),
        phrase,
        count,
        kind,
    )


def _main_colour(cell: Cell) -> str | None:
    return max(filter(None, cell.colours), key=Counter(cell.colours).__getitem__, default=cell.fill)


def _rows(lines: list[Line]) -> tuple[Row, ...]:
    """Joins a student's sentences. The paper's sheets name the student on the first one only."""
    students: dict[object, list[tuple[str, Cell]]] = {}
    student: object = None
    for position, line in enumerate(lines, 1):
        number = line.get("row", _EMPTY).text.strip()
        label = number if re.fullmatch(r"\d{1,9}", number) else f"{position} from the top"
        identity = line.get("student", _EMPTY).text.strip()
        goes_on = "student" in line and "row" in line and isinstance(student, str)
        student = identity or (student if goes_on else position)
        if line["response"].text.strip():
            students.setdefault(student, []).append((label, line["response"]))
    return tuple(_row(parts[0][0], [cell for _, cell in parts]) for parts in students.values())


def _row(number: str, cells: list[Cell]) -> Row:
    text = "".join(cell.text for cell in cells)
    # A filled cell stands for a wholly highlighted answer, unless some of its words have a colour.
    colours = [
        c for cell in cells for c in (cell.colours if any(cell.colours) else [cell.fill] * len(cell.text))
    ]
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    return Row(number, text[start:end], marks_of(text[start:end], colours[start:end]))
