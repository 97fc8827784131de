"""Take a topic's messages into the history, each once.

The offsets are saved in the same write as the answers, so no kill can come between them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from muddypoint.reading import FileContents, FileReport, ReadOptions
from muddypoint.reading.kafka.messages import Message
from muddypoint.reading.rows import nth_copy
from muddypoint.records import Response
from muddypoint.store.folder import Store
from muddypoint.store.history import File, History
from muddypoint.store.intake import Intake
from muddypoint.store.places import place_of_given
from muddypoint.store.readings import read_reading
from muddypoint.store.withholding import refusal


def stored_offsets(history: History | None) -> dict[str, int]:
    """By the name of each log, the offset of the first message that is not in the store."""
    offsets: dict[str, int] = {}
    for file in history.files if history else ():
        offsets |= {log: max(offset, offsets.get(log, 0)) for log, offset in file.offsets.items()}
    return offsets


def take_messages(intake: Intake, source: str, messages: Sequence[tuple[Message, FileContents]]) -> None:
    """Messages that the store has, from before a kill or from another watch, are passed over."""
    offsets = stored_offsets(intake.filing.history)
    if not (new := [(m, contents) for m, contents in messages if m.offset >= offsets.get(m.log, 0)]):
        return
    new = [(message, _unless_withheld(message, contents, intake.options)) for message, contents in new]
    filing, identities = intake.filing, defaultdict[str, set[str]](set)
    responses = [response for _, contents in new for response in contents.responses]
    rejects = [(reject.row, reject.reason) for _, contents in new for reject in contents.rejects]
    file = filing.file_at(place_of_given(source), source)
    for _, (found, _, report) in new:
        file.read_as = report.description if found else file.read_as
        for student, tokens in report.identities.items():
            identities[student].update(tokens)
    responses = _numbered(responses, _copies_held(filing.store, file, {one.course for one in responses}))
    filing.append(file.place, source, responses, identities, intake.options)
    file.offsets |= {message.log: message.offset + 1 for message, _ in new}
    file.rejects += rejects
    file.responses = sum(part.rows for part in file.versions[-1].parts)
    left_out, filing.left_out = filing.left_out, 0
    intake.run.count({"responses": len(responses), "rejects": len(rejects), "forgotten": left_out})


def _unless_withheld(message: Message, contents: FileContents, options: ReadOptions) -> FileContents:
    """A single message need not have any ignored question, so only a misspelt course name gets it refused."""
    if reason := refusal(contents, options, has_matched=lambda name: True):
        return FileContents([], [message.reject(reason)], FileReport(""))
    return contents


def _copies_held(store: Store, file: File, courses: set[str]) -> Counter[str]:
    parts = (part for version in file.versions for part in version.parts if part.read_under in courses)
    rows = (row for part in parts for row in read_reading(store, part.reading))
    return Counter(row.response_id.partition("-")[0] for row in rows)


def _numbered(responses: Iterable[Response], copies: Counter[str]) -> list[Response]:
    """Two students who both write "nothing" are two answers, as two rows of a file would be."""
    numbered = []
    for response in responses:
        copies[response.response_id] += 1
        numbered.append(nth_copy(response, copies[response.response_id]))
    return numbered
