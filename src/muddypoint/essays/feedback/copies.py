"""Tell an essay that is mostly the source or the prompt, and find the student's own part of it."""

from typing import NamedTuple

from muddypoint.essays.documents import Document, Span, parse
from muddypoint.essays.feedback.source_index import SourceIndex

# A good essay can be two thirds short quotations, so half makes a copy only if it includes one long stretch.
MOSTLY_COPIED = 0.8
HALF_COPIED = 0.5
LONG_STRETCH = 80
# A stretch takes in short runs and small gaps, so that changing a word here and there hides nothing.
_SHORTEST_RUN = 4
_LONGEST_GAP = 2


class Copy(NamedTuple):
    """`own` is the essay with its copied `spans` blanked out."""

    spans: list[Span]
    own: Document


def find_copy(index: SourceIndex, essay: Document) -> Copy | None:
    stretches: list[range] = []
    copied = 0
    for words, _ in index.quotable.runs(index.vocabulary.stems(essay.words), _SHORTEST_RUN):
        copied += len(words)
        is_near = stretches and words.start - stretches[-1].stop <= _LONGEST_GAP
        stretches.append(range(stretches.pop().start, words.stop) if is_near else words)
    share = copied / max(len(essay.words), 1)
    if share < MOSTLY_COPIED and not (share > HALF_COPIED and max(map(len, stretches)) >= LONG_STRETCH):
        return None
    spans = list(map(essay.span, stretches))
    own = list(essay.text)
    for start, end in spans:
        # Spaces keep the offsets, so that evidence in the own part can be marked in the whole essay.
        own[start:end] = " " * (end - start)
    return Copy(spans, parse("".join(own)))
