"""botocore's clients, set up from the environment. Google's XML API is S3's, but for a few headers."""

import os
from functools import lru_cache, partial
from typing import Any

import botocore.session
from botocore import UNSIGNED
from botocore.config import Config

from muddypoint.errors import MuddypointError

MACHINE_VARIABLE = "MUDDYPOINT_MACHINE_CREDENTIALS"

_VARIABLES = ("AWS_", "GOOGLE_", "CLOUDSDK_CONFIG", "APPDATA", "HOME", MACHINE_VARIABLE)
_CONFIG = Config(
    connect_timeout=10,
    read_timeout=20,
    # botocore limits retries by their number, and retrying.py by their time.
    retries={"total_max_attempts": 1},
    # Many servers that speak S3's API refuse its newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


def client_for(scheme: str) -> Any:
    """A client keeps the environment that it was made in, so other settings need another client."""
    return _client(scheme, frozenset((n, os.environ[n]) for n in os.environ if n.startswith(_VARIABLES)))


@lru_cache(maxsize=8)
def _client(scheme: str, settings: frozenset[tuple[str, str]]) -> Any:
    may_ask_machine = os.environ.get(MACHINE_VARIABLE) == "1"
    client = _amazon(may_ask_machine) if scheme == "s3" else _google(may_ask_machine)
    if client is None:
        keys = (
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
            if scheme == "s3"
            else "GOOGLE_APPLICATION_CREDENTIALS"
        )
        raise MuddypointError(
            f"no credentials for {scheme}://. Set {keys}, "
            f"or {MACHINE_VARIABLE}=1 to use this cloud machine's own."
        )
    client.meta.events.register("before-sign.s3", _send_at_once)
    return client


def _amazon(may_ask_machine: bool) -> Any:
    session = botocore.session.Session()
    if not may_ask_machine:
        session.get_component("credential_provider").remove("iam-role")
    if session.get_credentials() is None:
        return None
    return session.create_client("s3", region_name=os.environ.get("AWS_REGION") or None, config=_CONFIG)


def _google(may_ask_machine: bool) -> Any:
    from muddypoint.reading.buckets import google

    if (credentials := google.find_credentials(may_ask_machine)) is None:
        return None
    # Nothing that the user has set up for Amazon applies here.
    no_profile = dict.fromkeys(("profile", "config_file", "credentials_file"), (None, None, None, None))
    client = botocore.session.Session(no_profile).create_client(
        "s3",
        region_name="auto",
        endpoint_url=os.environ.get("GOOGLE_BASE_URL") or "https://storage.googleapis.com",
        config=_CONFIG.merge(Config(signature_version=UNSIGNED, s3={"addressing_style": "path"})),
    )
    client.meta.events.register("before-send.s3", partial(google.restate, credentials))
    return client


def _send_at_once(request: Any, **_: Any) -> None:
    """Objects are small, so waiting for "100 Continue" would only cost a round trip."""
    del request.headers["Expect"]
