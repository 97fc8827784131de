"""Give a store of format 1 its history: what its tables hold of each source becomes a reading.

Nothing of the old store changes before its marker does, and the steps after that can be repeated.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from muddypoint.reading.files import file_name, safe_source
from muddypoint.reading.folders import place_of
from muddypoint.reading.masking import mask_again
from muddypoint.reading.submissions import submission_of
from muddypoint.records import Bullet, Mention
from muddypoint.store import deriving, runs
from muddypoint.store.filing import Filing
from muddypoint.store.folder import FORMAT, DamagedError, Store
from muddypoint.store.forgotten import FORMAT_1_FILE, Forgotten
from muddypoint.store.history import FROM_FILE_NAME, FROM_TIMES, STATED, File, History, Version
from muddypoint.store.kept import OUTDATED, KeptSummary, answers_digest, save_kept
from muddypoint.store.opening import write_marker
from muddypoint.store.places import is_location, place_of_given
from muddypoint.store.planning import Task, collect, tasks_of
from muddypoint.store.purging import rewrite, sweep
from muddypoint.store.readings import ReadRow, part_of, read_reading
from muddypoint.store.tables import (
    FILES,
    GROUPS,
    MENTIONS,
    REJECTS,
    RESPONSES,
    SUMMARIES,
    ResponseRow,
    Row,
    Table,
    key_of,
)
from muddypoint.store.terms import term_in_path
from muddypoint.store.vault import Vault

# How format 1 named the rows of a file that had been saved over, and described a reading.
_EARLIER = re.compile(r"(.*?)(?: \(earlier export (\d+)\))?", re.DOTALL)
_LECTURES_FROM = {
    "the file's name": FROM_FILE_NAME,
    "submission times": FROM_TIMES,
    "its date as": FROM_TIMES,
}
_COURSE_FROM_PATH = re.compile(r"course: the (?:folder|file)'s name")
_OLD_STATE = ("state/seen.json", "state/pending/", "state/readings/", FORMAT_1_FILE)


def load_history(store: Store, vault: Vault) -> History:
    """The history of a held store. One that has none, or has lost it, gets one made from its tables."""
    stored_format, fingerprint = store.marker()
    history = History.load(store) if stored_format == FORMAT else None
    if history is None:
        history = History(fingerprint)
        filing = Filing(store, vault, history, Forgotten.load(store))
        _history_from_tables(filing)
        history.is_migrating = stored_format < FORMAT or bool(history.files)
        filing.save()
    if history.is_migrating:
        write_marker(store, fingerprint)
        _delete_old_state(store, vault)
        history.is_migrating = False
        history.save(store)
    return history


def drop_superseded(filing: Filing) -> None:
    """Once a file is read anew, erase the migrated rows that it has replaced: they were masked less."""
    history = filing.history
    due = {
        v.number: v
        for file in history.files
        for v in file.versions[:-1]
        if v.is_migrated and not file.versions[-1].is_migrated
    }
    if not due:
        return
    tasks = tasks_of(history)
    for course, entries in history.courses().items():
        if any(entry.version.number in due for entry in entries):
            answers = collect(filing.store, tasks.get(course, Task(course, course)), filing.vault).answers
            held = {
                (block.export.number, *row[:3])
                for answer in answers
                for block, row in answer.holders.items()
                if row.wording == answer.worded_by.wording
            }
            for entry in (entry for entry in entries if entry.version.is_migrated):
                rows = read_reading(filing.store, entry.part.reading)
                rewrite(filing, entry, [row for row in rows if (entry.version.number, *row[:3]) in held])
    for version in due.values():
        version.is_migrated = False
    filing.save()
    sweep(filing.store, history)


def _history_from_tables(filing: Filing) -> None:
    store, versions = filing.store, dict[tuple[str, float], Version]()
    for row in (row for rows in _readable_parts(store, FILES) for row in rows):
        file = _file(filing, row.source)
        file.read_as, file.responses, file.error = row.read_as, row.responses, row.error
    for reject in (row for rows in _readable_parts(store, REJECTS) for row in rows):
        _file(filing, reject.source).rejects.append((reject.row, reject.reason))
    for name in store.names(RESPONSES.name):
        if responses := store.read_file(RESPONSES, name) if name.endswith(".parquet") else []:
            _keep_summaries(store, responses)
            for key, rows in _by_source(responses).items():
                part = part_of(
                    store, filing.vault, responses[0].course, _regrouped_if_student_file(filing, key[0], rows)
                )
                part.term = term_in_path(key[0])
                versions.setdefault(key, Version(0, [], declared="keep", is_migrated=True)).parts.append(part)
    for (source, _), version in sorted(
        versions.items(), key=lambda item: (item[0][0].rpartition(".")[0], item[0])
    ):
        file, version.number = _file(filing, source), filing.history.next_number()
        lecture = (file.read_as or "").partition("; lecture: ")[2]
        version.lectures_from = next(
            (n for words, n in _LECTURES_FROM.items() if lecture.startswith(words)), STATED
        )
        version.course_from_path = bool(_COURSE_FROM_PATH.search(file.read_as or ""))
        file.versions.append(version)


def _file(filing: Filing, source: str) -> File:
    place = filing.places.of_file(source) if is_location(source) else place_of_given(source)
    return filing.file_at(place, _safe(source, filing.vault))


def _safe(source: str, vault: Vault) -> str:
    return safe_source(source, vault.key) if is_location(source) and submission_of(source) else source


def _regrouped_if_student_file(filing: Filing, source: str, rows: list[ReadRow]) -> list[ReadRow]:
    """Format 1 took a student's own file for a lecture, named after that student."""
    if _safe(source, filing.vault) == source:
        return rows
    stem, lecture, student = file_name(source).stem, place_of(source).lecture, filing.vault.mark(source)
    return [row._replace(lecture=lecture, student=student) if row.lecture == stem else row for row in rows]


def _readable_parts(store: Store, table: Table[Row]) -> Iterator[list[Row]]:
    for name in store.names(table.name):
        with suppress(DamagedError):
            yield store.read_file(table, name)


def _by_source(responses: list[ResponseRow]) -> dict[tuple[str, float], list[ReadRow]]:
    """By (source, the number of its version), that source's copies."""
    sources = defaultdict(list)
    for row in responses:
        copies = row.copies or [{"source": row.source, "submitted_at": row.submitted_at, "text": None}]
        for copy, text in zip(copies, mask_again(copy["text"] or row.text for copy in copies), strict=True):
            source, number = _EARLIER.fullmatch(copy["source"] or "responses").groups()  # type: ignore[union-attr]
            sources[source, float(number or "inf")].append(ReadRow(*row[1:5], text, copy["submitted_at"]))
    return sources


def _keep_summaries(store: Store, responses: list[ResponseRow]) -> None:
    """They serve until the groups are summarized again."""
    course, rows, mentions, bullets = (
        responses[0].course,
        defaultdict(list),
        defaultdict(list),
        defaultdict(list),
    )
    for response in responses:
        rows[key_of(response)].append(response)
    with suppress(DamagedError):
        for m in store.read(MENTIONS, course):
            mentions[m[:4]].append(Mention(*m[4:9]))
        for b in store.read(SUMMARIES, course):
            bullets[key_of(b)].append(Bullet(b.rank, b.phrase, tuple(mentions[b[:4]]), tuple(b.quotes)))
        kept = {}
        for group in store.read(GROUPS, course):
            if group.fingerprint and (own := rows[key_of(group)]):
                nothing = tuple(row.response_id for row in own if row.nothing)
                concerns = tuple(row.response_id for row in own if row.concern)
                made = (group.system or "", group.model or "")
                kept[answers_digest(own)] = KeptSummary(
                    OUTDATED, tuple(bullets[key_of(group)]), nothing, concerns, *made
                )
        save_kept(store, course, kept)


def _delete_old_state(store: Store, vault: Vault) -> None:
    """What format 1 kept in other places, and the absolute paths in it."""
    for name in store.names("state"):
        if name.startswith(_OLD_STATE) or name == deriving.FILE:
            store.delete(name)
    for name in (*store.names(FILES.name), *store.names(REJECTS.name)):
        if not name.endswith("/empty.parquet"):
            store.delete(name)
    for run in runs.records(store):
        run.sources = [_safe(source, vault) for source in run.sources]
        parted = (problem.partition(": ") for problem in run.problems)
        run.problems = [_safe(source, vault) + colon + cause for source, colon, cause in parted]
        run.save(store)
