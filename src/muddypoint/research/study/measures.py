"""Representativeness, judgeability and quality for each reader and system, and the systems compared."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scipy.special import stdtr

from muddypoint.research.study.answers import Answer
from muddypoint.research.study.layout import IRRELEVANT, RELEVANT, UNKNOWN

MEASURES = ("representativeness", "judgeability", "quality")
# Scores that differ by less than this differ only by floating-point rounding.
_NO_SPREAD = 1e-12


class ReaderScore(NamedTuple):
    reader: str
    group: str
    system: str
    relevant: int
    irrelevant: int
    unknown: int
    representativeness: float
    judgeability: float
    quality: float


class Comparison(NamedTuple):
    """`t` is positive where the first system is ahead, and `p` is two-sided. None means undefined."""

    measure: str
    first: str
    second: str
    first_mean: float
    second_mean: float
    r: float | None
    t: float | None
    df: int
    p: float | None


def score_readers(answers: Iterable[Answer], systems: Sequence[str], scale: int) -> list[ReaderScore]:
    grouped = defaultdict(list)
    for answer in answers:
        grouped[answer.trial.reader, systems.index(answer.trial.system)].append(answer)
    return [_score(grouped[pair], scale) for pair in sorted(grouped)]


def compare(scores: Sequence[ReaderScore], systems: tuple[str, str]) -> list[Comparison]:
    """`scores` holds both systems for each reader, in the readers' order."""
    comparisons = []
    for measure in MEASURES:
        first, second = ([getattr(s, measure) for s in scores if s.system == system] for system in systems)
        differences = [one - other for one, other in zip(first, second, strict=True)]
        df = len(differences) - 1
        r = statistics.correlation(first, second) if _varies(first) and _varies(second) else None
        t = p = None
        if _varies(differences):
            t = statistics.mean(differences) / statistics.stdev(differences) * math.sqrt(df + 1)
            p = 2 * float(stdtr(df, -abs(t)))
        means = statistics.mean(first), statistics.mean(second)
        comparisons.append(Comparison(measure, *systems, *means, r, t, df, p))
    return comparisons


def _score(answers: list[Answer], scale: int) -> ReaderScore:
    trial, judged = answers[0].trial, Counter(answer.judgement for answer in answers)
    representativeness = statistics.fmean(answer.rating for answer in answers) / scale
    judgeability = (judged[RELEVANT] + judged[IRRELEVANT]) / len(answers)
    counts = judged[RELEVANT], judged[IRRELEVANT], judged[UNKNOWN]
    measures = representativeness, judgeability, representativeness * judgeability
    return ReaderScore(trial.reader, trial.group, trial.system, *counts, *measures)


def _varies(values: Sequence[float]) -> bool:
    return max(values) - min(values) > _NO_SPREAD
