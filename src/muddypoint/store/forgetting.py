"""Remove a course, a student or a file from a store, and keep later runs from bringing them back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from muddypoint.errors import MuddypointError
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
from muddypoint.store.history import File
from muddypoint.store.opening import check_store, open_store
from muddypoint.store.preview import DraftStore
from muddypoint.store.purging import clear_cache, offer_of
from muddypoint.store.runs import Run, erase_from_runs, recording
from muddypoint.store.selection import nearest_hint
from muddypoint.store.updating import Update, updating
from muddypoint.store.vault import Vault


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
        if self.file is not None:
            return state.digest("file", Vault(key).mark(PurePosixPath(self.file.replace("\\", "/")).name))
        if self.student is None:
            return course_token(self.course or "")
        return student_token(key.student(self.course or "", self.student))


def unknown_targets(url: str, targets: Sequence[Target]) -> list[str]:
    """For each target that matches nothing in the store, a sentence that says so. Writes nothing."""
    key, store = Pseudonymizer.load(), Store(url)
    if not check_store(store, key.fingerprint):
        return [f"there is no store at {store}"]
    update = Update(DraftStore(url, key.fingerprint), key, Run("forget"))
    courses, unknown = update.history.courses(), []
    names = {*courses, *(entries[0].part.course for entries in courses.values())}
    for number, target in enumerate(targets, 1):
        if target.token(key) in update.filing.forgotten.requests:
            continue
        if target.file is not None:
            _find_file(update, target.file)
        elif target.course and target.course not in names:
            unknown.append(
                f"{store} has no course named {target.course!r}{nearest_hint(target.course, names)}"
            )
        elif target.student:
            request = _request(update, target)
            offers = (
                offer_of(update.filing, c, entry) for c, entries in courses.items() for entry in entries
            )
            if not any(Forgotten().taken_by(request, offer) for offer in offers):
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
        courses = set(update.history.courses())
        for target in targets:
            forgotten.requests[target.token(key)] = _request(update, target)
        forgotten.is_applied = False
        update.save()
        gone = courses - update.history.courses().keys()
        hidden = sources - {file.source for file in update.history.files} - {""}
        named = {target.course for target in targets if target.course and not target.student}
        erase_from_runs(store, gone | hidden | named, [page for c in gone for page in engine.published(c)])
        update.derive(engine)
        run.forgotten, run.withdrawn = run.withdrawn, 0
    return run, update.reduced


def allow_again(url: str, targets: Sequence[Target], on_wait: Callable[[], None] = lambda: None) -> None:
    """Lift earlier requests. The next run reads every input again, and takes in what they still hold."""
    key = Pseudonymizer.load()
    if not check_store(Store(url), key.fingerprint):
        raise MuddypointError(f"there is no store at {Store(url)}")
    with updating(url, Run("forget"), on_wait=on_wait) as update:
        for target in targets:
            if update.filing.forgotten.requests.pop(target.token(key), None) is None:
                raise MuddypointError("no such request to forget was made. Give the same options as then.")
        for file in update.history.files:
            file.stamp = ""
        update.history.save(update.store)
        update.filing.forgotten.save(update.store)


def _request(update: Update, target: Target) -> Request:
    key, token = update.vault.key, target.token(update.vault.key)
    request = update.filing.forgotten.requests.get(token) or Request()
    entries = [
        entry
        for course, own in update.history.courses().items()
        for entry in own
        if target.course in (None, course, entry.part.course)
    ]
    if target.file is not None:
        _remove_file(update, target, request)
    elif target.student is not None:
        request.is_student = True
        # These serve for rows that came without their identities, as from a user's own pipeline.
        names = {entry.part.read_under for entry in entries}
        request.tokens |= {token, *(student_token(key.student(name, target.student)) for name in names)}
        if target.course:
            request.people.add(student_token(key.student("", target.student)))
            request.scope |= {course_token(target.course), *(course_token(e.part.course) for e in entries)}
    elif target.course:
        request.is_course = True
        locations = (update.filing.places.location(entry.file.place) or "" for entry in entries)
        folders = filter(None, (folder_token(target.course, location) for location in locations))
        request.tokens |= {token, *folders, any_case_token(target.course)}
        for file in update.history.files:
            file.courses = [course for course in file.courses if course != target.course]
    return request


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


def _remove_file(update: Update, target: Target, request: Request) -> None:
    try:
        file = _find_file(update, target.file or "")
    except MuddypointError:
        if request.traces:
            return
        raise
    removed = file.versions[-1:] if target.latest_only else file.versions
    for course, entries in update.history.courses().items():
        theirs = [entry for entry in entries if entry.version in removed]
        rest = [offer_of(update.filing, course, e).outline for e in entries if theirs and e not in theirs]
        for entry in theirs:
            outline = offer_of(update.filing, course, entry).outline
            # A copy of another file must not keep that file's answers out.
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
        update.filing.hide(file)
