"""The records of `references.jsonl` and `concerns.jsonl`."""

from typing import Self

import pydantic

from muddypoint.learning.corpus.records import Annotation, Highlight, Record
from muddypoint.records import GroupKey
from muddypoint.summarizer.phrases.triage import FineStance
from muddypoint.summarizer.phrases.words import Words


class Issue(Record, frozen=True):
    phrase: str
    students: tuple[str, ...]
    stance: FineStance | None = None
    highlights: tuple[Highlight, ...] = ()


class Reference(Record, frozen=True):
    """`nothing` is None where nobody marked the answers that raise nothing."""

    course: str
    lecture: str
    prompt: str
    bullets: tuple[Issue, ...]
    nothing: tuple[str, ...] | None = None

    @property
    def key(self) -> GroupKey:
        return GroupKey(self.course, self.lecture, self.prompt)

    @classmethod
    def of(cls, annotation: Annotation) -> Self:
        """Annotators seldom mark "nothing", so their marks of it are not a full list."""
        issues = (
            Issue(
                phrase=c.phrase, students=tuple({h.student: 0 for h in c.highlights}), highlights=c.highlights
            )
            for c in annotation.topics
        )
        return cls(**annotation.key._asdict(), bullets=tuple(issues))


class ConcernExample(Record, frozen=True):
    """`concern` is the part of `text` that should be flagged, or None for a harmless look-alike."""

    text: str = pydantic.Field(pattern=r"\S")
    language: str = "en"
    concern: str | None

    @pydantic.model_validator(mode="after")
    def _check_concern(self) -> Self:
        if self.concern is not None and self.concern not in self.text:
            raise ValueError("concern must be a part of text")
        return self

    def rows_in(self, words: Words, answer: int = 0) -> range:
        """The words that should be flagged, in a table that has this text as that answer."""
        start = self.text.find(self.concern or "")
        return words.between(answer, start, start + len(self.concern)) if self.concern else range(0)
