"""A group's typos and abbreviations, each with the word that was meant."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from muddypoint.text.languages import ENGLISH, dictionary, stem_in, stop_words, without_accents
from muddypoint.text.slips import LONGEST_WORD, dictionary_spelling, is_slip, is_word
from muddypoint.text.words import STOP_WORDS, word_set

_CLIPPED = frozenset(
    word + ending
    for word in word_set("app approx calc config demo diff hypo info intro lab math param prob stat")
    for ending in ("", "s")
)
# A word is compared with this many others at most, so that time grows in step with the group.
_MOST_COMPARED = 500


class Vocabulary:
    """The words of a group. `answers` holds each answer's plain words."""

    def __init__(self, answers: Iterable[Iterable[str]], language: str) -> None:
        self._language = language
        self._answers = list(map(set, answers))
        self.uses = Counter(chain.from_iterable(self._answers))
        known = dictionary(language)
        unlisted = (word for word in self.uses if word not in known and word not in _CLIPPED)
        self._unlisted = [
            w for w in unlisted if w.isalpha() and len(w) <= LONGEST_WORD and w not in STOP_WORDS
        ]

    def typos(self, names: Container[str]) -> dict[str, str]:
        """`names` were written with capitals that mark a name or code, so only classmates can mend them."""
        if not dictionary(self._language):
            return {}
        found = {}
        for word in self._unlisted:
            meant = self._as_classmates_spell(word)
            if not meant and word not in names:
                meant = self._as_dictionary_spells(word)
            if meant:
                found[word] = meant
        return {word: found.get(meant, meant) for word, meant in found.items()}

    def abbreviations(self) -> dict[str, str]:
        """Such as "thm" or "demo", where a classmate wrote the word in full."""
        shorts = [word for word in self._unlisted if 3 <= len(word) <= 6 and _lacks_vowels(word)]
        if self._language == ENGLISH:
            shorts += _CLIPPED.intersection(self.uses)
        found = {}
        for short in shorts:
            longs = (long for long in self._by_initial[short[0]] if _abbreviates(short, long))
            if long := next((long for long in longs if not self._are_contrasted(short, long)), None):
                found[short] = long
        return found

    def _as_classmates_spell(self, word: str) -> str | None:
        if word in stop_words(self._language):
            return None
        if self._language != ENGLISH and (accented := self._accented.get(word)):
            return accented
        if len(word) < 4 or is_word(word, self._language):
            return None
        return next((other for other in self._near(word) if self._is_better(other, word)), None)

    def _as_dictionary_spells(self, word: str) -> str | None:
        meant = dictionary_spelling(word, self._language)
        return None if not meant or word in stop_words(self._language) else meant

    def _near(self, word: str) -> Iterator[str]:
        others = self._by_initial[without_accents(word[0])[:1]]
        for other, _, _ in process.extract(word, others, scorer=OSA.distance, score_cutoff=3, limit=8):
            if is_slip(word, other, self._language):
                yield other

    def _is_better(self, other: str, word: str) -> bool:
        if meant := dictionary_spelling(word, self._language):
            return other == meant or OSA.distance(word, other) < OSA.distance(word, meant)
        if stem_in(self._language, other) == stem_in(self._language, word):
            return False
        enough = 1 if is_word(other, self._language) else 2 * self.uses[word]
        # Several students who agree on an unknown word are using a term, not making a slip.
        is_rare = self.uses[word] <= max(2, self.uses[other] // 3)
        return is_rare and self.uses[other] >= enough and not self._are_contrasted(word, other)

    def _are_contrasted(self, one: str, other: str) -> bool:
        """Whether one answer has both spellings, which shows that they are different words."""
        return any(other in answer for answer in self._holders[one])

    @cached_property
    def _holders(self) -> dict[str, list[set[str]]]:
        doubtful = {*self._unlisted, *_CLIPPED}
        holders = defaultdict(list)
        for answer in self._answers:
            for word in answer & doubtful:
                holders[word].append(answer)
        return holders

    @cached_property
    def _by_use(self) -> list[str]:
        return sorted(sorted(self.uses), key=self.uses.__getitem__, reverse=True)

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for word in self._by_use:
            others = found[word[0] if word.isascii() else without_accents(word[0])[:1]]
            if len(others) < _MOST_COMPARED:
                others.append(word)
        return found

    @cached_property
    def _accented(self) -> dict[str, str]:
        return {bare: word for word in reversed(self._by_use) if (bare := without_accents(word)) != word}


def _lacks_vowels(word: str) -> bool:
    return word.isascii() and set(word[1:]).isdisjoint("aeiouy")


def _abbreviates(short: str, long: str) -> bool:
    if len(long) < len(short) + 3 or long in STOP_WORDS or long.endswith("ing"):
        return False
    if short in _CLIPPED:
        return long.startswith(short.removesuffix("s"))
    return short[-1] == long[-1] and LCSseq.similarity(short, long) == len(short)
