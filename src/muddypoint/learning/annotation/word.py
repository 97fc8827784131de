"""A Word file as its reader sees it, with tracked changes accepted: paragraphs, tables and colours."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import docx
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from muddypoint.errors import MuddypointError
from muddypoint.learning.annotation.palette import HIGHLIGHTS

MAX_UNPACKED_BYTES = 200_000_000

_P, _R, _T, _TABLE, _ROW, _CELL, _VALUE = map(qn, ("w:p", "w:r", "w:t", "w:tbl", "w:tr", "w:tc", "w:val"))
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
_CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "\u2011",
    qn("w:softHyphen"): "\xad",
}


class Cell(NamedTuple):
    """`colours` has the background of each character, and `fill` that of the cell."""

    text: str
    colours: list[str | None]
    fill: str | None


Table = list[list[Cell]]
Styles = dict[str, str | None]


def read_blocks(path: Path) -> Iterator[str | Table]:
    body, styles = _open(path)
    for block in _find(body, _P, _TABLE):
        if block.tag == _P:
            yield "".join(text for text, _ in _runs(block, styles))
        else:
            rows = (row for row in _find(block, _ROW) if _child(row, "w:trPr", "w:del") is None)
            yield [[_cell(cell, styles) for cell in _find(row, _CELL)] for row in rows]


def _open(path: Path) -> tuple[Element, Styles]:
    try:
        with path.open("rb") as file:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise MuddypointError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
            document = docx.Document(file)
        styles = {
            style.get(qn("w:styleId")): _colour(_child(style, "w:rPr")) for style in document.styles.element
        }
        return document.element.body, styles
    except OSError as error:
        raise MuddypointError(f"cannot read it ({error.strerror})") from None
    # The parser's errors are SyntaxErrors, and an encrypted zip raises a RuntimeError.
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, RuntimeError):
        raise MuddypointError(
            "it is damaged or not a .docx file; save it as a Word Document (.docx) without a password"
        ) from None


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks through wrappers, such as insertions, links and content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _REMOVED:
            yield from _find(child, *tags)


def _child(parent: Element | None, *names: str) -> Element | None:
    return None if parent is None else next(parent.iterfind("/".join(map(qn, names))), None)


def _cell(cell: Element, styles: Styles) -> Cell:
    pieces: list[tuple[str, str | None]] = []
    for paragraph in _find(cell, _P):
        is_joined = _child(paragraph, "w:pPr", "w:rPr", "w:del") is not None
        pieces += [*_runs(paragraph, styles), ("" if is_joined else "\n", None)]
    colours = [colour for text, colour in pieces for _ in text]
    return Cell("".join(text for text, _ in pieces), colours, _colour(_child(cell, "w:tcPr")))


def _runs(paragraph: Element, styles: Styles) -> Iterator[tuple[str, str | None]]:
    behind = _colour(_child(paragraph, "w:pPr"))
    for run in _find(paragraph, _R):
        text = "".join((part.text or "") if part.tag == _T else _CHARACTERS.get(part.tag, "") for part in run)
        properties = _child(run, "w:rPr")
        style = _child(properties, "w:rStyle")
        inherited = None if style is None else styles.get(style.get(_VALUE))
        yield text, _colour(properties, inherited or behind)


def _colour(properties: Element | None, inherited: str | None = None) -> str | None:
    """Word's highlighter covers shading, which is what LibreOffice and Google Docs save in its place."""
    highlight, shading = _child(properties, "w:highlight"), _child(properties, "w:shd")
    if highlight is not None and highlight.get(_VALUE) != "none":
        return HIGHLIGHTS.get(highlight.get(_VALUE))
    if shading is None or shading.get(_VALUE) == "nil":
        return inherited
    fill = shading.get(qn("w:color" if shading.get(_VALUE) == "solid" else "w:fill"), "").upper()
    if not re.fullmatch("[0-9A-F]{6}", fill):
        return inherited
    return None if fill == "FFFFFF" else fill
