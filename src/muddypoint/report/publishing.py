"""Write or delete one course's page and themes."""

from dataclasses import dataclass
from datetime import date

from muddypoint.report import FOLDER, page_name
from muddypoint.report.headlines import Headlines
from muddypoint.report.loading import load_course
from muddypoint.report.page import render_page
from muddypoint.report.semester import Semester, follow
from muddypoint.report.table import THEMES, theme_rows
from muddypoint.store.folder import Store, to_parquet


@dataclass(frozen=True, repr=False)
class Entry:
    """A course's line in the index. `day` is its latest lecture's, or else its page's."""

    lectures: int
    responses: int
    latest: str
    students: int
    top: list[tuple[str, int]]
    day: date | None = None


def publish(store: Store, name: str) -> Entry | None:
    """None if the store no longer has the course."""
    course = load_course(store, name)
    if not course.lectures:
        withdraw(store, name)
        return None
    return publish_semester(store, follow(course))


def publish_semester(store: Store, semester: Semester) -> Entry:
    course, path = semester.course, f"{FOLDER}/{page_name(semester.course.name)}"
    store.write_if_changed(f"{THEMES.name}/empty.parquet", to_parquet(THEMES, []))
    if (rows := theme_rows(semester)) != store.read(THEMES, course.name):
        store.write(THEMES, course.name, rows)
    page, updated = render_page(semester, store.read_bytes(path))
    store.write_if_changed(path, page)
    headlines = Headlines.of(semester)
    top, lecture = [(bullet.phrase, bullet.supporters) for bullet in headlines.cards], headlines.lecture
    counts = (len(course.lectures), course.responses)
    return Entry(*counts, lecture.title, lecture.students, top, course.latest.date or updated)


def withdraw(store: Store, name: str) -> None:
    store.delete(f"{FOLDER}/{page_name(name)}")
    store.write(THEMES, name, [])
