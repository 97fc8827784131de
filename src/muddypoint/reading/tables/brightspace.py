"""Turn D2L Brightspace's row for each answer or option into a row for each submission."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from muddypoint.reading.cells import is_figure
from muddypoint.reading.grid import Row, check_size, filled
from muddypoint.reading.people import could_be_a_name
from muddypoint.reading.tables.subheaders import Heading
from muddypoint.reading.vocabulary import load, plain

_NAMES = load("platforms")["brightspace"]
_CLOSED = _NAMES["closed_types"].split()
_SHORT_ANSWERS = _NAMES["short_answer_types"].split()
_ABOUT_THE_ANSWER = _NAMES["answer_columns"].split()


def by_submission(
    headings: list[Heading], rows: Sequence[Row], numbers: Sequence[int]
) -> tuple[list[Heading], list[Row], list[int]]:
    """A column for each question. A submission has the number of its first row."""
    names = [plain(heading.name) for heading in headings]
    own = [index for index, name in enumerate(names) if name not in _ABOUT_THE_ANSWER]
    submissions: dict[tuple, dict[Heading, str]] = defaultdict(dict)
    first_rows: dict[tuple, int] = {}
    questions: dict[Heading, None] = {}
    answered: Counter[tuple] = Counter()
    places: dict[tuple, list[str]] = defaultdict(list)
    person, block = "", 0
    for number, row in zip(numbers, rows, strict=True):
        cells = dict(zip(names, row, strict=True))
        if not own and len(filled(row)) == 1 and row[0].strip() and not is_figure(row[0].strip()):
            # A survey's report has no identity columns, and puts each name on a row above its answers.
            person, block = row[0] if could_be_a_name(row[0].strip()) else "", number
            continue
        if not (text := cells["qtext"].strip() or cells.get("qtitle", "").strip()):
            continue
        kind, who = plain(cells["qtype"]), (block, person, *(row[index] for index in own))
        # Two questions of one quiz may have the same words.
        if (place := cells.get("q", "")) not in places[who, text]:
            places[who, text].append(place)
        is_written = kind not in _CLOSED and plain(cells.get("answermatch", "")) not in (
            "checked",
            "unchecked",
        )
        question = Heading(text, "", is_written, copy=places[who, text].index(place))
        # For a short answer, "Answer" holds the teacher's key, and "Answer Match" what the student typed.
        is_matched = kind in _SHORT_ANSWERS and (
            cells.get("answermatch", "").strip() or "responses" not in cells
        )
        answer = cells.get("answermatch", "") if is_matched else cells["answer"]
        # Anonymous submissions of the same minute differ only in that the questions come round again.
        answered[who, question] += is_written
        key = (who, max(answered[who, question], 1))
        first_rows.setdefault(key, number)
        submissions[key][question] = answer if is_written else "chosen"
        questions[question] = None
    check_size(len(submissions), len(questions))
    wide = [
        (*who[1:], *(answers.get(question, "") for question in questions))
        for (who, _), answers in submissions.items()
    ]
    return [Heading("Name"), *(headings[index] for index in own), *questions], wide, list(first_rows.values())
