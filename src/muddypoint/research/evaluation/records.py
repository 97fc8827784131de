"""The rows of an evaluation's tables."""

from dataclasses import dataclass, field

from muddypoint.records import GroupKey


@dataclass(frozen=True, slots=True, order=True)
class Score:
    """One group's figure, averaged over its annotators. `fold` is None where nothing was trained."""

    experiment: str
    system: str
    measure: str
    course: str
    lecture: str
    prompt: str
    fold: int | None
    value: float

    @property
    def key(self) -> GroupKey:
        return GroupKey(self.course, self.lecture, self.prompt)


@dataclass(frozen=True, slots=True, order=True)
class ScoredBullet:
    system: str
    course: str
    lecture: str
    prompt: str
    rank: int
    phrase: str = field(repr=False)
    supporters: int | None


@dataclass(frozen=True, slots=True)
class Aggregate:
    """The mean over one course's groups, or over all groups where `course` is None."""

    experiment: str
    system: str
    measure: str
    course: str | None
    groups: int
    mean: float


@dataclass(frozen=True, slots=True)
class PairedTest:
    """Two-tailed, over the groups that both systems have. `p_courses` pairs the courses' means instead."""

    experiment: str
    measure: str
    system: str
    baseline: str
    groups: int
    difference: float
    t: float | None
    p: float | None
    p_courses: float | None


@dataclass(frozen=True, slots=True)
class CourseStatistics:
    """Table 2 of the paper. From `responses` on, each is a mean over groups. None is the whole corpus."""

    course: str | None
    students: int | None
    lectures: int
    responses: float
    words: float
    words_per_response: float
    highlights: float
    coverage: float
