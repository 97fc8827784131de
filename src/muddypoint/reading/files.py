"""Find input files, name them, and fetch their bytes."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import fsspec

from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading.filesystems import filesystem_for
from muddypoint.reading.formats import FOLDER_SUFFIXES
from muddypoint.reading.options import MAX_FILE_BYTES
from muddypoint.reading.submissions import DOCUMENT_SUFFIXES, downloaded, submission_of

STORE_MARKER = "muddypoint.json"
# Dot files, Office's lock files, and the folder that macOS adds to archives.
_HIDDEN = (".", "~$", "__MACOSX")
_NOT_ANSWERS = re.compile(
    r"(?:read_?me|licen[cs]e|notes?|requirements|todo|syllabus)\b.*\.txt", re.IGNORECASE
)
# Most Markdown files in a folder are something else.
_FEEDBACK_NOTES = re.compile(r".*(?:feedback|reflection|exit.?ticket|mudd|minute|sticky|responses).*\.md")

Location = str | os.PathLike[str]


class NotFoundError(MuddypointError):
    """An input does not exist."""


class NoFilesError(MuddypointError):
    """A folder or pattern holds no input file."""


def find_files(inputs: Location | Iterable[Location]) -> list[str]:
    """Expand files, folders, globs and URLs into sorted absolute locations, each file once."""
    found: dict[str, str] = {}
    for given in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        location = os.fspath(given)
        if not location:
            raise MuddypointError("an input's name is empty")
        try:
            with _storage_errors():
                paths = _expand(location)
        except MuddypointError as error:
            raise type(error)(f"{_shown(location)}: {error}") from error
        for path in paths:
            found.setdefault(source_name(path), path)
    return sorted(found.values())


def source_name(location: Location) -> str:
    """One name for each file, however it was reached, with no password or token in it."""
    location = os.fspath(location)
    if _is_local(location):
        return _shown(str(Path(filesystem_for(location)[1]).resolve()))
    query = urlsplit(location).query if _is_web(location) else ""
    return _shown(location) + (f"?{hashlib.sha256(query.encode()).hexdigest()[:16]}" if query else "")


def safe_source(location: Location, pseudonymizer: Pseudonymizer) -> str:
    """`source_name`, with a keyed hash in place of a name that tells whose file it is."""
    source = source_name(location)
    if not (submission := submission_of(source)):
        return source
    [secret] = pseudonymizer.responses([source[len(submission.folder) :]])
    return f"{submission.folder}/submission-{secret[:12]}"


def file_name(location: str) -> PurePosixPath:
    path = unquote(urlsplit(location).path) if _is_web(location) else _shown(location)
    return PurePosixPath(Path(path).name)


def file_size(location: str) -> int:
    """0 if the storage does not tell."""
    with _storage_errors():
        filesystem, path = filesystem_for(location)
        return filesystem.size(path) or 0


def read_bytes(location: str) -> bytes:
    too_large = MuddypointError(f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB; split the file")
    with _storage_errors():
        # Not fsspec.open, which would take brackets in a name for a pattern.
        filesystem, path = filesystem_for(location)
        if (filesystem.size(path) or 0) > MAX_FILE_BYTES:
            raise too_large
        with filesystem.open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise too_large
    return data


def _expand(location: str) -> list[str]:
    filesystem, path = filesystem_for(location)
    if filesystem.isfile(path):
        return [path if _is_local(location) else location]
    if filesystem.isdir(path):
        files = list(_walk(filesystem, path))
    elif glob.has_magic(path) and not _is_web(location):
        files = list(_matches(filesystem, path))
    else:
        raise NotFoundError("no such file or folder")
    if not files:
        raise NoFilesError("no CSV, workbook, text, JSONL or Parquet input files found")
    return files if _is_local(location) else [_sibling_url(location, path, file) for file in files]


def _sibling_url(url: str, path: str, other: str) -> str:
    """Swap the path inside a URL. fsspec's unstrip_protocol would lose the host of an sftp:// URL."""
    if "://" in other:
        return other
    head, found, tail = url.rpartition(path.strip("/")) if path.strip("/") else ("", "", "")
    other = other.lstrip("/")
    return head + other + tail.lstrip("/") if found else f"{url.removesuffix('/')}/{other}"


def _walk(filesystem: fsspec.AbstractFileSystem, root: str) -> Iterator[str]:
    for folder, folders, names in filesystem.walk(root, on_error="raise"):
        is_store = STORE_MARKER in names
        folders[:] = [name for name in folders if not is_store and not name.startswith(_HIDDEN)]
        if not is_store:
            yield from filter(_is_input, (f"{folder.rstrip('/')}/{name}" for name in names))


def _matches(filesystem: fsspec.AbstractFileSystem, pattern: str) -> Iterator[str]:
    """What a pattern matches, less what a walk from its last literal folder would skip."""
    parts = PurePosixPath(pattern).parts
    literal = next(depth for depth, part in enumerate(parts) if glob.has_magic(part))
    matches = filesystem.glob(pattern, detail=True)
    below = {
        name: PurePosixPath(name).parents[: len(PurePosixPath(name).parts) - literal] for name in matches
    }
    folders = {folder for parents in below.values() for folder in parents}
    stores = {folder for folder in folders if filesystem.exists(str(folder / STORE_MARKER))}
    any_suffix = glob.has_magic(PurePosixPath(pattern).suffix or "*")
    for name, info in matches.items():
        path = PurePosixPath(name)
        if stores.intersection(below[name]) or any(part.startswith(_HIDDEN) for part in path.parts[literal:]):
            continue
        if info["type"] == "directory":
            yield from _walk(filesystem, name)
        elif _is_input(name) or not any_suffix:
            yield name


def _is_input(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if name.startswith(_HIDDEN) or _NOT_ANSWERS.fullmatch(name):
        return False
    if name.endswith(FOLDER_SUFFIXES) or _FEEDBACK_NOTES.fullmatch(name) or downloaded(path):
        return True
    return name.endswith(DOCUMENT_SUFFIXES) and submission_of(path) is not None


def _is_local(location: str) -> bool:
    return "://" not in location or location.startswith(("file://", "local://"))


def _is_web(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def _shown(location: str) -> str:
    """Drop a URL's secrets, and escape the bytes of a name that is not UTF-8."""
    if _is_web(location):
        location = re.sub(r"(?<=://)[^/]*@", "", location.partition("?")[0])
    # Elsewhere the part before the @ can tell files apart, as in abfs://container@account.
    location = re.sub(r"(://[^/:@]*):[^/]*@", r"\1@", location)
    return location.encode(errors="backslashreplace").decode()


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except MuddypointError:
        raise
    except FileNotFoundError as error:
        raise MuddypointError("no such file or folder") from error
    except ImportError as error:
        raise MuddypointError(f"this kind of URL needs another package: {error}") from error
    # Each fsspec backend raises its own types, and their messages may quote a URL's password.
    except Exception as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise MuddypointError(f"cannot be read ({cause})") from error
