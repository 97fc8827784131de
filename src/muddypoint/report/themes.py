"""One issue through a course: the lectures that raised it, and what can be said of it now."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from muddypoint.report.course import Bullet, Lecture
from muddypoint.report.subjects import topics_in

_FADING_ANSWERS, _FADING_SHARE = 2, 0.02
_FEWEST_STUDENTS, _SMALLEST_TURNOUT = 5, 1 / 3


class Status(StrEnum):
    """As of the latest lecture that asked. A generic bullet, such as "homework", is not followed."""

    PERSISTS = "persists"
    CAME_BACK = "came back"
    NEW = "new"
    FADING = "fading"
    TOO_FEW = "too few answers"
    WENT_AWAY = "went away"
    GENERIC = "generic"


class Asked(NamedTuple):
    """A lecture that asked a question, how many students answered it, and their bullets."""

    lecture: Lecture
    students: int
    bullets: list[Bullet]
    answers: Counter[str]


class Raised(NamedTuple):
    """A theme in one lecture: its bullets there, from the largest, and their distinct students."""

    bullets: list[Bullet]
    supporters: int
    students: int

    @property
    def share(self) -> float:
        return min(self.supporters / self.students, 1)


def too_few(students: int, earlier: int) -> bool:
    """Whether so few answered, or so many fewer than earlier, that their silence shows nothing."""
    return students < max(_FEWEST_STUDENTS, _SMALLEST_TURNOUT * earlier)


@dataclass(frozen=True, eq=False, repr=False)
class Theme:
    """`bullets` start with the most supported. `asked` has every lecture that asked its question."""

    bullets: list[Bullet]
    asked: list[Asked]

    @cached_property
    def leader(self) -> Bullet:
        """The bullet that names the theme: one that was edited, or else the wording with most students."""
        students: Counter[str] = Counter()
        for bullet in self.bullets:
            students[bullet.phrase.casefold()] += bullet.supporters
        return max(self.bullets, key=lambda bullet: (bullet.edited, students[bullet.phrase.casefold()]))

    @property
    def label(self) -> str:
        return self.leader.phrase

    @cached_property
    def about_class(self) -> bool:
        return sum(bullet.supporters * (1 if bullet.about_class else -1) for bullet in self.bullets) > 0

    @cached_property
    def raised(self) -> dict[int, Raised]:
        """By the lecture's place in `asked`, in order."""
        by_lecture = defaultdict(list)
        for bullet in self.bullets:
            by_lecture[bullet.lecture].append(bullet)
        return {
            place: Raised(found, len({s for bullet in found for s in bullet.answers.students}), one.students)
            for place, one in enumerate(self.asked)
            if (found := by_lecture.get(one.lecture.name))
        }

    @cached_property
    def still_named(self) -> int:
        """How many of the latest lecture's answers have this theme's main words, or 0 if very few do."""
        subject, language = self.leader.subject, self.leader.language
        topics = {topic for bullet in self.bullets for topic in bullet.subject.topics}
        texts = [answer.text for bullet in self.bullets for answer in bullet.answers.listed]
        uses = Counter(topic for text in texts for topic in topics & topics_in(text, language))
        central = {topic for topic in topics if 2 * uses[topic] >= max(uses.values(), default=0)}
        # "Error" alone does not name "std error".
        if len(central) == 1 and not central & subject.acronyms:
            central |= subject.topics
        latest = self.asked[-1]
        count = sum(times for text, times in latest.answers.items() if central <= topics_in(text, language))
        return count if count >= max(_FADING_ANSWERS, _FADING_SHARE * latest.students) else 0

    @cached_property
    def status(self) -> Status:
        latest, last = len(self.asked) - 1, max(self.raised)
        if not self.leader.subject.topics:
            return Status.GENERIC
        if last < latest:
            if self.still_named:
                return Status.FADING
            since = sum(one.students for one in self.asked[last + 1 :])
            return Status.TOO_FEW if too_few(since, self.asked[last].students) else Status.WENT_AWAY
        if len(self.raised) == 1:
            return Status.NEW
        return Status.PERSISTS if latest - 1 in self.raised else Status.CAME_BACK

    @property
    def history(self) -> str:
        last = max(self.raised)
        if self.status == Status.PERSISTS:
            return f"{next(n for n in range(last + 2) if last - n not in self.raised)} lectures in a row"
        earlier = [self.asked[n].lecture.title for n in self.raised if n < len(self.asked) - 1]
        return f"last in {earlier[-1]}" if earlier else ""
