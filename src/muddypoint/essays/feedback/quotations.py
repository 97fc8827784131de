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
        for place, seed in enumerate(_seeds(words)):
            self._places[seed].append(place)

    def runs(self, essay: Sequence[str], shortest: int = SHORTEST_QUOTATION) -> Iterator[Run]:
        """Each word is in one run at most. Of equal runs, the earliest in the text wins."""
        covered = 0
        for start, places in enumerate(map(self._places.get, _seeds(essay))):
            # A quotation may share its first words with the end of the one before.
            if places and start > covered - shortest:
                length, back = max((self._length(essay, start, p), -p) for p in places[:_MOST_PLACES])
                if length >= shortest:
                    first = max(start, covered)
                    yield Run(range(first, start + length), first - start - back)
                    covered = start + length

    def _length(self, essay: Sequence[str], start: int, place: int) -> int:
        length, most = _SEED, min(len(essay) - start, len(self._words) - place)
        while length < most and essay[start + length] == self._words[place + length]:
            length += 1
        return length


def _seeds(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(_SEED)), strict=False)
