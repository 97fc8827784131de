"""Find the rows of two blocks that could be the same answer."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from datetime import timedelta
from math import ceil, sqrt
from operator import eq

from muddypoint.store.answers.blocks import Block
from muddypoint.store.likeness import NEARLY_ALL, PHRASE_WEIGHT, SENTENCE_WEIGHT, weight

# The most that a lost or corrected time zone can shift a time. Zones differ by multiples of 15 minutes.
_ZONE_SHIFT = timedelta(hours=15)
_ZONE_STEP = 15
_DAY = timedelta(days=1)
_REWORDED_LIKENESS = 85
_MOST_COMPARISONS = 250_000
FEW_ROWS = 6
_MASK = re.compile(r"\[[a-z]+\]")

Key = Callable[[Block, int], Hashable]


class Pairing:
    """`pairs` maps rows of `new` to rows of `old`, by index. `exact` are the pairs with the same words.

    Rows in `taken`, as (old, new), are known to be other answers.
    """

    def __init__(self, old: Block, new: Block, taken: tuple[set[int], set[int]] = (set(), set())) -> None:
        self.old, self.new = old, new
        self.is_same_file = old.export.place == new.export.place
        # An earlier release may have taken another column of the same file for the student.
        is_reread = self.is_same_file and old.export.is_migrated and not new.export.is_migrated
        self.is_named = bool(old.students and new.students) and not (
            is_reread and old.students.isdisjoint(new.students)
        )
        self.is_timed = old.has_time_of_day and new.has_time_of_day
        self._may_reword_question = self.is_same_file or _has_reworded_question(old, new)
        self.pairs: dict[int, int] = {}
        self._taken = taken
        if not self._are_apart():
            self._pair(lambda block, i: (*self._answer_key(block, i), block.rows[i].submitted_at))
            self._pair(lambda block, i: (*self._answer_key(block, i), self._minute(block, i)), self._is_near)
        self.exact = dict(self.pairs)
        self.weight = weight(new.wordings[j] for j in self.exact)

    def add_reworded(self) -> None:
        """Pair rows whose words differ a little. That is trusted only beside enough rows that are equal."""
        smaller = min(len(self.old.rows), len(self.new.rows))
        is_trusted = 3 * len(self.exact) >= smaller and (self.weight >= PHRASE_WEIGHT or self.is_timed)
        if self.is_timed and (is_trusted or self.is_named):
            self._pair(lambda block, i: (*self._prompt_and_student(block, i), block.rows[i].submitted_at))
        left = (len(self.old.rows) - len(self.pairs)) * (len(self.new.rows) - len(self.pairs))
        if left and (self.is_named or left <= _MOST_COMPARISONS) and not self._are_apart():
            if self.is_same_file:
                self._pair(self._prompt_and_student, self._is_masked)
            if is_trusted:
                self._pair(self._prompt_and_student, self._is_reworded)

    def add_replaced(self) -> None:
        """In a corrected file, a new text from the same student or in the same row replaces the old one."""
        is_in_place = len(self.old.rows) == len(self.new.rows)

        def key(block: Block, i: int) -> Hashable:
            prompt, student = self._prompt_and_student(block, i)
            return prompt, student or (i if is_in_place else (i, block)), block.rows[i].submitted_at

        self._pair(key)

    def share(self, block: Block) -> float:
        """The share of `block` that is paired, by rows or by weight, whichever is less."""
        indexes = self.pairs if block is self.new else self.pairs.values()
        return min(len(indexes) / len(block.rows), weight(block.wordings[i] for i in indexes) / block.weight)

    @property
    def is_beyond_chance(self) -> bool:
        """Whether they share more than unrelated classes would: students, times, sentences or order."""
        if self.is_named or self.is_timed:
            return True
        sentences = (text for j in self.exact if weight([text := self.new.wordings[j]]) > PHRASE_WEIGHT)
        # Large classes also share a few stock sentences.
        enough = max(SENTENCE_WEIGHT, min(self.old.weight, self.new.weight) / 3)
        return weight(sentences) >= enough or self._is_reordered() or self._keeps_order()

    @property
    def has_only_grown(self) -> bool:
        """Whether the shorter block is, row for row, the start or the end of the longer."""
        short, long = sorted((self.old.wordings, self.new.wordings), key=len)
        is_within = short in (long[: len(short)], long[-len(short) :])
        return is_within and len(self.exact) == len(short) > 2 and self.weight > PHRASE_WEIGHT

    def _is_reordered(self) -> bool:
        """Whether the blocks are the same rows in another order.

        Two unrelated classes that choose among k answers differ in about sqrt(k * rows) rows, and an edited
        file in far fewer.
        """
        differing = len(self.old.rows) + len(self.new.rows) - 2 * len(self.exact)
        by_chance = sqrt(len(set(self.old.wordings)) * len(self.old.rows))
        return differing <= (by_chance / 4 if self.is_same_file else 0)

    def _keeps_order(self) -> bool:
        """Whether most rows are where they were, counting from either end, or few edits lie between."""
        from rapidfuzz.distance import Levenshtein

        before, after = self.old.wordings, list(self.new.wordings)
        for j in self.pairs.keys() - self.exact.keys():
            after[j] = before[self.pairs[j]]
        fewer, more = sorted((len(before), len(after)))
        in_place = max(sum(map(eq, before, after)), sum(map(eq, reversed(before), reversed(after))))
        if 2 * in_place >= fewer and (fewer <= FEW_ROWS or 3 * in_place >= 2 * fewer):
            return True
        most_edits = more - ceil((NEARLY_ALL if fewer > FEW_ROWS else 2 / 3) * fewer)
        return Levenshtein.distance(before, after, score_cutoff=most_edits) <= most_edits

    def _pair(self, key: Key, fits: Callable[[int, int], bool] = lambda i, j: True) -> None:
        """Pair each free row of `new` with the first free row of `old` that has its key and fits."""
        used, waiting = self._taken[0].union(self.pairs.values()), defaultdict[Hashable, deque[int]](deque)
        if len(used) == len(self.old.rows):
            return
        for i in range(len(self.old.rows)):
            if i not in used:
                waiting[key(self.old, i)].append(i)
        for j in range(len(self.new.rows)):
            rivals = None if j in self.pairs or j in self._taken[1] else waiting.get(key(self.new, j))
            if rivals and (found := next((i for i in rivals if fits(i, j)), None)) is not None:
                rivals.remove(found)
                self.pairs[j] = found

    def _are_apart(self) -> bool:
        one, other = self.old.span, self.new.span
        if one and other and (one[0] - other[1] >= _DAY or other[0] - one[1] >= _DAY):
            return True
        return self.is_named and self.old.students.isdisjoint(self.new.students) and self._are_all_named()

    def _are_all_named(self) -> bool:
        return all(row.is_named for row in self.new.rows)

    def _prompt_and_student(self, block: Block, i: int) -> tuple[str, str]:
        """The prompt and the student, where they can be compared."""
        row = block.rows[i]
        is_renamed = self._may_reword_question and not (
            row.prompt in self.old.prompts and row.prompt in self.new.prompts
        )
        return "" if is_renamed else row.prompt, row.student if self.is_named and row.is_named else ""

    def _answer_key(self, block: Block, i: int) -> tuple[str, str, str]:
        return *self._prompt_and_student(block, i), block.wordings[i]

    def _minute(self, block: Block, i: int) -> int | None:
        """The minute within its quarter hour, which survives the loss of a time's seconds and zone."""
        time = block.rows[i].submitted_at
        return time.minute % _ZONE_STEP if time and self.is_timed else None

    def _is_near(self, i: int, j: int) -> bool:
        one, other = self.old.rows[i].submitted_at, self.new.rows[j].submitted_at
        if not (one and other):
            return True
        have_other_seconds = one.second and other.second and one.second != other.second
        return not have_other_seconds and abs(one - other) < (_ZONE_SHIFT if self.is_timed else _DAY)

    def _is_masked(self, i: int, j: int) -> bool:
        """Whether the new text is the old one with more of it masked."""
        text, start = self.old.wordings[i], 0
        pieces = _MASK.split(self.new.wordings[j])
        if len(pieces) == 1 or not (text.startswith(pieces[0]) and text.endswith(pieces[-1])):
            return False
        for piece in pieces:
            if (start := text.find(piece, start)) < 0:
                return False
            start += len(piece)
        return self._is_near(i, j)

    def _is_reworded(self, i: int, j: int) -> bool:
        from rapidfuzz import fuzz

        is_alike = fuzz.ratio(self.old.wordings[i], self.new.wordings[j], score_cutoff=_REWORDED_LIKENESS)
        return (
            bool(is_alike) and self._minute(self.old, i) == self._minute(self.new, j) and self._is_near(i, j)
        )


def _has_reworded_question(old: Block, new: Block) -> bool:
    """Whether a question was reworded: nearly all its answers recur under a prompt of the other block."""
    if old.prompts <= new.prompts or new.prompts <= old.prompts:
        return False
    both = old.prompts & new.prompts
    before, after = (Counter(row.wording for row in b.rows if row.prompt not in both) for b in (old, new))
    return weight(before & after) >= max(SENTENCE_WEIGHT, NEARLY_ALL * min(weight(before), weight(after)))
