"""A course's page."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from html import escape

from markupsafe import Markup

from muddypoint.report.chart import Chart
from muddypoint.report.course import Answer, Lecture
from muddypoint.report.headlines import Headlines
from muddypoint.report.semester import Semester
from muddypoint.report.shell import colour, render

_LONGEST_HEADING = 24
_UPDATED = re.compile(rb'<time id="updated" datetime="([\d-]{10})">[\w ]*</time>')


def render_page(semester: Semester, earlier: bytes | None = None) -> tuple[bytes, date]:
    """The page and its date: that of the `earlier` page if nothing else has changed, and otherwise today."""
    page = render("course.html", **page_values(semester))
    if earlier and (stamp := _UPDATED.search(earlier)) and _UPDATED.sub(stamp[0], page) == earlier:
        return earlier, date.fromisoformat(stamp[1].decode())
    return page, date.today()


def page_values(semester: Semester, key_of: Callable[[str], str] | None = None) -> dict[str, object]:
    """What course.html needs. With `key_of`, each answer carries the key by which a correction names it."""
    course = semester.course
    anchors: dict[object, str] = {}
    for number, lecture in enumerate(course.lectures, 1):
        anchors[lecture] = f"lecture-{number}"
        for place, prompt in enumerate(lecture.prompts, 1):
            anchors[prompt] = f"{anchors[lecture]}-{place}"
            anchors.update({bullet: f"{anchors[prompt]}-{bullet.rank}" for bullet in prompt.bullets})
    # The first chart also shows participation. A question asked once has no history.
    threads = semester.threads[:1] + [thread for thread in semester.threads[1:] if len(thread.asked) > 1]
    charts = [Chart.of(course, thread) for thread in threads]
    headings = [_column_heading(lecture) for lecture in course.lectures]
    return {
        "course": course,
        "today": date.today(),
        "semester": semester,
        "headlines": Headlines.of(semester),
        "anchors": anchors,
        "answers": lambda listed, rank=None: _answers(listed, rank, key_of),
        "charts": charts[:1] + [chart for chart in charts[1:] if chart.lines],
        "headings": headings,
        "longest_word": max(map(len, " ".join(headings).split())),
        "editing": key_of is not None,
    }


def _column_heading(lecture: Lecture) -> str:
    """Shortened for the chart, and without a date's year."""
    name = lecture.name.strip() or "Lecture"
    try:
        day = date.fromisoformat(name[:10] if re.match(r"\d{4}-\d\d-\d\d", name) else "")
    except ValueError:
        name = re.sub(r"^(\d\d?[./]\d\d?)[./]\d{4}$", r"\1", name)
        return name if len(name) <= _LONGEST_HEADING else name[: _LONGEST_HEADING - 1] + "…"
    return f"{day.day} {day:%b}{name[10:_LONGEST_HEADING]}"


def _answers(answers: list[Answer], rank: int | None, key_of: Callable[[str], str] | None) -> Markup:
    """Answers are most of a page, and a template would write them several times slower."""
    items = []
    for answer in answers:
        times = f' data-times="{answer.times}"' if answer.times > 1 else ""
        key = f' data-key="{key_of(answer.text)}"' if key_of else ""
        items.append(f"<li{times}{key}>{_highlighted(answer, rank)}</li>")
    return Markup(f'<ul class="answers">{"".join(items)}</ul>')


# The app draws a course again after each correction, and nearly all of it is the same.
@lru_cache(maxsize=20_000)
def _highlighted(answer: Answer, rank: int | None) -> str:
    return "".join([_piece(*piece) for piece in answer.pieces(rank)])


def _piece(text: str, rank: int | None) -> str:
    text = escape(text, quote=False)
    return f'<mark class="{colour(rank)}" data-rank="{rank}">{text}</mark>' if rank else text
