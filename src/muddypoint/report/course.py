"""A course as its readers see it: counts and words, with no pseudonym, id or source."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from muddypoint.records import Stance
from muddypoint.report.subjects import Subject

# Cards and slides leave out what one student said: it is minor, and the class may know who said it.
FEWEST_FOR_A_HEADLINE = 2


def lecture_title(name: str) -> str:
    return f"Lecture {name}" if name.replace(".", "", 1).isdigit() else name or "Lecture"


class Span(NamedTuple):
    start: int
    end: int
    rank: int


class Answer(NamedTuple):
    """`times` counts the answers with these very words."""

    text: str
    spans: tuple[Span, ...]
    times: int

    def pieces(self, rank: int | None) -> list[tuple[str, int | None]]:
        """The whole text, cut at its highlights. Where two overlap, that of bullet `rank` is kept."""
        kept: list[Span] = []
        for span in sorted(self.spans, key=lambda span: (span.rank != rank, span.start - span.end)):
            if all(span.end <= other.start or other.end <= span.start for other in kept):
                kept.append(span)
        pieces: list[tuple[str, int | None]] = []
        done = 0
        for span in sorted(kept):
            pieces += [(self.text[done : span.start], None), (self.text[span.start : span.end], span.rank)]
            done = span.end
        return [*pieces, (self.text[done:], None)]


class Answers(NamedTuple):
    """A list of answers, and who gave them. A student is a number that means nothing outside the course."""

    listed: list[Answer]
    students: frozenset[int]

    @property
    def total(self) -> int:
        return sum(answer.times for answer in self.listed)


@dataclass(frozen=True, eq=False, repr=False)
class Bullet:
    """`students` is how many answered its prompt, and `language` is the course's."""

    lecture: str
    prompt: str
    rank: int
    phrase: str
    supporters: int
    students: int
    quotes: list[str]
    point: str | None
    stance: Stance | None
    answers: Answers
    edited: bool
    language: str

    @cached_property
    def subject(self) -> Subject:
        return Subject.of(self.phrase, self.language)

    @property
    def share(self) -> float:
        return self.supporters / self.students

    @property
    def is_headline(self) -> bool:
        return self.supporters >= FEWEST_FOR_A_HEADLINE

    @property
    def about_class(self) -> bool:
        """About how the class is run, and not about its subject."""
        return self.stance in ("complaint", "logistics")

    @property
    def about_trouble(self) -> bool:
        return self.stance == "unclear" or self.about_class

    @property
    def explanations(self) -> list[str]:
        """Its point, then its other quotes. A summary that has no point starts with its best quote."""
        return list(dict.fromkeys(filter(None, [self.point, *self.quotes])))


@dataclass(frozen=True, eq=False, repr=False)
class Prompt:
    """One group. Each answer is under a bullet, or in `uncovered`, `all_clear` or `concerns`.

    `author` names the language model that wrote the labels, if one did.
    """

    text: str
    about_trouble: bool
    responses: int
    students: int
    nothing: int
    covered: int
    bullets: list[Bullet]
    uncovered: Answers
    all_clear: Answers
    concerns: Answers
    finished: bool
    stood_in: bool
    author: str | None
    edited: bool

    @property
    def answers(self) -> list[Answer]:
        lists = [*(bullet.answers for bullet in self.bullets), self.uncovered, self.all_clear, self.concerns]
        return [answer for one in lists for answer in one.listed]

    @property
    def in_no_bullet(self) -> int:
        """The students who are neither covered nor had nothing to raise."""
        return self.students - self.covered - self.nothing


@dataclass(frozen=True, eq=False, repr=False)
class Lecture:
    """Prompts about trouble come first."""

    name: str
    date: date | None
    students: int
    prompts: list[Prompt]
    left_out: bool

    @property
    def title(self) -> str:
        return lecture_title(self.name)

    @property
    def bullets(self) -> list[Bullet]:
        return [bullet for prompt in self.prompts for bullet in prompt.bullets]

    @property
    def concerns(self) -> int:
        return sum(prompt.concerns.total for prompt in self.prompts)


@dataclass(frozen=True, eq=False, repr=False)
class Course:
    """Lectures run from first to latest. `glossary` has lists of terms that mean the same.

    `notices` pair an input that cannot be used with the reason.
    """

    name: str
    all_lectures: list[Lecture]
    glossary: list[tuple[str, ...]]
    notices: list[tuple[str, str]]

    @cached_property
    def lectures(self) -> list[Lecture]:
        return [lecture for lecture in self.all_lectures if not lecture.left_out]

    @property
    def left_out(self) -> list[Lecture]:
        return [lecture for lecture in self.all_lectures if lecture.left_out]

    @property
    def responses(self) -> int:
        return sum(prompt.responses for lecture in self.lectures for prompt in lecture.prompts)

    @property
    def latest(self) -> Lecture:
        return self.lectures[-1]
