"""What the first screen says: the few things to teach, and apart from them what was said about the class."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from muddypoint.report.course import Bullet, Lecture, Prompt
from muddypoint.report.semester import Semester
from muddypoint.report.themes import Asked, too_few

Reason = Literal["not asked", "too few"]
_MOST = 3


@dataclass(frozen=True, eq=False, repr=False)
class Headlines:
    """`cards` are confusions if `to_teach`, and otherwise the largest bullets of the lecture's first prompt.

    `why_earlier` is set when `lecture` is not the course's latest.
    """

    lecture: Lecture
    to_teach: bool
    cards: list[Bullet]
    about_class: list[Bullet]
    why_earlier: Reason | None

    @classmethod
    def of(cls, semester: Semester) -> Self:
        thread, latest = semester.threads[0], semester.course.latest
        asked = _latest_with_enough(thread.asked) if thread.about_trouble else None
        lecture = asked.lecture if asked else latest
        confusions = [bullet for bullet in asked.bullets if bullet.stance == "unclear"] if asked else []
        others = [bullet for bullet in lecture.prompts[0].bullets if not bullet.about_class]
        # Feedback on a course may have complaints and praise, and nothing that was not understood.
        to_teach = asked is not None and bool(confusions or not _largest(others))
        reason: Reason = "too few" if latest in thread.lectures else "not asked"
        return cls(
            lecture,
            to_teach=to_teach,
            cards=_largest(confusions if to_teach else others),
            about_class=_largest(bullet for bullet in lecture.bullets if bullet.about_class),
            why_earlier=None if lecture is latest else reason,
        )

    @property
    def prompts(self) -> list[Prompt]:
        """Those that the cards speak for."""
        return [prompt for prompt in self.lecture.prompts if prompt.about_trouble] or self.lecture.prompts[:1]

    @property
    def mostly_uncovered(self) -> list[Prompt]:
        """Where most students are in no bullet, or most of those who raised something are."""
        return [p for p in self.prompts if p.finished and p.in_no_bullet > max(p.covered, 2)]


def _latest_with_enough(asked: list[Asked]) -> Asked:
    """One early or stray answer must not push a whole class's confusions off the first screen."""
    if len(asked) > 1 and not any(bullet.is_headline for bullet in asked[-1].bullets):
        before, last = asked[-2:]
        if too_few(last.students, before.students) and not too_few(before.students, 0):
            return before
    return asked[-1]


def _largest(bullets: Iterable[Bullet]) -> list[Bullet]:
    """The top few, with each label once although two prompts may have it."""
    by_label: dict[str, Bullet] = {}
    for bullet in sorted(bullets, key=lambda bullet: -bullet.supporters):
        if bullet.is_headline:
            by_label.setdefault(bullet.phrase.casefold(), bullet)
    return list(by_label.values())[:_MOST]
