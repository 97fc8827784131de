"""The pipeline of `summarize`, `nightly` and `backfill`, the same on every runner.

Beam's Dask runner has no tagged outputs, Impulse or metrics, and runs only one final branch. So this starts
from a Create, ends in one step, and leaves its counts in the store for the launcher to collect.
"""

from collections.abc import Sequence
from functools import partial

import apache_beam as beam

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.running import bundles_of, finish, new_pipeline, start
from muddypoint.settings import Settings
from muddypoint.store import state
from muddypoint.store.committing import CourseOutcome
from muddypoint.store.deriving import Engine
from muddypoint.store.folder import Store
from muddypoint.store.planning import Task
from muddypoint.store.vault import Vault
from muddypoint.transforms.reporting import WriteReport
from muddypoint.transforms.storing import UpdateCourses
from muddypoint.updating import engine_with

_OUTCOMES = "state/outcomes"


def on_beam(settings: Settings, flags: Sequence[str] = ()) -> Engine:
    """Raises if the runner, the model or the encoder cannot be had."""
    if flags:
        new_pipeline(flags)
    return engine_with(settings, partial(_run, settings, flags))


def _run(
    settings: Settings, flags: Sequence[str], store: Store, tasks: list[Task], vault: Vault
) -> list[CourseOutcome]:
    # The chain is fixed, and checking its types again is a sixth of a small run's Beam time.
    pipeline = new_pipeline(["--no_pipeline_type_check", *flags])
    (
        pipeline
        | "Courses" >> beam.Create(bundles_of(tasks, pipeline))
        | "EachCourse" >> beam.FlatMap(list)
        | UpdateCourses(store, settings, vault)
        | "SaveOutcome" >> beam.FlatMap(_save_outcome, store)
        | WriteReport(store)
    )
    _delete_outcomes(store)
    finish(start(pipeline))
    outcomes = [found for name in store.names(_OUTCOMES) if (found := state.load(store, name, CourseOutcome))]
    _delete_outcomes(store)
    if len(outcomes) < len(tasks):
        raise MuddypointError(
            f"the job ended, but its work is not in {store}. Every worker must reach the store there."
        )
    return outcomes


def _save_outcome(outcome: CourseOutcome, store: Store) -> list[str]:
    """The first is kept: a runner may repeat a step, which would then find nothing changed."""
    if store.read_bytes(name := f"{_OUTCOMES}/{state.digest(outcome.course)}.json") is None:
        state.save(store, name, outcome)
    return [] if outcome.problem else [outcome.course]


def _delete_outcomes(store: Store) -> None:
    for name in store.names(_OUTCOMES):
        store.delete(name)
