"""Reading completed workbooks. Rows are known by their codes, so files may be renamed and rows moved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from muddypoint.errors import MuddypointError
from muddypoint.reading.grid import Grid
from muddypoint.reading.options import MAX_FILE_BYTES
from muddypoint.reading.workbooks import is_workbook, read_sheets
from muddypoint.research.study.key import Key, Trial
from muddypoint.research.study.layout import CODE, JUDGEMENT, JUDGEMENTS, RATING

_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_TYPED = {spelling: name for name in JUDGEMENTS for spelling in (name, name[0])} | {
    "not relevant": "irrelevant"
}


class Answer(NamedTuple):
    trial: Trial
    judgement: str
    rating: int


@dataclass(frozen=True, slots=True)
class Returns:
    """`answers` is fit to score only if there are no `problems`."""

    answers: list[Answer] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _Cell(NamedTuple):
    place: str
    column: str
    code: str
    text: str


def read_returns(sources: Sequence[Path], key: Key) -> Returns:
    returns = Returns()
    trials, by_reader = {trial.code: trial for trial in key.trials}, key.by_reader()
    files: dict[str, Path] = {}
    for path in _workbooks(sources):
        try:
            cells = list(_cells(path))
            reader = _reader(cells, trials)
        except MuddypointError as error:
            returns.problems.append(f"{path}: {error}")
            continue
        if files.setdefault(reader, path) != path:
            returns.problems.append(f"{path}: this and {files[reader]} are both {reader}'s; keep one")
        answers, problems = _check(cells, by_reader[reader], key.scale)
        returns.answers.extend(answers)
        returns.problems.extend(f"{path}, {problem}" for problem in problems)
    return returns


def _workbooks(sources: Sequence[Path]) -> list[Path]:
    """Names that start with a tilde or a dot are the locks of workbooks that are open."""
    found = []
    for source in sources:
        inside = (p for p in source.rglob("*") if p.suffix.lower() in _SUFFIXES and p.name[0] not in "~.")
        paths = sorted(inside) if source.is_dir() else [source]
        if not paths:
            raise MuddypointError(f"{source} holds no workbooks ({', '.join(_SUFFIXES)})")
        found += paths
    return list({path.resolve(): path for path in found}.values())


def _cells(path: Path) -> Iterator[_Cell]:
    """The answer cell of each row below a header, on any sheet."""
    for sheet in _sheets(path):
        columns: dict[str, int] = {}
        for number, values in enumerate(sheet.rows):
            row = [" ".join(value.split()) for value in values]
            folded = [text.casefold() for text in row]
            header = {
                h: folded.index(h.casefold()) for h in (CODE, JUDGEMENT, RATING) if h.casefold() in folded
            }
            if not columns:
                columns = header if CODE in header and len(header) > 1 else {}
            elif (code := row[columns[CODE]].upper()) and code != CODE.upper():
                for heading, index in columns.items():
                    if heading != CODE:
                        place = f"sheet {sheet.name}, cell {xl_rowcol_to_cell(number, index)}"
                        yield _Cell(place, heading, code, row[index])


def _sheets(path: Path) -> list[Grid]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise MuddypointError(f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        data = path.read_bytes()
    except OSError as error:
        raise MuddypointError(f"cannot be read ({error.strerror})") from None
    if not is_workbook(data):
        raise MuddypointError("not a workbook; save it as .xlsx" if data else "the file is empty")
    return read_sheets(data)


def _reader(cells: list[_Cell], trials: dict[str, Trial]) -> str:
    readers = sorted({trials[cell.code].reader for cell in cells if cell.code in trials})
    if not cells:
        raise MuddypointError(f"no sheet has the columns {CODE} and {JUDGEMENT} or {RATING}")
    if not readers:
        raise MuddypointError("none of its codes is in the key; it belongs to another study")
    if len(readers) > 1:
        raise MuddypointError(f"it mixes the rows of {' and '.join(readers)}; keep a workbook for each")
    if not any(cell.text for cell in cells):
        raise MuddypointError(f"every answer is blank, from {cells[0].place} on; leave the file out")
    return readers[0]


def _check(cells: list[_Cell], trials: list[Trial], scale: int) -> tuple[list[Answer], list[str]]:
    ratings = {f"{n}{end}": str(n) for n in range(1, scale + 1) for end in ("", ".0", ",0", f"/{scale}")}
    allowed = {JUDGEMENT: _TYPED, RATING: ratings}
    wanted = {JUDGEMENT: "relevant, irrelevant or unknown", RATING: f"a whole number from 1 to {scale}"}
    codes = {trial.code for trial in trials}
    values: dict[tuple[str, str], str | None] = {}
    problems = []
    for place, column, code, text in cells:
        value = allowed[column].get(text.casefold())
        if code not in codes:
            # Without an answer, the row is a reader's note.
            problems += [f"{place}: the row's code is not in the key"] if text else []
        elif value is None:
            found = f"holds {text[:40]!r}" if text else "is blank"
            problems.append(f"{place} {found}; it needs {wanted[column]}")
        elif values.get((code, column)) not in (None, value):
            problems.append(f"{place}: a second, different answer for the code {code}")
        values[code, column] = value
    for column in (JUDGEMENT, RATING):
        if lost := [trial.code for trial in trials if (trial.code, column) not in values]:
            problems.append(f"column {column}: no row has the code {', '.join(lost[:10])}")
    if problems:
        return [], problems
    return [Answer(t, str(values[t.code, JUDGEMENT]), int(str(values[t.code, RATING]))) for t in trials], []
