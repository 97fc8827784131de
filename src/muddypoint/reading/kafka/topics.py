"""A topic's address, and the settings of the client that reads it."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from muddypoint.errors import MuddypointError

SCHEME = "kafka://"
SECRETS_PREFIX = "MUDDYPOINT_KAFKA_"

_BROKER = r"(?:[\w.-]+|\[[0-9a-f:]+\]):\d{1,5}"
_URL = re.compile(rf"{SCHEME}({_BROKER}(?:,{_BROKER})*)/([\w.-]+)/?", re.ASCII | re.IGNORECASE)
# The client's other settings decide what is read and when it is committed.
_ALLOWED = re.compile(r"(?:security|sasl|ssl|enable\.ssl|enable\.sasl)\..+|group\.id|client\.id")
_SECRET = re.compile(r".*\.(?:password|secret|passphrase|key\.pem)")


@dataclass(frozen=True, slots=True)
class Topic:
    """`settings` are librdkafka's, and hold no secret."""

    brokers: str
    name: str
    settings: tuple[tuple[str, str], ...] = ()

    @classmethod
    def at(cls, url: str, table: Mapping[str, Any], folder: Path) -> Self:
        """`table` is the config's `[kafka]`, whose relative paths start from `folder`."""
        if not (found := _URL.fullmatch(url)):
            raise MuddypointError(
                f"write a topic as {SCHEME}HOST:PORT/TOPIC. A user's name and other settings go under [kafka]"
            )
        settings = tuple((name, _checked(name, value, folder)) for name, value in _flattened(table))
        return cls(found[1], found[2], settings)

    def __str__(self) -> str:
        return f"{SCHEME}{self.brokers}/{self.name}"

    def client_settings(self) -> dict[str, str]:
        """With the secrets: MUDDYPOINT_KAFKA_SASL_PASSWORD gives sasl.password."""
        secrets = {
            name.removeprefix(SECRETS_PREFIX).lower().replace("_", "."): value
            for name, value in os.environ.items()
            if name.startswith(SECRETS_PREFIX)
        }
        # Kubernetes sets variables with this prefix too, for a service called muddypoint-kafka.
        secrets = {name: value for name, value in secrets.items() if _SECRET.fullmatch(name)}
        settings = {"bootstrap.servers": self.brokers, **dict(self.settings), **secrets}
        if "sasl.username" in settings and not settings.get("sasl.password"):
            raise MuddypointError(f"kafka.sasl.username needs its password in {_variable('sasl.password')}")
        # The client's own default would ignore these settings, and connect in the clear.
        kinds = {name.partition(".")[0] for name in settings}
        implied = "SASL_SSL" if "sasl" in kinds else "SSL" if "ssl" in kinds else "PLAINTEXT"
        return {"security.protocol": implied, **settings}


def is_topic(location: str) -> bool:
    return location.lower().startswith(SCHEME)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads a dotted key without quotes as tables within tables."""
    for name, value in table.items():
        name = prefix + name.lower().replace("_", ".")
        yield from _flattened(value, f"{name}.") if isinstance(value, dict) else [(name, value)]


def _checked(name: str, value: object, folder: Path) -> str:
    if _SECRET.fullmatch(name):
        raise MuddypointError(f"kafka.{name} must not be in the config; set {_variable(name)} instead")
    if not _ALLOWED.fullmatch(name):
        raise MuddypointError(
            f"kafka.{name} is not a known key; use group.id, client.id, security.*, sasl.* or ssl.*"
        )
    if isinstance(value, bool):
        return str(value).lower()
    is_path = name.endswith((".location", ".keytab")) and value != "probe"
    return str(folder / Path(str(value)).expanduser() if is_path else value)


def _variable(name: str) -> str:
    return SECRETS_PREFIX + name.upper().replace(".", "_")
