"""An unbounded source of changed files, and the step that takes them into a store.

The embedded engine never fires a GroupByKey on a live source, so one step merges, summarizes and writes.
"""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import apache_beam as beam
from apache_beam.io.restriction_trackers import OffsetRange, OffsetRestrictionTracker
from apache_beam.io.watermark_estimators import WalltimeWatermarkEstimator
from apache_beam.metrics import Metrics
from apache_beam.transforms.window import TimestampedValue

from muddypoint.config import Config
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store import runs
from muddypoint.store.inbox import InputFile, has_changed, list_inputs
from muddypoint.store.opening import open_store
from muddypoint.store.settling import Settling
from muddypoint.store.updating import Update
from muddypoint.updating import in_process

COUNTERS = "muddypoint.watching"
# By the job's name, as an event cannot be pickled. A job on a cluster ends by being cancelled.
LOCAL_STOP_EVENTS: dict[str, threading.Event] = {}

_POLL_SECONDS = 0.25
_IDLE_PAUSE_PER_LISTING_SECOND = 3
_BUNDLE_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Arrivals:
    """Files that have stopped changing, and new problems in listing them. `first` marks the first poll.

    `listed` has every file there is, if some may have gone since the last poll.
    """

    files: list[InputFile]
    problems: list[str]
    found: int
    first: bool
    listed: list[InputFile] | None = None


class WatchInputs(beam.PTransform):
    """Gives `Arrivals` for as long as the job runs. After a restart, every file arrives again."""

    def __init__(self, config: Config, job: str) -> None:
        super().__init__()
        self._poll = _Poll(config, job)

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection[Arrivals]:
        return begin | beam.Impulse() | "Poll" >> beam.ParDo(self._poll)


class UpdateStore(beam.PTransform):
    """Arrivals -> a `Run` for each update. It holds the store only meanwhile, so other commands get turns.

    Each update is added to the record named `job`.
    """

    def __init__(self, config: Config, key: Pseudonymizer, job: str) -> None:
        super().__init__()
        self._arguments = (config, key, job)

    def expand(self, arrivals: beam.PCollection[Arrivals]) -> beam.PCollection[runs.Run]:
        return arrivals | "Update" >> beam.FlatMap(update_store, *self._arguments)


class _EndlessPolls(beam.RestrictionProvider):
    def initial_restriction(self, element: Any) -> OffsetRange:
        return OffsetRange(0, 2**62)

    def create_tracker(self, restriction: OffsetRange) -> OffsetRestrictionTracker:
        return _NeverShared(restriction)

    def restriction_size(self, element: Any, restriction: OffsetRange) -> int:
        return 1

    def truncate(self, element: Any, restriction: OffsetRange) -> None:
        """Nothing is left to drain."""


class _NeverShared(OffsetRestrictionTracker):
    def try_split(self, fraction_of_remainder: float) -> Any:
        """Checkpoints only: a second poller would have nothing of its own to do."""
        return None if fraction_of_remainder else super().try_split(0)


_POLLS = beam.DoFn.RestrictionParam(_EndlessPolls())
_CLOCK = beam.DoFn.WatermarkEstimatorParam(WalltimeWatermarkEstimator.default_provider())


class _Poll(beam.DoFn):
    """Sleeps between polls itself, because the embedded engine spins while a source is deferred."""

    def __init__(self, config: Config, job: str) -> None:
        self._config = config
        self._job = job

    def setup(self) -> None:
        self._settling = Settling(self._config.settle_seconds)
        self._problems: list[str] | None = None
        self._paths: set[str] = set()

    @beam.DoFn.unbounded_per_element()
    def process(self, _: Any, polls: Any = _POLLS, clock: Any = _CLOCK) -> Iterator[Any]:
        stop, started, todo = _stop(self._job), time.monotonic(), polls.current_restriction()
        for number in range(todo.start, todo.stop):
            # A cluster needs bundles to end. The embedded engine does not, and grows a little with each.
            if self._job not in LOCAL_STOP_EVENTS and time.monotonic() - started > _BUNDLE_SECONDS:
                polls.defer_remainder()
                break
            if not polls.try_claim(todo.stop if stop.is_set() else number):
                break
            began = time.monotonic()
            arrivals = self._look()
            # A large inbox is slow to list, so an idle one is listed less often.
            is_idle = not self._settling.expects_more(began)
            pause = max(_POLL_SECONDS, is_idle * _IDLE_PAUSE_PER_LISTING_SECOND * (time.monotonic() - began))
            if arrivals.files or arrivals.problems or arrivals.listed is not None:
                yield TimestampedValue(arrivals, time.time())
            stop.wait(pause)

    def _look(self) -> Arrivals:
        listing, known = list_inputs(self._config), self._problems
        self._problems = listing.problems
        Metrics.counter(COUNTERS, "polls").inc()
        problems = [problem for problem in listing.problems if problem not in (known or ())]
        files = self._settling.settled(listing.files, time.monotonic())
        before, self._paths = self._paths, {file.path for file in listing.files}
        listed = listing.files if known is None or before - self._paths else None
        return Arrivals(files, problems, len(listing.files), known is None, listed)


def _stop(job: str) -> threading.Event:
    return LOCAL_STOP_EVENTS.get(job) or threading.Event()


def update_store(arrivals: Arrivals, config: Config, key: Pseudonymizer, job: str) -> Iterator[runs.Run]:
    run = runs.Run("watch", problems=arrivals.problems)
    with open_store(config.store, key.fingerprint) as store:
        update = Update(store, key, run, config.reading)
        # One that changed while this waited for its turn will arrive again.
        update.intake.take(file for file in update.intake.changed(arrivals.files) if not has_changed(file))
        if arrivals.listed is not None:
            update.intake.note_missing(arrivals.listed)
        has_derived = False
        for _ in update.derive_in_batches(
            in_process(config.settings), config.batch_bytes, whole_store=arrivals.first
        ):
            has_derived = True
            if _stop(job).is_set():
                break
        if not (has_derived or update.intake.read or run.problems or run.notices):
            return
        runs.add_update(store, job, run, files_found=arrivals.found)
    Metrics.counter(COUNTERS, "updates").inc()
    yield run
