"""The live job: an unbounded pipeline from a config's inputs to its store."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

import apache_beam as beam
from apache_beam.options.pipeline_options import StandardOptions
from apache_beam.runners.runner import PipelineState

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.following import following, subscribe
from muddypoint.pipelines import dask_runner
from muddypoint.pipelines.running import finish, is_local, new_pipeline, start
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store import runs
from muddypoint.store.opening import open_store
from muddypoint.summarizer.systems import prepare
from muddypoint.transforms.watching import LOCAL_STOP_EVENTS, UpdateStore, WatchInputs
from muddypoint.updating import warm_up

_listeners: dict[str, Callable[[runs.Run], None]] = {}


def watch(
    config: Config,
    stop: threading.Event,
    *,
    beam_flags: Sequence[str] = (),
    on_wait: Callable[[], None] = lambda: None,
    on_ready: Callable[[], None] = lambda: None,
    on_update: Callable[[runs.Run], None] = lambda update: None,
    on_notice: Callable[[str], None] = lambda notice: None,
) -> runs.Run:
    """Run until `stop` is set. `on_update` hears only of work in this process, and `on_notice` of brokers."""
    subscriptions = subscribe(config, on_notice)
    key, pipeline = Pseudonymizer.load(), new_pipeline(["--no_pipeline_type_check", *beam_flags])
    if dask_runner.is_used(pipeline):
        raise MuddypointError("watch needs an unbounded source, which Dask does not have")
    record = runs.Run("watch", system=config.settings.system, model=prepare(config.settings))
    job = record.name
    if is_local(pipeline):
        warm_up(config.settings)  # So that the first file does not wait for it.
    else:
        pipeline.options.view_as(StandardOptions).streaming = True
    pipeline | WatchInputs(config, job) | UpdateStore(config, key, job) | beam.Map(_announce, job)

    with open_store(config.store, key.fingerprint, on_wait) as store:
        record.save(store)
    _listeners[job] = on_update
    if is_local(pipeline):
        LOCAL_STOP_EVENTS[job] = stop
    try:
        on_ready()
        with following(subscriptions, config, job, stop, on_update):
            _run_until(stop, pipeline)
    except Exception as error:
        with suppress(MuddypointError), open_store(config.store, key.fingerprint) as store:
            runs.reopen(store, job).fail(store, error)
        raise
    finally:
        del _listeners[job]
        LOCAL_STOP_EVENTS.pop(job, None)
    with open_store(config.store, key.fingerprint, on_wait) as store:
        record = runs.reopen(store, job)
        record.finish(store)
    return record


def _run_until(stop: threading.Event, pipeline: beam.Pipeline) -> None:
    """The embedded engine's source sees `stop` itself. A cluster's job has to be cancelled."""
    result = start(pipeline)
    while not PipelineState.is_terminal(result.state):
        if stop.wait(1):
            result.cancel()
            return
    finish(result)


def _announce(update: runs.Run, job: str) -> None:
    if listener := _listeners.get(job):
        listener(update)
