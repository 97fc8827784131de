"""Topical components, and the two text files that hold them."""

import hashlib
import re
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.essays.documents import parse
from muddypoint.essays.lexicon import is_content
from muddypoint.essays.reading import read_text
from muddypoint.summarizer.model.parts import Part

TOPICS, EXAMPLES = "topics.txt", "examples.txt"
FORMAT = 1
MOST_ENTRIES = 5000
_HELP = {
    TOPICS: "A topic a line: its name, then its words, with commas between.",
    EXAMPLES: "A category a line: its example phrases, with commas between.",
}
_STAMP = re.compile(r"# muddypoint topical components, format (\d{1,6}), checksum (\w+)\s")
# The comma in 20,000 separates nothing.
_SEPARATOR = re.compile(r"[;\t]|(?<!\d),|,(?!\d{3}\b)")


class Components(Part, frozen=True):
    """A topic's first entry is its name, and counts as one of its words."""

    topics: tuple[tuple[str, ...], ...]
    categories: tuple[tuple[str, ...], ...]

    @property
    def examples(self) -> list[tuple[int, str]]:
        """Each phrase with its category's index."""
        return [(index, phrase) for index, phrases in enumerate(self.categories) for phrase in phrases]

    def words(self) -> list[str]:
        return [word for line in (*self.topics, *self.categories) for word in parse(", ".join(line)).words]


def as_files(components: Components) -> dict[str, bytes]:
    files = {}
    for name, lines in ((TOPICS, components.topics), (EXAMPLES, components.categories)):
        body = f"# {_HELP[name]}\n" + "".join(", ".join(line) + "\n" for line in lines)
        stamp = f"# muddypoint topical components, format {FORMAT}, checksum {_checksum(body)}\n"
        files[name] = (stamp + body).encode()
    return files


def is_untouched(content: bytes) -> bool:
    """Whether a file is just as `as_files` made it, so that replacing it loses nobody's work."""
    text = content.decode(errors="replace")
    stamp = _STAMP.match(text)
    return stamp is not None and stamp[2] == _checksum(text[stamp.end() :])


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:8]


def read_components(location: str) -> Components:
    """`location` is a folder, or one of the two files in it."""
    if Path(location).name in _HELP:
        location = location.removesuffix(Path(location).name) or "."
    elif Path(location).is_file():
        raise MuddypointError(f"{location}: --topics takes a folder that holds {TOPICS} and {EXAMPLES}")
    topics, categories = (_lines(f"{location.rstrip('/')}/{name}") for name in (TOPICS, EXAMPLES))
    if not topics and not categories:
        raise MuddypointError(f"{location} lists no topics or examples")
    return Components(topics=topics, categories=categories)


def _lines(location: str) -> tuple[tuple[str, ...], ...]:
    text = read_text(location)
    if (stamp := _STAMP.match(text)) and int(stamp[1]) > FORMAT:
        raise MuddypointError(f"{location} has format {stamp[1]}, which is newer; upgrade muddypoint")
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        # People write a topic as "name: word, word".
        listed = line.replace(": ", ", ", 1) if location.endswith(TOPICS) else line
        entries = [" ".join(entry.split()).strip('"') for entry in _SEPARATOR.split(listed)]
        if not any(entries) or line.lstrip(' "').startswith("#"):
            continue
        if not any(map(is_content, parse(line).words)):
            raise MuddypointError(f"{location}, line {number}: it has no word that an essay could match")
        lines.append(tuple(dict.fromkeys(filter(None, entries))))
    if sum(map(len, lines)) > MOST_ENTRIES:
        raise MuddypointError(f"{location} has more than the limit of {MOST_ENTRIES:,} entries")
    return tuple(lines)
