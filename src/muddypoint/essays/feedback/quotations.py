"""Find the runs of an essay that repeat a text word for word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Shorter runs, such as "in the middle of the", occur by chance.
SHORTEST_QUOTATION = 6
_SEED = 3
# Bounds the work on a text that repeats one phrase many times.
_MOST_PLACES = 20


class Run(NamedTuple):
    """`words` index the essay. `origin` is where the first of them stands in the text."""

    words: range
    origin: int


class Quotable:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place in range(len(words) - _SEED + 1):
            self._places[tuple(words[place : place + _SEED])].append(place)

    def runs(self, essay: Sequence[str], shortest: int = SHORTEST_QUOTATION) -> Iterator[Run]:
        """Each word is in one run at most. Of equal runs, the earliest in the text wins."""
        covered = start = 0
        while start <= len(essay) - shortest:
            places = self._places.get(tuple(essay[start : start + _SEED]), [])[:_MOST_PLACES]
            length, back = max(((self._length(essay, start, p), -p) for p in places), default=(0, 0))
            if length >= shortest and start + length > covered:
                first = max(start, covered)
                yield Run(range(first, start + length), first - start - back)
                covered = start + length
            # The next quotation may share its first words with the end of this one.
            start = max(start + 1, covered - shortest + 1)

    def _length(self, essay: Sequence[str], start: int, place: int) -> int:
        length, most = _SEED, min(len(essay) - start, len(self._words) - place)
        while length < most and essay[start + length] == self._words[place + length]:
            length += 1
        return length
