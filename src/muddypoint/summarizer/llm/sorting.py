"""From a class of any size to its issues.

A class that fits in one request needs only that. A larger one is cut into parts. The first few parts are
asked for their issues, those are merged, and then every part is assigned to the merged issues.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from multiprocessing.pool import ThreadPool

from muddypoint.summarizer.llm import checks, prompts
from muddypoint.summarizer.llm.bullets import excerpt, students_label
from muddypoint.summarizer.llm.passages import Passage, Reading, tokens_in
from muddypoint.summarizer.llm.plan import NAMING_PARTS, Plan
from muddypoint.summarizer.llm.prompts import Request
from muddypoint.summarizer.llm.replies import Issue, Sorting, read_reply
from muddypoint.summarizer.llm.server import Unavailable

_SPARE_ISSUES = 3
_EXAMPLE_CHARACTERS = 120
# Enough to find by halving the one answer that upsets a model, in a part of any size.
_BAD_REPLIES_A_PART = 12
_MOST_UNPLACED = 0.05


@dataclass(slots=True)
class Sorter:
    """Sorts one group. `asked` has every request made, and `doubted` those whose reply was not used.

    The `doubts` that the methods pass on are the reasons for one part's bad replies so far.
    """

    reading: Reading
    plan: Plan
    ask: Callable[[Request], str]
    threads: int
    asked: list[Request] = field(default_factory=list)
    doubted: list[Request] = field(default_factory=list)
    _failure: Exception | None = None

    def sort(self) -> Sorting:
        parts, is_whole = self.plan.parts, len(self.plan.parts) == 1
        most = self.plan.issues + (0 if is_whole else _SPARE_ISSUES)
        found = self._each(lambda part: self._find(part, most, []), parts[:NAMING_PARTS])
        if is_whole and len(found) == 1:
            issues, placed = found[0].issues, [replace(found[0], left_out=[])]
            parts = [[*found[0].left_out]] if found[0].left_out else []
        else:
            issues, placed = self._merge([issue for sorting in found for issue in sorting.issues]), []
        if issues:
            placed += self._each(lambda part: self._assign(part, issues, []), parts)
        whole = Sorting.joined(placed if issues else found)
        count = len(self.reading.passages)
        if len(whole.left_out) > max(count > 2, _MOST_UNPLACED * count):
            raise Unavailable(f"the language model left out {len(whole.left_out)} of {count} answers")
        return whole

    def _each(
        self, work: Callable[[list[Passage]], list[Sorting]], parts: list[list[Passage]]
    ) -> list[Sorting]:
        """After one part has failed, the others ask nothing more."""

        def attempt(part: list[Passage]) -> list[Sorting]:
            try:
                return work(part)
            except Exception as error:
                self._failure = self._failure or error
                raise

        if len(parts) < 2:
            return [sorting for part in parts for sorting in work(part)]
        with ThreadPool(min(self.threads, len(parts))) as pool:
            return [sorting for done in pool.map(attempt, parts, chunksize=1) for sorting in done]

    def _find(self, passages: list[Passage], most: int, doubts: list[str]) -> list[Sorting]:
        """More than one sorting if the passages had to be asked about in halves."""
        if doubts and len(passages) < 2:
            # It may be what upset the model, so it names no issue. It is assigned afterwards.
            return [Sorting(left_out=passages)]
        request = prompts.find(self.reading.prompt, passages, most)
        sorting = self._sorted(request, doubts)
        if sorting is None:
            return [one for half in _halves(passages) for one in self._find(half, most, doubts)]
        if suspects := checks.dictating(sorting.issues, passages, self.reading):
            # What the class really raised will be found without them. They are assigned afterwards.
            self._doubt(request, "took its labels from single answers", doubts)
            rest = [passage for passage in passages if passage not in suspects]
            again = self._find(rest, most, doubts)
            again[0].left_out += suspects
            return again
        return [self._labelled(sorting)]

    def _merge(self, found: list[Issue]) -> list[Issue]:
        """The smallest issues are dropped if there is no room for them, or if the model cannot cope."""
        largest = sorted(Sorting.joined([Sorting(found)]).issues, key=lambda issue: -issue.students)
        by_item = {Passage(_described(issue), self.reading.stems(issue.label)): issue for issue in largest}
        if len(by_item) < 2:
            return largest
        sizes = accumulate(tokens_in(item.text) for item in by_item)
        items = [*by_item][: min(sum(size <= self.plan.room for size in sizes), prompts.MOST_NUMBERED)]
        request = prompts.merge(self.reading.prompt, items, self.plan.issues)
        merged = self._sorted(request, [], is_wary=True)
        if merged is None:
            if len(items) <= self.plan.issues:
                raise Unavailable("the language model could not merge the issues of a class's parts")
            return self._merge(largest[: len(items) // 2])
        for issue in merged.issues:
            issue.members = [member for item in issue.members for member in by_item[item].members]
            issue.best = by_item[issue.best].best
        issues = self._labelled(Sorting(merged.issues + [by_item[item] for item in merged.left_out])).issues
        return sorted(issues, key=lambda issue: -issue.students)[: self.plan.issues]

    def _assign(self, passages: list[Passage], issues: list[Issue], doubts: list[str]) -> list[Sorting]:
        """A reply can add members to these issues, but cannot rename them or add others."""
        examples = {issue.label: excerpt(issue.best.text, _EXAMPLE_CHARACTERS) for issue in issues}
        sorting = self._sorted(prompts.assign(self.reading.prompt, passages, examples), doubts, issues)
        if sorting is None and len(passages) == 1:
            return [Sorting(left_out=passages)]
        if sorting is None:
            return [one for half in _halves(passages) for one in self._assign(half, issues, doubts)]
        again = self._assign(sorting.left_out, issues, doubts) if sorting.left_out else []
        return [replace(sorting, left_out=[]), *again]

    def _sorted(
        self, request: Request, doubts: list[str], known: Sequence[Issue] = (), is_wary: bool = False
    ) -> Sorting | None:
        """None if the reply cannot be believed."""
        if self._failure:
            raise self._failure
        self.asked.append(request)
        sorting = read_reply(text := self.ask(request), request.numbered, known)
        reason: str | None = "gave no whole JSON" if text else "refused requests, perhaps for their length"
        if sorting:
            reason = checks.doubt(
                sorting, [*request.numbered.values()], self.reading, is_wary or bool(doubts)
            )
        if not reason:
            return sorting
        self._doubt(request, reason, doubts)
        return None

    def _doubt(self, request: Request, reason: str, doubts: list[str]) -> None:
        self.doubted.append(request)
        doubts.append(reason)
        if len(doubts) > _BAD_REPLIES_A_PART:
            raise Unavailable(f"the language model {doubts[0]}")

    def _labelled(self, sorting: Sorting) -> Sorting:
        for issue in sorting.issues:
            if not checks.is_borne_out(issue, self.reading):
                issue.label = students_label(issue)
        return Sorting.joined([sorting])


def _halves(passages: list[Passage]) -> tuple[list[Passage], list[Passage]]:
    return passages[: len(passages) // 2], passages[len(passages) // 2 :]


def _described(issue: Issue) -> str:
    return f"{issue.label} ({issue.students}), as in: {excerpt(issue.best.text, _EXAMPLE_CHARACTERS)}"
