"""Give a student one pseudonym in a course, though its files name them differently or it was renamed."""

from collections import defaultdict
from collections.abc import Iterable

from muddypoint.store.readings import ReadRow
from muddypoint.store.vault import ID, Vault


def one_pseudonym_each(rows: Iterable[ReadRow], vault: Vault) -> dict[str, str]:
    """Map each of a student's later pseudonyms to the one in their first row."""
    known: defaultdict[str, set[str]] = defaultdict(set)
    for student, sealed in dict.fromkeys((row.student, row.identities) for row in rows if row.identities):
        known[student] |= vault.identities(student, sealed)
    order, holders = {student: n for n, student in enumerate(known)}, defaultdict(list)
    for student, tokens in known.items():
        for token in tokens:
            holders[token].append(student)
    same: dict[str, str] = {}
    for student, tokens in known.items():
        # A shared id means one student. So does a shared name, if they have no id and nobody else has that
        # name.
        others = {other for token in tokens if token[0] == ID for other in holders[token]}
        if not others and tokens:
            others = {other for other in holders[min(tokens)] if tokens <= known[other]}
            fuller = {frozenset(known[other]) for other in others if tokens < known[other]}
            others = others if len(fuller) < 2 else {other for other in others if known[other] == tokens}
        if (first := min(others, key=order.__getitem__, default=student)) != student:
            same[student] = same.get(first, first)
    return same
