"""Tell a text file's headings from its answers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muddypoint.reading.cells import share
from muddypoint.reading.header import is_prompt_line
from muddypoint.reading.lecture_names import is_lecture_heading, tells_when
from muddypoint.reading.names import role_of

_HASHES = re.compile(r"(#{1,6})(?:\s+(?!of )|(?=[A-Z][a-z]))(.{1,2000})")
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}|```\w*|<!--.*-->")
_LIST_MARK = re.compile(r"(?:(?:[-*+>–]|\d{1,3}[.)])(?:\s+|$)|[•◦▪●]\s*|[-*](?=[^\W\d]{2}))+(?:\[[ xX]\] )?")
_EMPHASIS = re.compile(r"(?<![\w*])\*\*(\w[^*]*)\*\*(?!\w)")
# Zoom's saved chat: "14:01:02 From Ann Lee to Everyone:", with the message after it or on the next line.
_CHAT = re.compile(
    r"(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d\s+(?:From\s+)?([^:]{1,80}?)(?:\s+[Tt]o\s[^:]{1,80})?\s?:\s*(.*)"
)
# Headings without a number of hashes lie below all those that have one.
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
            found.append(
                Line(
                    number,
                    " ".join(heading[2].split()).strip("*_ ").removesuffix(" " + heading[1]),
                    level,
                    False,
                    True,
                )
            )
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
    """Find the headings that no mark sets off: by their words, or as the plain lines above a list."""
    is_list = (
        sum(line.is_listed for line in lines) > sum(not (line.is_listed or line.level) for line in lines) / 2
    )
    is_divided = any(line.opens_block and is_lecture_heading(line.text.rstrip(":")) for line in lines)
    above: Line | None = None
    for index, line in enumerate(lines):
        below = lines[index + 1] if index + 1 < len(lines) else None
        name = line.text.rstrip(":")
        if not (line.level or line.is_listed):
            is_set_off = line.opens_block or bool(above and above.level)
            is_announced = below and (
                line.text.endswith(":") or (line.text.endswith("?") and below.is_listed)
            )
            is_first_prompt = not above and role_of(name) == "response"
            # Among paragraphs, every line opens a block, so only words that are plainly a heading's count.
            heads_block = below and not below.opens_block and line.opens_block
            if (
                (is_divided and is_lecture_heading(name))
                or (is_list and (is_announced or (is_set_off and below)))
                or (is_set_off and is_announced and name.count(" ") < 8)
                or (is_set_off and (is_first_prompt or is_prompt_line(name)) and (below or not above))
                or (heads_block and name.endswith("?") and _is_one_of_several_blocks(lines))
            ):
                line = lines[index] = line._replace(level=_OVER_ANSWERS)
        if line.level == _OVER_ANSWERS and above and above.level == _OVER_ANSWERS:
            lines[index - 1] = above._replace(level=_OVER_HEADINGS)
        above = line
    return lines


def _is_one_of_several_blocks(lines: list[Line]) -> bool:
    """Whether the text is blocks of lines, most of which begin with a question."""
    openers = [line.text for line in lines[:200] if line.opens_block and not tells_when(line.text)]
    return 1 < len(openers) <= len(lines[:200]) / 3 and share(lambda text: text.endswith("?"), openers) > 0.6


def _under_headings(lines: list[Line]) -> Iterator[tuple[Line, tuple[str, ...]]]:
    path: list[Line] = []
    for line in lines:
        if not line.level:
            yield line, tuple(heading.text.rstrip(": ") for heading in path)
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
