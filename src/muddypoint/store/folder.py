"""Whole-file reads and writes of a store, in a folder or a bucket."""

import hashlib
import json
import os
import uuid
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from fsspec.implementations.local import LocalFileSystem

from muddypoint.errors import MuddypointError
from muddypoint.reading.filesystems import filesystem_for
from muddypoint.store.atomic_writes import write_file, write_object
from muddypoint.store.tables import Row, Table

FORMAT = 2
MARKER = "muddypoint.json"
LOCK = ".muddypoint.lock"
UNFINISHED = ".unfinished"
WRITER = f"{UNFINISHED}/writer-"

_THIS_PROCESS = uuid.uuid4().hex
_BUCKET_PROTOCOLS = ("s3", "gs")


class DamagedError(MuddypointError):
    """One of a store's files cannot be read."""


class Store:
    """A table has one file per `part`, which is a course in all but `rejects` and `files`.

    `writer` names the process that made this object, and travels with it to that process's workers.
    """

    def __init__(self, url: str | os.PathLike[str]) -> None:
        if not os.fspath(url):
            raise MuddypointError("the store's name is empty")
        try:
            self.fs, self.root = filesystem_for(url)
        except (ImportError, ValueError) as error:
            raise MuddypointError(f"cannot open the store: {error}") from None
        if not (self.is_local or self.is_bucket or self.fs.protocol == "memory"):
            raise MuddypointError("a store must be a folder or an s3:// or gs:// URL: no other can be locked")
        self.writer = _THIS_PROCESS

    def __str__(self) -> str:
        return self.root if self.is_local else self.fs.unstrip_protocol(self.root)

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    @property
    def is_bucket(self) -> bool:
        return self.fs.protocol in _BUCKET_PROTOCOLS

    def key_fingerprint(self) -> str:
        """Raises unless this is a store in a known format, so every write asks for it first."""
        return self.marker()[1]

    def marker(self) -> tuple[int, str]:
        """The store's format and its key's fingerprint."""
        with self.explaining_failures():
            try:
                marker = json.loads(self.fs.cat_file(f"{self.root}/{MARKER}"))
                if marker["format"] > FORMAT:
                    raise MuddypointError(
                        f"{self} has store format {marker['format']}, "
                        f"and this muddypoint knows format {FORMAT}. Upgrade muddypoint."
                    )
                return marker["format"], marker["key_fingerprint"]
            except (FileNotFoundError, NotADirectoryError):
                raise MuddypointError(
                    f"{self} is not a muddypoint store. Run the pipeline inside "
                    "muddypoint.store.opening.open_store, which creates and locks one."
                ) from None
            except (ValueError, KeyError, TypeError):
                raise MuddypointError(
                    f"{self}/{MARKER} is damaged or was not written by muddypoint. "
                    "Restore it from a backup. Or copy the store's `readings` folder into an empty folder, "
                    "and use that as the store: it holds every answer, and every request to forget."
                ) from None

    def read(self, table: Table[Row], part: str) -> list[Row]:
        return self.read_file(table, part_name(table, part))

    def read_file(self, table: Table[Row], name: str) -> list[Row]:
        content = self.read_bytes(name)
        return (
            [] if content is None else _rows(table, self._columns(table, name, content, table.schema.names))
        )

    def scan(self, table: Table, columns: Sequence[str]) -> Iterator[pa.Table]:
        """Some columns of a whole table, a file at a time."""
        for name in self.names(table.name):
            if (
                name.endswith(".parquet")
                and "/." not in name
                and (content := self.read_bytes(name)) is not None
            ):
                yield self._columns(table, name, content, columns)

    def write(self, table: Table[Row], part: str, rows: Sequence[Row]) -> None:
        """Replace a part. One with no rows has no file."""
        name = part_name(table, part)
        if rows:
            self.write_bytes(name, to_parquet(table, rows))
        else:
            self.delete(name)

    def read_bytes(self, name: str) -> bytes | None:
        with self.explaining_failures(), suppress(FileNotFoundError):
            return self.fs.cat_file(f"{self.root}/{name}")
        return None

    def names(self, folder: str) -> list[str]:
        """Every file below a folder, at any depth, named from the store's root."""
        with self.explaining_failures():
            start = f"{self.root}/{folder}"
            walk = self.fs.walk(start, on_error="raise") if self.fs.isdir(start) else []
            paths = [f"{parent}/{name}" for parent, _, names in walk for name in names]
        return sorted(path.removeprefix(f"{self.root}/") for path in paths)

    def write_if_changed(self, name: str, content: bytes | None) -> bool:
        """None stands for no file. Returns whether anything changed."""
        if self.read_bytes(name) == content:
            return False
        if content is None:
            self.delete(name)
        else:
            self.write_bytes(name, content)
        return True

    def signatures(self, names: Collection[str]) -> dict[str, str]:
        """For those of the files that exist, something short that changes with their content."""
        if not self.is_bucket:
            contents = ((name, self.read_bytes(name)) for name in names)
            return {name: f"{zlib.crc32(content):x}" for name, content in contents if content is not None}
        found: dict[str, object] = {}
        for folder in {name.rpartition("/")[0] for name in names}:
            with self.explaining_failures(), suppress(FileNotFoundError):
                listed = self.fs.ls(f"{self.root}/{folder}")
                found |= {info["name"].removeprefix(f"{self.root}/"): info.get("e_tag") for info in listed}
        return {name: str(found[name]) for name in names if name in found}

    def write_bytes(self, name: str, content: bytes) -> None:
        """Readers see the old file or the new one, never part of either."""
        # In a bucket, holding the lease already proves that this is a store, which saves a request.
        if name != MARKER and not self.is_bucket:
            self.key_fingerprint()
        path = f"{self.root}/{name}"
        with self.explaining_failures():
            if self.is_local:
                write_file(Path(path), content, Path(self.root, UNFINISHED), self._check_turn)
            elif self.is_bucket:
                write_object(self.fs, path, content, self._check_turn)
            else:
                self.fs.pipe_file(path, content)

    def delete(self, name: str) -> None:
        """Remove a file, if it is there."""
        self.key_fingerprint()
        with self.explaining_failures(), suppress(FileNotFoundError):
            self._check_turn()
            self.fs.rm_file(f"{self.root}/{name}")

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise MuddypointError(f"cannot use the store {self}: {error.strerror or error}") from None

    def _check_turn(self) -> None:
        """Raise unless this writer still holds the store.

        A lease can expire, and workers can outlive their launcher.
        """
        writers = (self.writer, _THIS_PROCESS)
        if self.is_bucket:
            from muddypoint.store.lease import holder

            held = holder(self.fs, f"{self.root}/{LOCK}") in writers
        else:
            held = self.writer == _THIS_PROCESS or any(
                self.fs.exists(f"{self.root}/{WRITER}{w}") for w in writers
            )
        if not held:
            self.key_fingerprint()
            raise MuddypointError(f"this run does not hold the lock of {self}, so it stopped. Run it again.")

    def _columns(self, table: Table, name: str, content: bytes, columns: Sequence[str]) -> pa.Table:
        """A column that was added after the file was written is null."""
        try:
            file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
            file.schema_arrow.field(table.schema.names[0])
            found = file.read([c for c in columns if c in file.schema_arrow.names], use_threads=False)
        except (pa.ArrowException, OSError, KeyError):
            raise DamagedError(
                f"{self}/{name} is damaged. The next nightly or summarize rebuilds it if it can; "
                "if not, restore it from a backup."
            ) from None
        for column in set(columns).difference(found.column_names):
            found = found.append_column(
                column, pa.nulls(file.metadata.num_rows, table.schema.field(column).type)
            )
        return found.select(columns)


def as_store(store: Store | str | os.PathLike[str]) -> Store:
    return store if isinstance(store, Store) else Store(store)


def to_parquet(table: Table[Row], rows: Sequence[Row]) -> bytes:
    columns = [pa.array([row[i] for row in rows], field.type) for i, field in enumerate(table.schema)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_arrays(columns, schema=table.schema), sink, compression="zstd", write_page_checksum=True
    )
    return sink.getvalue().to_pybytes()


def _rows(table: Table[Row], columns: pa.Table) -> list[Row]:
    return [table.row(*values) for values in zip(*columns.to_pydict().values(), strict=True)]


def part_name(table: Table, part: str) -> str:
    """Hashed, so that `../x`, `CON`, a long name, or two that differ only in case are all safe."""
    return f"{table.name}/{hashlib.sha256(part.encode()).hexdigest()[:32]}.parquet"
