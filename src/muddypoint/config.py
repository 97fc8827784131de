"""The TOML file that says where exports land, where the store is, and how each course is read."""

import glob
import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import pydantic

from muddypoint.errors import MuddypointError
from muddypoint.mail_settings import Mailbox, MailServer, WrittenMailbox
from muddypoint.reading.kafka.topics import Topic, is_topic
from muddypoint.reading.options import Name, ReadOptions, explain
from muddypoint.settings import Settings


@dataclass(frozen=True, slots=True)
class Config:
    """docs/semester.md describes each field."""

    inputs: tuple[str, ...]
    store: str
    settings: Settings = field(default_factory=Settings)
    reading: ReadOptions = field(default_factory=ReadOptions)
    batch_megabytes: float = 2.0
    settle_seconds: float = 1.0
    topics: tuple[Topic, ...] = ()
    mail: MailServer | None = None
    instructors: dict[str, tuple[Mailbox, ...]] = field(default_factory=dict)

    @property
    def batch_bytes(self) -> int:
        return max(1, round(self.batch_megabytes * 1e6))


_Positive = Annotated[float, pydantic.Field(gt=0, strict=True, allow_inf_nan=False)]
_BACKSLASH_IN_DOUBLE_QUOTES = re.compile(r'"[^"\n]*\\')
_QUOTING = "put a path with backslashes in single quotes, or write it with /"


def _place(place: str) -> str:
    """In double quotes, TOML reads the \\t of data\\tables as a tab."""
    if re.search(r"[\x00-\x1f]", place):
        raise ValueError(f"must hold no tab or line break ({_QUOTING})")
    if "://" in place or os.name == "nt":
        return place
    if re.match(r"[A-Za-z]:[/\\]|\\\\", place):
        raise ValueError("must be a path on this machine, not a Windows drive or share")
    return place.replace("\\", "/")


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


_Place = Annotated[Name, pydantic.AfterValidator(_place)]


class _SystemKeys(pydantic.BaseModel):
    """The fields of Settings that a course's table may set too. Settings checks their ranges."""

    system: Name | None = None
    bullets: Annotated[int, pydantic.Field(ge=1, strict=True)] | None = None
    llm_url: Name | None = None
    llm_model: Name | None = None
    llm_key_variable: Name | None = None
    llm_allow_http: pydantic.StrictBool | None = None
    llm_context: pydantic.StrictInt | None = None
    llm_batch: pydantic.StrictInt | None = None
    llm_concurrency: pydantic.StrictInt | None = None
    llm_timeout: _Positive | None = None

    def chosen(self) -> dict[str, Any]:
        return self.model_dump(include=set(_SystemKeys.model_fields), exclude_none=True)


class _JobKeys(_SystemKeys, extra="forbid"):
    """Every other key of the file is one of ReadOptions'."""

    inputs: Annotated[tuple[_Place, ...], pydantic.BeforeValidator(_listed), pydantic.Field(min_length=1)]
    store: _Place
    model: _Place | None = None
    encoder: _Place | None = None
    batch_megabytes: _Positive | None = None
    settle_seconds: _Positive | None = None
    kafka: dict[str, Any] = {}
    mail: MailServer | None = None


class _CourseKeys(_SystemKeys):
    """Every other key of a course's table is one of CourseOptions'."""

    instructors: Annotated[tuple[WrittenMailbox, ...], pydantic.BeforeValidator(_listed)] | None = None


class _Courses(pydantic.BaseModel):
    courses: dict[str, _CourseKeys] = {}


def load_config(path: str | os.PathLike[str]) -> Config:
    """Relative paths start from the file's own folder, wherever a scheduler starts the command."""
    keys = _read_toml(path)
    reading, folder = _read_options(path, keys), Path(path).absolute().parent
    try:
        job = _JobKeys(**{name: value for name, value in keys.items() if name in _JobKeys.model_fields})
        folders = job.model_dump(include={"model", "encoder"}, exclude_none=True)
        chosen: dict[str, Any] = job.chosen() | {
            name: _located(place, folder) for name, place in folders.items()
        }
        settings = Settings(**chosen, courses=tuple(_course_settings(keys, chosen)))
        topics = tuple(
            dict.fromkeys(Topic.at(url, job.kafka, folder) for url in filter(is_topic, job.inputs))
        )
        instructors = _instructors(keys)
    except pydantic.ValidationError as error:
        raise MuddypointError(f"{path}: {explain(error)}") from None
    except MuddypointError as error:
        raise MuddypointError(f"{path}: {error}") from None
    pace = job.model_dump(include={"batch_megabytes", "settle_seconds"}, exclude_none=True)
    inputs = tuple(_located_input(place, folder) for place in job.inputs if not is_topic(place))
    delivery: dict[str, Any] = {"topics": topics, "mail": job.mail, "instructors": instructors}
    return Config(inputs, _located(job.store, folder), settings, reading, **pace, **delivery)


def load_read_options(path: str | os.PathLike[str]) -> ReadOptions:
    """Only what a config says about reading. It need not name inputs or a store."""
    return _read_options(path, _read_toml(path))


def _course_settings(keys: dict[str, Any], shared: dict[str, Any]) -> Iterator[tuple[str, Settings]]:
    for name, table in keys.get("courses", {}).items():
        try:
            if own := _SystemKeys(**table).chosen():
                yield name, Settings(**shared | own)
        except (pydantic.ValidationError, MuddypointError) as error:
            problem = explain(error) if isinstance(error, pydantic.ValidationError) else error
            raise MuddypointError(f"courses.{name}: {problem}") from None


def _read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except OSError as error:
        raise MuddypointError(f"cannot read the config {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise MuddypointError(f"{path} is not a TOML file in UTF-8; save it with that encoding") from None
    except tomllib.TOMLDecodeError as error:
        hint = f"; {_QUOTING}" if _BACKSLASH_IN_DOUBLE_QUOTES.search(text) else ""
        raise MuddypointError(f"{path} is not valid TOML: {error}{hint}") from None


def _instructors(keys: dict[str, Any]) -> dict[str, tuple[Mailbox, ...]]:
    courses = _Courses(**keys).courses
    named = {name: own.instructors for name, own in courses.items() if own.instructors is not None}
    if any(named.values()) and "mail" not in keys:
        raise MuddypointError("instructors needs a [mail] table, with the host and the sender")
    return named


def _read_options(path: str | os.PathLike[str], keys: dict[str, Any]) -> ReadOptions:
    if isinstance(courses := keys.get("courses"), dict):
        # Leave no empty table behind, since a change to these options has every file read again.
        tables = {name: _without(table, _CourseKeys) for name, table in courses.items()}
        # One that sets the system stays, so that a misspelt course is reported.
        tables = {n: t for n, t in tables.items() if t != {} or not courses[n] or "system" in courses[n]}
        keys = {name: value for name, value in keys.items() if name != "courses"} | (
            {"courses": tables} if tables else {}
        )
    try:
        return ReadOptions(**_without(keys, _JobKeys))
    except MuddypointError as error:
        raise MuddypointError(f"{path}: {error}") from None


def _without(table: Any, keys: type[pydantic.BaseModel]) -> Any:
    if not isinstance(table, dict):
        return table
    return {name: value for name, value in table.items() if name not in keys.model_fields}


def _located(place: str, folder: Path) -> str:
    return place if "://" in place else str(folder / Path(place).expanduser())


def _located_input(place: str, folder: Path) -> str:
    """Brackets in the name of the config's own folder are no part of a pattern."""
    literal = _located(place, folder)
    if glob.has_magic(place) and not Path(literal).exists():
        return _located(place, Path(glob.escape(str(folder))))
    return literal
