"""The requests to forget, kept as digests alone, and the filter that every reading passes through.

A request keeps digests of what it removes, and so recognises the same answers and people under other names.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from muddypoint.store import state
from muddypoint.store.folder import DamagedError, Store
from muddypoint.store.likeness import PHRASE_WEIGHT, Outline
from muddypoint.store.readings import ReadRow
from muddypoint.store.vault import ID, NAME, Vault

FILE = "readings/forgotten.json"
FORMAT_1_FILE = "state/forgotten.json"


def course_token(course: str, term: str = "") -> str:
    return state.digest("course", f"{course} ({term})" if term else course)


def any_case_token(course: str) -> str:
    return state.digest("any case", course.casefold())


def folder_token(course: str, location: str) -> str | None:
    """A token for the course's folder. The course's name can change when another folder has the same name."""
    above, found, _ = location.replace("\\", "/").rpartition(f"/{course}/")
    return state.digest("folder", above + found) if found else None


def student_token(pseudonym: str) -> str:
    return state.digest("student", pseudonym)


@dataclass(frozen=True, slots=True)
class Trace:
    """A reading that lost answers. `gone` are their digests, and `digest` is that of the file's bytes."""

    outline: Outline
    gone: frozenset[str]
    digest: str


@dataclass(slots=True)
class Request:
    """`tokens` are courses, folders and students that are forgotten wherever they are met.

    `people` are students who are forgotten only in the courses of `scope`. A request for a course has a
    `scope` only if it is for one term of it. A request for a file has that file's names as its `tokens`.
    """

    tokens: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)
    scope: set[str] = field(default_factory=set)
    traces: list[Trace] = field(default_factory=list)
    is_course: bool = False
    is_student: bool = False


@dataclass(repr=False)
class Incoming:
    """Rows on their way into a course. `is_known`: this file has fed this course before."""

    course: str
    term: str
    rows: Sequence[ReadRow]
    location: str
    digest: str
    vault: Vault
    is_known: bool
    is_new_course: bool = False

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.rows, self.vault)

    @cached_property
    def students(self) -> dict[str, tuple[str, dict[str, str]]]:
        """By pseudonym, its token, and the token and kind of each identity behind it."""
        return {
            student: (
                student_token(student),
                {_token(i): i[0] for i in self.vault.identities(student, sealed)},
            )
            for student, sealed in {row.student: row.identities for row in self.rows}.items()
        }


@dataclass(slots=True)
class Forgotten:
    """`is_applied` is False while the stored readings may still hold what the requests have come to cover."""

    requests: dict[str, Request] = field(default_factory=dict)
    is_applied: bool = True

    @staticmethod
    def load(store: Store) -> "Forgotten":
        advice = "Without it, forgotten answers would come back."
        if found := state.load(store, FILE, Forgotten, advice):
            return found
        earlier = state.load(store, FORMAT_1_FILE, dict[str, list[str]], advice) or {}
        return Forgotten({first: Request({first, *rest}) for first, rest in earlier.items()}, not earlier)

    @staticmethod
    def check_present(store: Store) -> None:
        if store.read_bytes(FILE) is None:
            raise DamagedError(
                f"{store}/{FILE} is missing, so forgotten answers would come back. "
                "Restore it from a backup, or repeat each `muddypoint forget` with --yes."
            )

    def save(self, store: Store) -> None:
        if Forgotten.load(store) != self or store.read_bytes(FORMAT_1_FILE):
            state.save(store, FILE, self)

    def allowed(self, incoming: Incoming) -> list[ReadRow]:
        dropped = set().union(*(self.rows_covered(request, incoming) for request in self.requests.values()))
        return [row for index, row in enumerate(incoming.rows) if index not in dropped]

    def follow(self, course: str, renamed: str) -> None:
        for request in self.requests.values():
            if course_token(course) in request.scope and course_token(renamed) not in request.scope:
                request.scope.add(course_token(renamed))
                self.is_applied = False

    def rows_covered(self, request: Request, incoming: Incoming) -> set[int]:
        """The indexes of the rows that one request covers. It adds to the request any new names for them."""
        names = {
            course_token(incoming.course),
            any_case_token(incoming.course) if incoming.is_new_course else "",
        }
        names |= {
            course_token(incoming.course, incoming.term),
            folder_token(incoming.course, incoming.location) or "",
        }
        traces = [trace for trace in request.traces if _matches_trace(trace, request, incoming)]
        is_renamed = request.is_course and incoming.is_new_course and _repeats_traces(traces, incoming)
        if is_renamed or _is_forgotten_term(request, incoming) or not names.isdisjoint(request.tokens):
            if is_renamed and any(trace.outline.resembles(incoming.outline) for trace in traces):
                _learn_name(request, incoming)
            request.is_course = True
            _add_trace(request, incoming, set(incoming.outline.texts))
            return set(range(len(incoming.rows)))
        students = self._students(
            request, incoming, bool(traces) or course_token(incoming.course) in request.scope
        )
        gone = frozenset().union(*(trace.gone for trace in traces))
        relabelled = _gone_under_other_ids(request, incoming)
        taken = set()
        for index, row in enumerate(incoming.rows if students or gone or relabelled else ()):
            # A classmate who is named may have written the same words.
            by_words = relabelled if request.is_student and row.is_named else gone
            if row.student in students or (by_words and incoming.vault.mark(row.wording) in by_words):
                taken.add(index)
        if students:
            # An answer that others gave too, such as "Nothing", must not be kept out of anonymous copies.
            theirs, others = set[str](), set[str]()
            for index, row in enumerate(incoming.rows):
                (theirs if index in taken else others).add(row.wording)
            _add_trace(request, incoming, set(map(incoming.vault.mark, theirs - others)))
        return taken

    def _students(self, request: Request, incoming: Incoming, is_in_scope: bool) -> set[str]:
        """The pseudonyms that are forgotten. The other identities in their rows are forgotten with them."""
        found = set()
        for student, (token, identities) in incoming.students.items() if not request.is_course else ():
            is_everywhere = _is_among(identities, request.tokens)
            if (
                is_everywhere
                or token in request.tokens
                or (is_in_scope and _is_among(identities, request.people))
            ):
                found.add(student)
                known = request.tokens if is_everywhere else request.people
                links = {
                    t if kind == ID else NAME + t for t, kind in identities.items() if kind in (ID, NAME)
                }
                self.is_applied &= token in request.tokens and links <= known
                request.is_student = True
                known |= links
                request.tokens.add(token)
                request.scope.add(course_token(incoming.course))
        return found


def _token(identity: str) -> str:
    return student_token(identity[1:])


def _is_among(identities: dict[str, str], tokens: set[str]) -> bool:
    """Whether these identities are forgotten.

    A linked name may be a namesake's, so it counts only in rows that have no id.
    """
    return not tokens.isdisjoint(identities) or (
        bool(identities) and all(NAME + t in tokens for t in identities)
    )


def _matches_trace(trace: Trace, request: Request, incoming: Incoming) -> bool:
    is_same_bytes = bool(trace.digest) and trace.digest == incoming.digest
    is_in_scope = course_token(incoming.course) in request.scope and not request.is_course
    if incoming.is_known and not (is_in_scope and (request.is_student or is_same_bytes)):
        return False
    shared = trace.outline.shared(incoming.outline)
    if is_same_bytes and 2 * shared >= min(trace.outline.weight, incoming.outline.weight):
        return True
    is_equal = bool(trace.outline.people) and shared == trace.outline.weight == incoming.outline.weight
    return is_equal or trace.outline.resembles(incoming.outline)


def _gone_under_other_ids(request: Request, incoming: Incoming) -> set[str]:
    """A forgotten student's sentences, where their class is exported again with another kind of id."""
    if not (request.is_student and course_token(incoming.course) in request.scope):
        return set()
    nameless = replace(incoming.outline, people=frozenset())
    return {
        mark
        for trace in request.traces
        if trace.outline.people.isdisjoint(incoming.outline.people) and trace.outline.resembles(nameless)
        for mark in trace.gone
        if trace.outline.texts[mark] > PHRASE_WEIGHT
    }


def _is_forgotten_term(request: Request, incoming: Incoming) -> bool:
    """Whether the rows are of a forgotten term, judged by their dates where no column or folder names one."""
    if not (request.is_course and course_token(incoming.course) in request.scope and incoming.outline.days):
        return False
    first, last = incoming.outline.days
    spans = (trace.outline.days for trace in request.traces if trace.outline.days)
    return not incoming.term and any(start <= (first + last) // 2 <= end for start, end in spans)


def _learn_name(request: Request, incoming: Incoming) -> None:
    """Record a forgotten course's new name. If only one term was forgotten, the others must still come in."""
    if request.scope and not incoming.term:
        request.scope.add(course_token(incoming.course))
    else:
        request.tokens.add(course_token(incoming.course, incoming.term))


def _repeats_traces(traces: list[Trace], incoming: Incoming) -> bool:
    """Whether at least a quarter of the incoming answers, by weight, are ones that were forgotten."""
    return (
        bool(traces)
        and 4 * sum(trace.outline.shared(incoming.outline) for trace in traces) >= incoming.outline.weight
    )


def _add_trace(request: Request, incoming: Incoming, gone: set[str]) -> None:
    if not any(
        gone <= trace.gone and incoming.outline.shared(trace.outline) == incoming.outline.weight
        for trace in request.traces
    ):
        request.traces.append(Trace(incoming.outline, frozenset(gone), incoming.digest))
