"""Signs that a model was shown a cut prompt, obeyed a student, or did not read at all.

A sign only leads to asking again in another way, so a false alarm costs requests and loses no answer.
"""

from collections import Counter
from collections.abc import Sequence

from muddypoint.summarizer.llm.passages import MaskedGroup, Passage
from muddypoint.summarizer.llm.replies import Issue, Sorting

_FEW = 3
_MANY = 6
_NEARLY_ALL = 0.8
_SOME = 0.25


def why_rejected(
    sorting: Sorting, passages: Sequence[Passage], masked: MaskedGroup, is_strict: bool
) -> str | None:
    """Why none of the reply should be used, if so. Unless strict, a few answers are too few to judge by."""
    few, many = (2, 2) if is_strict else (_FEW, _MANY)
    if 2 * len(sorting.left_out) > len(passages):
        return "left out most answers, as when a server cuts a prompt to fit its context"
    substantive = {passage for passage in passages if not passage.seems_nothing}
    if len(substantive) < few:
        return None
    if 2 * len(substantive.intersection(sorting.nothing)) > len(substantive):
        return "said that most answers raise nothing, though they do"
    if len(substantive) >= many and not any(
        substantive.intersection(issue.members) for issue in sorting.issues
    ):
        return "put no answer under any issue"
    for issue in sorting.issues:
        stems, members = masked.stems(issue.label), substantive.intersection(issue.members)
        naming = sum(not stems.isdisjoint(member.stems) for member in members)
        if len(members) >= _NEARLY_ALL * len(substantive) and naming < _SOME * len(members):
            return "put nearly all answers under a label that shares no word with most of them"
    return None


def sole_label_sources(
    issues: Sequence[Issue], passages: Sequence[Passage], masked: MaskedGroup
) -> list[Passage]:
    """Passages that alone supplied the label of a large issue, or of one that they are not part of."""
    uses = Counter(stem for passage in passages for stem in passage.stems)
    found = []
    for issue in issues:
        stems = masked.stems(issue.label)
        rare = {stem for stem in stems if uses[stem] == 1}
        for passage in passages if len(issue.members) > 1 else ():
            speaks_for_others = (
                len(issue.members) >= max(_FEW, _SOME * len(passages)) or passage not in issue.members
            )
            if speaks_for_others and 2 * len(rare & passage.stems) > len(stems):
                found.append(passage)
    return list(dict.fromkeys(found))


def label_shares_a_word(issue: Issue, masked: MaskedGroup) -> bool:
    """Whether any of the issue's own answers has a word of its label."""
    stems = masked.stems(issue.label)
    return any(not stems.isdisjoint(member.stems) for member in issue.members)
