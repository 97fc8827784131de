"""Make one request to a bucket, for as long as trying again may help. Its errors become OSErrors."""

import errno
import random
import ssl
import time
from typing import Any

from botocore import exceptions

from muddypoint.errors import MuddypointError
from muddypoint.reading.buckets.clients import client_for

RETRY_SECONDS = 30.0

_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 4.0
_LOST = (
    ConnectionError,
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
)
_WRONG_KEYS = ("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken")


class ChangedError(OSError):
    """The object is not in the state that a conditional write asked for."""


def request(scheme: str, operation: str, **parameters: Any) -> dict[str, Any]:
    """A reply's `Body` is read here, so that a download that breaks off is tried again too."""
    deadline, pause = time.monotonic() + RETRY_SECONDS, _FIRST_PAUSE
    while True:
        try:
            reply = getattr(client_for(scheme), operation)(**parameters)
            return reply | {"Body": reply["Body"].read()} if "Body" in reply else reply
        except (exceptions.BotoCoreError, exceptions.ClientError, ConnectionError, ValueError) as error:
            left = deadline - time.monotonic()
            if left <= 0 or not _is_temporary(error):
                raise _explained(error) from None
        time.sleep(min(left, pause * random.uniform(0.5, 1)))
        pause = min(2 * pause, _LONGEST_PAUSE)


def _status_and_code(error: Exception) -> tuple[int, str]:
    if not isinstance(error, exceptions.ClientError):
        return 0, ""
    return error.response["ResponseMetadata"]["HTTPStatusCode"], error.response["Error"].get("Code", "")


def _is_temporary(error: Exception) -> bool:
    if isinstance(error, _LOST):
        return not _is_untrusted_certificate(error)
    status, code = _status_and_code(error)
    return status in (408, 429, 500, 502, 503, 504) or code == "RequestTimeout"


def _is_untrusted_certificate(error: BaseException | None) -> bool:
    """botocore and urllib3 each wrap the ssl module's error in one of their own."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _explained(error: Exception) -> Exception:
    status, code = _status_and_code(error)
    if code == "NoSuchBucket":
        return OSError(errno.EIO, "no such bucket")
    if status == 404:
        return FileNotFoundError(errno.ENOENT, "no such object or bucket")
    if status in (409, 412):
        return ChangedError(errno.EAGAIN, "another writer changed the object")
    if status == 401 or code in _WRONG_KEYS:
        return OSError(errno.EIO, "the server refused the credentials")
    if status == 403:
        return PermissionError(errno.EACCES, "the server refused the credentials, or they do not allow this")
    if status:
        return OSError(errno.EIO, f"the server answered {code or status}")
    if isinstance(error, exceptions.SSLError):
        return OSError(errno.EIO, "no trusted TLS connection to the server; AWS_CA_BUNDLE can name its CA")
    if isinstance(error, _LOST):
        return OSError(errno.EIO, f"cannot reach the server, after trying for {RETRY_SECONDS:g} s")
    if isinstance(error, exceptions.ParamValidationError):
        return OSError(errno.EINVAL, "not a valid name for a bucket")
    return MuddypointError(f"the bucket's settings cannot be used: {' '.join(str(error).split())[:300]}")
