"""Topical components, and the text files that hold them."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.essays.documents import parse
from muddypoint.essays.lexicon import is_content
from muddypoint.essays.text_files import read_text
from muddypoint.reading.filesystems import filesystem_for
from muddypoint.summarizer.model.parts import Part

TOPICS, EXAMPLES, KEYWORDS = "topics.txt", "examples.txt", "keywords.txt"
FORMAT = 1
MOST_ENTRIES = 5000
# Between longer runs of words, "or" is part of a sentence.
_LONGEST_ALTERNATIVE = 3
_HELP = {
    TOPICS: "A topic a line: a name, then words, phrases or a sentence of the source, with commas between.\n"
    "# Any one of them counts. Quotation marks keep a phrase whole. Add, rename, reorder or delete lines.",
    EXAMPLES: "A category a line: its example phrases, with commas between.",
    KEYWORDS: "The rubric's topics, a topic a line. To use them as your own, give this file to --topics.",
}
_STAMP = re.compile(r"# muddypoint topical components, format (\d{1,6}), checksum (\w+)\s")
_QUOTED = r'["“”][^"“”]*["“”]'
# The comma in 20,000 separates nothing.
_ENTRY = re.compile(rf"{_QUOTED}|(?:[^,;\t\"“”]|(?<=\d),(?=\d{{3}}\b))+")
_LIST_MARK = re.compile(r"^\s*(?:[-*•–]|\(?(?:\d{1,2}|[a-z])[.)])\s+")
_ALTERNATIVE = re.compile(r" or |\||(?<!\d)/")
_SINGLY_QUOTED = re.compile(r"['‘](.+)['’]")
# People write a topic as "name: word, word".
_NAMED = re.compile(rf'^(\s*{_QUOTED}|[^"“”]*?):(?!\d)')

Line = tuple[str, ...]


class Components(Part, frozen=True):
    """A topic's first entry is its name, and counts as one of its words."""

    topics: tuple[Line, ...]
    categories: tuple[Line, ...]

    @property
    def examples(self) -> list[tuple[int, str]]:
        """Each phrase with its category's index."""
        return [(index, phrase) for index, phrases in enumerate(self.categories) for phrase in phrases]

    def words(self) -> list[str]:
        return [word for line in (*self.topics, *self.categories) for word in parse(", ".join(line)).words]


def is_quoted(entry: str) -> bool:
    return re.fullmatch(_QUOTED, entry) is not None


def unquoted(entry: str) -> str:
    return entry[1:-1] if is_quoted(entry) else entry


def as_entry(phrase: str) -> str:
    """In quotation marks, which cannot nest."""
    return '"' + re.sub('["“”]', "'", phrase) + '"'


def as_file(name: str, lines: Sequence[Line]) -> bytes:
    body = f"# {_HELP[name]}\n" + "".join(", ".join(line) + "\n" for line in lines)
    return f"# muddypoint topical components, format {FORMAT}, checksum {_checksum(body)}\n{body}".encode()


def is_untouched(content: bytes) -> bool:
    """Whether a file is just as `as_file` made it, so that replacing it loses nobody's work."""
    text = content.decode(errors="replace")
    stamp = _STAMP.match(text)
    return stamp is not None and stamp[2] == _checksum(text[stamp.end() :])


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:8]


def read_components(location: str) -> Components:
    """`location` is a folder with one or both files, one of those files, or any other file of topics."""
    if Path(location).name in (TOPICS, EXAMPLES):
        location = location.removesuffix(Path(location).name) or "."
    categories: tuple[Line, ...] = ()
    if Path(location).is_file():
        topics = _lines(location, is_topics=True)
    else:
        files = [f"{location.rstrip('/')}/{name}" for name in (TOPICS, EXAMPLES)]
        if not any(present := list(map(_exists, files))):
            raise MuddypointError(f"there is no {files[0]}; --topics takes that file, or its folder")
        topics = _lines(files[0], is_topics=True) if present[0] else ()
        categories = _lines(files[1], is_topics=False) if present[1] else ()
    if not topics and not categories:
        raise MuddypointError(f"{location} lists no topics or examples")
    return Components(topics=topics, categories=categories)


def topics_for(model: str, listed: str | None = None) -> tuple[Line, ...] | None:
    """The topics given to `score`, or else those that were edited in the model's folder."""
    file = Path(model, TOPICS)
    if not listed and file.is_file() and not is_untouched(file.read_bytes()):
        listed = str(file)
    if not listed:
        return None
    if not (topics := read_components(listed).topics):
        raise MuddypointError(f"{listed} lists no topics")
    return topics


def _exists(location: str) -> bool:
    filesystem, path = filesystem_for(location)
    return bool(filesystem.exists(path))


def _entries(typed: str) -> list[str]:
    """Outside quotation marks, "snake or diamondback" and "snake / diamondback" are two entries."""
    typed = " ".join(typed.split())
    if found := _SINGLY_QUOTED.fullmatch(typed):
        return [as_entry(found[1])]
    entries = [entry.strip() for entry in _ALTERNATIVE.split(typed)]
    is_whole = is_quoted(typed) or any(len(entry.split()) > _LONGEST_ALTERNATIVE for entry in entries)
    return [typed] if is_whole else entries


def _lines(location: str, is_topics: bool) -> tuple[Line, ...]:
    text = read_text(location)
    if (stamp := _STAMP.match(text)) and int(stamp[1]) > FORMAT:
        raise MuddypointError(f"{location} has format {stamp[1]}, which is newer; upgrade muddypoint")
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        listed = _LIST_MARK.sub("", line)
        listed = _NAMED.sub(r"\1,", listed) if is_topics else listed
        entries = [
            entry for typed in _ENTRY.findall(listed) for entry in _entries(typed) if parse(entry).words
        ]
        if not entries or line.lstrip(' "').startswith("#"):
            continue
        if not any(map(is_content, parse(line).words)) and not any(map(is_quoted, entries)):
            raise MuddypointError(f"{location}, line {number}: it has no word that an essay could match")
        lines.append(tuple(dict.fromkeys(entries)))
    if sum(map(len, lines)) > MOST_ENTRIES:
        raise MuddypointError(f"{location} has more than the limit of {MOST_ENTRIES:,} entries")
    return tuple(lines)
