"""The fsspec file system behind a path or URL."""

import os

import fsspec

from muddypoint.errors import MuddypointError

_BUCKET_SCHEMES = {"s3": "s3", "gs": "gs", "gcs": "gs"}


def filesystem_for(location: str | os.PathLike[str]) -> tuple[fsspec.AbstractFileSystem, str]:
    """Like `fsspec.url_to_fs`, but s3:// and gs:// need neither s3fs nor gcsfs. Makes no request to them."""
    location = os.fspath(location)
    scheme, is_url, path = location.partition("://")
    if is_url and scheme == "kafka":
        raise MuddypointError("only `watch` reads a Kafka topic; name it among a config's inputs")
    is_windows_drive = len(scheme) == 1
    if not is_url or is_windows_drive:
        return fsspec.url_to_fs(location)
    if scheme not in _BUCKET_SCHEMES:
        # fsspec chains schemes with "::", as in simplecache::https://.
        if scheme.rpartition("::")[2] not in {*fsspec.available_protocols(), *fsspec.registry}:
            raise MuddypointError("unknown URL scheme; use a path, s3://, gs:// or one that fsspec knows")
        return fsspec.url_to_fs(location)
    bucket = path.partition("/")[0]
    if not bucket or "@" in bucket or ":" in bucket:
        raise MuddypointError(
            f"write the URL as {scheme}://bucket/path. Credentials and endpoints come from the environment."
        )
    from muddypoint.reading.buckets import Buckets

    return Buckets(_BUCKET_SCHEMES[scheme]), path.rstrip("/")
