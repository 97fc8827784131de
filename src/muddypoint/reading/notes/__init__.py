"""Read typed notes: an answer a line, under headings that name lectures, prompts or students."""

import re
from collections import Counter
from collections.abc import Sequence

from muddypoint.reading.cells import is_email, share
from muddypoint.reading.grid import Row
from muddypoint.reading.lecture_names import tells_when
from muddypoint.reading.names import has_header_word, is_prompt_line, role_of
from muddypoint.reading.notes.outline import answers_in
from muddypoint.reading.notes.votes import count_votes
from muddypoint.reading.people import FAMOUS_NAMES, could_be_a_name, has_given_name, is_personal_name
from muddypoint.reading.vocabulary import words_of

_SIGNED = re.compile(r"([^:\t]{3,80}?)(?:: |\t| [-–—] )(.*)", re.DOTALL)
_HEADER = ("lecture", "prompt", "name", "response")

Headings = tuple[str, ...]


def read_notes(lines: Sequence[str]) -> tuple[Row, list[Row], list[int]]:
    """A header, a row for each student's answer, and each row's line number."""
    answers = answers_in(lines)
    names = _names({path for _, path in answers})
    top = [line.text for line, _ in answers[:200]]
    are_signed = len(top) > 2 and share(lambda text: _signed(text)[0], top) >= 0.8
    has_structure = any(line.is_listed or path for line, path in answers)
    rows: list[Row] = []
    numbers: list[int] = []
    voted = count_votes([line.text for line, _ in answers], has_structure)
    for (line, path), (text, votes) in zip(answers, voted, strict=True):
        lecture, prompt, student = names[path]
        name, text = _signed(text) if are_signed else (line.author, text)
        added: list[Row] = [(lecture, prompt, name or student, text)] if text else []
        # A vote on a line of its own is for the answer above.
        backed = added or [row for row in rows[-1:] if row[:2] == (lecture, prompt)]
        added += [(lecture, prompt, "", row[3]) for row in backed] * votes
        rows += added
        numbers += [line.number] * len(added)
    used = [index for index in range(3) if any(row[index] for row in rows)] + [3]
    return tuple(_HEADER[i] for i in used), [tuple(row[i] for i in used) for row in rows], numbers


def _names(paths: set[Headings]) -> dict[Headings, tuple[str, str, str]]:
    """The lecture, prompt and student under each path of headings. A title over the whole file names none."""
    counts = Counter(heading for path in paths for heading in set(path))
    titles = {heading for heading, count in counts.items() if count == len(paths - {()})}
    people = _people(list(counts))
    names = {}
    for path in paths:
        rest = [heading for heading in path if heading not in people]
        asked = [heading for heading in rest if heading.endswith(("?", "？")) or is_prompt_line(heading)]
        prompt = asked[-1] if asked else rest[-1] if rest and not tells_when(rest[-1]) else ""
        topics = set(rest[: rest.index(prompt)] if prompt else rest) - titles - set(asked)
        lecture = " / ".join(heading for heading in rest if tells_when(heading) or heading in topics)
        student = next((heading for heading in path if heading in people), "")
        names[path] = lecture, "" if role_of(prompt) == "response" else prompt, student
    return names


def _people(headings: list[str]) -> set[str]:
    """The headings that are students' names, if enough of them plainly are."""
    possible = [
        h
        for h in headings
        if could_be_a_name(h) and h.istitle() and not (has_header_word(h) or tells_when(h))
    ]
    known = [h for h in possible if has_given_name(h) and words_of(h).split()[-1] not in FAMOUS_NAMES]
    sizes = {heading.count(" ") for heading in known}
    return {h for h in possible if h.count(" ") in sizes} if len(known) >= len(possible) / 3 else set()


def _signed(line: str) -> tuple[str, str]:
    """The name and the answer of a line such as "Ann Lee: the proof"."""
    match = _SIGNED.fullmatch(line)
    is_signed = match and (is_personal_name(match[1]) or is_email(match[1]) or has_given_name(match[1]))
    return (match[1], match[2].strip()) if match and is_signed else ("", line)
