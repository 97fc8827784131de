"""Fetch a topic's messages from given offsets, for as long as it takes a broker to come back."""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from muddypoint.errors import MuddypointError
from muddypoint.reading.kafka.messages import Message, log_name
from muddypoint.reading.kafka.topics import Topic

try:
    import confluent_kafka as kafka
    from confluent_kafka.admin import AdminClient
except ImportError:
    raise MuddypointError('kafka:// needs the extra. In a clone, run: pip install ".[kafka]"') from None

_Code = kafka.KafkaError
_POLL_SECONDS = 0.15
_GATHERING_SECONDS = 1.0
_MOST_MESSAGES, _MOST_BYTES, _MESSAGES_A_CALL = 20_000, 50_000_000, 1_000
_SECONDS_BETWEEN_CHECKS = 2.0
_TIMEOUT_SECONDS = 4.0
_SETTINGS = {
    "enable.auto.commit": False,
    "auto.offset.reset": "earliest",
    "fetch.wait.max.ms": 100,
    "fetch.queue.backoff.ms": 50,
}
_SHARED_SETTINGS = {
    "client.id": "muddypoint",
    "reconnect.backoff.max.ms": 2_000,
    "enable.metrics.push": False,
}

# The client logs every failed connection. `say` tells of each trouble once.
_silent = logging.Logger(__name__)
_silent.disabled = True


class Subscription:
    """Reads every partition itself. In a consumer group, a killed reader would hold its share for a while.

    `stored_offsets` gives the next offset of each log, and is asked when a partition is first met.
    """

    def __init__(
        self, topic: Topic, stored_offsets: Callable[[], Mapping[str, int]], say: Callable[[str], None]
    ) -> None:
        self.topic, self._stored_offsets, self._say = topic, stored_offsets, say
        self._topic_id, self._partitions = "", set[int]()
        self._last_error: Any = None
        self._trouble, self._next_check = "", 0.0
        self._uncommitted: dict[int, int] = {}
        self._has_commit_failed = False
        self._settings: dict[str, Any] = {**_SHARED_SETTINGS, **topic.client_settings(), "logger": _silent}
        callbacks: dict[str, Any] = {"error_cb": self._note_error}
        try:
            self._admin = AdminClient(self._settings | callbacks)
            self._consumer = self._new_consumer()
        except kafka.KafkaException as error:
            raise MuddypointError(
                f"the settings under [kafka] cannot be used: {error.args[0].str()}"
            ) from None

    def fetch(self) -> list[Message]:
        """The messages that have arrived, if any.

        A burst is returned whole, since each update has a fixed cost.
        """
        if time.monotonic() >= self._next_check:
            self._check_topic()
        topic_id, messages, size = self._topic_id, list[Message](), 0
        deadline = time.monotonic() + _GATHERING_SECONDS
        while time.monotonic() < deadline and len(messages) < _MOST_MESSAGES and size < _MOST_BYTES:
            if not (found := self._consume()):
                break
            messages += found
            size += sum(len(message.content) for message in found)
        if messages:
            self._check_topic()
        # If the topic was recreated meanwhile, these may be from either one. The new one is read from its
        # start.
        return messages if topic_id == self._topic_id else []

    def commit(self, messages: list[Message]) -> None:
        """For the broker's measure of lag. Reading resumes from the store's offsets, so this may fail."""
        self._uncommitted |= {message.partition: message.offset + 1 for message in messages}
        offsets = [kafka.TopicPartition(self.topic.name, *item) for item in self._uncommitted.items()]
        self._has_commit_failed = False
        if offsets:
            self._consumer.commit(offsets=offsets, asynchronous=True)

    def close(self) -> None:
        """Waits for the last commit, unless the broker is away."""
        if not self._trouble:
            with suppress(kafka.KafkaException):
                self._consumer.close()

    def _new_consumer(self) -> kafka.Consumer:
        return kafka.Consumer(
            {"group.id": "muddypoint", **self._settings, **_SETTINGS, "on_commit": self._note_commit}
        )

    def _consume(self) -> list[Message]:
        found: list[Any] = self._consumer.consume(_MESSAGES_A_CALL, _POLL_SECONDS)
        for error in filter(None, (one.error() for one in found)):
            if error.fatal() or error.code() == _Code.TOPIC_AUTHORIZATION_FAILED:
                raise MuddypointError(f"{self.topic} cannot be read: {error.str()}")
        return [
            Message(self._topic_id, one.partition(), one.offset(), one.value() or b"")
            for one in found
            if not one.error()
        ]

    def _check_topic(self) -> None:
        """Ask the broker about the topic. That shows whether it is there, and any new partitions."""
        try:
            asked = kafka.TopicCollection([self.topic.name])
            [reply] = self._admin.describe_topics(asked, request_timeout=_TIMEOUT_SECONDS).values()
            described = reply.result()
        except kafka.KafkaException as error:
            self._report_or_raise(error.args[0])
        else:
            # Brokers older than Kafka 2.8 give every topic the same id.
            topic_id = f"{self.topic.name}:{described.topic_id}"
            self._assign(topic_id, {partition.id for partition in described.partitions})
            if self._trouble:
                self._say(f"{self.topic} answers now.")
            if self._has_commit_failed:
                self.commit([])
            self._admin.poll(0)
            self._trouble, self._last_error = "", None
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS

    def _assign(self, topic_id: str, partitions: set[int]) -> None:
        if self._topic_id not in ("", topic_id):
            # A client goes on asking for the topic that it knew by this name.
            self._consumer, self._partitions, self._uncommitted = self._new_consumer(), set(), {}
        self._topic_id = topic_id
        if new := partitions - self._partitions:
            stored = self._stored_offsets()
            self._uncommitted |= {n: stored[log] for n in new if (log := log_name(topic_id, n)) in stored}
            starts = {number: self._uncommitted.get(number, kafka.OFFSET_BEGINNING) for number in new}
            partitions_at = [kafka.TopicPartition(self.topic.name, *start) for start in starts.items()]
            self._consumer.incremental_assign(partitions_at)
            for number, start in starts.items():
                self._check_start(number, start)
            self._partitions |= new
            self.commit([])

    def _check_start(self, number: int, start: int) -> None:
        """Compare where reading resumes with the offsets that the broker still has."""
        kept = None
        with suppress(kafka.KafkaException):
            partition = kafka.TopicPartition(self.topic.name, number)
            kept = start > 0 and self._consumer.get_watermark_offsets(partition, _TIMEOUT_SECONDS)
        if kept and start < kept[0]:
            self._say(
                f"{self.topic} deleted offsets {start} to {kept[0] - 1} of partition {number} "
                "before they were read. Keep its messages for longer."
            )
        if kept and 0 <= kept[1] < start:
            raise MuddypointError(
                f"partition {number} of {self.topic} ends at offset {kept[1]}, but the store has read it to "
                f"{start}, so its next messages would be taken as repeats. Send them to a new topic."
            )

    def _report_or_raise(self, error: Any) -> None:
        self._admin.poll(0)
        cause = self._last_error if self._last_error and error.code() == _Code._TIMED_OUT else error
        # A broker that shuts down can also fail a login, so only the first login's failure counts as a
        # refusal.
        is_refused = cause.code() == _Code._AUTHENTICATION and not self._topic_id
        if is_refused or cause.code() == _Code.TOPIC_AUTHORIZATION_FAILED:
            raise MuddypointError(f"{self.topic} refused this client: {cause.str()}")
        is_missing = error.code() == _Code.UNKNOWN_TOPIC_OR_PART
        trouble = "the broker has no such topic" if is_missing else "the broker does not answer"
        if trouble != self._trouble:
            self._say(f"Waiting for {self.topic}: {trouble}{'' if is_missing else f' ({cause.str()})'}.")
        self._trouble = trouble

    def _note_error(self, error: Any) -> None:
        if error.code() != _Code._ALL_BROKERS_DOWN:
            self._last_error = error

    def _note_commit(self, error: Any, partitions: list[Any]) -> None:
        self._has_commit_failed = bool(error or any(partition.error for partition in partitions))
