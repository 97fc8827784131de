"""Split what was read from one input into a reading for each course and term."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from muddypoint.reading import ReadOptions
from muddypoint.records import Response
from muddypoint.store.folder import Store
from muddypoint.store.history import Part
from muddypoint.store.likeness import Outline
from muddypoint.store.readings import ReadRow, part_of
from muddypoint.store.terms import split_terms
from muddypoint.store.vault import Vault


@dataclass(repr=False)
class Draft:
    """A reading that is not yet saved in the store."""

    course: str
    read_under: str
    term: str
    rows: list[ReadRow]
    vault: Vault

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.rows, self.vault)

    def write(self, store: Store, options: ReadOptions | None) -> Part:
        part = part_of(store, self.vault, self.course, self.rows)
        timezone = options.for_course(self.course).timezone if options else None
        return replace(part, read_under=self.read_under, term=self.term, timezone=timezone)


def drafts_of(
    responses: Sequence[Response], identities: Mapping[str, Iterable[str]], vault: Vault, term: str = ""
) -> list[Draft]:
    """`term` is for the responses that name none."""
    sealed = {student: vault.seal_identities(student, tokens) for student, tokens in identities.items()}
    courses = defaultdict(list)
    for response in responses:
        row = ReadRow.of(response, sealed.get(response.student, b""))
        courses[response.course, response.term or term].append(row)
    return [
        Draft(course, course, term, own, vault)
        for (course, term), rows in sorted(courses.items())
        for own in split_terms(rows)
    ]
