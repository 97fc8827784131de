"""Reading a corpus folder, strictly: highlights are offsets, so the text must stay as it is."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import pydantic

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.records import AnnotatedGroup, Annotation, Highlight
from muddypoint.records import Group, GroupKey, Response

RESPONSES, ANNOTATIONS = "responses.csv", "annotations.jsonl"
COLUMNS = ("course", "lecture", "prompt", "student", "response")

_SEPARATORS = ",;\t"
_MOST_TITLE_LINES = 20

Answers = dict[GroupKey, dict[str, Response]]
Line = TypeVar("Line", bound=pydantic.BaseModel)


class Header(NamedTuple):
    """The header of `responses.csv`, with its names in lower case. `line` counts from 1."""

    names: list[str]
    separator: str
    line: int


def read_corpus(folder: str | Path) -> list[AnnotatedGroup]:
    """The groups that have an annotation, sorted by key."""
    _, answers = read_responses(Path(folder) / RESPONSES)
    annotations: dict[GroupKey, list[Annotation]] = defaultdict(list)
    path = Path(folder) / ANNOTATIONS
    for annotation, place in read_lines(path, Annotation):
        _check_annotation(annotation, answers, place)
        if any(other.annotator == annotation.annotator for other in annotations[annotation.key]):
            raise MuddypointError(
                f"{place}: a second annotation of one group by {annotation.annotator!r}; "
                "delete one, or give each annotator a name of their own"
            )
        annotations[annotation.key].append(annotation)
    if not annotations:
        raise MuddypointError(f"{path} holds no annotations")
    return [
        AnnotatedGroup(Group.of(key, answers[key].values()), tuple(annotations[key]))
        for key in sorted(annotations)
    ]


def read_lines(path: Path, kind: type[Line]) -> Iterator[tuple[Line, str]]:
    """Each record of a JSON Lines file, with its place for an error message."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        place = f"{path}, line {number}"
        try:
            if line.strip():
                yield kind.model_validate_json(line), place
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            raise MuddypointError(
                f"{place}: {'.'.join(map(str, first['loc'])) or 'line'}: {first['msg']}"
            ) from error


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise MuddypointError(
            f"cannot read {path} ({error.strerror}); a corpus is a folder with {RESPONSES} and {ANNOTATIONS}"
        ) from error
    except UnicodeDecodeError as error:
        raise MuddypointError(f"{path} is not UTF-8; save it as UTF-8") from error


def read_responses(path: Path) -> tuple[Header, Answers]:
    lines = io.StringIO(read_text(path), newline="").readlines()
    header = _header(lines, path)
    # Without `strict`, a quote that is never closed would swallow the rows after it.
    rows = csv.reader(lines[header.line :], delimiter=header.separator, strict=True)
    answers: Answers = defaultdict(dict)
    line = header.line + 1
    try:
        for cells in rows:
            _add_answer(cells, header, answers, f"{path}, line {line}")
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise MuddypointError(f"{path}, line {line}: {error}; check this row's quotes") from error
    return header, answers


def _header(lines: list[str], path: Path) -> Header:
    candidates = (
        Header(
            [name.strip().lower() for name in next(csv.reader([start], delimiter=separator))], separator, n
        )
        for n, start in enumerate((line[: csv.field_size_limit()] for line in lines[:_MOST_TITLE_LINES]), 1)
        for separator in _SEPARATORS
    )
    header = max(candidates, key=lambda h: len({*h.names} & {*COLUMNS}), default=Header([], ",", 1))
    for name in COLUMNS:
        if header.names.count(name) != 1:
            raise MuddypointError(
                f"{path} has {'more than one' if name in header.names else 'no'} column {name!r}; "
                f"its first line must be {','.join(COLUMNS)}"
            )
    return header


def _add_answer(cells: list[str], header: Header, answers: Answers, place: str) -> None:
    if any(cells[len(header.names) :]):
        raise MuddypointError(f"{place}: more cells than columns; quote an answer that has a separator")
    row = dict(zip(header.names, cells, strict=False))
    course, lecture, prompt, student, text = (row.get(name, "") for name in COLUMNS)
    if not text.strip():
        return
    if not student.strip():
        raise MuddypointError(f"{place}: the student is empty; any id that is unique in its group will do")
    key = GroupKey(course, lecture, prompt)
    if student in answers[key]:
        raise MuddypointError(f"{place}: a second answer by one student to one prompt")
    answers[key][student] = Response(*key, student, student, text)


def _check_annotation(annotation: Annotation, answers: Answers, place: str) -> None:
    group = answers.get(annotation.key)
    if not group:
        raise MuddypointError(f"{place}: {RESPONSES} has no answers for this course, lecture and prompt")
    for bullet in annotation.bullets:
        for highlight in bullet.highlights:
            check_highlight(highlight, group, place)


def check_highlight(highlight: Highlight, group: dict[str, Response], place: str) -> None:
    if highlight.student not in group:
        raise MuddypointError(f"{place}: unknown student {highlight.student!r} in this group")
    text, start, end = group[highlight.student].text, highlight.start, highlight.end
    if not start < end <= len(text):
        raise MuddypointError(
            f"{place}: the span {start}-{end} is out of range for an answer of {len(text)} characters"
        )
    if highlight.text not in (None, text[start:end]):
        raise MuddypointError(
            f"{place}: the span {start}-{end} no longer holds the highlighted words; "
            f"undo the edit to the answer of student {highlight.student!r} in {RESPONSES}"
        )
