"""A sheet as a Word file."""

import hashlib
import io
import re
from collections.abc import Sequence
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.shared import Cm
from docx.table import Table, _Cell

from muddypoint.learning.annotation.palette import NAMES, PALETTE
from muddypoint.learning.annotation.records import FORMAT, Entry, Mark, Section, Sheet, writable

SUGGESTED_BULLETS = 5
SPARE_LINES = 2
INSTRUCTIONS = (
    "Type your name or initials beside Annotator, above.",
    "For each prompt, read the answers and write up to five phrases that the instructor should see. "
    "Your own words are fine. If phrases are filled in, a program chose them: correct them.",
    "In the answers, highlight the words that mean the same as each phrase, in the colour of its rank.",
    "Under Students, write how many students raised the phrase. Each of them should have a highlight.",
    "Leave Kind empty for a topic. Write “nothing” for a phrase like “No confusion”, "
    "and “other” for a catch-all.",
    "Do not change the answers or the headings. Save the file as .docx.",
)


def save_sheet(sheet: Sheet, folder: Path) -> Path | None:
    """None if the lecture has a file already: it may hold someone's work."""
    path = folder / _file_name(sheet)
    if path.exists():
        return None
    content = io.BytesIO()
    _document(sheet).save(content)
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.tmp")
    unfinished.write_bytes(content.getvalue())
    return unfinished.replace(path)


def _file_name(sheet: Sheet) -> str:
    """The hash keeps apart names that differ only in case or punctuation."""
    names = (sheet.course, sheet.lecture)
    slugs = ("-".join(re.findall(r"\w+", name))[:25] for name in names)
    return "_".join([*slugs, hashlib.sha256(ascii(names).encode()).hexdigest()[:6]]) + ".docx"


def _document(sheet: Sheet) -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading("Annotation sheet", 0)
    details = _table(document, (3, 12))
    _add_row(details, "Course", sheet.course)
    _add_row(details, "Lecture", sheet.lecture)
    _add_row(details, "Annotator", sheet.annotator)
    _add_row(details, "Sheet", f"muddypoint format {FORMAT}, draft {sheet.draft}")
    document.add_paragraph()
    for instruction in INSTRUCTIONS:
        document.add_paragraph(instruction, "List Number")
    for number, section in enumerate(sheet.sections, 1):
        document.add_heading(f"Prompt {number}: “{writable(section.prompt)}”", 1)
        _add_summary(document, section)
        _add_answers(document, section)
    return document


def _add_summary(document: Document, section: Section) -> None:
    document.add_heading("Summary", 2)
    table = _table(document, (1.8, 8.4, 2.6, 2.2), ("Rank", "Phrase", "Students", "Kind"))
    lines = max(len(section.entries), SUGGESTED_BULLETS) + SPARE_LINES
    spare = [Entry(rank, colour, "") for rank, colour in enumerate(PALETTE[:lines], 1)]
    for entry in [*section.entries, *spare[len(section.entries) :]]:
        cells, label = _add_row(table, "", entry.phrase, entry.count, entry.kind), f"\xa0{entry.rank}\xa0"
        _write(cells[0], label, [Mark(0, len(label), entry.colour)] if entry.colour else [])


def _add_answers(document: Document, section: Section) -> None:
    document.add_heading("Answers", 2)
    table = _table(document, (1.8, 13.2), ("Row", "Response"))
    for row in section.rows:
        _write(_add_row(table, row.number, "")[1], row.text, row.marks)


def _table(document: Document, widths: Sequence[float], header: Sequence[str] = ()) -> Table:
    table = document.add_table(0, len(widths), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    if header:
        for cell in _add_row(table, *header):
            cell.paragraphs[0].runs[0].bold = True
        # Repeats the header on every page.
        table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    return table


def _add_row(table: Table, *texts: str) -> Sequence[_Cell]:
    cells = table.add_row().cells
    for cell, text in zip(cells, texts, strict=True):
        _write(cell, writable(text), [])
    return cells


def _write(cell: _Cell, text: str, marks: Sequence[Mark]) -> None:
    paragraph, position = cell.paragraphs[0], 0
    for start, end, colour in marks:
        if position < start:
            paragraph.add_run(text[position:start])
        font = paragraph.add_run(text[start:end]).font
        font.highlight_color = WD_COLOR_INDEX.from_xml(NAMES[colour])
        position = end
    if position < len(text):
        paragraph.add_run(text[position:])
