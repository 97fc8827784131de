"""From a model's issues to bullets. Only the label is the model's wording."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set

from muddypoint.records import Bullet, Mention
from muddypoint.summarizer.labels.quotes import Quotable, choose_quotes
from muddypoint.summarizer.llm.passages import MaskedGroup
from muddypoint.summarizer.llm.replies import LINK_OR_MASK, Issue, as_label
from muddypoint.text.sentences import sentence_spans

_LONGEST_LABEL = 60
_MOST_LABEL_WORDS = 10
_LONGEST_QUOTE = 300
_COMFORTABLE_CHARACTERS = 140
_QUOTED_MEMBERS = 50


def make_bullets(issues: Sequence[Issue], masked: MaskedGroup, most: int) -> tuple[Bullet, ...]:
    """The most students come first, and ties keep the model's order."""
    largest = sorted(issues, key=lambda issue: -issue.students)[:most]
    return tuple(_bullet(rank, issue, masked) for rank, issue in enumerate(largest, 1))


def students_label(issue: Issue) -> str:
    """In place of a label that cannot be used: the short answer that has most in common with the others."""
    shared = _shared(issue)
    typical = max(issue.members, key=lambda one: sum(shared[s] for s in one.stems) / (len(one.text) + 20))
    return as_label(excerpt(LINK_OR_MASK.sub("", typical.text), _LONGEST_LABEL, _MOST_LABEL_WORDS)) or "…"


def excerpt(text: str, characters: int, words: int | None = None) -> str:
    kept = text if len(text) <= characters else text[:characters].rsplit(" ", 1)[0]
    kept = " ".join(kept.split()[:words])
    return kept if kept.split() == text.split() else f"{kept}…"


def _bullet(rank: int, issue: Issue, masked: MaskedGroup) -> Bullet:
    label, shared = masked.stems(issue.label), _shared(issue)

    def fit(sentence: str) -> tuple[int, int]:
        stems = masked.stems(sentence)
        return len(stems & label), sum(shared[stem] for stem in stems)

    found = {member: [_sentence(place, fit) for place in member.places] for member in issue.members}
    mentions: dict[str, Mention] = {}
    for mention in (mention for places in found.values() for mention in places):
        # A long answer may have several passages here, and is mentioned once.
        rival = mentions.get(mention.response_id)
        mentions[mention.response_id] = max(rival, mention, key=lambda m: fit(m.text)) if rival else mention
    best = found.get(issue.best, next(iter(found.values())))[0].text
    point = best if len(best) <= _LONGEST_QUOTE and masked.stems(best) - label else None
    sentences = [places[0].text for places in found.values()][:_QUOTED_MEMBERS]
    said = label | masked.stems(point or "")
    quotes = (*filter(None, [point]), *choose_quotes(_quotables(sentences, label, shared, masked), said))
    in_order = sorted(mentions.values(), key=lambda mention: (mention.text, mention.response_id))
    return Bullet(
        rank, issue.label, tuple(in_order), quotes[:3], point or next(iter(quotes), None), issue.stance
    )


def _shared(issue: Issue) -> Counter[str]:
    """How many other members use each stem."""
    uses = Counter(stem for member in issue.members for stem in member.stems)
    return Counter({stem: count - 1 for stem, count in uses.items()})


def _sentence(place: Mention, fit: Callable[[str], tuple[int, int]]) -> Mention:
    """The sentence that fits the issue best. If no word tells which, the whole passage."""
    spans = sentence_spans(place.text)
    if len(spans) < 2:
        return place
    score, (start, end) = max(((fit(place.text[a:b]), (a, b)) for a, b in spans), key=lambda pair: pair[0])
    if not any(score):
        return place
    return Mention(
        place.response_id, place.student, place.start + start, place.start + end, place.text[start:end]
    )


def _quotables(
    sentences: Sequence[str], label: Set[str], shared: Counter[str], masked: MaskedGroup
) -> Iterator[Quotable]:
    framing = masked.stems(masked.prompt)
    for text in sentences:
        if len(text) <= _LONGEST_QUOTE and (stems := masked.stems(text) - framing):
            typicality = (1 + sum(stem in label or shared[stem] > 0 for stem in stems)) / (1 + len(stems))
            yield Quotable(text, typicality * min(1, _COMFORTABLE_CHARACTERS / len(text)), stems)
