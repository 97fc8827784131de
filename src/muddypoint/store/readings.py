"""A reading: the rows that one version of one input gave one course, pseudonymised and masked.

Each is a Parquet file named by its content, so it is never changed: `forget` writes another in its place.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import median_low
from typing import NamedTuple

import pyarrow as pa

from muddypoint.records import ANONYMOUS, Response
from muddypoint.store.folder import DamagedError, Store, to_parquet
from muddypoint.store.history import Part
from muddypoint.store.tables import TIME, table_of
from muddypoint.store.vault import Vault

FOLDER = "readings"
# The longest answers are sampled, as the least likely to be in another class's file.
_SAMPLED = 3


class ReadRow(NamedTuple):
    """`identities` are sealed: see `Vault.seal_identities`."""

    lecture: str
    prompt: str
    response_id: str
    student: str
    text: str
    submitted_at: datetime | None
    identities: bytes = b""

    @classmethod
    def of(cls, response: Response, identities: bytes = b"") -> "ReadRow":
        time = response.submitted_at and response.submitted_at.astimezone(UTC)
        answer = (response.response_id, response.student, response.text)
        return cls(response.lecture, response.prompt, *answer, time, identities)

    @property
    def wording(self) -> str:
        """The text, less the differences in spacing that saving a file again can make."""
        return " ".join(self.text.split())

    @property
    def is_named(self) -> bool:
        return not self.student.startswith(ANONYMOUS)


_READING = table_of(FOLDER, ReadRow, submitted_at=TIME, identities=pa.binary())


def file_name(reading: str) -> str:
    return f"{FOLDER}/{reading}.parquet"


def part_of(store: Store, vault: Vault, course: str, rows: Sequence[ReadRow]) -> Part:
    """Write a reading, and give its entry for the history."""
    content, times = to_parquet(_READING, rows), defaultdict(list)
    reading = hashlib.sha256(content).hexdigest()[:32]
    store.write_if_changed(file_name(reading), content)
    for row in rows:
        if row.submitted_at:
            times[row.lecture].append(row.submitted_at)
    sittings = {lecture: (median_low(given).toordinal(), len(given)) for lecture, given in times.items()}
    longest = sorted({row.wording for row in rows}, key=lambda text: (-len(text), text))[:_SAMPLED]
    return Part(course, course, reading, len(rows), sittings=sittings, sample=list(map(vault.mark, longest)))


def read_reading(store: Store, reading: str) -> list[ReadRow]:
    if not (rows := store.read_file(_READING, file_name(reading))):
        raise DamagedError(f"{file_name(reading)} is missing from the store. Restore it from a backup.")
    return rows
