"""One reader's workbook. It names no system, student or file, and all its text is written as text."""

import io
import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from muddypoint.research.study.items import Item, Line
from muddypoint.research.study.layout import CODE, JUDGEMENT, JUDGEMENTS, RATING

_WIDE = 90
_POINTS_PER_LINE = 15
_TALLEST_ROW = 409
_ORIGINALS = "Originals"
_INSTRUCTIONS = """\
You will read short summaries of longer texts. Fill in every yellow cell, save this file, and send it back.
1. Do the sheet "Judge" first, without looking at the later sheets. From the summary alone, are the texts \
behind it about the question? Choose relevant or irrelevant, or unknown if the summary does not let you tell.
2. Then do the sheet "Rate". Follow each row's link to the originals, and rate how well the summary \
represents them, from 1 (not at all) to {scale} (very well).
A number in brackets after a phrase is the number of students who raised it.
Leave the codes as they are. Please work alone."""


class Shown(NamedTuple):
    code: str
    item: Item
    summary: Sequence[Line]


def workbook_bytes(shown: Sequence[Shown], scale: int) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # A fixed date makes the same seed give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        _Writer(book).write(shown, scale)
    return file.getvalue()


class _Writer:
    def __init__(self, book: xlsxwriter.Workbook) -> None:
        self._book = book
        # The prefix keeps "=1+1" text even after a reader edits its cell.
        text = {"text_wrap": True, "valign": "top", "quote_prefix": True}
        self._text = book.add_format(text)
        self._heading = book.add_format(text | {"bold": True, "bg_color": "#E7E6E6"})
        self._input = book.add_format({"valign": "top", "bg_color": "#FFF2CC", "border": 1})
        self._link = book.add_format({"valign": "top", "font_color": "blue", "underline": 1})
        self._mark = book.add_format({"bold": True})

    def write(self, shown: Sequence[Shown], scale: int) -> None:
        start = self._sheet("Start here", {"How to fill this in": _WIDE})
        for row, paragraph in enumerate(_INSTRUCTIONS.format(scale=scale).splitlines(), 1):
            self._put(start, row, 0, paragraph)
        judge = self._sheet("Judge", {CODE: 13, "Question": 30, "Summary": _WIDE, JUDGEMENT: 14})
        rate = self._sheet("Rate", {CODE: 13, "Question": 30, "Summary": _WIDE, RATING: 10, "Read": 12})
        originals = self._sheet(_ORIGINALS, {"Back to": 13, "Text": _WIDE + 30})
        choices: list[Any] = [list(JUDGEMENTS), list(range(1, scale + 1))]
        for sheet, allowed in zip((judge, rate), choices, strict=True):
            sheet.data_validation(1, 3, len(shown), 3, {"validate": "list", "source": allowed})
            for row, one in enumerate(shown, 1):
                self._put_trial(sheet, row, one)
        top = 1
        for row, one in enumerate(shown, 1):
            rate.write_url(row, 4, f"internal:{_ORIGINALS}!B{top + 1}", self._link, "originals")
            originals.write_url(top, 0, f"internal:Rate!D{row + 1}", self._link, one.code)
            self._put(originals, top, 1, _title(one.item), self._heading)
            for offset, text in enumerate(one.item.originals, 1):
                self._put(originals, top + offset, 1, text)
            top += len(one.item.originals) + 2

    def _sheet(self, name: str, widths: dict[str, int]) -> Worksheet:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, (heading, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width)
            self._put(sheet, 0, column, heading, self._heading)
        return sheet

    def _put_trial(self, sheet: Worksheet, row: int, one: Shown) -> None:
        self._put(sheet, row, 0, one.code)
        self._put(sheet, row, 1, one.item.question)
        runs: list[Any] = []
        for line in one.summary:
            runs.append("\n• " if runs else "• ")
            for text, is_marked in line:
                runs += [self._mark] * is_marked + [text.replace("\n", " ")] if text else []
        if self._mark in runs:
            sheet.write_rich_string(row, 2, *runs, self._text)
        else:
            self._put(sheet, row, 2, "".join(runs) or "(no summary)")
        sheet.write_blank(row, 3, None, self._input)
        lines = sum(math.ceil(sum(len(text) for text, _ in line) / (_WIDE - 5)) for line in one.summary)
        lines = max(lines, math.ceil(len(one.item.question) / 25))
        sheet.set_row(row, min(_POINTS_PER_LINE * (lines + 1), _TALLEST_ROW))

    def _put(self, sheet: Worksheet, row: int, column: int, text: str, style: object = None) -> None:
        # XlsxWriter copies a string that starts with this tag into the file as XML.
        sheet.write_string(row, column, " " + text if text.startswith("<r>") else text, style or self._text)


def _title(item: Item) -> str:
    """A file's path is left out, because it may name its writer."""
    name = " / ".join(item.name) if len(item.name) > 1 else "The text"
    is_sample = item.total > len(item.originals)
    return f"{name} (a random {len(item.originals):,} of {item.total:,})" if is_sample else name
