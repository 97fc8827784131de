"""obstore's clients, set up from the environment, and their errors in plain words."""

import os
import re
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from obstore import exceptions
from obstore.store import GCSStore, S3Store

from muddypoint.errors import MuddypointError

MACHINE_VARIABLE = "MUDDYPOINT_MACHINE_CREDENTIALS"

# Any one of these sets is enough. With none, obstore would ask the cloud's metadata address.
_CREDENTIALS = {
    "s3": (
        ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
        ("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN"),
        ("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",),
        ("AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
    ),
    "gs": (("GOOGLE_APPLICATION_CREDENTIALS",), ("GOOGLE_SERVICE_ACCOUNT_KEY",), ("GOOGLE_BEARER_TOKEN",)),
}
_TIMEOUTS: Any = {"timeout": timedelta(minutes=15), "read_timeout": timedelta(seconds=30)}
_RETRIES: Any = {"max_retries": 6, "retry_timeout": timedelta(seconds=30)}


def client_for(scheme: str, bucket: str) -> S3Store | GCSStore:
    """obstore reads the environment when a client is made, so other settings need another client."""
    settings = frozenset(item for item in os.environ.items() if item[0].startswith(("AWS_", "GOOGLE_")))
    return _client(scheme, bucket, settings)


@lru_cache(maxsize=16)
def _client(scheme: str, bucket: str, settings: frozenset[tuple[str, str]]) -> S3Store | GCSStore:
    _require_credentials(scheme)
    plain = any(
        value.startswith("http://") for name, value in settings if "ENDPOINT" in name or "BASE_URL" in name
    )
    kind = S3Store if scheme == "s3" else GCSStore
    return kind(bucket, client_options={**_TIMEOUTS, "allow_http": plain}, retry_config=_RETRIES)


def _require_credentials(scheme: str) -> None:
    given = any(all(map(os.environ.get, names)) for names in _CREDENTIALS[scheme])
    logged_in = (
        scheme == "gs"
        and Path.home().joinpath(".config/gcloud/application_default_credentials.json").exists()
    )
    if not (given or logged_in or os.environ.get(MACHINE_VARIABLE) == "1"):
        raise MuddypointError(
            f"no credentials for {scheme}://. Set {' and '.join(_CREDENTIALS[scheme][0])}, "
            f"or {MACHINE_VARIABLE}=1 to use this cloud machine's own."
        )


def cause_of(error: Exception) -> str:
    """obstore's message runs to a page, with the server's reply and a Rust value in it."""
    message = str(error).partition("\n\nDebug source")[0]
    if isinstance(error, exceptions.PermissionDeniedError | exceptions.UnauthenticatedError):
        return "the server refused the credentials, or they do not allow this"
    if "without LOCATION" in message:
        return "the bucket is in another region: set AWS_REGION"
    if "NoSuchBucket" in message:
        return "no such bucket"
    if code := re.search(r"<Code>(\w+)</Code>", message):
        return f"the server answered {code[1]}"
    if "error sending request" in message:
        return "cannot reach the server"
    return " ".join(message.split())[:300]
