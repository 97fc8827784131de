"""Bring a store up to date with a config's inputs, a batch of files at a time. A backfill is a long night."""

from collections import Counter
from collections.abc import Callable, Sequence

import apache_beam as beam

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.pipelines.running import new_pipeline, run
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.settings import Settings
from muddypoint.store import state
from muddypoint.store.folder import Store
from muddypoint.store.merging import Revisit, recipe
from muddypoint.store.opening import check_store, open_store
from muddypoint.store.runs import Run, recording
from muddypoint.store.semester.inbox import list_inputs
from muddypoint.store.semester.intake import Intake
from muddypoint.store.semester.planning import Batch, Ledger, batches, outdated_courses, unseen
from muddypoint.store.semester.selection import EVERYTHING, Selection
from muddypoint.summarizer.systems import prepare
from muddypoint.transforms.intake import TakeFiles
from muddypoint.transforms.rejects import WriteRejects
from muddypoint.transforms.reporting import WriteReport
from muddypoint.transforms.storing import COUNTERS, SummarizeIntoStore

_FIRST_BACKFILL_BATCH = 32_000


def nightly(
    config: Config,
    selection: Selection = EVERYTHING,
    *,
    backfill: bool = False,
    beam_flags: Sequence[str] = (),
    on_wait: Callable[[], None] = lambda: None,
    on_batch: Callable[[Run, float], None] = lambda record, share_done: None,
) -> Run:
    """A file or group that cannot be used raises nothing: the record lists it, with the status `partial`."""
    key, listing = Pseudonymizer.load(), list_inputs(config)
    if not check_store(Store(config.store), key.fingerprint) and listing.problems and not listing.files:
        raise MuddypointError(listing.problems[0])
    with (
        open_store(config.store, key.fingerprint, on_wait) as store,
        recording(store, "backfill" if backfill else "nightly") as record,
    ):
        record.system, record.model = config.settings.system, prepare(config.settings)
        record.files_found, record.problems = len(listing.files), listing.problems
        outdated = outdated_courses(store, recipe(config.settings, record.model), selection)
        first = _FIRST_BACKFILL_BATCH if backfill else config.batch_bytes
        planned = batches(unseen(store, listing.files, selection), outdated, config.batch_bytes, first)
        if leftover := state.pending(store):
            planned = planned or [Batch()]
            planned[0].revisits += map(Revisit, leftover)
        intake, ledger = Intake(store, config.reading, key, selection), Ledger(store, selection)
        done, total = 0, sum(batch.weight for batch in planned)
        for batch in planned:
            counts = _run_batch(batch, intake, config.settings, beam_flags)
            record.add(counts, ledger.conclude(batch))
            record.save(store)
            done += batch.weight
            on_batch(record, done / total if total else 1.0)
    return record


def _run_batch(batch: Batch, intake: Intake, settings: Settings, flags: Sequence[str]) -> Counter[str]:
    store, pipeline = intake.store, new_pipeline(["--no_pipeline_type_check", *flags])
    taken = pipeline | "Files" >> beam.Create(batch.shares) | TakeFiles(intake)
    revisits = (pipeline | "Courses" >> beam.Create(batch.revisits), taken.revisits) | beam.Flatten()
    taken.responses | SummarizeIntoStore(store, settings, replace=True, revisit=revisits) | WriteReport(store)
    (taken.rejects, taken.reports) | WriteRejects(store)
    return run(pipeline, COUNTERS)
