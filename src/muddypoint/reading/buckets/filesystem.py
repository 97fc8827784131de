"""S3 and Google Cloud Storage as an fsspec file system, with the conditional writes that a lease needs.

obstore does the requests. Its own fsspec adapter has no conditional writes, and misnames listed paths.
"""

import errno
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import fsspec
from obstore import exceptions

from muddypoint.reading.buckets.clients import cause_of, client_for

# What a conditional write must name: S3 compares the e_tag, and Google the version.
Version = Any


class ChangedError(OSError):
    """The object is not in the state that a conditional write asked for."""


class Buckets(fsspec.AbstractFileSystem):
    """Paths are `bucket/key`. Nothing is cached, and a pickled copy reads its own process's environment."""

    def __init__(self, scheme: str) -> None:
        super().__init__()
        self.protocol = scheme

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return re.sub(r"^(s3|gs|gcs)://", "", os.fspath(path)).strip("/")

    def ls(self, path: str, detail: bool = True, **kwargs: Any) -> list[Any]:
        with self._request(path) as (client, bucket, key):
            listing = client.list_with_delimiter(key or None)
        folders = [_folder(f"{bucket}/{prefix}") for prefix in listing["common_prefixes"]]
        # A folder made in a web console is an empty object, which is listed inside itself.
        entries = folders + [_file(bucket, meta) for meta in listing["objects"] if meta["path"] != key]
        if key and not folders and not listing["objects"]:
            entries = [self._head(path)]
        return entries if detail else [entry["name"] for entry in entries]

    def walk(self, path: str, *args: Any, **kwargs: Any) -> Iterator[Any]:
        """fsspec's own, and so its `find` and `glob`, would pass over a folder that failed to list."""
        return super().walk(path, *args, **{"on_error": _raise_unless_missing, **kwargs})

    def info(self, path: str, **kwargs: Any) -> dict[str, Any]:
        path = self._strip_protocol(path)
        try:
            return self._head(path)
        except FileNotFoundError:
            self.ls(path)
            return _folder(path)

    def exists(self, path: str, **kwargs: Any) -> bool:
        return self._kind(path) is not None

    def isfile(self, path: str) -> bool:
        return self._kind(path) == "file"

    def isdir(self, path: str) -> bool:
        return self._kind(path) == "directory"

    def modified(self, path: str) -> datetime:
        return self._head(path)["last_modified"]

    def cat_file(self, path: str, start: int | None = None, end: int | None = None, **kwargs: Any) -> bytes:
        return self.read_versioned(path)[0][start:end]

    def pipe_file(self, path: str, value: bytes, mode: str = "overwrite", **kwargs: Any) -> None:
        self._put(path, value, mode)

    def rm_file(self, path: str) -> None:
        with self._request(path) as (client, _, key):
            client.delete(key)

    def version(self, path: str) -> Version | None:
        try:
            return _version(self._head(path))
        except FileNotFoundError:
            return None

    def read_versioned(self, path: str) -> tuple[bytes, Version]:
        with self._request(path) as (client, _, key):
            reply = client.get(key)
            version = _version(reply.meta)
            return bytes(reply.bytes()), version

    def replace_version(self, path: str, content: bytes, version: Version | None) -> None:
        """Raises ChangedError unless the object is at `version`. None stands for no object."""
        self._put(path, content, version or "create")

    def _open(self, path: str, mode: str = "rb", **kwargs: Any) -> io.BytesIO:
        if mode != "rb":
            raise NotImplementedError("objects are written whole, with pipe_file")
        return io.BytesIO(self.cat_file(path))

    def _kind(self, path: str) -> str | None:
        """fsspec's own tests answer no when the server is down or refuses."""
        try:
            return self.info(path)["type"]
        except FileNotFoundError:
            return None

    def _head(self, path: str) -> dict[str, Any]:
        with self._request(path) as (client, bucket, key):
            if not key:
                raise FileNotFoundError(path)
            return _file(bucket, client.head(key))

    def _put(self, path: str, content: bytes, mode: Any) -> None:
        with self._request(path) as (client, _, key):
            client.put(key, content, mode=mode, use_multipart=False)

    @contextmanager
    def _request(self, path: str) -> Iterator[tuple[Any, str, str]]:
        bucket, _, key = self._strip_protocol(path).partition("/")
        try:
            yield client_for(self.protocol, bucket), bucket, key
        except FileNotFoundError:
            raise FileNotFoundError(errno.ENOENT, "no such object or bucket", path) from None
        except (exceptions.AlreadyExistsError, exceptions.PreconditionError):
            raise ChangedError(errno.EAGAIN, "another writer changed the object", path) from None
        except (exceptions.BaseError, ValueError) as error:
            raise OSError(errno.EIO, cause_of(error), path) from None


def _raise_unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


def _file(bucket: str, meta: Any) -> dict[str, Any]:
    name, mtime = f"{bucket}/{meta['path']}", meta["last_modified"].timestamp()
    return {**meta, "name": name, "type": "file", "mtime": mtime}


def _folder(name: str) -> dict[str, Any]:
    return {"name": name, "type": "directory", "size": 0}


def _version(meta: Any) -> Version:
    return {name: meta[name] for name in ("e_tag", "version") if meta[name]}
