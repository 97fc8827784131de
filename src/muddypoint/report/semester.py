"""Follow each question that a course asks, and the issues that it brings up, from lecture to lecture."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from muddypoint.report.course import Bullet, Course, Lecture, Prompt
from muddypoint.report.linking import link
from muddypoint.report.themes import Asked, Status, Theme


@dataclass(frozen=True, eq=False, repr=False)
class Thread:
    """One question through the semester. All trouble is one thread, however it was asked for."""

    prompt: str
    about_trouble: bool
    asked: list[Asked]
    themes: list[Theme]

    @property
    def lectures(self) -> list[Lecture]:
        return [one.lecture for one in self.asked]


@dataclass(frozen=True, eq=False, repr=False)
class Semester:
    """The thread about trouble, if there is one, is the first."""

    course: Course
    threads: list[Thread]

    @cached_property
    def theme_of(self) -> dict[Bullet, Theme]:
        return {b: theme for thread in self.threads for theme in thread.themes for b in theme.bullets}


def follow(course: Course) -> Semester:
    """Sort the bullets into threads, and link each thread's bullets into themes.

    A prompt about trouble gives its confusions and complaints to one shared thread, whose key is None. All
    other bullets go to the thread of their prompt's wording.
    """
    questions: defaultdict[str | None, dict[Lecture, list[tuple[Prompt, list[Bullet]]]]] = defaultdict(dict)
    for lecture in course.lectures:
        for prompt in lecture.prompts:
            trouble = [bullet for bullet in prompt.bullets if bullet.about_trouble and prompt.about_trouble]
            others = [bullet for bullet in prompt.bullets if bullet not in trouble]
            if prompt.about_trouble:
                questions[None].setdefault(lecture, []).append((prompt, trouble))
            if others or not prompt.about_trouble:
                wording = "".join(filter(str.isalnum, prompt.text.casefold()))
                questions[wording].setdefault(lecture, []).append((prompt, others))
    threads = []
    for question, lectures in questions.items():
        asked = [_asked(lecture, prompts) for lecture, prompts in lectures.items()]
        linked = link([one.bullets for one in asked], course.glossary)
        themes = sorted((Theme(bullets, asked) for bullets in linked), key=_urgency)
        latest_prompt, _ = lectures[asked[-1].lecture][0]
        threads.append(Thread(latest_prompt.text, question is None, asked, themes))
    return Semester(course, sorted(threads, key=lambda thread: not thread.about_trouble))


def _asked(lecture: Lecture, prompts: list[tuple[Prompt, list[Bullet]]]) -> Asked:
    answers: Counter[str] = Counter()
    for prompt, bullets in prompts:
        others = prompt.uncovered.listed
        for answer in {*others, *(answer for bullet in bullets for answer in bullet.answers.listed)}:
            answers[answer.text] += answer.times
    students = max(prompt.students for prompt, _ in prompts)
    return Asked(lecture, students, [bullet for _, bullets in prompts for bullet in bullets], answers)


def _urgency(theme: Theme) -> tuple[int, ...]:
    students = sum(raised.supporters for raised in theme.raised.values())
    return list(Status).index(theme.status), len(theme.raised) == 1, -students
