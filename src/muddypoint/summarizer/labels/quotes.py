"""Quotes that say what a short label leaves out."""

import heapq
from collections.abc import Iterable

from muddypoint.summarizer.labels.mentions import Support
from muddypoint.text.answers import Answers
from muddypoint.text.languages import dictionary
from muddypoint.text.tagging import Tagged
from muddypoint.text.tokens import token_spans
from muddypoint.text.words import NON_CONTENT_WORDS, VAGUE_WORDS, stem

_MOST = 3
_CONSIDERED = 60
_LONGEST_TOKENS = 45
_ASKING = frozenset(["why", "how", "when", "whether", "difference", "?"])


def choose_quotes(answers: Answers, label: str, support: Iterable[Support]) -> tuple[str, ...]:
    """Each quote is the sure supporter's sentence that adds most to the label and the quotes before it."""
    options: dict[str, tuple[float, set[str]]] = {}
    surest = heapq.nlargest(_CONSIDERED, support, key=lambda one: one.weight)
    for answer, tokens, weight in (one for one in surest if one.weight >= surest[0].weight / 2):
        tagged = answers.tagged[answer]
        sentence = _around(tagged, tokens)
        words = tagged.words[sentence.start : sentence.stop]
        merit = weight * (1.0 if _ASKING.isdisjoint(words) else 1.4) / (1 + max(len(words) - 25, 0) / 25)
        options.setdefault(tagged.text[slice(*tagged.offsets(sentence))].strip(), (merit, _details(words)))
    said = _details(label[start:end].lower() for start, end in token_spans(label))
    quotes: list[str] = []
    while options and len(quotes) < _MOST:
        gains = {text: merit * min(len(details - said), 4) for text, (merit, details) in options.items()}
        best = max(gains, key=gains.__getitem__)
        if not gains[best]:
            break
        quotes.append(best)
        said |= options.pop(best)[1]
    return tuple(quotes)


def _around(answer: Tagged, tokens: range) -> range:
    """The sentences that hold the tokens, or just the tokens where that would be a long quote."""
    touched = [s for s in answer.sentences() if s.start < tokens.stop and tokens.start < s.stop]
    whole = range(touched[0].start, touched[-1].stop)
    return whole if len(whole) <= _LONGEST_TOKENS else tokens[:_LONGEST_TOKENS]


def _details(words: Iterable[str]) -> set[str]:
    """Dictionary words and numbers: a new typo is no new detail."""
    known = (word for word in words if word in dictionary("en") or word[-1].isdigit())
    return {stem(word) for word in known if word not in NON_CONTENT_WORDS and word not in VAGUE_WORDS}
