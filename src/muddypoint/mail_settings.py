"""The config's `[mail]` table, and the addresses of instructors."""

import ipaddress
import re
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

import pydantic

from muddypoint.errors import MuddypointError

PASSWORD_VARIABLE = "MUDDYPOINT_SMTP_PASSWORD"

_PORTS = {"none": 25, "tls": 465, "starttls": 587}
_ADDRESS = r"[\w!#$%&'*+/=^`{|}~-]+(?:\.[\w!#$%&'*+/=^`{|}~-]+)*@[\w-]+(?:\.[\w-]+)*"
_MAILBOX = re.compile(rf"(?:([^<>@]*)<)?({_ADDRESS})(?(1)>)", re.ASCII)
_HOST = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|(?:[0-9a-fA-F]*:){2,}[0-9a-fA-F]*")


class Mailbox(NamedTuple):
    name: str
    address: str


def _mailbox(text: object) -> Mailbox:
    if not (isinstance(text, str) and text.isprintable() and (found := _MAILBOX.fullmatch(text.strip()))):
        raise ValueError("must be one address, as ann@example.edu or Ann Lee <ann@example.edu>")
    return Mailbox((found[1] or "").strip(' "'), found[2])


def _host(text: str) -> str:
    if not _HOST.fullmatch(text):
        raise ValueError("must be a host's name alone, as smtp.example.edu; the port has its own key")
    return text


WrittenMailbox = Annotated[Mailbox, pydantic.PlainValidator(_mailbox)]


class MailServer(pydantic.BaseModel, frozen=True, extra="forbid"):
    """docs/mail.md describes each field."""

    host: Annotated[str, pydantic.AfterValidator(_host)]
    sender: WrittenMailbox
    port: Annotated[int, pydantic.Field(ge=1, le=65535)] | None = None
    security: Literal["starttls", "tls", "none"] | None = None
    username: str | None = None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _without_password(cls, table: object) -> object:
        # Not a ValueError, whose report would quote the table.
        if isinstance(table, dict) and "password" in table:
            raise MuddypointError(f"mail.password must not be in the config; set {PASSWORD_VARIABLE} instead")
        return table

    @property
    def protection(self) -> str:
        """Mail that leaves this machine is encrypted, unless the config says not to."""
        usual = "tls" if self.port == _PORTS["tls"] else "none" if _is_loopback(self.host) else "starttls"
        return self.security or usual

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.port or _PORTS[self.protection]


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"
