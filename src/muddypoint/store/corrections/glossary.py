"""Count together the students who use different terms for one thing."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from muddypoint.records import Bullet
from muddypoint.store.corrections.draft import EditableSummary, mention_of
from muddypoint.text.languages import ENGLISH, stem_in, without_accents
from muddypoint.text.sentences import sentence_spans
from muddypoint.text.tokens import token_spans

_PART = re.compile(r"[^-'’]+")


def apply_terms(draft: EditableSummary, terms: Sequence[str]) -> None:
    """Merge the bullets that differ in their term, and add the answers in no bullet that use any of them."""
    wanted = [words for term in terms if (words := _words(term))]
    named = {
        place: term
        for place, bullet in enumerate(draft.bullets)
        if bullet.mentions and (term := _term_of(bullet, wanted))
    }
    # An instructor's own label outlives a merge.
    places = sorted(
        named, key=lambda place: (not draft.bullets[place].edited, -draft.bullets[place].supporters)
    )
    for place in places[1:]:
        if named[place] != named[places[0]] and not _opposed(draft.bullets[place], draft.bullets[places[0]]):
            draft.merge(place, places[0])
    placed = draft.nothing | {mention.response_id for bullet in draft.bullets for mention in bullet.mentions}
    mentions = []
    for response in draft.responses.values():
        if response.response_id not in placed and _term_in(response.text, wanted):
            spans = (
                span
                for span in sentence_spans(response.text)
                if _term_in(response.text[slice(*span)], wanted)
            )
            mentions.append(mention_of(response, *next(spans, (0, len(response.text)))))
    if places or len({mention.student for mention in mentions}) > 1:
        draft.add(places[0] if places else draft.new_bullet(terms[0]), mentions)


def _term_of(bullet: Bullet, wanted: list[str]) -> str | None:
    """The term in its label, or else the one that most of its mentions use."""
    used = Counter(_term_in(mention.text, wanted) for mention in bullet.mentions)
    term, times = used.most_common(1)[0]
    return _term_in(bullet.phrase, wanted) or (term if 2 * times > len(bullet.mentions) else None)


def _opposed(one: Bullet, other: Bullet) -> bool:
    """Whether one praises and the other complains. Those stay two bullets, even about the same term."""
    return len({bullet.stance in ("interest", "praise") for bullet in (one, other) if bullet.stance}) > 1


def _term_in(text: str, wanted: list[str]) -> str | None:
    words = _words(text)
    return max((term for term in wanted if term in words), key=len, default=None)


@lru_cache(maxsize=50_000)
def _words(text: str) -> str:
    """Without case, accents, hyphens or plurals, and with a space on each side, so that terms match whole."""
    plain = without_accents(text.lower())
    parts = (part for start, end in token_spans(plain) for part in _PART.findall(plain[start:end]))
    stems = " ".join(stem_in(ENGLISH, part) for part in parts if not part.isspace())
    return f" {stems} " if stems else ""
