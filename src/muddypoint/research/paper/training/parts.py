"""Training the paper's parts, on features that cross-validation need compute only once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.learning.training.tagger import TaggedGroup, train_tagger
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.likely_spans import LikelySpanTagger
from muddypoint.research.paper.rich_features import rich_features
from muddypoint.research.paper.similarity.ensemble import FixedMetrics
from muddypoint.research.paper.token_features import token_features
from muddypoint.research.paper.training.highlights import merged_group
from muddypoint.research.paper.training.similarity import Coloured, train_lsa, train_svm
from muddypoint.settings import Settings
from muddypoint.summarizer.screening import screen

TAGGER_FEATURES = {"tagger": token_features, "rich_tagger": rich_features}


@dataclass(frozen=True, slots=True, repr=False)
class Prepared:
    """One annotated group, with the features that the named parts learn from."""

    annotated: AnnotatedGroup
    answers: Answers
    tagged: dict[str, TaggedGroup]
    coloured: list[Coloured]

    @classmethod
    def of(
        cls,
        group: AnnotatedGroup,
        parts: Collection[str],
        encoder: str | None,
        answers: Answers | None = None,
    ) -> Self:
        answers = answers or Answers.of(group.group, screen(group.group, Settings(encoder=encoder)))
        tagged = {
            name: merged_group(answers, group.annotations, features)
            for name, features in TAGGER_FEATURES.items()
            if name in parts
        }
        metrics = FixedMetrics.load(encoder) if "svm" in parts else None
        coloured = Coloured.all_of(answers, group.annotations, metrics) if "lsa" in parts else []
        return cls(group, answers, tagged, coloured)


def train_parts(
    groups: Sequence[Prepared],
    names: Collection[str],
    seed: int,
    min_courses: int,
) -> dict[str, Any]:
    """`svm` needs `lsa` among the names."""
    parts: dict = {}
    for name in sorted(TAGGER_FEATURES.keys() & names):
        if not any(group.answers.tagged for group in groups):
            raise MuddypointError("the corpus has too little to learn from: no answer raises anything")
        parts[name] = train_tagger([group.tagged[name] for group in groups], min_courses)
    if "rich_tagger" in names:
        parts["rich_tagger"] = LikelySpanTagger(**dict(parts["rich_tagger"]))
    if "lsa" in names:
        parts["lsa"] = train_lsa([group.answers for group in groups], min_courses, seed)
    if "svm" in names:
        parts["svm"] = train_svm([sample for group in groups for sample in group.coloured], parts["lsa"])
    return parts
