"""What to summarize with. Light enough for the CLI to import before it parses its arguments."""

import ipaddress
import math
import re
from dataclasses import dataclass, fields, replace
from typing import Self
from urllib.parse import urlsplit

from muddypoint.errors import MuddypointError

LLM = "llm"
# Each module has a `load(settings, model) -> System`, and is imported only when it is asked for.
SYSTEM_MODULES = {
    "default": "muddypoint.summarizer.default",
    **dict.fromkeys(
        ("lexrank", "phrasesum", "sequencesum", "simsum", "cdsum"), "muddypoint.research.paper.systems"
    ),
    LLM: "muddypoint.summarizer.llm.system",
}
SYSTEM_NAMES = tuple(SYSTEM_MODULES)
EMBEDDED_SYSTEM_NAMES = tuple(name for name in SYSTEM_NAMES if name != LLM)

_LEAST = {"bullets": 1, "llm_context": 2048, "llm_batch": 5, "llm_concurrency": 1}


@dataclass(frozen=True, slots=True)
class Settings:
    """`model` and `encoder` are folders; None means the shipped model and the downloaded encoder.

    docs/llm.md describes the `llm_` fields, which only the system "llm" reads. None of them is a secret.
    `courses` pairs the name of a course with the settings that it has in place of these.
    """

    system: str = "default"
    model: str | None = None
    encoder: str | None = None
    bullets: int = 5
    llm_url: str | None = None
    llm_model: str | None = None
    llm_key_variable: str = "MUDDYPOINT_LLM_KEY"
    llm_allow_http: bool = False
    llm_context: int = 4096
    llm_batch: int = 80
    llm_concurrency: int = 4
    llm_timeout: float = 300
    courses: tuple[tuple[str, "Settings"], ...] = ()

    def __post_init__(self) -> None:
        if self.system not in SYSTEM_NAMES:
            raise MuddypointError(f"system must be one of {', '.join(SYSTEM_NAMES)}; got {self.system!r}")
        for name, least in _LEAST.items():
            if not isinstance(value := getattr(self, name), int) or value < least:
                raise MuddypointError(f"{name} must be a whole number of at least {least}; got {value!r}")
        if not isinstance(self.llm_timeout, int | float) or not 0 < self.llm_timeout < math.inf:
            raise MuddypointError(f"llm_timeout must be a number of seconds; got {self.llm_timeout!r}")
        if not isinstance(self.llm_allow_http, bool):
            raise MuddypointError(f"llm_allow_http must be true or false; got {self.llm_allow_http!r}")
        if not (isinstance(self.llm_key_variable, str) and self.llm_key_variable.isidentifier()):
            raise MuddypointError("llm_key_variable must be the name of an environment variable, not the key")
        if self.system == LLM and not (self.llm_url and isinstance(self.llm_model, str) and self.llm_model):
            raise MuddypointError(
                "the system llm needs llm_url and llm_model (--llm-url, --llm-model): "
                "your server's address, such as http://localhost:11434/v1, and the name of its model"
            )
        if self.llm_url is not None:
            _check_url(self.llm_url, self.llm_allow_http)

    def for_course(self, course: str) -> "Settings":
        name = self.name_for(course)
        return replace(self, courses=()) if name is None else dict(self.courses)[name]

    def name_for(self, course: str) -> str | None:
        """The name in `courses` that applies. "STAT101" does to "STAT 101" and "STAT 101 (Fall 2026)"."""
        names = {loosely(name): name for name, _ in self.courses}
        without_term = re.sub(r" \([^()]*\)$", "", course)
        return names.get(loosely(course)) or names.get(loosely(without_term))

    def in_use(self) -> list["Settings"]:
        """Every setting that some course may have."""
        return list(dict.fromkeys([replace(self, courses=()), *(own for _, own in self.courses)]))

    def affecting_bullets(self) -> dict[str, object]:
        """Moving a server or changing a time-out is no reason to summarize again."""
        of_llm = ("llm_model", "llm_context", "llm_batch") if self.system == LLM else ()
        return {name: getattr(self, name) for name in ("system", "model", "encoder", "bullets", *of_llm)}

    def embedded(self) -> Self:
        """The default system, which screens answers for a language model and stands in for it."""
        return type(self)("default", self.model, self.encoder, self.bullets)


LLM_KEYS = tuple(field.name for field in fields(Settings) if field.name.startswith("llm_"))


def loosely(course: str) -> str:
    """The same for "STAT101" and "stat 101"."""
    return re.sub(r"[\s_.-]", "", course.casefold())


def _check_url(url: str, allow_http: bool) -> None:
    """No message repeats the URL, since a wrong one may hold a key."""
    try:
        parts = urlsplit(str(url))
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise MuddypointError("llm_url must be an http or https address, such as http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise MuddypointError(
            "llm_url must hold no user, password, ? or #. A key goes in the variable MUDDYPOINT_LLM_KEY"
        )
    if parts.scheme == "http" and not allow_http and not _is_this_machine(parts.hostname or ""):
        raise MuddypointError(
            f"plain http would send students' answers to {parts.hostname} unencrypted. "
            "Use https, or set llm_allow_http (--llm-allow-http) if you trust that network"
        )


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
