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
from muddypoint.summarizer.llm.passages import MaskedGroup, Passage, tokens_in
from muddypoint.summarizer.llm.plan import NAMING_PARTS, Plan
from muddypoint.summarizer.llm.prompts import Request
from muddypoint.summarizer.llm.replies import Issue, Sorting, read_reply
from muddypoint.summarizer.llm.server import Unavailable

_SPARE_ISSUES = 3
_EXAMPLE_CHARACTERS = 120
# Enough to find by halving the one answer that derails a model, in a part of any size.
_BAD_REPLIES_A_PART = 12
_MOST_UNPLACED = 0.05


@dataclass(slots=True)
class Sorter:
    """Sorts one group. `asked` has every request made, and `rejected` those whose reply was not used.

    The `rejections` that the methods pass on are the reasons for one part's bad replies so far.
    """

    masked: MaskedGroup
    plan: Plan
    ask: Callable[[Request], str]
    threads: int
    asked: list[Request] = field(default_factory=list)
    rejected: list[Request] = field(default_factory=list)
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
        count = len(self.masked.passages)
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

    def _find(self, passages: list[Passage], most: int, rejections: list[str]) -> list[Sorting]:
        """More than one sorting if the passages had to be asked about in halves."""
        if rejections and len(passages) < 2:
            # It may be what derailed the model, so it may not name an issue. It is assigned afterwards.
            return [Sorting(left_out=passages)]
        request = prompts.find(self.masked.prompt, passages, most)
        sorting = self._checked_reply(request, rejections)
        if sorting is None:
            return [one for half in _halves(passages) for one in self._find(half, most, rejections)]
        if suspects := checks.sole_label_sources(sorting.issues, passages, self.masked):
            # What the class really raised will be found without them. They are assigned afterwards.
            self._reject(request, "took its labels from single answers", rejections)
            rest = [passage for passage in passages if passage not in suspects]
            again = self._find(rest, most, rejections)
            again[0].left_out += suspects
            return again
        return [self._labelled(sorting)]

    def _merge(self, found: list[Issue]) -> list[Issue]:
        """The smallest issues are dropped if there is no room for them, or if the model cannot cope."""
        largest = sorted(Sorting.joined([Sorting(found)]).issues, key=lambda issue: -issue.students)
        by_item = {Passage(_described(issue), self.masked.stems(issue.label)): issue for issue in largest}
        if len(by_item) < 2:
            return largest
        sizes = accumulate(tokens_in(item.text) for item in by_item)
        items = [*by_item][: min(sum(size <= self.plan.room for size in sizes), prompts.MOST_NUMBERED)]
        request = prompts.merge(self.masked.prompt, items, self.plan.issues)
        merged = self._checked_reply(request, [], is_strict=True)
        if merged is None:
            if len(items) <= self.plan.issues:
                raise Unavailable("the language model could not merge the issues of a class's parts")
            return self._merge(largest[: len(items) // 2])
        for issue in merged.issues:
            issue.members = [member for item in issue.members for member in by_item[item].members]
            issue.best = by_item[issue.best].best
        issues = self._labelled(Sorting(merged.issues + [by_item[item] for item in merged.left_out])).issues
        return sorted(issues, key=lambda issue: -issue.students)[: self.plan.issues]

    def _assign(self, passages: list[Passage], issues: list[Issue], rejections: list[str]) -> list[Sorting]:
        """A reply can add members to these issues, but cannot rename them or add others."""
        examples = {issue.label: excerpt(issue.best.text, _EXAMPLE_CHARACTERS) for issue in issues}
        sorting = self._checked_reply(
            prompts.assign(self.masked.prompt, passages, examples), rejections, issues
        )
        if sorting is None and len(passages) == 1:
            return [Sorting(left_out=passages)]
        if sorting is None:
            return [one for half in _halves(passages) for one in self._assign(half, issues, rejections)]
        again = self._assign(sorting.left_out, issues, rejections) if sorting.left_out else []
        return [replace(sorting, left_out=[]), *again]

    def _checked_reply(
        self, request: Request, rejections: list[str], known: Sequence[Issue] = (), is_strict: bool = False
    ) -> Sorting | None:
        """None if the reply is rejected."""
        if self._failure:
            raise self._failure
        self.asked.append(request)
        sorting = read_reply(text := self.ask(request), request.numbered, known)
        reason: str | None = "gave no whole JSON" if text else "refused requests, perhaps for their length"
        if sorting:
            reason = checks.why_rejected(
                sorting, [*request.numbered.values()], self.masked, is_strict or bool(rejections)
            )
        if not reason:
            return sorting
        self._reject(request, reason, rejections)
        return None

    def _reject(self, request: Request, reason: str, rejections: list[str]) -> None:
        self.rejected.append(request)
        rejections.append(reason)
        if len(rejections) > _BAD_REPLIES_A_PART:
            raise Unavailable(f"the language model {rejections[0]}")

    def _labelled(self, sorting: Sorting) -> Sorting:
        for issue in sorting.issues:
            if not checks.label_shares_a_word(issue, self.masked):
                issue.label = students_label(issue)
        return Sorting.joined([sorting])


def _halves(passages: list[Passage]) -> tuple[list[Passage], list[Passage]]:
    return passages[: len(passages) // 2], passages[len(passages) // 2 :]


def _described(issue: Issue) -> str:
    return f"{issue.label} ({issue.students}), as in: {excerpt(issue.best.text, _EXAMPLE_CHARACTERS)}"
