"""Which of the ways that students wrote a phrase becomes its label."""

from collections import Counter

import numpy as np

from muddypoint.summarizer.phrases.shortlist import Shortlist
from muddypoint.text.complaints import COMPLAINTS
from muddypoint.text.spelling import parts

_LONGEST = 80
_COMPLAINT_TOKENS = 4
# "crossing over" is one name.
_PARTICLES = frozenset(["over", "up", "down", "out", "off"])


def label_text(shortlist: Shortlist, phrase: int) -> str:
    """Spelled right, then written out in full, then a noun, then the commonest."""
    content, uses = shortlist.content, shortlist.candidates
    written: Counter[str] = Counter()
    merits: dict[str, tuple[bool, ...]] = {}
    for use in np.flatnonzero(uses.candidate == phrase).tolist():
        first, last = int(uses.first[use]), int(uses.last[use])
        answer, tokens = content.answers.tagged[content.answer[first]], content.tokens(first, last)
        words = content.words[first : last + 1]
        if words[0] in COMPLAINTS and len(words) == 1 and answer.words[tokens[0]] != words[0]:
            sentence = next(sentence for sentence in answer.sentences() if tokens[0] in sentence)
            tokens = range(max(sentence.start, tokens.stop - _COMPLAINT_TOKENS), tokens.stop)
        elif words[-1].endswith("ing") and _PARTICLES.intersection(
            answer.words[tokens.stop : tokens.stop + 1]
        ):
            tokens = range(tokens.start, tokens.stop + 1)
        text = answer.text[slice(*answer.offsets(tokens))].rstrip(".!;\n ")[:_LONGEST]
        written[text] += 1
        merits[text] = (
            not content.misspelt[first : last + 1].any(),
            {part for token in tokens for part in parts(answer.words[token])}.issuperset(words),
            answer.tags[content.token[last]].startswith(("NN", "VBG", "CD")),
        )
    folded = Counter(text.lower() for text in written.elements())
    return min(
        written,
        key=lambda t: (
            *(not merit for merit in merits[t]),
            -folded[t.lower()],
            -written[t],
            len(t),
            t.swapcase(),
        ),
    )
