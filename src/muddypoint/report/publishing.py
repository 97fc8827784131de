"""Write or delete one course's page and themes."""

from dataclasses import dataclass
from datetime import date

from muddypoint.report import FOLDER, page_name
from muddypoint.report.headlines import Headlines
from muddypoint.report.loading import load_course
from muddypoint.report.page import render_page
from muddypoint.report.semester import follow
from muddypoint.report.table import THEMES, theme_rows
from muddypoint.store.folder import Store, to_parquet


@dataclass(frozen=True, repr=False)
class Entry:
    """A course's line in the index."""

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
    semester = follow(course)
    if store.read_bytes(empty := f"{THEMES.name}/empty.parquet") is None:
        store.write_bytes(empty, to_parquet(THEMES, []))
    if (rows := theme_rows(semester)) != store.read(THEMES, name):
        store.write(THEMES, name, rows)
    write_if_changed(store, f"{FOLDER}/{page_name(name)}", render_page(semester))
    headlines = Headlines.of(semester)
    top, lecture = [(bullet.phrase, bullet.supporters) for bullet in headlines.cards], headlines.lecture
    return Entry(
        len(course.lectures), course.responses, lecture.title, lecture.students, top, course.latest.date
    )


def withdraw(store: Store, name: str) -> None:
    store.delete(f"{FOLDER}/{page_name(name)}")
    store.write(THEMES, name, [])


def write_if_changed(store: Store, name: str, content: bytes) -> None:
    if store.read_bytes(name) != content:
        store.write_bytes(name, content)
