"""Turn answers into the rows of the `responses` table."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from muddypoint.records import Response
from muddypoint.store.answers.blocks import Answer, Block, Export
from muddypoint.store.answers.collecting import Collection
from muddypoint.store.readings import ReadRow
from muddypoint.store.tables import Copy, ResponseRow


def response_rows(course: str, answers: Iterable[Answer]) -> list[ResponseRow]:
    """The rows, sorted.

    Equal ids, as of two sections' anonymous "Nothing", get a number to tell them apart.
    """
    rows = [_row(course, answer) for answer in answers]
    rows.sort(key=lambda row: (row[:4], row.source))
    seen: Counter[tuple] = Counter()
    for index, row in enumerate(rows):
        seen[row[:4]] += 1
        if (number := seen[row[:4]]) > 1:
            student = row.student if ReadRow(*row[1:7]).is_named else f"{row.student}~{number}"
            rows[index] = row._replace(response_id=f"{row.response_id}~{number}", student=student)
    return rows


def without_repeats(responses: Iterable[Response]) -> list[Response]:
    """One group's responses from any number of sources, each once."""
    given = list(responses)
    if len({response.response_id for response in given}) == len(given):
        return given
    sources: defaultdict[str, dict[str, ReadRow]] = defaultdict(dict)
    for response in sorted(given, key=lambda response: (response.source, response.response_id)):
        sources[response.source][response.response_id] = ReadRow.of(response)
    exports = (Export(source, source, list(rows.values())) for source, rows in sources.items())
    return [Response(*row[:8]) for row in response_rows(given[0].course, Collection(exports).answers)]


def _row(course: str, answer: Answer) -> ResponseRow:
    block, row = _best_copy(answer)
    copies = {holder.export.source: copy for holder, copy in answer.holders.items()}
    listed = [
        Copy(source=source, submitted_at=copy.submitted_at, text=_other_spacing(copy, row))
        for source, copy in sorted(copies.items())
    ]
    return ResponseRow(course, answer.lecture, *row[1:6], block.export.source, False, listed)


def _best_copy(answer: Answer) -> tuple[Block, ReadRow]:
    """The latest wording, from the export that names its lecture, with the time that it first came with."""
    holders = list(answer.holders.items())
    if len(holders) == 1:
        return holders[0]
    words, first_time = (answer.worded_by.prompt, answer.worded_by.wording), holders[0][1].submitted_at

    def drawbacks(holder: tuple[Block, ReadRow]) -> tuple:
        block, row = holder
        time = row.submitted_at
        differences = ((row.prompt, row.wording) != words, row.lecture != answer.lecture, not row.is_named)
        return *differences, not (time and time.second), time != first_time, block.export.source

    return min(holders, key=drawbacks)


def _other_spacing(copy: ReadRow, shown: ReadRow) -> str | None:
    """The copy's text if only its spacing differs. An earlier wording may hold what was since masked."""
    return copy.text if copy.text != shown.text and copy.wording == shown.wording else None
