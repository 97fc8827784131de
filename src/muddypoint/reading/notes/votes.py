"""Count the "+1" with which people in a shared pad agree with an answer, and the "(x3)" of a tally."""

import re
from collections.abc import Sequence

MOST_VOTES = 200

_VOTE = r"\+\d\d?(?![\w.,]\w|\w)"
_RUN = re.compile(rf"\(?{_VOTE}(?:[ ,]*{_VOTE})*\)?")
_TALLY = re.compile(r" \((?:[x×] ?(\d\d?)|(\d\d?) ?[x×])\)$")
_ONLY_AGREES = re.compile(
    r"\W*(?:(?:to|on|for) (?:this|that)|agreed?|me too|same(?: here)?)?\W*", re.IGNORECASE
)
# After these, "+1" is a number: "n+1", "a charge of +1".
_BEFORE_A_NUMBER = re.compile(
    r"(?:\b(?:\w|of|is|be|the|to|or|and|by|add|vs|as|why)|[=(\[*/^+-]|\d) ?$", re.IGNORECASE
)


def count_votes(lines: Sequence[str], has_structure: bool) -> list[tuple[str, int]]:
    """Each line without its votes, and how many more students they stand for.

    "index+1" is a vote only in a text that has unmistakable ones, and a plain list of answers has no others.
    """
    is_pad = any(_RUN.fullmatch(line) or re.search(r"\+1 ?\+1", line) for line in lines if "+" in line)
    return [_split(line, is_pad) if has_structure or is_pad else (line, 0) for line in lines]


def _split(line: str, is_pad: bool) -> tuple[str, int]:
    if tally := _TALLY.search(line):
        return line[: tally.start()], max(int(tally[1] or tally[2]) - 1, 0)
    kept, votes, end = "", 0, 0
    for run in _RUN.finditer(line):
        before, after = line[max(0, run.start() - 12) : run.start()], line[run.end() :]
        is_last = _ONLY_AGREES.fullmatch(after[:40])
        is_apart = not before[-1:].isalnum()
        is_repeated = run[0].count("+1") > 1 and not re.search(r"\b\w$|\d$", before)
        if is_repeated or (is_last and (is_apart or is_pad) and not _BEFORE_A_NUMBER.search(before)):
            kept, end = kept + line[end : run.start()], len(line) if is_last else run.end()
            votes += sum(map(int, re.findall(r"\d+", run[0])))
    return (kept + line[end:]).strip(), min(votes, MOST_VOTES)
