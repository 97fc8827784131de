"""Turn what was clicked on a course's page into an entry for the course's log of corrections."""

from collections.abc import Iterable
from typing import Literal, TypeVar

import pydantic

from muddypoint.errors import MuddypointError
from muddypoint.records import Stance
from muddypoint.report.course import Course, Lecture, Prompt, lecture_title
from muddypoint.store.corrections.records import (
    Correction,
    Hide,
    LeaveOut,
    Members,
    Merge,
    Move,
    Rename,
    Reorder,
    SameMeaning,
    Seen,
    answer_key,
)
from muddypoint.text.counting import counted

_Found = TypeVar("_Found")
# A bullet's rank and label, as the page showed them.
_Shown = tuple[int, str]
_OUT_OF_DATE = "The course has changed since this page was drawn. Reload it, and try again."


class Request(pydantic.BaseModel, extra="forbid"):
    """`entries` is how long the log was when the page was drawn, and `undo` takes out the one at `entry`."""

    kind: Literal["rename", "merge", "hide", "move", "leave out", "reorder", "glossary", "undo"]
    lecture: str = ""
    prompt: str = ""
    bullet: _Shown | None = None
    into: _Shown | None = None
    label: str | None = None
    stance: Stance | None = None
    answer: str = ""
    nothing: bool = False
    after: str | None = None
    terms: tuple[str, ...] = ()
    entry: int = 0
    entries: int = 0


def log_after(log: list[Correction], request: Request, course: Course) -> list[Correction]:
    if request.kind != "undo":
        return [*log, _correction(request, course)]
    if request.entries != len(log) or request.entry not in range(len(log)):
        raise MuddypointError(_OUT_OF_DATE)
    return [correction for entry, correction in enumerate(log) if entry != request.entry]


def describe(correction: Correction) -> str:
    if isinstance(correction, SameMeaning):
        return " = ".join(correction.terms)
    match correction:
        case Rename(label=label):
            what = f"renamed a bullet “{label}”"
        case Merge():
            what = "merged two bullets"
        case Hide(bullet=members):
            what = f"hid a bullet of {counted(len(members), 'answer')}"
        case Move(label=label, into=into, nothing=nothing):
            where = "another bullet" if into else "“Nothing to raise”" if nothing else "no bullet"
            what = f"moved an answer to {f'“{label}”' if label else where}"
        case LeaveOut():
            what = "left out"
        case Reorder(after=after):
            what = f"put after {lecture_title(after.lecture)}" if after else "put first"
    return f"{lecture_title(correction.seen.lecture)}: {what}"


def _correction(request: Request, course: Course) -> Correction:
    if request.kind == "glossary":
        terms = tuple(dict.fromkeys(filter(None, map(str.strip, request.terms))))
        if len(terms) < 2:
            raise MuddypointError("Give two terms or more, with commas between them.")
        return SameMeaning(terms=terms)
    lecture = _lecture(course, request.lecture)
    if request.kind == "reorder":
        after = None if request.after is None else _seen(_lecture(course, request.after))
        return Reorder(seen=_seen(lecture), after=after)
    if request.kind == "leave out":
        if len(course.lectures) == 1:
            raise MuddypointError("A course needs at least one lecture.")
        return LeaveOut(seen=_seen(lecture))
    prompt = _still_there(prompt for prompt in lecture.prompts if prompt.text == request.prompt)
    seen, label = _seen(lecture, prompt), " ".join((request.label or "").split())
    if not label and (request.kind == "rename" or request.label is not None):
        raise MuddypointError("A bullet needs a label.")
    if request.kind == "rename":
        return Rename(seen=seen, bullet=_members(prompt, request.bullet), label=label, stance=request.stance)
    if request.kind == "merge":
        return Merge(seen=seen, bullet=_members(prompt, request.bullet), into=_members(prompt, request.into))
    if request.kind == "hide":
        return Hide(seen=seen, bullet=_members(prompt, request.bullet))
    return Move(
        seen=seen,
        answer=_still_there(key for key in seen.answers if key == request.answer),
        bullet=_members(prompt, request.bullet) if request.bullet else {},
        into=_members(prompt, request.into) if request.into else {},
        label=label or None,
        nothing=request.nothing,
    )


def _lecture(course: Course, name: str) -> Lecture:
    return _still_there(lecture for lecture in course.lectures if lecture.name == name)


def _seen(lecture: Lecture, prompt: Prompt | None = None) -> Seen:
    keys = {
        answer_key(answer.text) for one in ([prompt] if prompt else lecture.prompts) for answer in one.answers
    }
    return Seen(lecture=lecture.name, prompt=prompt.text if prompt else None, answers=tuple(sorted(keys)))


def _members(prompt: Prompt, shown: _Shown | None) -> Members:
    bullet = _still_there(bullet for bullet in prompt.bullets if (bullet.rank, bullet.phrase) == shown)
    spans = ((answer.text, span) for answer in bullet.answers.listed for span in answer.spans)
    return {answer_key(text): (span.start, span.end) for text, span in spans if span.rank == bullet.rank}


def _still_there(found: Iterable[_Found]) -> _Found:
    """The first match for something that the page showed."""
    for one in found:
        return one
    raise MuddypointError(_OUT_OF_DATE)
