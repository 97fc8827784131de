"""Where an input is, kept so that only the key's holder can read it, and what the tables call it."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from muddypoint.reading.filesystems import filesystem_for
from muddypoint.store import state
from muddypoint.store.folder import Store
from muddypoint.store.vault import Vault

_GIVEN = "given-"
_CONTEXT = "place"
_NAMED_PARTS = 2


class Places:
    """A local path is kept relative to the store, so a project's folder can be moved or copied whole."""

    def __init__(self, store: Store, vault: Vault) -> None:
        self._vault = vault
        self._root = Path(store.root).resolve() if store.is_local else None
        self._exists = cache(_exists)

    def of_file(self, source: str, sheet: str | None = None) -> str:
        """Each sheet that is read on its own is an input of its own."""
        if self._root and "://" not in source:
            # On Windows, no relative path leads to another drive.
            with suppress(ValueError):
                source = os.path.relpath(source, self._root)
        return self._vault.seal(f"{source}\0{sheet or ''}", _CONTEXT).hex()

    def location(self, place: str) -> str | None:
        """None for an input that is no file."""
        if place.startswith(_GIVEN):
            return None
        source = self._vault.unseal(bytes.fromhex(place), _CONTEXT).partition("\0")[0]
        return os.path.normpath(self._root / source) if self._root and "://" not in source else source

    def folder(self, place: str) -> str | None:
        return location.replace("\\", "/").rpartition("/")[0] if (location := self.location(place)) else None

    def is_gone(self, place: str) -> bool:
        return (location := self.location(place)) is not None and not self._exists(location)

    def is_folder_gone(self, place: str) -> bool:
        return (folder := self.folder(place)) is not None and not self._exists(folder)


def is_location(source: str) -> bool:
    """Whether a source is a URL or an absolute path, on any system."""
    return "://" in source or bool(re.match(r"[/\\]|[A-Za-z]:[/\\]", source))


def place_of_given(name: str) -> str:
    """The place of an upload or a stream, which cannot vanish."""
    return _GIVEN + state.digest(name)


def short_name(source: str, taken: Container[str] = ()) -> str:
    """A local file's folder and name, numbered if another input has them. A URL stays as it is."""
    path = PurePosixPath(source.replace("\\", "/"))
    is_absolute = "://" not in source and is_location(source)
    name = short = "/".join(path.parts[1:][-_NAMED_PARTS:]) if is_absolute else source
    number = 1
    while name in taken:
        name = f"{short} #{(number := number + 1)}"
    return name


def without_paths(message: str) -> str:
    """For a message that will be stored, such as "/home/ann/inbox: no such file or folder"."""
    path = r"""(?<![^\s'"(])(?:/|[A-Za-z]:[/\\])[^:'"\n]*"""
    return re.sub(path, lambda found: short_name(found[0]), message)


def _exists(location: str) -> bool:
    """A location that needs a password, or does not answer, is assumed to exist."""
    if "://" in location and not location.startswith(("s3://", "gs://", "memory://")):
        return True
    try:
        filesystem, path = filesystem_for(location)
        return bool(filesystem.exists(path))
    except OSError:
        return True
