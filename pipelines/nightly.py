"""Bring a store up to date with a config's inputs, in batches of courses. `backfill` runs this too."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.mailing import mail_changes, mailing_nobody
from muddypoint.pipelines.updating import on_beam
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store.folder import Store
from muddypoint.store.history import Declared
from muddypoint.store.inbox import list_inputs
from muddypoint.store.opening import check_store, open_store
from muddypoint.store.preview import Preview, preview
from muddypoint.store.runs import Run, recording
from muddypoint.store.selection import EVERYTHING, Selection
from muddypoint.store.updating import Update, take_listing

_FIRST_BACKFILL_BATCH = 32_000


def nightly(
    config: Config,
    selection: Selection = EVERYTHING,
    *,
    backfill: bool = False,
    declared: Mapping[str, Declared] = {},
    beam_flags: Sequence[str] = (),
    on_wait: Callable[[], None] = lambda: None,
    on_batch: Callable[[Run, float], None] = lambda record, share_done: None,
) -> Run:
    """A file or group that cannot be used raises nothing: the record lists it, with the status `partial`.

    `declared` says of some inputs, by their paths, whether to "keep" or "prune" what they were saved over.
    """
    key, listing = Pseudonymizer.load(), list_inputs(config)
    if not check_store(Store(config.store), key.fingerprint) and listing.problems and not listing.files:
        raise MuddypointError(listing.problems[0])
    with (
        open_store(config.store, key.fingerprint, on_wait) as store,
        recording(store, "backfill" if backfill else "nightly") as record,
    ):
        update = Update(store, key, record, config.reading, selection)
        with mailing_nobody(update, listing.files) if backfill else nullcontext():
            engine = on_beam(config.settings, beam_flags)
            take_listing(update, listing, declared)
            first = _FIRST_BACKFILL_BATCH if backfill else None
            for share_done in update.derive_in_batches(engine, config.batch_bytes, first, whole_store=True):
                record.save(store)
                on_batch(record, share_done)
        if not backfill:
            mail_changes(update, config, listing.files)
    return record


def preview_night(
    config: Config, selection: Selection = EVERYTHING, declared: Mapping[str, Declared] = {}
) -> Preview:
    """What `nightly` would do. Writes nothing."""
    take = partial(take_listing, listing=list_inputs(config), declared=declared)
    return preview(config.store, on_beam(config.settings), take, config.reading, selection, redo_all=True)
