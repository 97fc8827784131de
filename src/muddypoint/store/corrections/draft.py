"""A summary while it is being corrected, and the steps that every correction is made of."""

from collections.abc import Iterable, Set
from dataclasses import replace

from muddypoint.records import Bullet, Mention, Response, Summary
from muddypoint.store.corrections.records import Members, answer_key

_MOST_QUOTES = 3
_LABEL_WORDS = 8


class EditableSummary:
    """A bullet is named by its place in `bullets`. One that loses its answers stays there until `finish`."""

    def __init__(self, summary: Summary) -> None:
        self.original = summary
        self.bullets = list(summary.bullets)
        self.nothing = set(summary.nothing_ids)
        # No correction may put a concern in a bullet or under "nothing".
        self.responses = {
            one.response_id: one
            for one in summary.group.responses
            if one.response_id not in summary.concern_ids
        }
        self.keys = {one.response_id: answer_key(one.text) for one in summary.group.responses}

    def answers_in(self, place: int) -> set[str]:
        return {self.keys[mention.response_id] for mention in self.bullets[place].mentions}

    def responses_with(self, keys: Set[str]) -> list[Response]:
        return [one for response_id, one in self.responses.items() if self.keys[response_id] in keys]

    def find(self, members: Members, seen: Set[str]) -> int | None:
        """The index of the bullet that now holds `members`, judged only by the answers `seen` at the time."""
        likeness = {}
        for place, bullet in enumerate(self.bullets):
            known = self.answers_in(place) & seen
            shared = len(known & members.keys())
            if 2 * shared > len(known):
                # Two bullets can have the very same answers, and then their spans tell them apart.
                spans = sum(
                    members.get(self.keys[m.response_id]) == (m.start, m.end) for m in bullet.mentions
                )
                likeness[place] = (shared / len(known | members.keys()), spans)
        return max(likeness, key=likeness.__getitem__, default=None)

    def gather(self, members: Members, seen: Set[str]) -> int:
        """Like `find`, but bring back the answers that have since been put elsewhere."""
        place = self.find(members, seen)
        if place is None:
            place = self.new_bullet("")
        strays = {key: members[key] for key in members.keys() - self.answers_in(place)}
        self.withdraw(strays, range(len(self.bullets)))
        self.add(
            place,
            (
                mention_of(one, *strays[self.keys[one.response_id]])
                for one in self.responses_with(strays.keys())
            ),
        )
        return place

    def new_bullet(self, label: str) -> int:
        self.bullets.append(Bullet(0, label, (), edited=True))
        return len(self.bullets) - 1

    def add(self, place: int, mentions: Iterable[Mention]) -> None:
        bullet = self.bullets[place]
        present = {mention.response_id for mention in bullet.mentions}
        if added := [mention for mention in mentions if mention.response_id not in present]:
            self.nothing -= {mention.response_id for mention in added}
            self.bullets[place] = replace(bullet, mentions=(*bullet.mentions, *added), edited=True)

    def withdraw(self, spans: Members, places: Iterable[int]) -> None:
        """Take out of those bullets the mentions that overlap these spans."""

        def stays(mention: Mention) -> bool:
            start, end = spans.get(self.keys[mention.response_id], (0, 0))
            return end <= mention.start or mention.end <= start

        for place in places:
            bullet = self.bullets[place]
            if (kept := tuple(filter(stays, bullet.mentions))) != bullet.mentions:
                self.bullets[place] = replace(bullet, mentions=kept, edited=True)

    def merge(self, place: int, into: int) -> None:
        if place != into:
            source, target = self.bullets[place], self.bullets[into]
            phrase, point = target.phrase or source.phrase, target.point or source.point
            quotes = (*target.quotes[:1], *source.quotes[:1], *target.quotes[1:], *source.quotes[1:])
            self.bullets[into] = replace(target, phrase=phrase, quotes=quotes, point=point, edited=True)
            self.add(into, source.mentions)
            self.empty(place)

    def empty(self, place: int) -> None:
        self.bullets[place] = replace(self.bullets[place], mentions=())

    def finish(self) -> Summary:
        left = [self._tidied(one) if one.edited else one for one in self.bullets if one.mentions]
        if tuple(left) == self.original.bullets and self.nothing == self.original.nothing_ids:
            return self.original
        left.sort(key=lambda bullet: -bullet.supporters)
        ranked = tuple(replace(bullet, rank=rank) for rank, bullet in enumerate(left, 1))
        return replace(self.original, bullets=ranked, nothing_ids=frozenset(self.nothing), edited=True)

    def _tidied(self, bullet: Bullet) -> Bullet:
        """Drop quotes whose answers have left the bullet. If it has no label, use a student's words."""
        texts = [self.responses[mention.response_id].text for mention in bullet.mentions]

        def is_said(quote: str | None) -> bool:
            return quote is not None and any(quote in text for text in texts)

        shortest = min((mention.text for mention in bullet.mentions), key=lambda text: (len(text), text))
        return replace(
            bullet,
            phrase=bullet.phrase or " ".join(shortest.split()[:_LABEL_WORDS]),
            quotes=tuple(dict.fromkeys(filter(is_said, bullet.quotes)))[:_MOST_QUOTES],
            point=bullet.point if is_said(bullet.point) else None,
        )


def mention_of(response: Response, start: int, end: int) -> Mention:
    end = min(end, len(response.text))
    return Mention(response.response_id, response.student, start, end, response.text[start:end])
