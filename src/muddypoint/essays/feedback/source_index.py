"""The source and the prompt, arranged for looking up an essay's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from muddypoint.essays.documents import Document, parse
from muddypoint.essays.feedback.passages import passages_of
from muddypoint.essays.feedback.quotations import SHORTEST_QUOTATION, Quotable
from muddypoint.essays.feedback.terms import Vocabulary
from muddypoint.essays.lexicon import is_content

_SHORTEST_TITLE = 4
_MOSTLY = 0.7
_SHORTEST_MAIN_TITLE = 3
# A cue is at most this many words before or after the title's words.
_CUE_REACH = 8


class SourceIndex:
    """A place counts the source's words and then the prompt's. Passages are numbered likewise, from 0."""

    def __init__(self, source: Document, prompt: str = "") -> None:
        asked = parse(prompt)
        self.source, self.prompt, self.words = source, prompt, source.words + asked.words
        self.vocabulary = Vocabulary(self.words)
        self.stems = self.vocabulary.stems(self.words)
        self.quotable = Quotable(self.stems)
        sentences = (*source.sentences, *asked.sentences)
        self.passage_at = [number for number, sentence in enumerate(sentences) for _ in sentence]
        self.passages = passages_of(source)
        self._titles = Quotable([self.stems[i] for p in self.passages if p.is_heading for i in p.words])
        self._main_title: list[str] = []
        self._prompt = Quotable(self.stems[len(source.words) :])
        self.evidence = {
            number
            for number, (words, *_, is_heading) in enumerate(self.passages)
            if not is_heading
            and len(self.echoes(self.stems[words.start : words.stop])) < _MOSTLY * len(words)
        }
        self.pairs: dict[int, set[tuple[str, str]]] = defaultdict(set)
        for place, pair in enumerate(pairwise(self.stems)):
            if self.passage_at[place] == self.passage_at[place + 1]:
                self.pairs[self.passage_at[place]].add(pair)
        # For each content word's stem, its first place in each passage that has it.
        self.places: dict[str, dict[int, int]] = {}
        for place, word in enumerate(self.words):
            if is_content(word):
                self.places.setdefault(self.stems[place], {}).setdefault(self.passage_at[place], place)
        self._main_title = self._find_main_title()
        self.cues = {number: self._cues_for(number) for number in self._repeats_of_title()}

    def echoes(self, stems: Sequence[str]) -> set[int]:
        """The words that repeat a title or the prompt."""
        return self._title_words(stems).union(at for run in self._prompt.runs(stems) for at in run.words)

    def _find_main_title(self) -> list[str]:
        """The words before a subtitle, unless the text uses them too, as in "The Water Cycle"."""
        first = self.passages[0]
        title = self.vocabulary.stems(parse(first.text.partition(":")[0]).words) if first.is_heading else []
        body = " ".join(
            self.stems[p] for number in sorted(self.evidence) for p in self.passages[number].words
        )
        return title if len(title) >= _SHORTEST_MAIN_TITLE and " ".join(title) not in body else []

    def _title_words(self, stems: Sequence[str]) -> set[int]:
        found = {at for run in self._titles.runs(stems, _SHORTEST_TITLE) for at in run.words}
        if length := len(self._main_title):
            for start, stem in enumerate(stems):
                if stem == self._main_title[0] and list(stems[start : start + length]) == self._main_title:
                    found.update(range(start, start + length))
        return found

    def _repeats_of_title(self) -> Iterator[int]:
        for number, (words, *_, is_heading) in enumerate(self.passages):
            repeated = self._title_words(self.stems[words.start : words.stop])
            if number and not is_heading and len(repeated) >= _MOSTLY * len(words):
                yield number

    def _cues_for(self, passage: int) -> set[str]:
        """The words that only the sentence before has, such as "sign" before what a road sign says."""
        before = self.passages[passage - 1].words if passage - 1 in self.evidence else ()
        return {self.stems[p] for p in before if len(self.places.get(self.stems[p], ())) == 1}

    def titles_as_evidence(
        self, stems: Sequence[str], sentences: Sequence[range]
    ) -> Iterator[tuple[range, int]]:
        """A title may be taken from a passage. Its words quote that passage if a cue is near them."""
        titled = self._title_words(stems) if self.cues else ()
        for sentence in sentences if titled else ():
            for is_title, group in groupby(sentence, titled.__contains__):
                run = list(group)
                start, stop = (
                    max(run[0] - _CUE_REACH, sentence.start),
                    min(run[-1] + _CUE_REACH, sentence.stop),
                )
                cued = (
                    passage for passage, cues in self.cues.items() if not cues.isdisjoint(stems[start:stop])
                )
                if is_title and (passage := next(cued, None)) is not None:
                    yield range(run[0], run[-1] + 1), passage

    def quoted(self, stems: Sequence[str]) -> Iterator[tuple[range, int]]:
        """Each run of words that quotes a passage, and that passage."""
        for run in self.quotable.runs(stems):
            start = run.words.start
            for passage, places in groupby(self.passage_at[run.origin : run.origin + len(run.words)]):
                words = range(start, start := start + len(list(places)))
                # After a quotation, a student's "The" often matches the source's next sentence by chance.
                if len(words) >= SHORTEST_QUOTATION / 2 or self._is_whole(passage, words):
                    yield words, passage

    def _is_whole(self, passage: int, words: range) -> bool:
        return passage in self.evidence and len(words) == len(self.passages[passage].words)
