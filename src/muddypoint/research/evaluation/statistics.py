"""Means, paired t-tests, and the statistics of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from statistics import fmean

import numpy as np
from scipy import stats

from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.records import GroupKey
from muddypoint.research.evaluation.records import Aggregate, CourseStatistics, PairedTest, Score

Values = Mapping[GroupKey, float]


def aggregates(scores: Iterable[Score]) -> Iterator[Aggregate]:
    for (experiment, measure), systems in _by_measure(scores).items():
        for system, values in systems.items():
            for course, own in ((None, list(values.values())), *_by_course(values).items()):
                yield Aggregate(experiment, system, measure, course, len(own), fmean(own))


def paired_tests(scores: Iterable[Score]) -> Iterator[PairedTest]:
    for (experiment, measure), systems in _by_measure(scores).items():
        for (system, ours), (baseline, theirs) in permutations(systems.items(), 2):
            if gaps := {key: ours[key] - theirs[key] for key in ours if key in theirs}:
                t, p = _t_test(list(gaps.values()))
                _, p_courses = _t_test([fmean(own) for own in _by_course(gaps).values()])
                mean = fmean(gaps.values())
                yield PairedTest(experiment, measure, system, baseline, len(gaps), mean, t, p, p_courses)


def corpus_statistics(groups: Sequence[AnnotatedGroup]) -> Iterator[CourseStatistics]:
    for course in (*sorted({group.group.key.course for group in groups}), None):
        own = [group for group in groups if course in (None, group.group.key.course)]
        means = np.mean([_group_statistics(group) for group in own], axis=0).tolist()
        yield CourseStatistics(course, _students(own), len({group.group.key[:2] for group in own}), *means)


def _students(groups: Sequence[AnnotatedGroup]) -> int | None:
    """Unknown if a course has several groups and no id recurs, as in a corpus made from sheets."""
    sizes = Counter(group.group.key.course for group in groups)
    answers = Counter((r.course, r.student) for group in groups for r in group.group.responses)
    followed = {course for (course, _), count in answers.items() if count > 1}
    return len(answers) if all(size == 1 or course in followed for course, size in sizes.items()) else None


def _group_statistics(group: AnnotatedGroup) -> tuple[float, ...]:
    """A student is covered if any part of their answer is highlighted."""
    responses = len(group.group.responses)
    words = sum(len(response.text.split()) for response in group.group.responses)
    marked = [[h.student for colour in a.bullets for h in colour.highlights] for a in group.annotations]
    covered = fmean(len(set(students)) for students in marked)
    return responses, words, words / responses, fmean(map(len, marked)), covered / responses


def _t_test(gaps: Sequence[float]) -> tuple[float | None, float | None]:
    """A paired test is a test of the differences against 0. It has no value if they do not vary."""
    if np.ptp(gaps) < 1e-12:
        return None, None
    result = stats.ttest_1samp(gaps, 0)
    return float(result.statistic), float(result.pvalue)


def _by_measure(scores: Iterable[Score]) -> dict[tuple[str, str], dict[str, dict[GroupKey, float]]]:
    table: dict[tuple[str, str], dict[str, dict[GroupKey, float]]] = defaultdict(lambda: defaultdict(dict))
    for score in scores:
        table[score.experiment, score.measure][score.system][score.key] = score.value
    return table


def _by_course(values: Values) -> dict[str, list[float]]:
    courses = defaultdict(list)
    for key, value in values.items():
        courses[key.course].append(value)
    return courses
