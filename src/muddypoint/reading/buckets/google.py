"""What Google Cloud Storage does differently from S3: credentials, conditions and the pace of writes."""

import errno
import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from google.auth import compute_engine, exceptions
from google.auth.transport.requests import Request
from google.oauth2 import credentials as user
from google.oauth2 import service_account

from muddypoint.errors import MuddypointError

SECONDS_BETWEEN_WRITES = 1.0

_SCOPES = ["https://www.googleapis.com/auth/devstorage.read_write"]
_last_writes: dict[str, float] = {}
_last_writes_lock = threading.Lock()


def find_credentials(may_ask_machine: bool) -> Any:
    """`google.auth.default` would ask the cloud's metadata address without being told to."""
    if token := os.environ.get("GOOGLE_BEARER_TOKEN"):
        return user.Credentials(token)
    if text := os.environ.get("GOOGLE_SERVICE_ACCOUNT_KEY"):
        return _parse(text.encode(), "GOOGLE_SERVICE_ACCOUNT_KEY")
    named = os.environ.get("GOOGLE_APPLICATION_CREDENTIALS")
    path = Path(named) if named else _gcloud_folder() / "application_default_credentials.json"
    try:
        return _parse(path.read_bytes(), str(path))
    except OSError as error:
        if named:
            raise MuddypointError(
                f"cannot read the file in GOOGLE_APPLICATION_CREDENTIALS: {error.strerror}"
            ) from None
    return compute_engine.Credentials() if may_ask_machine else None


def restate(credentials: Any, request: Any, **_: Any) -> None:
    """Turn an unsigned S3 request into Google's, whose conditions name a generation."""
    headers = request.headers
    if headers.pop("If-None-Match", None):
        headers["x-goog-if-generation-match"] = "0"
    elif generation := headers.pop("If-Match", None):
        headers["x-goog-if-generation-match"] = generation
    try:
        if not credentials.valid:
            credentials.refresh(partial(Request(), timeout=20))
    except exceptions.GoogleAuthError as error:
        if error.retryable or isinstance(error, exceptions.TransportError):
            raise ConnectionError from None
        raise OSError(errno.EIO, "Google refused the credentials: log in again, or renew the key") from None
    credentials.apply(headers)


@contextmanager
def paced(path: str) -> Iterator[None]:
    """Google allows one write a second to an object. Another process's write shows as a 429, and a retry."""
    time.sleep(max(0.0, _last_writes.get(path, -1e9) + SECONDS_BETWEEN_WRITES - time.monotonic()))
    try:
        yield
    finally:
        with _last_writes_lock:
            now = _last_writes[path] = time.monotonic()
            for old in [name for name, when in _last_writes.items() if now - when > SECONDS_BETWEEN_WRITES]:
                del _last_writes[old]


def _gcloud_folder() -> Path:
    if chosen := os.environ.get("CLOUDSDK_CONFIG"):
        return Path(chosen)
    # Only Windows sets APPDATA.
    return Path(os.environ.get("APPDATA") or Path.home() / ".config", "gcloud")


def _parse(content: bytes, origin: str) -> Any:
    try:
        fields = json.loads(content)
        kind = fields["type"]
        if kind == "service_account":
            return service_account.Credentials.from_service_account_info(fields, scopes=_SCOPES)
        if kind == "authorized_user":
            return user.Credentials.from_authorized_user_info(fields)
    except (ValueError, KeyError, TypeError):
        raise MuddypointError(
            f"{origin} does not hold a Google key. Download the key again, as JSON."
        ) from None
    raise MuddypointError(
        f"{origin} holds Google credentials of the type {kind}, which is not supported. Use a service "
        "account's key, or set GOOGLE_BEARER_TOKEN to what `gcloud auth print-access-token` prints."
    )
