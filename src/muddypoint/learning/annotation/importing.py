"""Adding completed sheets to a corpus. A sheet goes in whole or not at all."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.learning.annotation.bullets import read_bullets
from muddypoint.learning.annotation.matching import match_rows, moved
from muddypoint.learning.annotation.reading import read_sheet
from muddypoint.learning.annotation.records import Section, Sheet, letters
from muddypoint.learning.corpus.records import Annotation
from muddypoint.learning.corpus.writing import CorpusDraft, editing_corpus
from muddypoint.records import GroupKey

UNNAMED = "unnamed"


@dataclass(frozen=True, slots=True)
class ImportOptions:
    """Each name that is given takes the place of the sheets' own."""

    course: str | None = None
    lecture: str | None = None
    annotator: str | None = None
    replace: bool = False
    accept_drafts: bool = False


@dataclass(slots=True)
class SheetReport:
    """`annotations` are the sheet's that the corpus now holds, and `changed` counts those it lacked."""

    path: Path
    annotations: list[Annotation] = field(default_factory=list)
    changed: int = 0
    notes: list[str] = field(default_factory=list)
    error: str | None = None


def import_sheets(paths: Iterable[Path], corpus: Path, options: ImportOptions) -> list[SheetReport]:
    """A path is a sheet or a folder of them. A sheet that cannot be used has an `error` in its report."""
    reports = [SheetReport(sheet) for path in paths for sheet in _sheets_in(path)]
    with editing_corpus(corpus) as draft:
        taken: set[tuple[GroupKey, str]] = set()
        for report in reports:
            try:
                _import_sheet(report, draft, options, taken)
            except MuddypointError as error:
                report.error = str(error)
    return reports


def _sheets_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # Word keeps a "~$" file beside each open one. Other formats are listed, to be refused by name.
    files = (file for file in path.rglob("*") if not file.name.startswith(("~$", ".")))
    if sheets := sorted(file for file in files if file.suffix.lower() in (".docx", ".doc", ".odt")):
        return sheets
    raise MuddypointError(f"{path} holds no .docx file")


def _import_sheet(
    report: SheetReport, draft: CorpusDraft, options: ImportOptions, taken: set[tuple[GroupKey, str]]
) -> None:
    sheet = read_sheet(report.path)
    annotator = options.annotator or sheet.annotator
    # Only a name in the sheet shows that someone opened it: --annotator also covers those not yet begun.
    is_untouched = not sheet.annotator and sheet.draft == sheet.digest()
    if is_untouched and not options.accept_drafts and any(s.entries for s in sheet.sections):
        report.notes.append(
            "skipped, as it is the program's own draft; "
            "if it is right as it is, type the annotator's name in it or give --accept-drafts"
        )
        return
    additions: dict[GroupKey, tuple[Annotation, dict[str, str]]] = {}
    for number, (key, section) in enumerate(_keyed(sheet, report.path, options, draft), 1):
        if not section.entries:
            report.notes.append(f"prompt {number}: skipped, as its summary has no phrase")
            continue
        try:
            if key in additions:
                raise MuddypointError("an earlier prompt has the same heading")
            annotation, answers, notes = _annotate(key, section, annotator or UNNAMED, draft)
            _check_replacing(annotation, draft, options.replace, taken)
        except MuddypointError as error:
            raise MuddypointError(f"prompt {number}: {error}") from None
        additions[key] = annotation, answers
        report.notes += [f"prompt {number}: {note}" for note in notes]
    for key, (annotation, answers) in additions.items():
        report.annotations.append(annotation)
        report.changed += draft.add(annotation, answers)
        taken.add((key, annotation.annotator))


def _keyed(
    sheet: Sheet, path: Path, options: ImportOptions, draft: CorpusDraft
) -> Iterator[tuple[GroupKey, Section]]:
    """A name that differs from the corpus's only in its spacing is the corpus's."""
    in_name = re.search(r"lecture[ _-]*(\d+)", path.stem, re.I)
    course = options.course or sheet.course or path.resolve().parent.name
    lecture = options.lecture or sheet.lecture or (in_name[1] if in_name else path.stem)
    for section in sheet.sections:
        key = GroupKey(course, lecture, section.prompt)
        alike = (other for other in draft.answers if all(map(_same_words, key, other)))
        yield key if key in draft.answers else next(alike, key), section


def _same_words(first: str, second: str) -> bool:
    return [*filter(None, map(letters, first.split()))] == [*filter(None, map(letters, second.split()))]


def _annotate(
    key: GroupKey, section: Section, annotator: str, draft: CorpusDraft
) -> tuple[Annotation, dict[str, str], list[str]]:
    bullets, notes = read_bullets(section)
    known = draft.answers.get(key, {})
    students, shown = match_rows(key, section.rows, known), {row.number: row.text for row in section.rows}
    if known and len(students) > len(known):
        notes.append(f"the corpus lacked {len(students) - len(known)} of its answers, and now has them")
    placed = [
        bullet.model_copy(
            update={
                "highlights": tuple(
                    moved(h, shown[h.student], *students[h.student]) for h in bullet.highlights
                )
            }
        )
        for bullet in bullets
    ]
    return (
        Annotation(**key._asdict(), annotator=annotator, bullets=tuple(placed)),
        dict(students.values()),
        notes,
    )


def _check_replacing(
    annotation: Annotation, draft: CorpusDraft, replace: bool, taken: set[tuple[GroupKey, str]]
) -> None:
    if draft.annotation(annotation.key, annotation.annotator) in (None, annotation):
        return
    if (annotation.key, annotation.annotator) in taken:
        raise MuddypointError(
            f"another of these sheets annotates it differently as {annotation.annotator!r}; "
            "type each annotator's name in their sheet"
        )
    if not replace:
        raise MuddypointError(
            f"the corpus has a different annotation by {annotation.annotator!r}; "
            "give --replace for a correction, or --annotator for another person's"
        )
