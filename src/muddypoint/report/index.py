"""The list of courses. Its entries are kept in one file, so that refreshing a course reads no other."""

import threading
from collections.abc import Mapping

import pydantic

from muddypoint.report import FOLDER, INDEX, page_name
from muddypoint.report.loading import course_names, naturally
from muddypoint.report.publishing import Entry, publish
from muddypoint.report.shell import render
from muddypoint.store.folder import Store

CATALOGUE = f"{FOLDER}/.index.json"
_UPDATING = threading.Lock()


class _Catalogue(pydantic.BaseModel):
    format: int = 1
    courses: dict[str, Entry]


def update_index(store: Store, changes: Mapping[str, Entry | None]) -> None:
    """None takes a course off the list. If the list has been lost, the other courses are published again."""
    if not changes:
        return
    with _UPDATING:
        listed: Mapping[str, Entry | None] | None = _listed(store)
        if listed is None:
            listed = {name: publish(store, name) for name in course_names(store) if name not in changes}
        _write(store, {**listed, **changes})


def listed_courses(store: Store) -> dict[str, Entry]:
    """It writes nothing. If the list has been lost, the entries lack their issues until the next run."""
    listed = _listed(store)
    return {name: Entry(0, 0, "", 0, []) for name in course_names(store)} if listed is None else listed


def rebuild(store: Store) -> list[str]:
    """Publish every course, and withdraw those that have gone. Returns the courses."""
    courses = course_names(store)
    _write(store, {name: publish(store, name) for name in sorted({*courses, *(_listed(store) or ())})})
    return courses


def _listed(store: Store) -> dict[str, Entry] | None:
    try:
        return _Catalogue.model_validate_json(store.read_bytes(CATALOGUE) or b"").courses
    except pydantic.ValidationError:
        return None


def _write(store: Store, courses: Mapping[str, Entry | None]) -> None:
    entries = {name: entry for name in naturally(courses) if (entry := courses[name])}
    store.write_if_changed(CATALOGUE, _Catalogue(courses=entries).model_dump_json().encode())
    store.write_if_changed(INDEX, render("index.html", entries=entries, page_name=page_name))
