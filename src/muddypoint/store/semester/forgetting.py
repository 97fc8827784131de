"""Remove a course or a student from a store, and keep later runs from bringing them back."""

from collections.abc import Callable
from dataclasses import dataclass

from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions
from muddypoint.settings import Settings
from muddypoint.store import forgotten, state
from muddypoint.store.folder import Store
from muddypoint.store.opening import check_store, open_store
from muddypoint.store.runs import erase_from_runs, recording
from muddypoint.store.semester.intake import Intake
from muddypoint.store.semester.planning import Batch
from muddypoint.store.semester.updating import apply_batch
from muddypoint.store.tables import FILES, GROUPS, REJECTS, RESPONSES
from muddypoint.store.versions import file_of
from muddypoint.summarizer.systems import prepare


@dataclass(frozen=True, slots=True)
class Request:
    """A course, a student in every course, or a student in one. `student` is as the exports write it."""

    course: str | None = None
    student: str | None = None

    def __post_init__(self) -> None:
        given = [name for name in (self.course, self.student) if name is not None]
        if not given or not all(name.strip() for name in given):
            raise MuddypointError("name a course, a student or both, and neither may be blank")

    def token(self, key: Pseudonymizer) -> str:
        course = self.course or forgotten.EVERY_COURSE
        if self.student is None:
            return forgotten.course_token(course)
        return forgotten.student_token(key.student(course, self.student))

    def __repr__(self) -> str:
        return "Request(...)"


def forget(
    url: str, request: Request, settings: Settings | None = None, on_wait: Callable[[], None] = lambda: None
) -> dict[str, int]:
    """Returns the number of responses removed from each course. Safe to repeat, and to stop."""
    key, settings = _key_of_store(url), settings or Settings()
    with open_store(url, key.fingerprint, on_wait) as store:
        found, requests, token = (
            _responses(store, request, key),
            forgotten.requests(store),
            request.token(key),
        )
        if not found and token not in requests:
            raise MuddypointError(_not_found(store, request))
        with recording(store, "forget") as record:
            record.system, record.model = settings.system, prepare(settings)
            if request.course and request.student is None:
                _erase_mentions_of(store, request.course)
            # Pending first: whichever run comes next then finishes the work, should this one be stopped.
            for course in found:
                state.mark_pending(store, course)
            # These serve where the identity is not at hand: in stored rows, and in users' own pipelines.
            entailed = {Request(course, request.student).token(key) for course in found} - {token}
            if request.course and request.student is None:
                entailed |= _folder_tokens(store, request.course)
            forgotten.save_requests(
                store, requests | {token: sorted(entailed.union(requests.get(token, ())))}
            )
            record.add(apply_batch(Batch(), Intake(store, ReadOptions(), key), settings), [])
            record.forgotten = sum(found.values())
            state.clear_pending(store, state.pending(store))
    return found


def allow_again(url: str, request: Request, on_wait: Callable[[], None] = lambda: None) -> None:
    """Lift an earlier request. The next run reads every input again, and takes in what they still hold."""
    key = _key_of_store(url)
    with open_store(url, key.fingerprint, on_wait) as store:
        requests = forgotten.requests(store)
        if requests.pop(request.token(key), None) is None:
            raise MuddypointError("no such request to forget was made. Give the same options as then.")
        state.clear_seen(store)
        forgotten.save_requests(store, requests)


def _key_of_store(url: str) -> Pseudonymizer:
    key = Pseudonymizer.load()
    if not check_store(Store(url), key.fingerprint):
        raise MuddypointError(f"there is no store at {Store(url)}")
    return key


def _responses(store: Store, request: Request, key: Pseudonymizer) -> dict[str, int]:
    found = {}
    for table in store.scan(RESPONSES, ["course", "student"]):
        course = table["course"][0].as_py() if table.num_rows else None
        if course and request.course in (None, course):
            students = table["student"].to_pylist()
            found[course] = (
                students.count(key.student(course, request.student)) if request.student else len(students)
            )
    return {course: count for course, count in found.items() if count}


def _folder_tokens(store: Store, course: str) -> set[str]:
    sources = {source for group in store.read(GROUPS, course) for source in group.sources}
    return {token for source in sources if (token := forgotten.folder_token(course, source))}


def _not_found(store: Store, request: Request) -> str:
    if request.student is None:
        return f"{store} has no course named {request.course!r}, so nothing was changed"
    return (
        f"{store} has no answers of that student{' in that course' if request.course else ''}, "
        "so nothing was changed. Give the id as it stands in the student column that the `files` table names."
    )


def _erase_mentions_of(store: Store, course: str) -> None:
    """What names the course outside its own tables, and the files that held nothing else."""
    own, shared = set[str](), set[str]()
    for table in store.scan(GROUPS, ["course", "sources"]):
        for name, sources in zip(*table.to_pydict().values(), strict=True):
            (own if name == course else shared).update(map(file_of, sources))
    for source in own - shared:
        store.write(REJECTS, source, [])
        store.write(FILES, source, [])
    state.erase_from_readings(store, course)
    erase_from_runs(store, course, own - shared)
