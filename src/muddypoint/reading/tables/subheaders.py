"""Join a header with the rows under it that still describe columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from muddypoint.reading.cells import is_figure
from muddypoint.reading.grid import Row, filled
from muddypoint.reading.names import IDENTITY_ROLES, is_prompt_line, is_question, role_of
from muddypoint.reading.platforms import Platform
from muddypoint.reading.tables.header import header_votes
from muddypoint.reading.vocabulary import load, plain

_IMPORT_ID = re.compile(r"ImportId\W+([\w#.-]+)(?:.*?timeZone\W+([\w/+-]+))?")
_CODE = re.compile(r"(?:Q|QID|V)\d+(?:[._]\w+)*", re.IGNORECASE)
_TYPES = load("platforms")["question_types"]
_FREE_TEXT = re.compile(_TYPES["free_text"], re.IGNORECASE)
_CHOICE = re.compile(_TYPES["choice"], re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Heading:
    """`alias` is the platform's own id, such as Q3. `is_free_text` is None unless the file says.

    `copy` tells apart questions with the same words.
    """

    name: str
    alias: str = ""
    is_free_text: bool | None = None
    timezone: str | None = None
    copy: int = 0


def is_free_text_type(kind: str) -> bool | None:
    """What a platform's name for a type of question says."""
    return True if _FREE_TEXT.fullmatch(kind.strip()) else False if _CHOICE.fullmatch(kind.strip()) else None


def read_headings(header: Row, below: Sequence[Row], platform: Platform) -> tuple[list[Heading], int]:
    """Each column's heading, and how many of the rows below belong to the header."""
    headings, used = [Heading(name.strip()) for name in header], 0
    for count, row in enumerate(below, 1):
        cells = [cell.strip() for cell in (row + ("",) * len(header))[: len(header)]]
        pairs = list(zip(headings, cells, strict=True))
        if not any(cells):
            continue
        if any(cell.startswith("{") and "ImportId" in cell for cell in cells):
            headings = [_with_import_id(heading, cell) for heading, cell in pairs]
        elif not used and _are_labels(header, cells, below[count:], platform):
            headings = [_with_label(heading, cell, platform) for heading, cell in pairs]
        elif not used and _is_survey_monkey_row(cells, platform):
            headings = _with_parts(pairs)
        elif not used and platform.name == "Slido" and not cells[0] and _are_types(filled(row)):
            headings = [replace(heading, is_free_text=is_free_text_type(cell)) for heading, cell in pairs]
        else:
            break
        used = count
    return headings, used


def _are_labels(header: Row, cells: list[str], below: Sequence[Row], platform: Platform) -> bool:
    """Whether a row gives the wording of the columns whose codes, such as Q1, are in the header."""
    if platform.name == "Qualtrics":
        # In any language: a row of responses always has a date or a number.
        return sum(bool(role_of(cell)) for cell in cells) > 1 or (
            all(cells) and not any(map(is_figure, cells))
        )
    worded = [cell for code, cell in zip(header, cells, strict=True) if _CODE.fullmatch(code.strip())]
    are_asked = [cell.endswith(("?", ":", "？")) or bool(role_of(cell)) for cell in worded]
    if not worded or not all(worded) or sum(are_asked) < len(worded) / 2 or not any(map(is_question, worded)):
        return False
    return header_votes(tuple(cells), below) > max(len(worded), 2 - is_prompt_line(worded[0]))


def _are_types(cells: list[str]) -> bool:
    return all(plain(cell) == "survey" or is_free_text_type(cell) is not None for cell in cells)


def _is_survey_monkey_row(cells: list[str], platform: Platform) -> bool:
    return "Open-Ended Response" in cells or (platform.name == "SurveyMonkey" and not cells[0])


def _with_label(heading: Heading, label: str, platform: Platform) -> Heading:
    """A question that its author tagged "Name" or "Lecture" keeps that role."""
    is_tagged = role_of(heading.name) not in (None, "response", "comment", "prompt", "metadata")
    is_kept = is_tagged or not label or (platform.exclusions(heading.name) and not role_of(label))
    return Heading(heading.name, label) if is_kept else Heading(label, heading.name)


def _with_import_id(heading: Heading, cell: str) -> Heading:
    if not (match := _IMPORT_ID.search(cell)):
        return heading
    # A form's text fields are QID5_1, like a matrix's rows, so those are left to their cells.
    is_text = True if match[1].endswith("TEXT") else None if re.fullmatch(r"QID\d+_\d+", match[1]) else False
    return replace(heading, is_free_text=is_text, timezone=match[2])


def _with_parts(pairs: list[tuple[Heading, str]]) -> list[Heading]:
    """A blank header continues the question before it, and the second row names each part."""
    headings, question = [], ""
    for heading, part in pairs:
        question = heading.name or question
        if part in ("", "Response", "Open-Ended Response"):
            headings.append(Heading(question, "", part != "Response" if part else None))
        elif role_of(part) in IDENTITY_ROLES:
            headings.append(Heading(part, question))
        else:
            is_other = part.lower().startswith("other")
            headings.append(Heading(f"{question} - {part}", part, False if is_other else None))
    return headings
