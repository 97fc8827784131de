"""Tell from a row's identity columns whose it is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, repeat

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading.columns.layout import Layout
from muddypoint.reading.grid import NESTED
from muddypoint.reading.names import SURNAME, is_a_name, meaning, role_of
from muddypoint.reading.people import names_nobody
from muddypoint.reading.roster import Roster
from muddypoint.reading.tables.table import Column


def find_students(
    keys: list[list[Column]], courses: Sequence[str], pseudonymizer: Pseudonymizer
) -> list[str]:
    """Each row's pseudonym, from the first of `keys` that names someone. An anonymous row has ""."""
    students = [""] * len(courses)
    known: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for parts in keys:
        cells = identity_cells(parts)
        for (course, name), owner in _owners_of_names(courses, cells, students).items():
            known[course][name] = owner
        for row, (course, identity) in enumerate(zip(courses, cells, strict=True)):
            if identity and not students[row]:
                if (student := known[course].get(identity)) is None:
                    is_nobody = names_nobody(identity) or NESTED in identity or course == NESTED
                    student = "" if is_nobody else pseudonymizer.student(course, identity)
                    known[course][identity] = student
                students[row] = student
        if all(students):
            break
    return students


def linked_identities(
    keys: list[list[Column]], courses: Sequence[str], students: Sequence[str], pseudonymizer: Pseudonymizer
) -> dict[str, set[str]]:
    """For each student, a pseudonym that holds in every course for each identity in that student's rows.

    An identity that two students of a course share, as namesakes do, belongs to neither.
    """
    linked = defaultdict(set)
    owners: dict[tuple[str, str], str] = {}
    for parts in keys:
        # Whoever asks to be forgotten may give the parts of their name in either order.
        for order in [parts, parts[::-1]][: len(parts)]:
            for course, identity, student in set(zip(courses, identity_cells(order), students, strict=True)):
                if student and not names_nobody(identity) and NESTED not in identity:
                    link = pseudonymizer.student("", identity)
                    is_own = owners.setdefault((course, link), student) == student
                    owners[course, link] = student if is_own else ""
    for (_, link), student in owners.items():
        if student:
            linked[student].add(link)
    return linked


def roster_of(layouts: Iterable[Layout]) -> Roster:
    roster = Roster()
    for layout in layouts:
        for parts in layout.students:
            surnames = [part for part in parts if meaning(part.name) == SURNAME]
            if surnames or len(parts) > 1:
                given = [part for part in parts if part not in surnames][:1]
                last, first = (surnames or parts)[0].cells, given[0].cells if given else repeat("")
                roster.add(map("{}, {}".format, last, first))
            else:
                name = parts[0].name
                roster.add(parts[0].cells, are_logins=role_of(name) == "student" and not is_a_name(name))
        for cells in layout.identities:
            roster.add(cells, are_logins=True)
    return roster


def identity_cells(parts: list[Column]) -> Sequence[str]:
    """One column's cells, or the full names that several make together."""
    return parts[0].cells if len(parts) == 1 else list(map(_full_name, *(part.cells for part in parts)))


def _full_name(*parts: str) -> str:
    return " ".join(part.strip() for part in parts) if not all(map(names_nobody, parts)) else ""


def _owners_of_names(courses: Sequence[str], names: Sequence[str], students: list[str]) -> dict[tuple, str]:
    """Who each full name is, where only one student with an id or an address goes by it."""
    owners = defaultdict(set)
    for course, name, student in compress(zip(courses, names, students, strict=True), students):
        if " " in name.strip():
            owners[course, name].add(student)
    return {key: min(found) for key, found in owners.items() if len(found) == 1 and not names_nobody(key[1])}
