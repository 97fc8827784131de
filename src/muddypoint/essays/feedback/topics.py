"""What a line of topics.txt means: words to look for in essays, and passages of the source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muddypoint.essays.components import Line, is_quoted, unquoted
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.feedback.quotations import SHORTEST_QUOTATION
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.feedback.terms import Vocabulary
from muddypoint.essays.lexicon import is_content
from muddypoint.essays.matching import SHARED_WORDS, WINDOW
from muddypoint.text.slips import is_word


class Entry(NamedTuple):
    """A phrase needs all its stems in order. Any other entry needs two of them nearby, or its only one."""

    stems: tuple[str, ...]
    is_phrase: bool


class Topic(NamedTuple):
    """`passages` are those that the line quotes. `home` is the passage to show, if the source has one."""

    name: str
    passages: tuple[int, ...]
    home: int | None


class Topics:
    def __init__(self, index: SourceIndex, lines: Sequence[Line]) -> None:
        self._index = index
        listed = [word for line in lines for entry in line for word in parse(entry).words]
        self._vocabulary = Vocabulary([*index.words, *listed])
        sentences = ((passage, index.passages[passage].words) for passage in sorted(index.evidence))
        self._short = {
            tuple(index.stems[w.start : w.stop]): passage for passage, w in sentences if len(w) > 2
        }
        self._entries: dict[str, list[tuple[int, Entry]]] = {}
        self.all: list[Topic] = []
        for number, line in enumerate(lines):
            quoted = {entry: found for entry in line if (found := self._passages_in(entry))}
            passages = tuple(dict.fromkeys(p for found in quoted.values() for p in found))
            is_label = bool(passages) and not self._is_word_of(line[0], passages)
            words = [entry for entry in line[is_label:] if entry not in quoted]
            for entry in map(self._entry, [*words, *filter(None, map(_adjective, words))]):
                for stem in entry.stems[:1] if entry.is_phrase else entry.stems:
                    self._entries.setdefault(stem, []).append((number, entry))
            self.all.append(Topic(unquoted(line[0]), passages, passages[0] if passages else None))
        self._find_homes()

    def mentions(self, essay: Document) -> list[tuple[range, int]]:
        """The words that mention each topic, in the essay's order. Echoes of a title or the prompt do not."""
        if not self._entries:
            return []
        echoes = self._index.echoes(self._index.vocabulary.stems(essay.words))
        return [(words, topic) for words, topic in self._mentions(essay) if echoes.isdisjoint(words)]

    def _mentions(self, document: Document) -> Iterator[tuple[range, int]]:
        stems = self._vocabulary.stems(document.words)
        for sentence in document.sentences:
            for at in sentence:
                for topic, entry in self._entries.get(stems[at], ()):
                    if length := _length(entry, stems[at : sentence.stop]):
                        yield range(at, at + length), topic

    def _is_word_of(self, name: str, passages: Sequence[int]) -> bool:
        """Whether a topic's name is one word of its passage, such as "snake".

        Only then does it count as a use.
        """
        index = self._index
        stems = index.vocabulary.stems(parse(name).words)
        places = (place for passage in passages for place in index.passages[passage].words)
        return any(stems == [index.stems[place]] for place in places)

    def _entry(self, text: str) -> Entry:
        words = parse(text).words
        stems = self._vocabulary.stems(words)
        content = [stem for word, stem in zip(words, stems, strict=True) if is_content(word)]
        if is_quoted(text) or not content:
            return Entry(tuple(stems), True)
        return Entry(tuple(dict.fromkeys(content)), False)

    def _passages_in(self, entry: str) -> list[int]:
        """An entry stands for the passages that it quotes, or for a short one that it repeats whole."""
        index = self._index
        stems = index.vocabulary.stems(parse(entry).words)
        if len(stems) >= SHORTEST_QUOTATION:
            return [passage for _, passage in index.quoted(stems) if passage in index.evidence]
        return [self._short[tuple(stems)]] if is_quoted(entry) and tuple(stems) in self._short else []

    def _find_homes(self) -> None:
        """For each topic that quotes no passage, find the passage that has most of its words."""
        index = self._index
        shared: dict[int, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for words, number in self._mentions(index.source):
            if (passage := index.passage_at[words.start]) in index.evidence or passage in index.cues:
                shared[number][passage].update(index.stems[words.start : words.stop])
        for number, stems in shared.items():
            if self.all[number].home is None:
                home = max(stems, key=lambda passage: len(stems[passage]))
                self.all[number] = self.all[number]._replace(home=home)


def _adjective(entry: str) -> str | None:
    """Match "thirsty" to "thirst", though their stems differ.

    Not for short words: "army" is not about arms.
    """
    word = entry.lower()
    return f"{word}y" if len(word) > 3 and word.isalpha() and is_word(f"{word}y") else None


def _length(entry: Entry, stems: Sequence[str]) -> int:
    """How many words at the start of `stems` mention the entry."""
    if entry.is_phrase or len(entry.stems) < SHARED_WORDS:
        return len(entry.stems) * (tuple(stems[: len(entry.stems)]) == entry.stems)
    others = (at + 1 for at, stem in enumerate(stems[:WINDOW]) if stem != stems[0] and stem in entry.stems)
    return next(others, 0)
