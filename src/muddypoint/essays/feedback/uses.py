"""Find where an essay uses each passage of the source, by quoting or restating it."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import log
from typing import NamedTuple

from muddypoint.essays.documents import Document
from muddypoint.essays.feedback.quotations import SHORTEST_QUOTATION
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.lexicon import is_content
from muddypoint.summarizer.model.parts import Part
from muddypoint.text.languages import ENGLISH, dictionary

# A stretch of an essay restates a passage if their shared words weigh this much, less a penalty for gaps.
ENOUGH = 0.85
_WORD_ORDER_BONUS = 0.2
_GAP_COST = 0.04
_LONGEST_GAP = 8
# A word in more passages than this points to none of them.
_MOST_PASSAGES = 50
# The prior chance that a rare word, found in only one passage, refers to that passage.
_PRIOR = 0.6
_PRIOR_ESSAYS = 3


class WordUse(Part, frozen=True):
    """How many essays have each stem of the source, and how many have a word in a use of its passage.

    `as_evidence` is keyed by the word's offset in the source, which holds however sentences are split.
    """

    essays: dict[str, int]
    as_evidence: dict[int, int]


NO_WORD_USE = WordUse(essays={}, as_evidence={})


class Use(NamedTuple):
    """`words` index the essay."""

    words: range
    passage: int


class _Essay(NamedTuple):
    """`quoted` maps the words of quotations to their passages."""

    stems: list[str]
    quoted: dict[int, int]
    sentence_of: list[int]


class _Candidate(NamedTuple):
    """Quotations sort first, and then the highest weight. A title wins a tie."""

    rank: tuple[bool, float, bool]
    passage: int
    hits: list[int]


class UseFinder:
    """Titles and the prompt compete with the passages, so that restating them is no use of a passage."""

    def __init__(self, index: SourceIndex, word_use: WordUse = NO_WORD_USE) -> None:
        self.index, self.word_use = index, word_use
        self._weights = {
            stem: {passage: -log(1 - self.specificity(place)) for passage, place in places.items()}
            for stem, places in index.places.items()
            if len(places) <= _MOST_PASSAGES
        }

    def specificity(self, place: int) -> float:
        """The chance that a student who writes this word of the source means its passage.

        "Snake" nearly always means the passage about the snake. "Thirsty" seldom means any one passage.
        """
        index, stem = self.index, self.index.stems[place]
        commonness = log(dictionary(ENGLISH).get(index.words[place], 0) + 1)
        rarity = min(max((18 - commonness) / 12.6, 0.3), 1)
        prior = _PRIOR * rarity / len(index.places[stem]) ** 0.5
        if index.passage_at[place] not in index.evidence:
            return prior
        cited = self.cited(place)
        written = max(self.word_use.essays.get(stem, 0), cited)
        return (cited + _PRIOR_ESSAYS * prior) / (written + _PRIOR_ESSAYS)

    def cited(self, place: int) -> int:
        return self.word_use.as_evidence.get(self.index.source.spans[place][0], 0)

    def uses(self, document: Document) -> list[Use]:
        """In the essay's order, and with no word in two of them."""
        stems = self.index.vocabulary.stems(document.words)
        titles = [Use(*found) for found in self.index.titles_as_evidence(stems, document.sentences)]
        echoes = self.index.echoes(stems)
        # A quotation may hold a title's words, if it has enough others.
        runs = (run for run in self.index.quoted(stems) if _is_more_than_echo(run[0], echoes))
        quoted = {at: passage for words, passage in runs for at in words}
        for at in echoes.difference(quoted):
            stems[at] = ""
        essay = _Essay(stems, quoted, [n for n, sentence in enumerate(document.sentences) for _ in sentence])
        hits: dict[int, list[int]] = defaultdict(list)
        for at, stem in enumerate(stems):
            if at in quoted:
                hits[quoted[at]].append(at)
            elif stem in self._weights and is_content(document.words[at]):
                for passage in self._weights[stem]:
                    hits[passage].append(at)
        uses = [use for use in self._strongest(essay, hits) if use.passage in self.index.evidence]
        taken = {at for use in uses for at in use.words}
        uses += [use for use in titles if taken.isdisjoint(use.words)]
        taken.update(at for use in uses for at in use.words)
        return [self._widened(use, stems, taken) for use in sorted(uses, key=lambda use: use.words.start)]

    def _widened(self, use: Use, stems: list[str], taken: set[int]) -> Use:
        """Take in the small words on either side that follow the passage too, as in "I eased past"."""
        pairs, start, stop = self.index.pairs[use.passage], use.words.start, use.words.stop
        while start > 0 and start - 1 not in taken and (stems[start - 1], stems[start]) in pairs:
            start -= 1
        while stop < len(stems) and stop not in taken and (stems[stop - 1], stems[stop]) in pairs:
            stop += 1
        taken.update(range(start, stop))
        return Use(range(start, stop), use.passage)

    def _strongest(self, essay: _Essay, hits: dict[int, list[int]]) -> Iterator[Use]:
        """The best candidate takes its words. One that overlaps it is weighed again without them."""
        queue = sorted(c for passage in hits for c in self._candidates(essay, passage, hits[passage]))
        taken: set[int] = set()
        while queue:
            _, passage, found = heapq.heappop(queue)
            words = range(found[0], found[-1] + 1)
            if taken.isdisjoint(words):
                taken.update(words)
                yield Use(words, passage)
                continue
            for is_taken, part in groupby(words, taken.__contains__):
                if not is_taken:
                    for candidate in self._candidates(essay, passage, sorted(set(part).intersection(found))):
                        heapq.heappush(queue, candidate)

    def _candidates(self, essay: _Essay, passage: int, hits: list[int]) -> Iterator[_Candidate]:
        if len(hits) == 1 and hits[0] not in essay.quoted:
            return
        for stretch in self._stretches(essay, passage, hits):
            is_quoted = any(at in essay.quoted for at in stretch)
            if is_quoted or len({essay.stems[at] for at in stretch}) > 1:
                weight = self._weigh(essay.stems, passage, stretch)
                if is_quoted or weight >= ENOUGH:
                    rank = (not is_quoted, -weight, passage in self.index.evidence)
                    yield _Candidate(rank, passage, stretch)

    def _stretches(self, essay: _Essay, passage: int, hits: list[int]) -> Iterator[list[int]]:
        """Hits that are near each other in one sentence, with no other quotation between them."""
        stretch: list[int] = []
        for at in hits:
            if stretch and (gap := range(stretch[-1] + 1, at)):
                is_far = len(gap) > _LONGEST_GAP or essay.sentence_of[stretch[-1]] != essay.sentence_of[at]
                if is_far or any(between in essay.quoted for between in gap):
                    yield stretch
                    stretch = []
            stretch.append(at)
        if stretch:
            yield stretch

    def _weigh(self, stems: list[str], passage: int, hits: list[int]) -> float:
        shared = sum(
            self._weights.get(s, {}).get(passage, 0) for s in dict.fromkeys(stems[at] for at in hits)
        )
        around = stems[max(hits[0] - 1, 0) : hits[-1] + 2]
        in_order = len(self.index.pairs[passage].intersection(pairwise(around)))
        return shared + _WORD_ORDER_BONUS * in_order - _GAP_COST * (hits[-1] + 1 - hits[0] - len(hits))


def _is_more_than_echo(words: range, echoes: set[int]) -> bool:
    return echoes.isdisjoint(words) or sum(at not in echoes for at in words) >= SHORTEST_QUOTATION / 2


def learn_word_use(index: SourceIndex, essays: Sequence[Document]) -> WordUse:
    finder = UseFinder(index)
    written: Counter[str] = Counter()
    cited: Counter[int] = Counter()
    for essay in essays:
        stems = index.vocabulary.stems(essay.words)
        written.update(index.places.keys() & stems)
        places = {
            index.places.get(stems[at], {}).get(u.passage) for u in finder.uses(essay) for at in u.words
        }
        cited.update({index.source.spans[place][0] for place in places if place is not None})
    return WordUse(essays=dict(sorted(written.items())), as_evidence=dict(sorted(cited.items())))
