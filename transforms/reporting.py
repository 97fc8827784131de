"""Refresh the pages of the courses that a run changed."""

import os
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from muddypoint.report import page_path
from muddypoint.store.folder import Store, as_store

COUNTERS = "muddypoint.reporting"


class WriteReport(beam.PTransform):
    """Take bounded course names, rewrite their pages and themes, then the index. Gives the pages' paths."""

    def __init__(self, store: Store | str | os.PathLike[str]) -> None:
        super().__init__()
        self._store = as_store(store)

    def expand(self, courses: beam.PCollection[str]) -> beam.PCollection[str]:
        return (
            courses
            | "KeyByCourse" >> beam.Map(lambda course: (course, None))
            | "EachOnce" >> beam.GroupByKey()
            | beam.Keys()
            | "WritePages" >> beam.Map(_write_page, self._store)
            | "GatherEntries" >> beam.GroupByKey()
            | "WriteIndex" >> beam.FlatMap(_write_index, self._store)
        )


def _write_page(course: str, store: Store) -> tuple[str, Any]:
    from muddypoint.report.publishing import publish

    entry = publish(store, course)
    Metrics.counter(COUNTERS, "pages_written" if entry else "pages_removed").inc()
    # One key, because the index has one writer.
    return "index", (course, entry)


def _write_index(element: tuple[str, Any], store: Store) -> list[str]:
    from muddypoint.report.index import update_index

    entries = dict(element[1])
    update_index(store, entries)
    return [page_path(store, course) for course in sorted(entries) if entries[course]]
