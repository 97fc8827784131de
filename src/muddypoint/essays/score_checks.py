"""Check that a table's scores are enough to learn from."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from muddypoint.errors import MuddypointError
from muddypoint.essays.documents import parse
from muddypoint.essays.material import Scored
from muddypoint.essays.reading import Essay

FEWEST_SCORED = 30
# With fewer, the dev or test essays can all have one score, and agreeing with them means nothing.
FEWEST_DIFFERENT = 5
_WITHOUT_SCORES = "Without scores, `essays topics` works with --method lda or --method positionrank."


def scored(essays: Sequence[Essay], fewest: int = FEWEST_SCORED) -> Scored:
    """The essays that have a score, in order of id, so that sorting the file changes nothing."""
    if problem := why_not_scored(essays, fewest):
        raise MuddypointError(f"{problem}. {_WITHOUT_SCORES}")
    _check_for_typo(essays)
    ordered = sorted((e for e in essays if e.score is not None), key=lambda e: (len(e.essay_id), e.essay_id))
    return Scored([parse(essay.text) for essay in ordered], np.array([essay.score for essay in ordered]))


def why_not_scored(essays: Sequence[Essay], fewest: int = FEWEST_SCORED) -> str | None:
    scores = [essay.score for essay in essays if essay.score is not None]
    if not scores:
        return "no essay has a score; add a column named score"
    if len(scores) < fewest:
        return f"too few scored essays: this needs at least {fewest}, and there are {len(scores)}"
    if len(set(scores)) == 1:
        return f"every essay has the score {scores[0]:g}; learning needs at least two different scores"
    commonest, count = Counter(scores).most_common(1)[0]
    if len(scores) - count < FEWEST_DIFFERENT:
        return (
            f"{count} of {len(scores)} essays have the score {commonest:g}; "
            f"learning needs at least {FEWEST_DIFFERENT} with another"
        )
    return None


def _check_for_typo(essays: Sequence[Essay]) -> None:
    """One 44 among scores of 1 to 4 would spoil every estimate. A lone 0 far below is a real score."""
    *rest, top = sorted({essay.score for essay in essays if essay.score is not None})
    rows = [essay.row for essay in essays if essay.score == top]
    if len(rest) > 2 and len(rows) < FEWEST_DIFFERENT and top - rest[-1] > 2 * (rest[-1] - rest[0]):
        raise MuddypointError(
            f"the score in row {rows[0]} is {top:g}, and the others run from {rest[0]:g} to {rest[-1]:g}; "
            "correct it, or leave it blank"
        )
