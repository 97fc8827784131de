"""Tell a text file's headings from its answers."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from muddypoint.reading.cells import share
from muddypoint.reading.lecture_names import is_lecture_heading, tells_when
from muddypoint.reading.names import is_prompt_line, is_question, role_of
from muddypoint.reading.vocabulary import any_of, load, words_of

_HASHES = re.compile(r"(#{1,6})(?:\s+(?!of )|(?=[A-Z][a-z]))(.{1,2000})")
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}|```\w*|<!--.*-->")
_LIST_MARK = re.compile(
    r"(?:(?:[-*+>–]|\d{1,3}[.)])(?:\s+|$)|(?:[•◦▪●・]|\d{1,3}[、）])\s*|[-*](?=[^\W\d]{2}))+(?:\[[ xX]\] )?"
)
_EMPHASIS = re.compile(r"(?<![\w*])\*\*(\w[^*]*)\*\*(?!\w)")
# Zoom's saved chat: "14:01:02 From Ann Lee to Everyone:", with the message after it or on the next line.
_CHAT = re.compile(
    r"(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d\s+(?:From\s+)?([^:]{1,80}?)(?:\s+[Tt]o\s[^:]{1,80})?\s?:\s*(.*)"
)
_COLONS = ":： \xa0"
_VERDICT = re.compile(any_of(load("headers")["questions"]["verdicts"], ending=""))
# Headings that are not marked with # rank below all those that are.
_OVER_HEADINGS, _OVER_ANSWERS = 7, 8


class Line(NamedTuple):
    """`level` is 0 for an answer. `opens_block`: the line above is blank, or there is none."""

    number: int
    text: str
    level: int
    is_listed: bool
    opens_block: bool
    author: str = ""


def answers_in(lines: Sequence[str]) -> list[tuple[Line, tuple[str, ...]]]:
    """Each answer, with the headings above it from the outermost."""
    return list(_under_headings(_with_plain_headings(_lines(lines))))


def as_list(lines: Sequence[str]) -> list[str]:
    """Mark each line as an answer, so that a student's question is not taken for a heading.

    Zoom's chat has marks of its own, and a column that was copied from a sheet may start with its prompt.
    """
    texts = list(filter(None, map(str.strip, lines)))
    if any(map(_CHAT.fullmatch, texts)):
        return list(lines)
    return [f"## {text}" if not n and is_prompt_line(text) else f"- {text}" for n, text in enumerate(texts)]


def _lines(lines: Sequence[str]) -> list[Line]:
    """The lines that say something, without Markdown's marks."""
    found: list[Line] = []
    is_after_blank = True
    has_front_matter = bool(lines) and lines[0] == "---" and "---" in lines[1:30] and ": " in lines[1]
    skipped = lines.index("---", 1) + 1 if has_front_matter else 0
    for number, raw in enumerate(lines[skipped:], skipped + 1):
        text, above = raw.strip(), None if is_after_blank else found[-1]
        if not text or _RULE.fullmatch(text):
            if above and text[:1] in ("=", "-") and above.opens_block and not above.is_listed:
                found[-1] = above._replace(level=1 if text[0] == "=" else 2)
            is_after_blank = True
            continue
        if heading := _HASHES.fullmatch(text) or _BOLD.fullmatch(text):
            level = len(heading[1]) if text[0] == "#" else _OVER_ANSWERS
            title = " ".join(heading[2].split()).strip("*_ ").removesuffix(" " + heading[1])
            found.append(Line(number, title, level, False, True))
        elif chat := _CHAT.fullmatch(text):
            found.append(Line(number, chat[2], 0, True, is_after_blank, chat[1]))
        elif mark := _LIST_MARK.match(text):
            found.append(Line(number, _EMPHASIS.sub(r"\1", text[mark.end() :]), 0, True, is_after_blank))
        elif above and above.is_listed and raw[0].isspace() and not text.startswith("+"):
            found[-1] = above._replace(text=f"{above.text} {text}".strip())
        else:
            found.append(Line(number, text, 0, False, is_after_blank))
        is_after_blank = False
    return found


def _with_plain_headings(lines: list[Line]) -> list[Line]:
    """Find the headings that no mark sets off: by their words, or by their place above a list or a block."""
    plain = [line for line in lines if not (line.is_listed or line.level)]
    is_list = sum(line.is_listed for line in lines) > len(plain) / 2
    is_divided = any(line.opens_block and is_lecture_heading(line.text.rstrip(_COLONS)) for line in lines)
    has_labels = sum(line.text[-1] in _COLONS for line in plain) > 1
    has_blocks = _has_headed_blocks(lines[:200])
    above: Line | None = None
    for index, (line, below) in enumerate(zip_longest(lines, lines[1:])):
        if not (line.level or line.is_listed):
            name, end = line.text.rstrip(_COLONS), line.text[-1]
            is_set_off = line.opens_block or bool(above and above.level)
            is_announced = below and (end in _COLONS or (end in "?？" and below.is_listed))
            is_prompt = is_set_off and (is_prompt_line(name) or (not above and role_of(name) == "response"))
            if (
                (is_divided and is_lecture_heading(name))
                or (is_list and (is_announced or (is_set_off and below)))
                or (is_announced and (is_set_off or has_labels) and name.count(" ") < 8)
                or (is_prompt and (below or not above))
                or (has_blocks and is_set_off and below and not below.opens_block and _may_head(name))
            ):
                line = lines[index] = line._replace(level=_OVER_ANSWERS)
        if line.level == _OVER_ANSWERS and above and above.level == _OVER_ANSWERS:
            lines[index - 1] = above._replace(level=_OVER_HEADINGS)
        above = line
    return lines


def _has_headed_blocks(lines: list[Line]) -> bool:
    """Whether the text is blocks of lines, most of which begin with a teacher's words."""
    openers = [line.text for line in lines if line.opens_block and not tells_when(line.text)]
    return 1 < len(openers) <= len(lines) / 2.5 and share(_may_head, openers) > 0.6


def _may_head(text: str) -> bool:
    """A question, or a few words such as "Went well" and "To improve"."""
    is_label = (
        text.count(" ") < 5
        and not text[0].islower()
        and (is_question(text) or bool(_VERDICT.search(words_of(text))))
    )
    return is_label or text.endswith(("?", "？"))


def _under_headings(lines: list[Line]) -> Iterator[tuple[Line, tuple[str, ...]]]:
    path: list[Line] = []
    for line in lines:
        if not line.level:
            yield line, tuple(heading.text.rstrip(_COLONS) for heading in path)
            continue
        is_lecture = tells_when(line.text)
        if is_lecture and line.level == _OVER_ANSWERS:
            line = line._replace(level=_OVER_HEADINGS)
        # A lecture holds until the next one, even over prompts that are written at its own level.
        while path and path[-1].level >= line.level + (tells_when(path[-1].text) and not is_lecture):
            path.pop()
        if is_lecture and len(path) > 1 and path[-2].level == line.level:
            del path[-2:]
        path.append(line)
