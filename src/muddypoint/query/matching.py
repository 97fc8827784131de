"""Where a query's terms occur, in a million texts or in one.

Python sees only the distinct space-separated chunks that could be a query word. Arrow and NumPy do the rest.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from muddypoint.arrays import Flags, Ints
from muddypoint.query.expanding import Expansions
from muddypoint.query.spellings import SHARED_LETTERS, Spelling, is_misspelling, spellings
from muddypoint.query.terms import QUOTES, Query, plain_parts
from muddypoint.text.tokens import token_spans
from muddypoint.text.words import stem

_OTHER = -1
# Accented letters and ordinals are normalised before matching, so the prefix pattern must let them through.
_RESPELLED = r"(?-i:[\x{AA}-\x{1FFF}\x{2070}-\x{10FFFF}])|\d(?:st|nd|rd|th)"


class Counts(NamedTuple):
    """The texts that hold any term, and how often each holds each term."""

    rows: Ints
    terms: Ints


class _Token(NamedTuple):
    start: int
    end: int
    code: int


class Matcher:
    """Matches by stem and, where `lenient`, by other spellings too."""

    def __init__(self, query: Query, lenient: bool = True, expansions: Expansions | None = None) -> None:
        self.query = query
        expansions = expansions or {}
        self._spellings = {phrase: spellings(phrase, lenient, expansions) for phrase in query.phrases}
        stems = dict.fromkeys(s for found in self._spellings.values() for one in found for s in one.stems)
        self._codes = {text: code for code, text in enumerate(stems)}
        asked = [*(word.parts for word in query.words), *expansions.values()]
        self._asked = [part for parts in asked for part in parts] if lenient else []
        self._prefilter = "|".join([*dict.fromkeys(map(_prefix_pattern, stems)), _RESPELLED])
        self._tokens = cache(self._read_chunk)

    def count(self, texts: pa.Array) -> Counts:
        candidates = self._worth_reading(texts)
        # The full stop keeps a phrase from running on into the next text.
        chunks = pc.utf8_split_whitespace(pc.binary_join_element_wise(texts.take(candidates), ".", " "))
        codes, places = self._read_chunks(chunks.flatten())
        owners = np.searchsorted(chunks.offsets.to_numpy(), places, side="right") - 1
        counts = np.zeros((len(candidates), len(self.query.terms)), np.int32)
        for column, ends in self._occurrences(codes).items():
            counts[:, column] = np.bincount(owners[ends], minlength=len(candidates))
        found = counts.any(axis=1)
        return Counts(candidates[found], counts[found])

    def marks(self, text: str) -> list[tuple[int, int]]:
        """The spans of the matched words, with neighbours joined."""
        tokens = [
            _Token(chunk.start() + start, chunk.start() + end, code)
            for chunk in re.finditer(r"\S+", text)
            for start, end, code in self._tokens(chunk[0])
        ]
        codes = np.array([token.code for token in tokens], np.int32)
        spans = sorted(
            (tokens[start].start, tokens[start + len(spelling.stems) - 1].end)
            for found in self._spellings.values()
            for spelling in found
            for start in self._starts(codes, spelling)
        )
        joined: list[tuple[int, int]] = []
        for start, end in spans:
            if joined and not text[joined[-1][1] : start].strip():
                joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
            else:
                joined.append((start, end))
        return joined

    def _worth_reading(self, texts: pa.Array) -> Ints:
        passed = pc.match_substring_regex(texts, self._prefilter, ignore_case=True)
        return pc.indices_nonzero(passed).to_numpy().astype(np.int64)

    def _read_chunks(self, chunks: pa.Array) -> tuple[Ints, Ints]:
        """Codes, and the chunk that each came from. A run of other chunks leaves one code."""
        distinct = chunks.dictionary_encode()
        likely = self._worth_reading(distinct.dictionary)
        readings = [[t.code for t in self._tokens(c)] for c in distinct.dictionary.take(likely).to_pylist()]
        numbers = np.zeros(len(distinct.dictionary), np.int32)
        numbers[likely] = np.arange(1, len(likely) + 1)
        by_chunk = numbers[distinct.indices.to_numpy()]
        is_likely = by_chunk > 0
        places = np.flatnonzero(is_likely | np.roll(is_likely, 1))
        read = pa.array([[_OTHER], *readings], pa.list_(pa.int32())).take(by_chunk[places])
        return read.flatten().to_numpy(), places[read.value_parent_indices().to_numpy()]

    def _read_chunk(self, chunk: str) -> list[_Token]:
        return [
            _Token(start, end, code)
            for start, end in token_spans(chunk)
            if chunk[start:end] not in QUOTES
            for code in self._read_token(chunk[start:end])
        ]

    def _read_token(self, token: str) -> list[int]:
        parts = plain_parts(token)
        if len(parts) > 1 and not parts[0].isdigit() and (joined := stem("".join(parts))) in self._codes:
            return [self._codes[joined]]
        return [self._read_word(part) for part in parts] or [_OTHER]

    def _read_word(self, word: str) -> int:
        if stem(word) in self._codes:
            return self._codes[stem(word)]
        return next(
            (self._codes[stem(asked)] for asked in self._asked if is_misspelling(word, asked)), _OTHER
        )

    def _starts(self, codes: Ints, spelling: Spelling) -> Ints:
        room = max(len(codes) - len(spelling.stems) + 1, 0)
        starts = np.flatnonzero(codes[:room] == self._codes[spelling.stems[0]])
        for offset, following in enumerate(spelling.stems[1:], 1):
            starts = starts[codes[starts + offset] == self._codes[following]]
        return starts

    def _occurrences(self, codes: Ints) -> dict[int, Flags]:
        """Per term, the last position of each of its occurrences."""
        found: dict[int, Flags] = defaultdict(lambda: np.zeros(len(codes), bool))
        for phrase, forms in self._spellings.items():
            places = [(spelling, self._starts(codes, spelling)) for spelling in forms]
            for spelling, starts in places:
                for word in phrase[spelling.start : spelling.stop]:
                    found[self.query.column((word,))][starts + len(spelling.stems) - 1] = True
            for ends in _phrase_ends(places, len(phrase)):
                found[self.query.column(phrase)][ends] = True
        return found


def _phrase_ends(places: list[tuple[Spelling, Ints]], length: int) -> Iterator[Ints]:
    """The last position of each unbroken chain of spellings that covers the phrase."""
    reached: dict[int, list[Ints]] = defaultdict(list)
    for spelling, starts in places:
        if spelling.start:
            starts = starts[np.isin(starts, np.concatenate(reached[spelling.start]), kind="table")]
        reached[spelling.stop].append(starts + len(spelling.stems))
    return (ends - 1 for ends in reached[length])


def _prefix_pattern(stemmed: str) -> str:
    """A pattern that every word with this stem passes. The stemmer rewrites only a last e, i, l or y."""
    short = stemmed if len(stemmed) <= 2 else stemmed.rstrip("eily") or stemmed[0]
    letters = stemmed[:SHARED_LETTERS] if len(stemmed) > SHARED_LETTERS else short
    boundary = "" if letters[0].isdigit() else "(?:^|[^a-z])"
    return boundary + "[-'’_^=(0]*".join(map(re.escape, letters))
