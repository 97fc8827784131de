"""Keep a store up to date with Kafka topics. Beam reads Kafka only through Java, so this process does."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from muddypoint.config import Config
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading.kafka.messages import read_message
from muddypoint.store import runs
from muddypoint.store.folder import Store
from muddypoint.store.history import History
from muddypoint.store.streams import stored_offsets, take_messages
from muddypoint.store.updating import updating
from muddypoint.store.vault import Vault
from muddypoint.updating import in_process

if TYPE_CHECKING:
    from muddypoint.reading.kafka.consuming import Subscription


def subscribe(config: Config, say: Callable[[str], None]) -> list["Subscription"]:
    """Raises if the client is not installed or its settings are wrong. It waits for no broker."""
    if not config.topics:
        return []
    from muddypoint.reading.kafka.consuming import Subscription

    store = Store(config.store)
    return [Subscription(topic, lambda: stored_offsets(History.load(store)), say) for topic in config.topics]


@contextmanager
def following(
    subscriptions: Sequence["Subscription"],
    config: Config,
    job: str,
    stop: threading.Event,
    on_update: Callable[[runs.Run], None],
) -> Iterator[None]:
    """Read each topic in a thread, adding to the record named `job`. An error sets `stop`, and is raised."""
    with ThreadPoolExecutor(len(subscriptions) or 1) as pool:
        readers = [pool.submit(_follow, one, config, job, stop, on_update) for one in subscriptions]
        for reader in readers:
            reader.add_done_callback(lambda _: stop.set())
        try:
            yield
        finally:
            stop.set()
    for reader in readers:
        reader.result()


def _follow(
    subscription: "Subscription",
    config: Config,
    job: str,
    stop: threading.Event,
    on_update: Callable[[runs.Run], None],
) -> None:
    topic, key = subscription.topic, Vault(Pseudonymizer.load()).for_reading()
    with closing(subscription):
        while not stop.is_set():
            if not (messages := subscription.fetch()):
                continue
            read = [(message, read_message(message, topic.name, config.reading, key)) for message in messages]
            with updating(config.store, runs.Run("watch"), config.reading) as update:
                take_messages(update.intake, str(topic), read)
                for _ in update.derive_in_batches(in_process(config.settings), config.batch_bytes):
                    if stop.is_set():
                        break
                # Named any sooner, it would have all its courses derived again.
                update.run.sources.append(str(topic))
                runs.add_update(update.store, job, update.run)
            subscription.commit(messages)
            if update.run.responses or update.run.rejects:
                on_update(update.run)
