"""Remove a course, a student or a file from a store, and keep later runs from bringing them back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from muddypoint.errors import MuddypointError, nearest_hint
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import source_name
from muddypoint.store import state
from muddypoint.store.deriving import Engine
from muddypoint.store.folder import Store
from muddypoint.store.forgotten import (
    Forgotten,
    Request,
    Trace,
    any_case_token,
    course_token,
    folder_token,
    student_token,
)
from muddypoint.store.history import Entry, File
from muddypoint.store.opening import check_store, open_store
from muddypoint.store.preview import DryRunStore
from muddypoint.store.purging import as_incoming, clear_cache
from muddypoint.store.runs import Run, erase_from_runs, recording
from muddypoint.store.updating import Update, updating
from muddypoint.store.vault import Vault, spellings


@dataclass(frozen=True, slots=True, repr=False)
class Target:
    """A course, a student in every course or in one, or a file. `student` is as the exports write it."""

    course: str | None = None
    student: str | None = None
    file: str | None = None
    latest_only: bool = False

    def __post_init__(self) -> None:
        given = [name for name in (self.course, self.student, self.file) if name is not None]
        if not given or not all(name.strip() for name in given):
            raise MuddypointError("name a course, a student or a file, and leave none of them blank")

    def token(self, key: Pseudonymizer) -> str:
        """For a course or a student. A file has several names: see `_earlier_request`."""
        if self.student is None:
            return course_token(self.course or "")
        return student_token(key.student(self.course or "", self.student))


def unknown_targets(url: str, targets: Sequence[Target]) -> list[str]:
    """For each target that matches nothing in the store, a sentence that says so. Writes nothing."""
    key, store = Pseudonymizer.load(), Store(url)
    if not check_store(store, key.fingerprint):
        return [f"there is no store at {store}"]
    update = Update(DryRunStore(url, key.fingerprint), key, Run("forget"))
    courses, unknown = update.history.courses(), []
    for number, target in enumerate(targets, 1):
        if target.file is not None:
            _file_to_forget(update, target)
        elif _earlier_request(update, target):
            continue
        elif target.course and not _courses_named(update, target.course):
            unknown.append(
                f"{store} has no course named {target.course!r}{nearest_hint(target.course, courses)}"
            )
        elif target.student:
            request = _request(update, target)
            readings = (
                as_incoming(update.filing, c, entry) for c, entries in courses.items() for entry in entries
            )
            if not any(Forgotten().rows_covered(request, incoming) for incoming in readings):
                who = f"student number {number}" if len(targets) > 1 else "that student"
                unknown.append(f"{store} has no answers of {who}{' in that course' if target.course else ''}")
    return unknown


def forget(
    url: str, targets: Sequence[Target], engine: Engine, on_wait: Callable[[], None] = lambda: None
) -> tuple[Run, list[str]]:
    """Gives the record, and the courses that lost answers. Safe to repeat, and to stop."""
    key = Pseudonymizer.load()
    with open_store(url, key.fingerprint, on_wait) as store, recording(store, "forget") as run:
        update = Update(store, key, run)
        forgotten, sources = update.filing.forgotten, {file.source for file in update.history.files}
        courses = update.history.courses()
        sizes = {course: sum(entry.part.rows for entry in own) for course, own in courses.items()}
        for target in targets:
            if target.file is None:
                forgotten.requests[target.token(key)] = _request(update, target)
            elif file := _file_to_forget(update, target):
                _remove_file(update, file, target.latest_only)
        forgotten.is_applied = False
        update.save()
        kept = {id(entry.part) for entry in update.history.entries()}
        left = {c: sum(e.part.rows for e in own if id(e.part) in kept) for c, own in courses.items()}
        gone = {course for course in courses if not left[course]}
        hidden = sources - {file.source for file in update.history.files} - {""}
        named = {target.course for target in targets if target.course and not target.student}
        erase_from_runs(store, gone | hidden | named, [page for c in gone for page in engine.published(c)])
        update.derive(engine)
        # Tables also lose rows to a migration, and to a course that is renamed as its other term goes.
        lost = {c: min(rows, sizes.get(c, 0) - left.get(c, 0)) for c, rows in update.rows_lost.items()}
        run.forgotten, run.withdrawn = sum(lost.values()), 0
    return run, [course for course, rows in lost.items() if rows]


def allow_again(url: str, targets: Sequence[Target], on_wait: Callable[[], None] = lambda: None) -> None:
    """Lift earlier requests. The next run reads every input again, and takes in what they still hold."""
    key = Pseudonymizer.load()
    if not check_store(Store(url), key.fingerprint):
        raise MuddypointError(f"there is no store at {Store(url)}")
    with updating(url, Run("forget"), on_wait=on_wait) as update:
        for target in targets:
            if not (token := _earlier_request(update, target)):
                raise MuddypointError("no such request to forget was made. Give the same options as then.")
            del update.filing.forgotten.requests[token]
        for file in update.history.files:
            file.stamp = ""
        update.history.save(update.store)
        update.filing.forgotten.save(update.store)


def _earlier_request(update: Update, target: Target) -> str | None:
    """The token under which the same thing was asked before."""
    requests = update.filing.forgotten.requests
    if target.file is None:
        return token if (token := target.token(update.vault.key)) in requests else None
    place = update.filing.places.of_file(source_name(target.file))
    names = {_file_token(update.vault, name) for name in (target.file, place)}
    found = [token for token, request in requests.items() if names & request.tokens]
    if len(found) > 1:
        raise MuddypointError(f"several files called {target.file!r} were forgotten; give its folder too")
    return found[0] if found else None


def _courses_named(update: Update, name: str) -> dict[str, list[Entry]]:
    """A name without a term means all its terms. Case counts only if some course has exactly this name."""
    courses = update.history.courses()
    for spelling in (str, str.casefold):
        if found := {
            course: entries
            for course, entries in courses.items()
            if spelling(name) in (spelling(course), spelling(entries[0].part.course))
        }:
            return found
    return {}


def _request(update: Update, target: Target) -> Request:
    """For a course or a student."""
    key, token = update.vault.key, target.token(update.vault.key)
    request = update.filing.forgotten.requests.get(token) or Request()
    courses = _courses_named(update, target.course) if target.course else update.history.courses()
    entries = [entry for own in courses.values() for entry in own]
    if target.student is not None:
        request.is_student = True
        # These serve for rows that came without their identities, as from a user's own pipeline.
        names = {entry.part.read_under for entry in entries}
        request.tokens |= {token, *(student_token(key.student(name, target.student)) for name in names)}
        ids = {student_token(key.student("", one)) for one in spellings(target.student)}
        (request.people if target.course else request.tokens).update(ids)
        if target.course:
            request.scope |= {course_token(target.course), *(course_token(e.part.course) for e in entries)}
    elif target.course:
        request.is_course = True
        request.tokens |= {token, any_case_token(target.course), *map(course_token, courses)}
        for file, _, part in entries:
            if part.course.casefold() == target.course.casefold():
                folder = folder_token(part.course, update.filing.places.location(file.place) or "")
                request.tokens.update([course_token(part.course)], [folder] if folder else [])
            else:
                request.scope.add(course_token(part.course))
        for file in update.history.files:
            file.courses = [course for course in file.courses if course_token(course) not in request.tokens]
    return request


def _file_token(vault: Vault, name: str) -> str:
    return state.digest("file", vault.mark(name.replace("\\", "/")))


def _file_to_forget(update: Update, target: Target) -> File | None:
    """None if it is forgotten already."""
    try:
        return _find_file(update, target.file or "")
    except MuddypointError:
        if _earlier_request(update, target):
            return None
        raise


def _find_file(update: Update, name: str) -> File:
    """By its path, by its name in the tables, or by the end of that."""
    files = {file.source: file for file in update.history.files if file.source}
    at_path = update.filing.finder.by_place.get(update.filing.places.of_file(source_name(name)))
    if found := (at_path if at_path and at_path.source else files.get(name)):
        return found
    ending = [source for source in files if source.endswith("/" + name.replace("\\", "/"))]
    if len(ending) > 1:
        raise MuddypointError(
            f"{name!r} could be any of {', '.join(map(repr, ending[:5]))}; give one of these"
        )
    if not ending:
        raise MuddypointError(f"the store has no file {name!r}{nearest_hint(name, files)}")
    return files[ending[0]]


def _remove_file(update: Update, file: File, latest_only: bool) -> None:
    request = update.filing.forgotten.requests.setdefault(_file_token(update.vault, file.source), Request())
    names = (file.source, file.source.rpartition("/")[2], file.place)
    request.tokens |= {_file_token(update.vault, name) for name in names}
    removed = file.versions[-1:] if latest_only else file.versions
    for course, entries in update.history.courses().items():
        theirs = [entry for entry in entries if entry.version in removed]
        rest = [as_incoming(update.filing, course, e).outline for e in entries if theirs and e not in theirs]
        for entry in theirs:
            outline = as_incoming(update.filing, course, entry).outline
            # If the file is a copy of another, forgetting it must not block the other file's answers.
            held = {
                mark for other in rest if outline.resembles(other) or outline == other for mark in other.texts
            }
            request.traces.append(
                Trace(outline, frozenset(outline.texts.keys() - held), entry.version.digest)
            )
            request.scope.add(course_token(entry.part.course))
            clear_cache(update.store, course)
    file.versions, file.error = [version for version in file.versions if version not in removed], None
    file.rejects = []
    if not file.versions:
        update.filing.erase_name(file)
