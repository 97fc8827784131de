"""Groups with their annotators' summaries and highlights."""

import re
from dataclasses import dataclass
from typing import Literal

import pydantic

from muddypoint.records import Group, GroupKey

# The whole label must be the all-clear: "Na/K pump" and "none of the proofs made sense" are topics.
_ALL_CLEAR = re.compile(
    r"\W*(n/?a|none|all clear|no (confusions?|questions?|comments?|issues?|problems?)"
    r"|nothing(( (was|is|really|too|very|particularly))* (confus|unclear|interest)\w*| to \w+| really)?)"
    r"( today)?\W*",
    re.IGNORECASE,
)


def is_all_clear(label: str) -> bool:
    """Whether a summary's bullet stands for the students who raised nothing."""
    return bool(_ALL_CLEAR.fullmatch(label))


class Record(pydantic.BaseModel, frozen=True, coerce_numbers_to_str=True):
    pass


class Highlight(Record, frozen=True):
    """`text`, if given, shows whether an edit to the answer has moved the words."""

    student: str
    start: pydantic.NonNegativeInt
    end: pydantic.NonNegativeInt
    text: str | None = pydantic.Field(default=None, repr=False)


class Colour(Record, frozen=True):
    """One bullet of an annotator's summary, and the spans highlighted in its colour."""

    phrase: str
    supporters: pydantic.NonNegativeInt
    kind: Literal["topic", "nothing", "other"] = "topic"
    highlights: tuple[Highlight, ...] = ()


class Annotation(Record, frozen=True):
    """One line of `annotations.jsonl`."""

    course: str
    lecture: str
    prompt: str
    annotator: str
    bullets: tuple[Colour, ...]

    @property
    def key(self) -> GroupKey:
        return GroupKey(self.course, self.lecture, self.prompt)

    @property
    def topics(self) -> tuple[Colour, ...]:
        return tuple(bullet for bullet in self.bullets if bullet.kind == "topic")


@dataclass(frozen=True, slots=True)
class AnnotatedGroup:
    """A corpus has one response per student and group, so `response_id` is the student."""

    group: Group
    annotations: tuple[Annotation, ...]
