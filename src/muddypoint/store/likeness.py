"""Whether two sets of answers, or two names, are alike beyond chance."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from muddypoint.store.readings import ReadRow
from muddypoint.store.vault import Vault

# The `weight` of three words, or of two one-word answers. Two classes may share that much by chance.
PHRASE_WEIGHT = 4
# The `weight` of seven words, or of four one-word answers.
SENTENCE_WEIGHT = 8
NEARLY_ALL = 0.8
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]{2}")


def weight(wordings: Iterable[str]) -> int:
    """How unlikely these answers are to recur by chance: about their number of words.

    Equal answers count once, so a pile of "Nothing" weighs little. An essay weighs no more than a sentence.
    """
    return sum(
        min(SENTENCE_WEIGHT, 2 + text.count(" ") + (0 if text.isascii() else len(_UNSPACED.findall(text))))
        for text in set(wordings)
    )


def is_renaming(name: str, other: str) -> bool:
    """Whether one name only adds to the other, as "week1 (1)", "week1_final" and "Copy of week1" do."""
    one, two = _words(name), _words(other)
    return one in two or two in one


@dataclass(frozen=True, slots=True)
class Outline:
    """A reading's fingerprint, by which it is recognised under any name. It holds none of its words.

    `texts` maps each answer's keyed digest to its weight. `days` are the first and the last, as ordinals.
    """

    texts: dict[str, int]
    people: frozenset[str]
    days: tuple[int, int] | None

    @classmethod
    def of(cls, rows: Sequence[ReadRow], vault: Vault) -> Self:
        texts = {vault.mark(text): weight([text]) for text in {row.wording for row in rows}}
        students = {row.student: row.identities for row in rows}
        people = frozenset(vault.mark(t) for one in students.items() for t in vault.identities(*one))
        days = [row.submitted_at.toordinal() for row in rows if row.submitted_at]
        return cls(texts, people, (min(days), max(days)) if days else None)

    def shared(self, other: Self) -> int:
        """The weight of the answers in both, unless other students wrote them, or at another time."""
        if self.people and other.people and self.people.isdisjoint(other.people):
            return 0
        if (
            self.days
            and other.days
            and (self.days[0] > other.days[1] + 1 or other.days[0] > self.days[1] + 1)
        ):
            return 0
        return sum(self.texts[mark] for mark in self.texts.keys() & other.texts.keys())

    @property
    def weight(self) -> int:
        return sum(self.texts.values())

    @property
    def is_distinctive(self) -> bool:
        """Whether it can identify a file.

        That takes two answers, since a student may repeat one each week.
        """
        return self.weight >= SENTENCE_WEIGHT and len(self.texts) > 1

    def resembles(self, other: Self) -> bool:
        """Whether one could be the other, grown or corrected."""
        shared = self.shared(other)
        return (
            self.is_distinctive
            and other.is_distinctive
            and shared >= SENTENCE_WEIGHT
            and 2 * shared >= min(self.weight, other.weight)
        )


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    stem = re.sub(r"(?:\s*\(\d+\))*(?:\.[a-z]{2,7})*$", "", name.casefold())
    return " " + " ".join(re.findall(r"\d+|[^\W\d_]+", stem)) + " "
