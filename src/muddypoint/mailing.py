"""Mail each changed course to its own instructors. The ledger says which are owed, and who has had them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.mail_settings import Mailbox, MailServer
from muddypoint.settings import loosely
from muddypoint.store import state
from muddypoint.store.deriving import Derived
from muddypoint.store.history import Entry
from muddypoint.store.inbox import InputFile
from muddypoint.store.updating import Update
from muddypoint.text.counting import counted

_AGAIN = "The next run will try again."
_SEASONS = ("winter", "spring", "summer", "fall|autumn")
_UNFINISHED_BACKFILL = "state/backfill.json"


@dataclass(frozen=True, slots=True)
class _Backfill:
    """Keyed digests of the files that a backfill found, and of the courses that were owed mail before it."""

    files: list[str]
    owed: list[str]


@contextmanager
def mailing_nobody(update: Update, files: Iterable[InputFile]) -> Iterator[None]:
    """For a backfill. If it is stopped, its note stays for the night that loads the rest."""
    marks = [_mark(update, file) for file in files]
    state.save(update.store, _UNFINISHED_BACKFILL, _Backfill(marks, [*map(update.vault.mark, _owed(update))]))
    yield
    update.store.delete(_UNFINISHED_BACKFILL)


def mail_changes(update: Update, config: Config, files: Iterable[InputFile]) -> None:
    """What cannot be delivered is listed among the run's problems, and stays owed."""
    instructors, owed = _instructors_of(update, config.instructors), _owed(update)
    # Whoever is named later is not sent what changed before.
    if dropped := (owed.keys() - instructors.keys()) | (owed.keys() & _left_by_backfill(update, files)):
        for course in dropped:
            owed.pop(course).mailed_to = None
        update.ledger.save(update.store)
    update.store.write_if_changed(_UNFINISHED_BACKFILL, None)
    if not (config.mail and owed):
        return
    from muddypoint.report.posting import NoServerError

    # A course without a digest is half written.
    courses = sorted(course for course, done in owed.items() if done.digest)
    for number, course in enumerate(courses):
        try:
            _mail(update, course, instructors[course], config.mail)
        except NoServerError as error:
            left = counted(len(courses) - number, "course")
            update.run.problems.append(f"cannot mail {left} through {config.mail.host}: {error}. {_AGAIN}")
            return


def _owed(update: Update) -> dict[str, Derived]:
    return {course: done for course, done in update.ledger.courses.items() if done.mailed_to is not None}


def _left_by_backfill(update: Update, files: Iterable[InputFile]) -> set[str]:
    """The courses with no file that has come or changed since a stopped backfill began."""
    if (backfill := state.load_derived(update.store, _UNFINISHED_BACKFILL, _Backfill)) is None:
        return set()
    found = set(backfill.files)
    unchanged = {update.intake.place(file) for file in files if _mark(update, file) in found}
    return {
        course
        for course, entries in update.history.courses().items()
        if update.vault.mark(course) not in backfill.owed
        and all(entry.file.place in unchanged or entry.file.is_missing for entry in entries)
    }


def _mark(update: Update, file: InputFile) -> str:
    return update.vault.mark(ascii((file.source, file.version)))


def _mail(update: Update, course: str, instructors: Sequence[Mailbox], server: MailServer) -> None:
    from muddypoint.report.letter import Letter
    from muddypoint.report.posting import post

    done = update.ledger.courses[course]
    served = done.mailed_to or []
    waiting = {update.vault.mark(one.address.lower()): one for one in instructors}
    waiting = {mark: one for mark, one in waiting.items() if mark not in served}
    try:
        letter = Letter.about(update.store, course)
    except MuddypointError as error:
        update.run.problems.append(f"cannot mail {course}: {error}. {_AGAIN}")
        return
    refused = post(letter, list(waiting.values()), server) if letter and waiting else {}
    update.run.problems += [f"cannot mail {course} to {one}: {why}. {_AGAIN}" for one, why in refused.items()]
    reached = [mark for mark, one in waiting.items() if one.address not in refused]
    update.run.mailed += bool(letter and reached)
    done.mailed_to = [*served, *reached] if refused else None
    update.ledger.save(update.store)


def _instructors_of(update: Update, tables: Mapping[str, Sequence[Mailbox]]) -> dict[str, Sequence[Mailbox]]:
    """By the tables' names of courses. A name without a term means the latest, as teachers change."""
    courses = update.history.courses() if tables else {}
    terms = defaultdict(list)
    for course, entries in courses.items():
        terms[entries[0].part.course].append(course)
    meanings = {course: course for course in courses}
    for name, own in terms.items():
        is_dated = all(any(entry.part.sittings for entry in courses[course]) for course in own)
        meanings[name] = max(own, key=lambda course: _recency(course[len(name) :], courses[course], is_dated))
    spellings = defaultdict(list)
    for name in meanings.keys() - tables.keys():
        spellings[loosely(name)].append(name)
    found: dict[str, Sequence[Mailbox]] = {}
    # A table that names a term comes last, and so wins.
    for table in sorted(tables, key=lambda table: (table in meanings, table in courses)):
        names = [table] if table in meanings else spellings[loosely(table)]
        if len(names) == 1:
            found[meanings[names[0]]] = tables[table]
        else:
            trouble = f"could be {' or '.join(sorted(names))}" if names else "has no answers yet"
            update.run.notices.append(
                f"The config's course {table!r} {trouble}, so nothing is mailed for it."
            )
    return {course: mailboxes for course, mailboxes in found.items() if mailboxes}


def _recency(term: str, entries: Sequence[Entry], is_dated: bool) -> tuple:
    if is_dated:
        return (max(min(entry.part.sittings.values())[0] for entry in entries if entry.part.sittings),)
    year = max((int(digits) % 100 for digits in re.findall(r"\d{4}|\d\d", term)), default=0)
    season = next((n for n, name in enumerate(_SEASONS) if re.search(name, term, re.IGNORECASE)), 0)
    return year, season, entries[0].version.number
