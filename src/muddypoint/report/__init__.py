"""The pages that instructors read, under STORE/report/. docs/report.md describes them.

Every pipeline imports this, so the work of rendering is imported only when it is asked for.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from muddypoint.store.folder import Store

__all__ = ["index_path", "page_path", "refresh", "remove"]

AnyStore: TypeAlias = "Store | str | os.PathLike[str]"
FOLDER = "report"
INDEX = f"{FOLDER}/index.html"


def refresh(store: AnyStore, courses: Iterable[str]) -> None:
    """Bring these courses' pages and themes up to date, then the index. A course with no rows loses them."""
    from muddypoint.report.index import update_index
    from muddypoint.report.publishing import publish

    opened = _opened(store)
    update_index(opened, {course: publish(opened, course) for course in sorted(set(courses))})


def remove(store: AnyStore, course: str) -> None:
    """Delete a course's page, themes and index entry."""
    from muddypoint.report.index import update_index
    from muddypoint.report.publishing import withdraw

    opened = _opened(store)
    withdraw(opened, course)
    update_index(opened, {course: None})


def page_path(store: AnyStore, course: str) -> str:
    return f"{_opened(store)}/{FOLDER}/{page_name(course)}"


def index_path(store: AnyStore) -> str:
    return f"{_opened(store)}/{INDEX}"


def page_name(course: str) -> str:
    """A readable file name. The hash keeps similar names apart, and avoids reserved ones like `index`."""
    letters = unicodedata.normalize("NFKD", course).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", letters))[:40].rstrip("-") or "course"
    return f"{slug}-{hashlib.sha256(course.encode()).hexdigest()[:10]}.html"


def _opened(store: AnyStore) -> "Store":
    from muddypoint.store.folder import as_store

    return as_store(store)
