"""The pages: what the class used and missed, the class list, and a sheet for each student."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from muddypoint.essays.documents import Span
from muddypoint.essays.evidence import Analysis
from muddypoint.essays.feedback.coverage import coverage
from muddypoint.essays.feedback.marking import Marker
from muddypoint.essays.reading import Reject
from muddypoint.report.shell import render

SHEETS_A_PAGE = 200


class Piece(NamedTuple):
    """A stretch of text. `kind` is how it is marked, if at all, and `label` is shown beside the mark."""

    text: str
    kind: str = ""
    label: str = ""


class Sheet(NamedTuple):
    """`passages` are those used, in the order of their marks' numbers."""

    number: int
    page: str
    analysis: Analysis
    passages: list[int]


def pages(
    marker: Marker, analyses: Sequence[Analysis], rejects: Sequence[Reject], top_score: float | None
) -> Iterator[tuple[str, bytes]]:
    """index.html has the whole class and its first sheets. The weakest essays come first."""
    ordered = sorted(analyses, key=lambda a: (a.score or 0, a.estimate or 0, len(a.feedback.passages)))
    sheets = [Sheet(n, _page_name(n), a, a.feedback.passages) for n, a in enumerate(ordered, 1)]
    batches = [sheets[start : start + SHEETS_A_PAGE] for start in range(0, len(sheets), SHEETS_A_PAGE)]
    shared = {
        "marker": marker,
        "top_score": top_score,
        "names": {passage: topic.name for topic in reversed(marker.topics) for passage in topic.passages},
        "pieces": lambda sheet: _essay_pieces(marker, sheet),
        "batches": batches,
    }
    overview = {
        "everyone": sheets,
        "title": next((p.text for p in marker.index.passages[:1] if p.is_heading), ""),
        "coverage": coverage(marker, [analysis.feedback for analysis in analyses]),
        "scores": sorted(Counter(a.score for a in analyses if a.score is not None).items()),
        "source": _source_pieces(marker, sheets),
        "rejects": rejects,
    }
    yield "index.html", render("essays.html", __package__, sheets=batches[0], **shared, **overview)
    for batch in batches[1:]:
        yield batch[0].page, render("sheets.html", __package__, sheets=batch, **shared)


def _page_name(sheet: int) -> str:
    return "index.html" if sheet <= SHEETS_A_PAGE else f"essays-{(sheet - 1) // SHEETS_A_PAGE + 1}.html"


def _source_pieces(marker: Marker, sheets: Sequence[Sheet]) -> list[Piece]:
    users = Counter(passage for sheet in sheets for passage in sheet.passages)
    key = {passage for topic in marker.topics for passage in topic.passages}
    marks = [
        (marker.index.passages[passage].span, "key" if passage in key else "other", str(users[passage]))
        for passage in key.union(users)
    ]
    return _pieces(marker.index.source.text, marks)


def _essay_pieces(marker: Marker, sheet: Sheet) -> list[Piece]:
    """A passage gets one numbered mark, and any later use of it is marked as a repeat."""
    feedback = sheet.analysis.feedback
    marks = [(span, "copy", "copied") for span in sheet.analysis.copied]
    numbers: dict[int, int] = {}
    for span, passage in feedback.uses:
        kind = "again" if passage in numbers else "use"
        marks.append((span, kind, str(numbers.setdefault(passage, len(numbers) + 1))))
    for (start, end), topic in feedback.mentions:
        if not any(start < other[1] and other[0] < end for other, _, _ in marks):
            marks.append(((start, end), "topic", marker.topics[topic].name))
    return _pieces(sheet.analysis.essay.text, marks)


def _pieces(text: str, marks: Iterable[tuple[Span, str, str]]) -> list[Piece]:
    """Two marks can share a hyphenated word, which goes to the first."""
    pieces, at = [], 0
    for (start, end), kind, label in sorted(marks):
        pieces += [Piece(text[at:start]), Piece(text[max(at, start) : end], kind, label)]
        at = max(at, end)
    return [*pieces, Piece(text[at:])]
