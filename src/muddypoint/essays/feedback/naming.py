"""Write a passage as a line of topics.txt: a name, the words that point to it alone, and its sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from muddypoint.essays.components import Line, as_entry
from muddypoint.essays.documents import Document
from muddypoint.essays.feedback.quotations import SHORTEST_QUOTATION
from muddypoint.essays.feedback.uses import UseFinder
from muddypoint.essays.lexicon import is_content
from muddypoint.text.languages import ENGLISH, dictionary
from muddypoint.text.tagging import tag

# Patterns over a letter for each word (see `_kind`), each with how well it reads as a name.
_SHAPES = {"[AN]{1,3}N|[AN]?N&[AN]?N": 1.0, "N": 0.6}
_CLAUSE = 0.9
_LONGEST_NAME = 4
_LONGEST_CLAUSE = 7
_PUNCTUATION = re.compile(r'[,;:()#"“”—]')
_JOINS_CLAUSES = ("and", "but", "or")
# Words that students only copy as part of a whole sentence make a poor name for it.
_QUOTED_WEIGHT = 0.25
_SPECIFIC = 0.6
_SPECIFIC_IN_NAME = 0.45
_RARE_WORD = 4000
_COMMON_WORD = 50_000
_FEWEST_ESSAYS = 3
_FEWEST_OWN = 2
_OWN_SHARE = 0.3


class Namer:
    """Names passages by what students call them when they write in their own words."""

    def __init__(self, finder: UseFinder, essays: Sequence[Document]) -> None:
        self._finder, self._index = finder, finder.index
        self._taken: set[str] = set()
        self._written: Counter[str] = Counter()
        for essay in essays:
            stems = self._index.vocabulary.stems(essay.words)
            copied = self._index.echoes(stems).union(*(words for words, _ in self._index.quoted(stems)))
            self._written.update({stem for at, stem in enumerate(stems) if at not in copied})

    def line(self, passage: int) -> Line:
        """The passage as a line of topics.txt, with a name that no other line has."""
        index = self._index
        places = index.passages[passage].words
        words = index.words[places.start : places.stop]
        spaced = " ".join(words)
        tags = tag(spaced, [word.span() for word in re.finditer(r"\S+", spaced)]).tags
        kinds = "".join(map(_kind, words, tags))
        ranked = sorted(
            self._phrases(places, kinds, tags), key=lambda found: -found[0] * self._worth(found[1])
        )
        # A name of one word counts as a use, so it must point to this passage.
        names = (
            self._text(p) for _, p in ranked if len(p) > 1 or self._identifies_passage(p[0], self._text(p))
        )
        opening = self._text(places[:SHORTEST_QUOTATION])
        name = next(
            (n for n in (*names, opening) if n and n.lower() not in self._taken), f"passage {passage + 1}"
        )
        self._taken.add(name.lower())
        nouns = (place for place, kind in zip(places, kinds, strict=True) if kind == "N")
        telling = dict.fromkeys(
            index.words[place] for place in nouns if self._identifies_passage(place, name)
        )
        telling.pop(name.lower(), None)
        return (as_entry(name) if name == opening else name, *telling, as_entry(index.passages[passage].text))

    def _identifies_passage(self, place: int, name: str) -> bool:
        """Whether one noun alone is a use of its passage: it is rare, or students know the passage by it."""
        word, stem = self._index.words[place], self._index.stems[place]
        cited, specificity = self._finder.cited(place), self._finder.specificity(place)
        if len(self._index.places[stem]) > 1 or cited < _FEWEST_ESSAYS or self._written[stem] < _FEWEST_OWN:
            return False
        commonness = dictionary(ENGLISH).get(word, 0)
        if commonness < _RARE_WORD and specificity >= _SPECIFIC:
            return True
        is_known_by = word == name.lower().split()[-1] and self._written[stem] >= _OWN_SHARE * cited
        return is_known_by and commonness < _COMMON_WORD and specificity >= _SPECIFIC_IN_NAME

    def _phrases(self, places: range, kinds: str, tags: Sequence[str]) -> Iterator[tuple[float, range]]:
        """Noun phrases and short clauses, each with how well it reads."""
        edges = {0, len(kinds)}
        for at in range(1, len(kinds)):
            if _PUNCTUATION.search(self._text(places[at - 1 : at + 1])):
                edges.add(at)
            if at - 1 in edges and self._index.words[places[at - 1]] in _JOINS_CLAUSES:
                edges.add(at)
        for start, stop in pairwise(sorted(edges)):
            has_verb = any(part_of_speech.startswith("VB") for part_of_speech in tags[start:stop])
            if 2 < stop - start <= _LONGEST_CLAUSE and has_verb and tags[stop - 1] not in ("IN", "TO"):
                yield _CLAUSE, places[start:stop]
            for first in range(start, stop):
                for end in range(first + 1, min(first + _LONGEST_NAME, stop) + 1):
                    for pattern, weight in _SHAPES.items():
                        is_whole = end == stop or kinds[end] != "N"
                        if (
                            is_whole
                            and re.fullmatch(pattern, kinds[first:end])
                            and self._text(places[first:end])
                        ):
                            yield weight, places[first:end]

    def _text(self, phrase: range) -> str:
        source = self._index.source
        text = " ".join(source.text[slice(*source.span(phrase))].split())
        # A hyphen that stands for a dash, as in "snake-it", leaves part of a token outside the phrase.
        if source.spans[phrase[-1]] in source.spans[phrase.stop : phrase.stop + 1]:
            return text.rpartition("-")[0]
        return text

    def _worth(self, phrase: range) -> float:
        index, finder = self._index, self._finder
        firsts = {
            index.places[index.stems[p]][index.passage_at[p]] for p in phrase if is_content(index.words[p])
        }
        words = sum(
            (min(self._written[index.stems[p]], finder.cited(p)) + _QUOTED_WEIGHT * (finder.cited(p) + 1))
            * finder.specificity(p)
            / len(index.places[index.stems[p]]) ** 0.5
            for p in sorted(firsts)
        )
        return float(words / len(phrase) ** 0.3)


def _kind(word: str, part_of_speech: str) -> str:
    """Noun, Adjective, Verb or adverb, & for "of" and "and", and - for any other small word."""
    if not is_content(word):
        return "&" if word in ("of", "and") else "-"
    if part_of_speech.startswith("NN"):
        return "N"
    return "A" if part_of_speech.startswith(("JJ", "CD", "VBG", "VBN")) else "V"
