"""Read a message as a record."""

from dataclasses import dataclass, field, replace
from zoneinfo import ZoneInfo

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import FileContents, FileReport, ReadOptions, read_records
from muddypoint.reading.formats import parse_json
from muddypoint.reading.tables.table import NO_ANSWERS
from muddypoint.records import Reject, Response


@dataclass(frozen=True, slots=True)
class Message:
    """`topic_id` tells a topic from an earlier one of the same name, whose offsets also began at 0."""

    topic_id: str
    partition: int
    offset: int
    content: bytes = field(repr=False)

    @property
    def log(self) -> str:
        return log_name(self.topic_id, self.partition)

    def reject(self, reason: str) -> Reject:
        return Reject("", self.offset, f"{reason} (partition {self.partition})")


def log_name(topic_id: str, partition: int) -> str:
    """The key under which the store keeps a partition's offset."""
    return f"{topic_id}:{partition}"


def read_message(message: Message, topic: str, options: ReadOptions, key: Pseudonymizer) -> FileContents:
    """Each is read alone, so that its answers do not depend on which others came with it."""
    try:
        record = parse_json(message.content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        record = None
    if not (isinstance(record, dict) and record):
        reject = message.reject("the message is not a JSON object with fields, in UTF-8")
        return FileContents([], [reject], FileReport(topic))
    responses, rejects, report = read_records([record], topic, options, key, with_identities=True)
    if report.error and report.error.startswith(NO_ANSWERS):
        rejects = [Reject(topic, None, "the message has no answer, or only one to an ignored question")]
    if report.lecture_from == "file":
        responses = [_dated(response, options) for response in responses]
    return FileContents(responses, [message.reject(one.reason) for one in rejects], report)


def _dated(response: Response, options: ReadOptions) -> Response:
    """A file's lectures are found from the pauses between its times, which one message cannot show."""
    if not response.submitted_at:
        return response
    zone = options.for_course(response.course).timezone
    time = response.submitted_at.astimezone(ZoneInfo(zone)) if zone else response.submitted_at
    return replace(response, lecture=f"{time:%Y-%m-%d}")
