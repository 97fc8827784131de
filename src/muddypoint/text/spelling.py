"""One spelling per group: typos, abbreviations, acronyms and compounds become what classmates wrote."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from muddypoint.text.english import word_counts
from muddypoint.text.words import FRAMING_WORDS, NON_CONTENT_WORDS, stem

_PART = regex.compile(r"\d+(?:\.\d+)?|\p{L}[\p{L}\p{M}]*(?:\+\+|#)?")
_CLITIC = regex.compile(r"'(?:s|ve|ll|re|d|m)$")
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth", "6th": "sixth"}
_COMMON = 3_000_000
_CLIPPED = frozenset(["demo", "lab", "calc", "stat", "prob", "approx", "diff", "hypo", "app", "math"])
_FRAMING = sorted(word for word in FRAMING_WORDS if len(word) > 5)


@lru_cache(maxsize=100_000)
def parts(word: str) -> tuple[str, ...]:
    """The plain words in a token: "z-score" has two, and "A08" is "a" and "8"."""
    if word in _ORDINALS or "(" in word[1:]:
        return (_ORDINALS.get(word, word),)
    found = _PART.findall(_CLITIC.sub("", word))
    return tuple(part.lstrip("0") or "0" if part.isdigit() else part for part in found)


def respelled(word: str, known: Sequence[str]) -> str:
    """The known word that this one is a typo of, or the word itself. A dictionary word is never a typo."""
    if len(word) < 4 or not word.isalpha() or word in word_counts():
        return word
    nearest = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=1 if len(word) < 8 else 2)
    return str(nearest[0]) if nearest else word


def respellings(answers: Sequence[Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """Map each variant in a group to its usual form. `answers` holds each answer's plain words."""
    users: dict[str, set[int]] = defaultdict(set)
    for index, words in enumerate(answers):
        for word in words:
            if word.isalpha() and word not in NON_CONTENT_WORDS:
                users[word].add(index)
    by_initial: dict[str, list[str]] = defaultdict(list)
    for word in sorted(users, key=lambda word: (-len(users[word]), word)):
        by_initial[word[0]].append(word)
    unknown = [word for word in users if len(word) > 1 and (word not in word_counts() or _is_clipped(word))]
    fixes = {word: fix for word in unknown if (fix := _intended(word, by_initial[word[0]], users))}
    fixed = [[fixes.get(word, word) for word in words] for words in answers]
    return (
        {word: (fix,) for word, fix in fixes.items()} | _acronyms(fixed, unknown) | _compounds(fixed, users)
    )


def _is_clipped(word: str) -> bool:
    return word.removesuffix("s") in _CLIPPED


def _intended(word: str, classmates: list[str], users: dict[str, set[int]]) -> str | None:
    """The word behind a typo or abbreviation. A pair that one answer contrasts is two words."""

    def is_preferred(other: str) -> bool:
        enough = 1 if other in word_counts() else 2 * len(users[word])
        # Several students who agree on an unknown word are using a term, not making a slip.
        is_slip = len(users[word]) <= max(2, len(users[other]) // 3) or _is_clipped(word)
        return len(users[other]) >= enough and is_slip and users[word].isdisjoint(users[other])

    if len(word) > 3:
        slips = 1 if len(word) < 9 else 2
        for other, _, _ in process.extract(word, classmates, scorer=OSA.distance, score_cutoff=slips):
            if stem(other) != stem(word) and len(other) > 3 and is_preferred(other):
                return str(other)
    if len(word) > 5 and (framing := process.extractOne(word, _FRAMING, scorer=OSA.distance, score_cutoff=1)):
        return str(framing[0])
    if 3 <= len(word) <= 6:
        return next(
            (other for other in classmates if _abbreviates(word, other) and is_preferred(other)), None
        )
    return None


def _abbreviates(short: str, long: str) -> bool:
    if len(long) < len(short) + 3:
        return False
    if _is_clipped(short):
        return long.startswith(short.removesuffix("s"))
    is_skeleton = not set(short[1:]) & set("aeiouy") and short[-1] == long[-1]
    return is_skeleton and LCSseq.similarity(short, long) == len(short)


def _acronyms(answers: Sequence[Sequence[str]], unknown: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Expand "CLT" where a classmate wrote three content words with those initials."""
    wanted = {word: word.removesuffix("s") if len(word) > 3 else word for word in unknown if len(word) <= 6}
    initials = set(wanted.values())
    found: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for words in answers if wanted else ():
        for is_content, group in groupby(words, _has_initial):
            run = tuple(group) if is_content else ()
            letters = "".join(word[0] for word in run)
            for start in range(len(run) - 1):
                for stop in range(start + 2, min(start + 5, len(run)) + 1):
                    phrase = run[start:stop]
                    if (
                        letters[start:stop] in initials
                        and phrase[0] != "of"
                        and phrase[-1] not in ("of", "in")
                    ):
                        found[letters[start:stop]][phrase] += 1
    expansions = {}
    for word, letters in wanted.items():
        if letters in found:
            phrase, uses = min(found[letters].items(), key=lambda item: (-item[1], item[0]))
            # Two initials match by chance too easily to trust a single use.
            if word not in phrase and (len(phrase) > 2 or uses > 1):
                expansions[word] = phrase
    return expansions


def _has_initial(word: str) -> bool:
    return word in ("of", "in") or (word.isalpha() and word not in NON_CONTENT_WORDS)


def _compounds(answers: Sequence[Sequence[str]], written: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Split "qq" and "tophat" where a classmate wrote "q-q" or "top hat"."""
    pairs = {pair for words in answers for pair in pairwise(words) if pair[1] not in NON_CONTENT_WORDS}
    joined = {
        (first + second).removesuffix("s"): (first, second)
        for first, second in sorted(pairs)
        if first not in NON_CONTENT_WORDS or first == "in"
    }
    return {
        word: joined[word.removesuffix("s")]
        for word in written
        if word.removesuffix("s") in joined and word_counts().get(word, 0) < _COMMON
    }
