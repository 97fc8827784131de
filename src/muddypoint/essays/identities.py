"""Keep students' names and addresses out of the essays' ids and texts."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from muddypoint.reading.grid import Row
from muddypoint.reading.masking import mask
from muddypoint.reading.names import IDENTITY_ROLES, role_of
from muddypoint.reading.roster import Roster

_ADDRESS_OR_FULL_NAME = re.compile(r"\S@\S+\.|[^\W\d_]{2}\.?(?:, ?| )[^\W\d_]{2}")
_JOINED_NAME = re.compile(r"[^\W\d_]{2}[._][^\W\d_]{2}")
_TOKEN = re.compile(r"\w+|\W")


def private_ids(name: str, header: Row, ids: Sequence[str]) -> set[str]:
    """Those of `ids`, from the column called `name`, that may tell who a student is."""
    # A bare "id" beside names is the platform's own number, as in a Canvas export, so it stays private.
    if name == "id" and any(role_of(other) in ("student", "name part") for other in header):
        return set(ids)
    named = set(filter(_ADDRESS_OR_FULL_NAME.search, ids))
    if name.startswith("essay") or name == "id":
        # An essay may be called "b" or "Draft two 7". Once a column has one name, others may be in it.
        named = {cell for cell in named if "@" in cell or not _has_digit(cell)}
        if not named:
            return named
    return named.union(cell for cell in ids if not _has_digit(cell) or _JOINED_NAME.search(cell))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def without_identity(text: str, header: Row, row: Row, private_id: str = "") -> str:
    """Stars replace the writer's name and any address. They keep the length, so offsets fit the file."""
    roles = [(role_of(name), cell) for name, cell in zip(header, row, strict=False) if cell != text]
    names = [cell for role, cell in roles if role in IDENTITY_ROLES and role != "name part"]
    # Only the writer's own name: a classmate may share theirs with someone in the source.
    roster = Roster()
    roster.add([*names, " ".join(cell for role, cell in roles if role == "name part"), private_id])
    if (masked := mask(text, roster)) == text:
        return text
    tokens = _TOKEN.findall(text)
    changes = SequenceMatcher(None, tokens, _TOKEN.findall(masked)).get_opcodes()
    pieces = ((change, "".join(tokens[start:stop])) for change, start, stop, _, _ in changes)
    return "".join(piece if change == "equal" else re.sub(r"\S", "*", piece) for change, piece in pieces)
