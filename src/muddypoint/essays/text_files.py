"""Read the plain text files: a source, a prompt and lists of topics."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from muddypoint.errors import MuddypointError
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.lexicon import is_content
from muddypoint.reading.decoding import find_encoding
from muddypoint.reading.files import file_name, read_bytes

LONGEST_SOURCE = 60_000
LONGEST_PROMPT = 10_000
_SHORTEST_SOURCE = 20


def read_text(location: str) -> str:
    with naming_file(location):
        data = read_bytes(location)
        if data.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
            raise MuddypointError("not plain text; save it as a .txt file")
        return re.sub(r"\r\n?", "\n", data.decode(find_encoding(data), errors="replace")) if data else ""


def read_source(location: str) -> Document:
    text = read_text(location)
    with naming_file(location):
        if file_name(location).suffix.lower() in (".csv", ".tsv", ".jsonl", ".parquet"):
            raise MuddypointError(
                "the source must be plain text; give the source first and the essays second"
            )
        if len(text) > LONGEST_SOURCE:
            raise MuddypointError(f"the source is over the limit of {LONGEST_SOURCE:,} characters")
        source = parse(text.strip())
        if len(set(filter(is_content, source.words))) < _SHORTEST_SOURCE:
            raise MuddypointError(
                f"the source has fewer than {_SHORTEST_SOURCE} different words; give the whole text"
            )
    return source


def read_prompt(location: str) -> str:
    if len(text := read_text(location).strip()) > LONGEST_PROMPT:
        raise MuddypointError(
            f"{file_name(location)}: the prompt is over the limit of {LONGEST_PROMPT:,} characters"
        )
    return text


@contextmanager
def naming_file(location: str) -> Iterator[None]:
    """Puts the file's name before any error."""
    try:
        yield
    except MuddypointError as error:
        raise MuddypointError(f"{file_name(location)}: {error}") from error
