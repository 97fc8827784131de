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

    def echoes(self, stems: Sequence[str]) -> set[int]:
        """The words that repeat a title or the prompt."""
        runs = (*self._titles.runs(stems, _SHORTEST_TITLE), *self._prompt.runs(stems))
        return {index for run in runs for index in run.words}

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
