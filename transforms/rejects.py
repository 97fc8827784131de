"""Record in the store what could not be used, and how each file was read."""

import os
from collections.abc import Iterable
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from muddypoint.reading import FileReport
from muddypoint.records import Reject
from muddypoint.store.folder import Store, as_store
from muddypoint.store.places import short_name
from muddypoint.store.tables import FILES, REJECTS, FileRow, RejectRow


class WriteRejects(beam.PTransform):
    """Replace each source's rejects. Apply it to rejects, or to `(rejects, reports)`.

    The reports fill the `files` table, and clear the rejects of a file that no longer has any.
    """

    def __init__(self, store: Store | str | os.PathLike[str]) -> None:
        super().__init__()
        self._store = as_store(store)

    def expand(self, inputs: Any) -> beam.PCollection[str]:
        records = inputs | beam.Flatten() if isinstance(inputs, tuple | list) else inputs
        return (
            records
            | "KeyBySource" >> beam.Map(_keyed)
            | "GatherSources" >> beam.GroupByKey()
            | "Write" >> beam.Map(_write, self._store)
        )


def _keyed(record: Any) -> tuple[str, Any]:
    return record.source, record


def _write(element: tuple[str, Iterable[Any]], store: Store) -> str:
    source, records, name = element[0], list(element[1]), short_name(element[0])
    rows = [RejectRow(name, record.row, record.reason) for record in records if isinstance(record, Reject)]
    Metrics.counter("muddypoint.rejects", "rejects_in").inc(len(rows))
    if report := next((record for record in records if isinstance(record, FileReport)), None):
        store.write(
            FILES, source, [FileRow(name, report.description, report.responses, report.rejects, report.error)]
        )
        # An unusable file takes back none of its earlier responses, so their rejects stand too.
        rows += [row for row in store.read(REJECTS, source) if report.error and row.row is not None]
    store.write(REJECTS, source, sorted(rows, key=lambda row: (row.row or 0, row.reason)))
    return source
