"""List a config's inputs, each with a stamp that changes whenever reading it could give other rows."""

import glob
import uuid
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, NamedTuple

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.reading import ReadOptions, find_files, source_name
from muddypoint.reading.files import NoFilesError, NotFoundError
from muddypoint.reading.filesystems import filesystem_for
from muddypoint.reading.folders import CourseFolder, course_folders
from muddypoint.store.state import digest

# `created` is a local file's ctime, which changes even when a copy keeps the size and the mtime.
_VERSION_FIELDS = ("mtime", "created", "e_tag", "ETag", "Content-MD5", "Digest")
_BUCKETS = ("s3://", "gs://")


@dataclass(frozen=True, slots=True)
class InputFile:
    path: str
    folder: CourseFolder | None
    size: int
    version: str
    stamp: str

    @property
    def source(self) -> str:
        return source_name(self.path)


class Listing(NamedTuple):
    """`problems` names the inputs that could not be listed."""

    files: list[InputFile]
    problems: list[str]


def list_inputs(config: Config) -> Listing:
    paths: set[str] = set()
    problems = []
    for location in config.inputs:
        try:
            paths.update(find_files(location))
        except MuddypointError as error:
            if not _is_merely_empty(location, error):
                problems.append(str(error))
    return Listing(stamped(paths, config.reading), problems)


def stamped(paths: Collection[str], options: ReadOptions) -> list[InputFile]:
    listed = _listed_in_buckets(paths)
    infos = {path: listed.get(path) or _info(path) for path in sorted(paths)}
    reader = digest(options.model_dump_json(exclude_unset=True), version("muddypoint"))
    folders, files = _folders(infos), []
    for path, info in infos.items():
        # Without any sign of its version, a file must be read every time.
        stamp = digest(reader, repr(folders[path]), _version(info) or uuid.uuid4().hex)
        files.append(InputFile(path, folders[path], info.get("size") or 0, _version(info), stamp))
    return files


def _folders(infos: dict[str, dict[str, Any]]) -> dict[str, CourseFolder | None]:
    """Asks about one file of each folder.

    A symbolic link may lead anywhere, so each is asked about itself.
    """
    first: dict[str, str] = {}
    asked = {
        path: path if info.get("islink") else first.setdefault(path.rpartition("/")[0], path)
        for path, info in infos.items()
    }
    folders = course_folders(set(asked.values()))
    return {path: folders.get(other) for path, other in asked.items()}


def has_changed(file: InputFile) -> bool:
    """Objects in a bucket are always whole, so only other files need a second look."""
    return not file.path.startswith(_BUCKETS) and _version(_info(file.path)) != file.version


def _version(info: dict[str, Any]) -> str:
    signs = [info[field] for field in _VERSION_FIELDS if info.get(field)]
    return repr([info.get("size"), *signs]) if signs else ""


def _listed_in_buckets(paths: Iterable[str]) -> dict[str, dict[str, Any]]:
    """One request for each folder, not each file."""
    listed: dict[str, dict[str, Any]] = {}
    for folder in {path.rpartition("/")[0] for path in paths if path.startswith(_BUCKETS)}:
        filesystem, name = filesystem_for(folder)
        with suppress(OSError):
            listed |= {filesystem.unstrip_protocol(info["name"]): info for info in filesystem.ls(name)}
    return listed


def _is_merely_empty(location: str, error: MuddypointError) -> bool:
    """An empty inbox is no fault, and in a bucket an empty folder does not exist at all."""
    in_bucket = location.startswith(_BUCKETS) and not glob.has_magic(location)
    return isinstance(error, NoFilesError) or (in_bucket and isinstance(error, NotFoundError))


def _info(path: str) -> dict[str, Any]:
    try:
        filesystem, name = filesystem_for(path)
        return filesystem.info(name)
    # Each backend raises its own types. Reading the file will fail too, and say why.
    except Exception:
        return {}
