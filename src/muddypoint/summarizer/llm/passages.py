"""A group's answers as the distinct, masked passages that a model is shown."""

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from muddypoint.reading.masking import mask_again
from muddypoint.records import Group, Mention
from muddypoint.text.languages import language_of, stem_in, stop_words
from muddypoint.text.sentences import sentence_spans
from muddypoint.text.tokens import token_spans

_LONGEST_PASSAGE = 600
_UP_TO_A_SPACE = re.compile(
    rf"\S(?:.{{0,{_LONGEST_PASSAGE - 1}}}(?<=\S)(?=\s|$)|\S{{0,{_LONGEST_PASSAGE - 1}}})", re.S
)
# Servers read marks such as <|im_end|> and [INST] as the end of a turn, even within a message.
_TURN_MARK = re.compile(r"<(?=[|｜/a-z])|\[(?=/?[A-Z_]{4,}\])")


@dataclass(frozen=True, eq=False, repr=False)
class Passage:
    """An answer, or some sentences of a long one, and every place where it was written.

    `seems_nothing` is the embedded summarizer's view, against which replies are checked.
    """

    text: str
    stems: Set[str]
    places: tuple[Mention, ...] = ()
    seems_nothing: bool = False

    @property
    def digest(self) -> int:
        return int.from_bytes(hashlib.sha256(self.text.encode(errors="replace")).digest()[:8])


@dataclass(frozen=True, slots=True, repr=False)
class MaskedGroup:
    """A group as the model sees it. The passages are in an order that favours no topic."""

    prompt: str
    language: str
    passages: tuple[Passage, ...]

    @classmethod
    def of(cls, group: Group, nothing_ids: Set[str], concern_ids: Set[str]) -> "MaskedGroup":
        responses = [response for response in group.responses if response.response_id not in concern_ids]
        language = language_of([response.text for response in responses], group.key.prompt)
        places: defaultdict[str, list[Mention]] = defaultdict(list)
        for one in responses:
            for start, end in _passage_spans(one.text):
                text = one.text[start:end]
                places[for_sending(text)].append(Mention(one.response_id, one.student, start, end, text))
        passages = (
            Passage(text, stems_of(text, language), tuple(found), found[0].response_id in nothing_ids)
            for text, found in places.items()
        )
        # What many wrote word for word comes first, since only the first parts of a large class name issues.
        ordered = sorted(passages, key=lambda passage: (-len(passage.places), passage.digest))
        return cls(for_sending(group.key.prompt)[:_LONGEST_PASSAGE], language, tuple(ordered))

    def stems(self, text: str) -> frozenset[str]:
        return stems_of(text, self.language)


def for_sending(text: str) -> str:
    """Text from files is masked already, but not what a program passes in."""
    return _TURN_MARK.sub(r"\g<0> ", " ".join(mask_again([text])[0].split()))


def stems_of(text: str, language: str) -> frozenset[str]:
    """A name such as A17 stays one stem: as two, it would seem to be most of a label."""
    lower, stop = text.lower().replace("’", "'").replace("-", " "), stop_words(language)
    words = (lower[start:end] for start, end in token_spans(lower))
    return frozenset(stem_in(language, word) for word in words if word[0].isalnum() and word not in stop)


def tokens_in(text: str) -> int:
    """Errs on the high side: English has about four bytes a token, and Chinese three."""
    return math.ceil(len(text.encode(errors="replace")) / 3)


def in_parts(passages: Sequence[Passage], most: int, room: int) -> list[list[Passage]]:
    """Parts of similar size, each of at most `most` passages and about `room` tokens."""
    sizes = [tokens_in(passage.text) + 5 for passage in passages]
    count = max(math.ceil(len(passages) / most), math.ceil(sum(sizes) / room), 1)
    share, parts, used = math.ceil(len(passages) / count), list[list[Passage]](), 0
    for passage, size in zip(passages, sizes, strict=True):
        if not parts or len(parts[-1]) == share or used + size > room:
            parts.append([])
            used = 0
        parts[-1].append(passage)
        used += size
    return parts


def _passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """As many whole sentences as fit. A longer sentence is cut at a space."""
    pieces = [
        match.span() for span in sentence_spans(text) for match in _UP_TO_A_SPACE.finditer(text, *span)
    ] or [(0, len(text))]
    first, last = pieces[0]
    for start, end in pieces[1:]:
        if end - first > _LONGEST_PASSAGE:
            yield first, last
            first = start
        last = end
    yield first, last
