"""Which bullets an answer supports, and with which of its words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from muddypoint.summarizer.communities.seeded import Community
from muddypoint.summarizer.phrases.shortlist import Shortlist

# One of these between two phrases makes them two issues: "CLT and qq plots", not "the demo of the field".
_SEPARATORS = frozenset(["and", "also", "or", "plus", "&", "+", "/", ",", ";", ".", "!", "?", "\n", "well"])
_SHORT_CLAUSE = 8
# How much more an answer belongs to a bullet that it names.
_NAMED = 0.3


class Support(NamedTuple):
    answer: int
    tokens: range
    weight: float


def find_support(shortlist: Shortlist, communities: Sequence[Community]) -> list[list[Support]]:
    """An answer supports its closest community, and any other that it names in a clause of its own."""
    ties: dict[int, list[int]] = defaultdict(list)
    for number, community in enumerate(communities):
        for answer in community.answers:
            ties[answer].append(number)
    named = [_named_in(shortlist, community) for community in communities]
    support: list[list[Support]] = [[] for _ in communities]
    for answer, numbers in sorted(ties.items()):
        best, *others = sorted(
            numbers, key=lambda n: -communities[n].answers[answer] - _NAMED * (answer in named[n])
        )
        anchors = {best: named[best].get(answer) or _closest_word(shortlist, communities[best], answer)}
        for number in others:
            anchor = named[number].get(answer)
            if anchor and all(_separator(shortlist, anchor, other) for other in anchors.values()):
                anchors[number] = anchor
        for number, tokens in _spans(shortlist, answer, anchors):
            support[number].append(Support(answer, tokens, communities[number].answers[answer]))
    return support


def _named_in(shortlist: Shortlist, community: Community) -> dict[int, range]:
    """Per answer, where it first has the label, or else a variant with some of the label's terms."""
    uses, found = shortlist.candidates, dict[int, range]()
    label = set(uses.keys[community.label])
    for phrase in (community.label, *(v for v in community.variants if label & set(uses.keys[v]))):
        chosen = uses.candidate == phrase
        firsts, lasts = uses.first[chosen], uses.last[chosen]
        for answer, first, last in np.stack([shortlist.content.answer[firsts], firsts, lasts], 1).tolist():
            found.setdefault(answer, range(first, last + 1))
    return found


def _closest_word(shortlist: Shortlist, community: Community, answer: int) -> range:
    words = shortlist.content.words_of(answer)
    likeness = shortlist.content.word_vectors[words.start : words.stop] @ shortlist.vectors[community.label]
    word = words[likeness.round(4).argmax()]
    return range(word, word + 1)


def _separator(shortlist: Shortlist, one: range, other: range) -> int | None:
    """The token that parts two runs of words into clauses, if there is one."""
    content = shortlist.content
    earlier, later = sorted([one, other], key=lambda words: words.start)
    words = content.answers.tagged[content.answer[one.start]].words
    between = range(content.token[earlier[-1]] + 1, content.token[later[0]])
    return next((token for token in between if words[token] in _SEPARATORS), None)


def _spans(shortlist: Shortlist, answer: int, anchors: dict[int, range]) -> Iterator[tuple[int, range]]:
    """Widen each anchor over the words of its clause that the CRF would highlight along with it."""
    content, words = shortlist.content, shortlist.content.words_of(answer)
    tokens = content.token[words.start : words.stop].tolist()
    highlighted = shortlist.highlighted[words.start : words.stop].tolist()
    sentences = content.answers.tagged[answer].sentences()
    for number, anchor in anchors.items():
        first, last = tokens[anchor[0] - words.start], tokens[anchor[-1] - words.start]
        sentence = next(sentence for sentence in sentences if first in sentence)
        cuts = [cut for other in anchors.values() if (cut := _separator(shortlist, anchor, other))]
        start = max([sentence.start, *(cut for cut in cuts if cut < first)])
        stop = min([sentence.stop, *(cut for cut in cuts if cut > last)])
        enough = 0.7 * highlighted[anchor[0] - words.start]
        inside = [
            t for t, chance in zip(tokens, highlighted, strict=True) if start <= t < stop and chance >= enough
        ]
        span = range(min([first, *inside]), max([last, *inside]) + 1)
        # One word of "why p < .05" would be a fragment.
        if len(span) == 1 and not cuts and len(sentence) <= _SHORT_CLAUSE:
            span = _without_closing_marks(content.answers.tagged[answer].words, sentence, last)
        yield number, span


def _without_closing_marks(words: Sequence[str], sentence: range, keep: int) -> range:
    return range(
        sentence.start, max([keep, *(token for token in sentence if words[token][-1].isalnum())]) + 1
    )
