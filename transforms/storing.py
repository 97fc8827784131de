"""Bring a store's courses up to date: read their answers, summarize the groups that changed, and write."""

import dataclasses
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.transforms.window import GlobalWindows

from muddypoint import progress
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import FileContents, FileReport
from muddypoint.records import GroupKey, Response, Summary
from muddypoint.settings import Settings
from muddypoint.store.committing import CourseOutcome, commit_course
from muddypoint.store.deriving import Engine
from muddypoint.store.filing import Arrival
from muddypoint.store.folder import Store, as_store
from muddypoint.store.kept import KeptSummary
from muddypoint.store.places import is_location, place_of_given
from muddypoint.store.planning import Plan, Task, plan_course
from muddypoint.store.runs import Run
from muddypoint.store.updating import Update
from muddypoint.store.vault import Vault
from muddypoint.transforms.summarizing import GroupResponses, SummarizeGroups
from muddypoint.updating import in_process

COUNTERS = "muddypoint.storing"


class UpdateCourses(beam.PTransform):
    """Task -> CourseOutcome. Groups are summarized wherever the runner puts them; a course has one writer."""

    def __init__(self, store: Store, settings: Settings, vault: Vault) -> None:
        super().__init__()
        self._store, self._settings, self._vault = store, settings, vault

    def expand(self, tasks: beam.PCollection[Task]) -> beam.PCollection[CourseOutcome]:
        plans = tasks | "ReadCourses" >> beam.Map(_plan, self._store, self._vault)
        summaries = (
            plans
            | "ChangedResponses" >> beam.FlatMap(_due_responses)
            | GroupResponses()
            | SummarizeGroups(self._settings, self._store)
            | "KeySummaries" >> beam.Map(_keyed_summary)
        )
        return (
            (plans | "KeyPlans" >> beam.Map(_keyed_plan), summaries)
            | beam.Flatten()
            | "GatherCourses" >> beam.GroupByKey()
            | "WriteTables" >> beam.Map(_commit, self._store)
        )


class SummarizeIntoStore(beam.PTransform):
    """Add bounded responses to a store held by `open_store`. Gives the courses that changed, once written.

    With `replace`, a source's responses are a new version of its file, and may correct the earlier ones.
    """

    def __init__(
        self,
        store: Store | str | os.PathLike[str],
        settings: Settings | None = None,
        *,
        replace: bool = False,
        pseudonymizer: Pseudonymizer | None = None,
    ) -> None:
        super().__init__()
        self._store, self._replace = as_store(store), replace
        self._engine = in_process(settings or Settings())
        self._key = pseudonymizer or Pseudonymizer.load()

    def expand(self, responses: beam.PCollection[Response]) -> beam.PCollection[str]:
        if not responses.windowing.is_default():
            responses = responses | "OneWindow" >> beam.WindowInto(GlobalWindows())
        return (
            responses
            # The history has one writer.
            | "OneKey" >> beam.Map(lambda response: ("", response))
            | "GatherAll" >> beam.GroupByKey()
            | "File" >> beam.FlatMap(_file, self._store, self._key, self._engine, self._replace)
            | beam.Reshuffle()
            | UpdateCourses(self._store, self._engine.settings, Vault(self._key))
            | "ChangedCourses" >> beam.FlatMap(_if_changed)
        )


def _file(
    element: tuple[str, Iterable[Response]], store: Store, key: Pseudonymizer, engine: Engine, replace: bool
) -> list[Task]:
    update, sources = Update(store, key, Run("pipeline")), defaultdict(list)
    for response in sorted(element[1], key=lambda response: (response.source, response.response_id)):
        sources[response.source or "responses"].append(response)
    for source, responses in sources.items():
        place = update.filing.places.of_file(source) if is_location(source) else place_of_given(source)
        if replace:
            file = update.filing.add(Arrival(place, FileContents(responses, [], FileReport(source))))
        else:
            file = update.filing.append(place, source, responses, {})
        update.run.sources.append(file.source)
    update.save()
    tasks = [
        task
        for task in update.due(engine)
        if task.sources or task.name in update.filing.renamed or not task.inputs
    ]
    update.ledger.begin(store, tasks)
    return tasks


def _plan(task: Task, store: Store, vault: Vault) -> Plan:
    plan = plan_course(store, task, vault)
    progress.report(found=sum(len(plan.groups[key]) for key in plan.due))
    for name, amount in plan.counts.items():
        Metrics.counter(COUNTERS, name).inc(amount)
    return plan


def _due_responses(plan: Plan) -> Iterator[Response]:
    return (response for key in plan.due for response in plan.group(key).responses)


def _keyed_plan(plan: Plan) -> tuple[str, Any]:
    return plan.task.course, plan


def _keyed_summary(summary: Summary) -> tuple[str, Any]:
    """Without its responses, which reach the writer in the plan."""
    progress.report(done=len(summary.group.responses))
    return summary.group.key.course, (tuple(summary.group.key), KeptSummary.of(summary, recipe=""))


def _commit(element: tuple[str, Iterable[Any]], store: Store) -> CourseOutcome:
    parts = list(element[1])
    plan = next(part for part in parts if isinstance(part, Plan))
    summaries = (part for part in parts if not isinstance(part, Plan))
    made = {GroupKey(*key): dataclasses.replace(kept, recipe=plan.task.recipe) for key, kept in summaries}
    Metrics.counter(COUNTERS, "courses_written").inc()
    return commit_course(store, plan, made)


def _if_changed(outcome: CourseOutcome) -> list[str]:
    return [outcome.course] if outcome.is_changed else []
