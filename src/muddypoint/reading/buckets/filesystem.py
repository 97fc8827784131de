"""S3 and Google Cloud Storage as an fsspec file system, with the conditional writes that a lease needs."""

import errno
import io
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

import fsspec

from muddypoint.reading.buckets.retrying import ChangedError, request

# What a conditional write must name: S3's ETag, or Google's generation.
Version = str

_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".json": "application/json",
    ".parquet": "application/vnd.apache.parquet",
}


class Buckets(fsspec.AbstractFileSystem):
    """Paths are `bucket/key`. Nothing is cached, and a pickled copy reads its own process's environment."""

    def __init__(self, scheme: str) -> None:
        super().__init__()
        self.protocol = scheme

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return re.sub(r"^(s3|gs|gcs)://", "", os.fspath(path)).strip("/")

    def ls(self, path: str, detail: bool = True, **kwargs: Any) -> list[Any]:
        bucket, key = self._split(path)
        entries = list(self._entries(bucket, f"{key}/" if key else ""))
        if key and not entries:
            entries = [self._head(path)]
        # A folder made in a web console is an empty object, which is listed inside itself.
        entries = [entry for entry in entries if not entry["name"].endswith("/")]
        return entries if detail else [entry["name"] for entry in entries]

    def walk(self, path: str, maxdepth: int | None = None, *_: Any, **kwargs: Any) -> Iterator[Any]:
        """fsspec's own would pass over a folder that failed to list, and lose the name of a key with `//`."""
        path = self._strip_protocol(path)
        try:
            entries = {entry["name"][len(path) + 1 :]: entry for entry in self.ls(path)}
        except FileNotFoundError:
            return
        kind: Any = dict if kwargs.get("detail") else list
        folders, files = (
            kind({name: entry for name, entry in entries.items() if entry["type"] == wanted})
            for wanted in ("directory", "file")
        )
        yield path, folders, files
        for name in folders if maxdepth != 1 else ():
            yield from self.walk(f"{path}/{name}", maxdepth and maxdepth - 1, **kwargs)

    def info(self, path: str, **kwargs: Any) -> dict[str, Any]:
        bucket, key = self._split(path)
        try:
            return self._head(path)
        except FileNotFoundError:
            if self._first_key(bucket, f"{key}/" if key else "") is None and key:
                raise
            return _folder(self._strip_protocol(path))

    def exists(self, path: str, **kwargs: Any) -> bool:
        return self._kind(path) is not None

    def isfile(self, path: str) -> bool:
        return self._kind(path) == "file"

    def isdir(self, path: str) -> bool:
        return self._kind(path) == "directory"

    def modified(self, path: str) -> datetime:
        return self._read("head_object", path)["LastModified"]

    def cat_file(self, path: str, start: int | None = None, end: int | None = None, **kwargs: Any) -> bytes:
        return self._read("get_object", path)["Body"][start:end]

    def pipe_file(self, path: str, value: bytes, mode: str = "overwrite", **kwargs: Any) -> None:
        self._put(path, value, **{"IfNoneMatch": "*"} if mode == "create" else {})

    def rm_file(self, path: str) -> None:
        self._write("delete_object", path)

    def version(self, path: str) -> Version | None:
        try:
            return self._version(self._read("head_object", path))
        except FileNotFoundError:
            return None

    def read_versioned(self, path: str) -> tuple[bytes, Version]:
        reply = self._read("get_object", path)
        return reply["Body"], self._version(reply)

    def replace_version(self, path: str, content: bytes, version: Version | None) -> None:
        """Raises ChangedError unless the object is at `version`. None stands for no object."""
        if version is None:
            return self._put(path, content, IfNoneMatch="*")
        try:
            self._put(path, content, IfMatch=version)
        except FileNotFoundError:
            raise ChangedError(errno.EAGAIN, "another writer deleted the object") from None

    def _open(self, path: str, mode: str = "rb", **kwargs: Any) -> io.BytesIO:
        if mode != "rb":
            raise NotImplementedError("objects are written whole, with pipe_file")
        return io.BytesIO(self.cat_file(path))

    def _split(self, path: str) -> tuple[str, str]:
        bucket, _, key = self._strip_protocol(path).partition("/")
        return bucket, key

    def _kind(self, path: str) -> str | None:
        """fsspec's own tests answer no when the server is down or refuses."""
        try:
            return self.info(path)["type"]
        except FileNotFoundError:
            return None

    def _entries(self, bucket: str, prefix: str) -> Iterator[dict[str, Any]]:
        """`a//b` lies in a folder with no name, so it is listed as part of `a`."""
        asked = {"Bucket": bucket, "Prefix": prefix, "Delimiter": "/"}
        while True:
            page = request(self.protocol, "list_objects_v2", **asked)
            for folder in (one["Prefix"] for one in page.get("CommonPrefixes", ())):
                is_unnamed = folder == f"{prefix}/"
                yield from (
                    self._entries(bucket, folder) if is_unnamed else [_folder(f"{bucket}/{folder[:-1]}")]
                )
            yield from (_file(f"{bucket}/{one['Key']}", one["Size"], one) for one in page.get("Contents", ()))
            if not page.get("NextContinuationToken"):
                return
            asked["ContinuationToken"] = page["NextContinuationToken"]

    def _first_key(self, bucket: str, prefix: str) -> str | None:
        page = request(self.protocol, "list_objects_v2", Bucket=bucket, Prefix=prefix, MaxKeys=1)
        return next((one["Key"] for one in page.get("Contents", ())), None)

    def _head(self, path: str) -> dict[str, Any]:
        reply = self._read("head_object", path)
        return _file(self._strip_protocol(path), reply["ContentLength"], reply)

    def _read(self, operation: str, path: str) -> dict[str, Any]:
        """S3 refuses to say that an object is missing to an account that may list only part of the bucket."""
        bucket, key = self._split(path)
        if key:
            try:
                return request(self.protocol, operation, Bucket=bucket, Key=key)
            except PermissionError:
                if self._is_listed(bucket, key):
                    # It may have been created just now.
                    return request(self.protocol, operation, Bucket=bucket, Key=key)
        raise FileNotFoundError(errno.ENOENT, "no such object or bucket")

    def _is_listed(self, bucket: str, key: str) -> bool:
        try:
            return self._first_key(bucket, key) == key
        except PermissionError:
            # Unless this is refused too, `key` is the folder that the account is limited to.
            self._first_key(bucket, f"{key}/")
            return False

    def _put(self, path: str, content: bytes, **condition: str) -> None:
        kind = _CONTENT_TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
        self._write("put_object", path, Body=content, ContentType=kind, **condition)

    def _write(self, operation: str, path: str, **parameters: Any) -> None:
        bucket, key = self._split(path)
        with self._paced(path):
            request(self.protocol, operation, Bucket=bucket, Key=key, **parameters)

    def _paced(self, path: str) -> AbstractContextManager[None]:
        if self.protocol == "s3":
            return nullcontext()
        from muddypoint.reading.buckets.google import paced

        return paced(path)

    def _version(self, reply: dict[str, Any]) -> Version:
        return reply["ResponseMetadata"]["HTTPHeaders"][
            "etag" if self.protocol == "s3" else "x-goog-generation"
        ]


def _file(name: str, size: int, fields: dict[str, Any]) -> dict[str, Any]:
    mtime = fields["LastModified"].timestamp()
    return {"name": name, "type": "file", "size": size, "mtime": mtime, "e_tag": fields.get("ETag")}


def _folder(name: str) -> dict[str, Any]:
    return {"name": name, "type": "directory", "size": 0}
