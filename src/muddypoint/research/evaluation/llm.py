"""A language model in an evaluation. It is trained on nothing, so it needs no folds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.records import Failed, GroupKey, Summary
from muddypoint.research.evaluation.experiments import score_summary
from muddypoint.research.evaluation.records import Score, ScoredBullet
from muddypoint.settings import LLM
from muddypoint.store.atomic_writes import write_file


@dataclass(frozen=True, slots=True)
class Replies:
    """Keeps the model's replies in the evaluation's folder, so that running it again is free."""

    out: Path

    def read_bytes(self, name: str) -> bytes | None:
        return (self.out / name).read_bytes() if (self.out / name).exists() else None

    def write_bytes(self, name: str, content: bytes) -> None:
        write_file(self.out / name, content, (self.out / name).parent, lambda: None)

    def delete(self, name: str) -> None:
        (self.out / name).unlink(missing_ok=True)


def score_llm(summary: Summary, groups: Mapping[GroupKey, AnnotatedGroup]) -> Iterator[Score | ScoredBullet]:
    """A group on which the model failed scores 0: its bullets are another system's."""
    if isinstance(summary, Failed):
        summary = Summary(summary.group, (), frozenset(), LLM, "")
    return score_summary(groups[summary.group.key], summary, fold=None)
