"""Bring a store up to date: merge with what it holds, summarize what changed, and write."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.transforms.window import GlobalWindows

from muddypoint import progress
from muddypoint.records import Response, Summary
from muddypoint.settings import Settings
from muddypoint.store.committing import SummaryRows, commit_course
from muddypoint.store.copies import to_row
from muddypoint.store.folder import Store, as_store
from muddypoint.store.merging import GroupChange, Revisit, courses_fed_by, merge_course, recipe
from muddypoint.store.tables import ResponseRow
from muddypoint.summarizer.systems import prepare
from muddypoint.transforms.guarding import SummarizeOrFail

COUNTERS = "muddypoint.storing"
_BATCH_ROWS = 5_000


class SummarizeIntoStore(beam.PTransform):
    """Add bounded responses to a store held by `open_store`. Gives the courses that changed, once written.

    With `replace`, a source's responses are a new version of its file, and may correct the earlier ones.
    The sources in `prune` lose their earlier responses in every group.
    The courses in `revisit` are looked at, and given out, even if they have no new responses.
    """

    def __init__(
        self,
        store: Store | str | os.PathLike[str],
        settings: Settings | None = None,
        *,
        replace: bool = False,
        prune: beam.PCollection[str] | None = None,
        revisit: beam.PCollection[Revisit] | None = None,
    ) -> None:
        super().__init__()
        self._store = as_store(store)
        self._settings = settings or Settings()
        self._merge = _MergeCourse(self._store, recipe(self._settings, prepare(self._settings)), replace)
        self._prune = prune
        self._revisit = revisit

    def expand(self, responses: beam.PCollection[Response]) -> beam.PCollection[str]:
        if not responses.windowing.is_default():
            # A course has one writer, so its windows must meet.
            responses = responses | "OneWindow" >> beam.WindowInto(GlobalWindows())
        news = [responses | "BatchByCourse" >> beam.ParDo(_BatchByCourse())]
        if self._prune is not None:
            sources = self._prune | "ListPruned" >> beam.combiners.ToList()
            news.append(sources | "FindPruned" >> beam.FlatMap(_pruned_courses, self._store))
        if self._revisit is not None:
            news.append(self._revisit | "KeyRevisits" >> beam.Map(_keyed))
        merged = (
            (news | "AllNews" >> beam.Flatten() if len(news) > 1 else news[0])
            | "GatherCourses" >> beam.GroupByKey()
            | "Merge" >> beam.ParDo(self._merge).with_outputs("changes", main="groups")
        )
        summaries = merged.groups | SummarizeOrFail(self._settings) | "ToRows" >> beam.Map(_summary_rows)
        return (
            (merged.changes, summaries)
            | "AllChanges" >> beam.Flatten()
            | "GatherChanges" >> beam.GroupByKey()
            | "Commit" >> beam.Map(_commit, self._store)
        )


class _BatchByCourse(beam.DoFn):
    """A shuffle pays for each element, so rows cross it in lists."""

    def start_bundle(self) -> None:
        self._rows: defaultdict[str, list[ResponseRow]] = defaultdict(list)
        self._held = 0

    def process(self, response: Response) -> Iterator[tuple[str, Any]]:
        self._rows[response.course].append(to_row(response))
        self._held += 1
        if self._held >= _BATCH_ROWS:
            yield from self._flush()

    def finish_bundle(self) -> Iterator[Any]:
        return map(GlobalWindows.windowed_value, self._flush())

    def _flush(self) -> list[tuple[str, Any]]:
        Metrics.counter(COUNTERS, "responses_in").inc(self._held)
        progress.report(found=self._held)
        batches = [(course, _Batch(rows)) for course, rows in self._rows.items()]
        self.start_bundle()
        return batches


@dataclass(frozen=True, repr=False)
class _Batch:
    """Pickled in one call, where a list's items would go one by one, and kept out of Beam's debug log."""

    rows: list[ResponseRow]


class _MergeCourse(beam.DoFn):
    def __init__(self, store: Store, recipe: str, replace: bool) -> None:
        self._store = store
        self._recipe = recipe
        self._replace = replace

    def process(self, element: tuple[str, Iterable[Any]]) -> Iterator[Any]:
        course, news = element[0], list(element[1])
        self._store.key_fingerprint()  # Refuse a non-store before the work of summarizing.
        rows = [row for batch in news if isinstance(batch, _Batch) for row in batch.rows]
        revisits = [revisit for revisit in news if isinstance(revisit, Revisit)]
        merge = merge_course(self._store, course, rows, revisits, self._recipe, replace=self._replace)
        for name, amount in merge.counts.items():
            Metrics.counter(COUNTERS, name).inc(amount)
        outdated = [change for change in merge.changes if change.needs_summary]
        progress.report(found=sum(len(change.rows) for change in outdated) - len(rows))
        yield from (beam.TaggedOutput("changes", (course, part)) for part in (*merge.changes, *revisits[:1]))
        yield from (change.group() for change in outdated)


def _keyed(revisit: Revisit) -> tuple[str, Any]:
    return revisit.course, revisit


def _pruned_courses(sources: list[str], store: Store) -> Iterator[tuple[str, Any]]:
    for course, source in courses_fed_by(store, sources):
        yield course, Revisit(course, source=source, pruned=True)


def _summary_rows(summary: Summary) -> tuple[str, Any]:
    progress.report(done=len(summary.group.responses))
    return summary.group.key.course, SummaryRows.of(summary)


def _commit(element: tuple[str, Iterable[Any]], store: Store) -> str:
    course, parts = element[0], list(element[1])
    if changes := [part for part in parts if isinstance(part, GroupChange)]:
        commit_course(store, course, changes, [part for part in parts if isinstance(part, SummaryRows)])
        Metrics.counter(COUNTERS, "courses_written").inc()
    return course
