"""Create, check and lock a store for writing."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from muddypoint.errors import MuddypointError
from muddypoint.store.folder import FORMAT, LOCK, MARKER, UNFINISHED, Store, to_parquet
from muddypoint.store.history import History
from muddypoint.store.locking import locked
from muddypoint.store.tables import TABLES


@contextmanager
def open_store(
    url: str | os.PathLike[str], key_fingerprint: str, on_wait: Callable[[], None] = lambda: None
) -> Iterator[Store]:
    """Hold a store for one run, creating it if need be. A second run waits for the first."""
    store = Store(url)
    with ExitStack() as held:
        with store.explaining_failures():
            check_store(store, key_fingerprint)
            held.enter_context(locked(store, on_wait))
            # Another run may have created the store while this one waited.
            if not check_store(store, key_fingerprint):
                write_marker(store, key_fingerprint)
            write_empty_tables(store)
        yield store


def check_store(store: Store, key_fingerprint: str) -> bool:
    """True for a store that this run may write, False for a place to create one. Anything else is refused."""
    with store.explaining_failures():
        if store.fs.isfile(store.root):
            raise MuddypointError(f"{store} is a file. Use a new or empty folder.")
        paths = store.fs.ls(store.root, detail=False, refresh=True) if store.fs.exists(store.root) else []
    names = {path.rstrip("/").rpartition("/")[2] for path in paths if path.rstrip("/") != store.root}
    if MARKER in names:
        check_key(store, store.key_fingerprint(), key_fingerprint)
        return True
    # A backup of the readings, with or without the corrections, is enough to make the store again.
    if "readings" in names and (history := History.load(store)):
        check_key(store, history.key_fingerprint, key_fingerprint)
        names -= {"readings", "corrections"}
    if names - {LOCK, UNFINISHED}:
        raise MuddypointError(
            f"{store} holds other files and is not a muddypoint store. Use a new or empty folder."
        )
    return False


def check_key(store: Store, stored: str, given: str) -> None:
    if stored != given:
        raise MuddypointError(
            f"{store} was written with another pseudonym key, so its students would be counted twice. "
            "Set MUDDYPOINT_KEY to the key that wrote it. If that key is lost, so is the list of those who "
            "were forgotten: repeat each `muddypoint forget`, with --yes, on a new store before any run."
        )


def write_marker(store: Store, key_fingerprint: str) -> None:
    marker = {"format": FORMAT, "key_fingerprint": key_fingerprint}
    store.write_bytes(MARKER, json.dumps(marker, indent=2).encode() + b"\n")


def write_empty_tables(store: Store) -> None:
    """A file with the columns and no rows lets every reader open a table that is empty."""
    for table in TABLES:
        store.write_if_changed(f"{table.name}/empty.parquet", to_parquet(table, []))
