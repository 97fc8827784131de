"""Digests: Markdown to paste into an announcement, and a row per bullet for a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from muddypoint.report.course import Bullet, Course, Lecture
from muddypoint.report.semester import Semester
from muddypoint.report.shell import one_line, percent
from muddypoint.report.themes import Status
from muddypoint.text.counting import counted

# Each course with the lectures to include, latest first.
Selection = Iterable[tuple[Semester, Sequence[Lecture]]]
Cell = str | int | float

COLUMNS = {
    "course": 14, "lecture": 12, "prompt": 40, "rank": 7, "phrase": 32, "supporters": 12, "share": 8,
    "students": 10, "covered": 10, "nothing": 10, "theme": 28, "status": 12, "quotes": 100,
    "point": 60, "stance": 10, "edited": 8,
}  # fmt: skip
# What starts markup, a formula, a mention, an emoji code or a bare link, in the usual dialects.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$@{}^=]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_FORMULA = re.compile(r"(^|[;\t])(?=[\s\"]*[=+\-@＝＋－＠])")


def markdown(selection: Selection) -> bytes:
    """Without quotes: the whole class reads an announcement, and may know who wrote one."""
    blocks = (
        block
        for semester, lectures in selection
        for one in lectures
        for block in _blocks(semester.course, one)
    )
    return "".join(f"{block}\n\n" for block in blocks).encode()[:-1]


def comma_separated(selection: Selection) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows(map(_no_formula, row) for row in _rows(selection))
    # Excel needs the byte-order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig")


def workbook(selection: Selection) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Bullets")
        sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True, "bottom": 1}))
        share = book.add_format({"num_format": "0%"})
        for column, (name, width) in enumerate(COLUMNS.items()):
            sheet.set_column(column, column, width, share if name == "share" else None)
        last = 0
        for last, row in enumerate(_rows(selection), 1):
            for column, cell in enumerate(row):
                # Plain `write` would make formulas and links of some strings.
                if cell != "":
                    (sheet.write_string if isinstance(cell, str) else sheet.write_number)(last, column, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, last, len(COLUMNS) - 1)
    return content.getvalue()


WRITERS: dict[str, Callable[[Selection], bytes]] = {"md": markdown, "csv": comma_separated, "xlsx": workbook}


def _blocks(course: Course, lecture: Lecture) -> Iterator[str]:
    yield f"## {_no_markup(course.name)}: {_no_markup(lecture.title)}"
    for prompt in lecture.prompts:
        yield f"### {_no_markup(prompt.text or 'Answers')}"
        lines = map(_item, prompt.bullets)
        yield "\n".join(lines) or ("No issue stood out." if prompt.finished else "Not summarized yet.")
        yield (
            f"{counted(prompt.students, 'student')} answered: {prompt.covered} covered above, "
            f"{prompt.in_no_bullet} in no bullet, {prompt.nothing} with nothing to raise."
            + (" The instructor edited this summary." if prompt.edited else "")
            + (f" Labels written by the language model {_no_markup(prompt.author)}." if prompt.author else "")
        )
    yield "### What I’ll do about it"
    yield "- …"


def _item(bullet: Bullet) -> str:
    size = f"{counted(bullet.supporters, 'student')} ({percent(bullet.share)})"
    return f"- **{_no_markup(bullet.phrase)}**: {size}{', edited' if bullet.edited else ''}"


def _rows(selection: Selection) -> Iterator[list[Cell]]:
    """A prompt with no bullets still has a row, for its counts."""
    for semester, lectures in selection:
        for lecture, prompt in ((one, prompt) for one in lectures for prompt in one.prompts):
            key = [one_line(name) for name in (semester.course.name, lecture.name, prompt.text)]
            counts = [prompt.students, prompt.covered, prompt.nothing]
            if not prompt.bullets:
                yield [*key, "", "", "", "", *counts, *[""] * 6]
            for bullet in prompt.bullets:
                theme = semester.theme_of[bullet]
                followed = (
                    ["", ""]
                    if theme.status == Status.GENERIC
                    else [one_line(theme.label), theme.status.value]
                )
                quotes = " ".join(f"“{one_line(quote)}”" for quote in bullet.quotes)
                size = [bullet.supporters, round(bullet.share, 3)]
                more = [one_line(bullet.point or ""), bullet.stance or "", "yes" if bullet.edited else ""]
                yield [*key, bullet.rank, one_line(bullet.phrase), *size, *counts, *followed, quotes, *more]


def _no_markup(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _no_formula(cell: Cell) -> Cell:
    """Also after a semicolon, where Excel starts a new cell in much of Europe."""
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
