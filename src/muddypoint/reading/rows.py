"""Turn a table's rows into responses and rejects."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC
from itertools import compress, repeat
from operator import not_
from typing import Any

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading.columns.questions import Question
from muddypoint.reading.grid import NESTED
from muddypoint.reading.lectures.timeline import Timeline
from muddypoint.reading.masking import mask_all
from muddypoint.reading.options import MAX_NAME_CHARACTERS
from muddypoint.reading.roster import Roster
from muddypoint.records import ANONYMOUS, MAX_ANSWER_CHARACTERS, Response

_BLANK, _CLOSED = "blank", "not free text"


@dataclass(frozen=True, slots=True)
class Rows:
    """What is known of each row besides its answers. An anonymous student is ""."""

    numbers: Sequence[int]
    courses: Sequence[str]
    lectures: Sequence[str | None]
    terms: Sequence[str]
    students: Sequence[str]
    timeline: Timeline


@dataclass(slots=True)
class ResponseMaker:
    """Collects one file's responses, and numbers the identical ones."""

    source: str
    pseudonymizer: Pseudonymizer
    roster: Roster
    responses: list[Response] = field(default_factory=list)
    blank: int = 0
    unclear_times: int = 0
    _copies: dict[str, int] = field(default_factory=dict)

    def add(self, questions: list[Question], rows: Rows, has_own_groups: bool) -> list[tuple[int, str]]:
        """Returns each reject's (row, reason). `has_own_groups`: no other file feeds these lectures.

        It works a column at a time, which halves the cost of a large file.
        """
        timeline, rejects = rows.timeline, []
        times = [time and time.astimezone(UTC) for time in timeline.times]
        stamps = timeline.identities()
        # Without a time of day, the store tells sections apart, and needs each answer to be its own student.
        is_timed = any(times) and not timeline.is_dates_only
        is_linked = len(questions) > 1 and (is_timed or has_own_groups) and not all(rows.students)
        people = self._with_anonymous(questions, rows, stamps) if is_linked else rows.students
        for question in questions:
            lectures = [question.lecture] * len(stamps) if question.lecture else rows.lectures
            faults = _faults(question.answers, rows.courses, lectures, question.prompts)
            group = rows.courses, lectures, question.prompts
            columns = [*group, question.answers, rows.students, people, times, stamps, rows.terms]
            if any(faults):
                self.blank += faults.count(_BLANK)
                found = zip(rows.numbers, faults, strict=True)
                rejects += [(n, fault) for n, fault in found if fault and fault not in (_BLANK, _CLOSED)]
                keep = list(map(not_, faults))
                columns = [list(compress(column, keep)) for column in columns]
            self._make(*columns)
        return rejects

    def _make(self, *columns: Sequence[Any]) -> None:
        courses, lectures, prompts, answers, students, people, times, stamps, terms = columns
        texts = mask_all(answers, self.roster)
        wordings = [text.replace("\r\n", "\n") if "\r" in text else text for text in texts]
        ids = self._numbered(
            self.pseudonymizer.responses(courses, lectures, prompts, students, wordings, stamps)
        )
        people = [person or ANONYMOUS + own_id for person, own_id in zip(people, ids, strict=True)]
        self.responses += map(
            Response, courses, lectures, prompts, ids, people, texts, times, repeat(self.source), terms
        )
        self.unclear_times += times.count(None) - stamps.count("") if not all(times) else 0

    def _with_anonymous(self, questions: list[Question], rows: Rows, stamps: Sequence[str]) -> list[str]:
        """The students, with one name for all the answers of an anonymous row."""
        answers = map(_wording, *(question.answers for question in questions))
        lectures = ((lecture or "").replace(NESTED, "") for lecture in rows.lectures)
        courses = (course.replace(NESTED, "") for course in rows.courses)
        ids = self._numbered(self.pseudonymizer.responses(courses, lectures, stamps, answers))
        return [student or ANONYMOUS + row_id for student, row_id in zip(rows.students, ids, strict=True)]

    def _numbered(self, ids: list[str]) -> list[str]:
        copies, firsts = self._copies, dict.fromkeys(ids, 1)
        if not copies and len(firsts) == len(ids):
            self._copies = firsts
            return ids
        for index, key in enumerate(ids):
            copies[key] = copy = copies.get(key, 0) + 1
            if copy > 1:
                ids[index] = _copy_id(key, copy)
        return ids


def nth_copy(first: Response, copy: int) -> Response:
    """What `first` would be as the nth of identical rows in one file."""
    response_id = _copy_id(first.response_id, copy)
    student = _copy_id(first.student, copy) if first.student.startswith(ANONYMOUS) else first.student
    return dataclasses.replace(first, response_id=response_id, student=student)


def _copy_id(key: str, copy: int) -> str:
    return key if copy == 1 else f"{key}-{copy}"


def _wording(*texts: str) -> str:
    return "\0".join(sorted(text.replace("\r\n", "\n") for text in texts if text.strip() and text != NESTED))


def _faults(
    texts: Sequence[str],
    courses: Sequence[str],
    lectures: Sequence[str | None],
    prompts: Sequence[str | None],
) -> list[str | None]:
    """Each row's fault, if any. Most tables have only blanks, which a quick check of whole columns shows."""
    groups = set(zip(courses, lectures, prompts, strict=True))
    if (
        NESTED in texts
        or max(map(len, texts), default=0) > MAX_ANSWER_CHARACTERS
        or any(_fault("text", *group) for group in groups)
    ):
        return list(map(_fault, texts, courses, lectures, prompts))
    return [None if text and not text.isspace() else _BLANK for text in texts]


def _fault(text: str, course: str, lecture: str | None, prompt: str | None) -> str | None:
    """Why a cell gives no response."""
    if prompt is None:
        return _CLOSED
    if not text or text.isspace():
        return _BLANK
    if lecture is None:
        return "submitted before the first lecture of the schedule"
    names = course + lecture + prompt
    if text == NESTED or NESTED in names:
        return "a field holds a list or an object, not text"
    if len(text) > MAX_ANSWER_CHARACTERS:
        return f"the answer is longer than the limit of {MAX_ANSWER_CHARACTERS:,} characters"
    if len(names) > MAX_NAME_CHARACTERS:
        return f"course, lecture and prompt are longer than the limit of {MAX_NAME_CHARACTERS:,} characters"
    return None
