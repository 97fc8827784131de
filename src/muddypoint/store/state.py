"""A store's JSON files."""

import hashlib
from functools import cache
from typing import Any, TypeVar

import pydantic

from muddypoint.store.folder import DamagedError, Store

Value = TypeVar("Value")


def digest(*parts: str) -> str:
    return hashlib.sha256(b"\xff".join(part.encode(errors="replace") for part in parts)).hexdigest()[:32]


def load(store: Store, name: str, kind: type[Value], advice: str = "") -> Value | None:
    content = store.read_bytes(name)
    try:
        return None if content is None else adapter(kind).validate_json(content)  # type: ignore[arg-type]
    except pydantic.ValidationError:
        raise DamagedError(f"{store}/{name} is damaged. Restore it from a backup. {advice}".strip()) from None


def load_derived(store: Store, name: str, kind: type[Value]) -> Value | None:
    """For a file that can be rebuilt, so a damaged one is treated as missing."""
    try:
        return load(store, name, kind)
    except DamagedError:
        return None


def save(store: Store, name: str, value: object, indent: int | None = None) -> None:
    store.write_if_changed(name, adapter(type(value)).dump_json(value, indent=indent) + b"\n")  # type: ignore[arg-type]


@cache
def adapter(kind: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)
