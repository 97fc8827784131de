"""Every experiment, on one held-out group."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

import numpy as np

from muddypoint.learning.corpus.records import AnnotatedGroup, is_all_clear
from muddypoint.records import GroupKey, Summary
from muddypoint.research.evaluation.measures import ROUGES, Prf, colour_matching, purity, rouge
from muddypoint.research.evaluation.records import Score, ScoredBullet
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.clusters import medoid_clusters, oslom_clusters
from muddypoint.research.paper.composed import Compared
from muddypoint.research.paper.phrases import Span, noun_phrases, tagged_phrases
from muddypoint.research.paper.similarity.ensemble import ALIKE
from muddypoint.research.paper.systems import RECIPES, Model, compose
from muddypoint.research.paper.training.highlights import pooled_spans
from muddypoint.research.paper.training.parts import TAGGER_FEATURES, Prepared

# An experiment, a system or stage, and its measures: one dict of them per annotator.
Result = tuple[str, str, list[dict[str, float]]]

_MOST_BULLETS = 5
_TAGGER_NAMES = {"tagger": "CRF", "rich_tagger": "CRF, rich features"}
_CLUSTERINGS = {"K-medoids": medoid_clusters, "OSLOM": oslom_clusters}


def score_group(
    group: Prepared, model: Model, systems: Sequence[str], fold: int | None
) -> Iterator[Score | ScoredBullet]:
    key = group.annotated.group.key
    results = [*_extraction(group, model), *_similarity_and_clustering(group, model, systems)]
    yield from _scores(results, key, fold)
    for summary in _summaries(group, model, systems):
        yield from score_summary(group.annotated, summary, fold)


def score_summary(
    group: AnnotatedGroup, summary: Summary, fold: int | None
) -> Iterator[Score | ScoredBullet]:
    key = group.group.key
    bullets = [ScoredBullet(summary.system, *key, b.rank, b.phrase, b.supporters) for b in summary.bullets]
    results = _against_annotators(group, summary.system, bullets, has_counts=True)
    results.append(("coverage", summary.system, [{"coverage": summary.covered / summary.group.students}]))
    yield from bullets
    yield from _scores(results, key, fold)


def score_outside(table: Sequence[ScoredBullet], groups: Sequence[AnnotatedGroup]) -> Iterator[Score]:
    """A group that the table lacks scores 0."""
    by_group: dict[tuple[str, ...], list[ScoredBullet]] = {group.group.key: [] for group in groups}
    for bullet in table:
        by_group[bullet.course, bullet.lecture, bullet.prompt].append(bullet)
    has_counts = any(bullet.supporters is not None for bullet in table)
    for group in groups:
        results = _against_annotators(group, table[0].system, by_group[group.group.key], has_counts)
        yield from _scores(results, group.group.key, None)


def _scores(results: Sequence[Result], key: GroupKey, fold: int | None) -> Iterator[Score]:
    for experiment, system, by_annotator in results:
        for measure in by_annotator[0] if by_annotator else ():
            yield Score(experiment, system, measure, *key, fold, fmean(row[measure] for row in by_annotator))


def _extraction(group: Prepared, model: Model) -> Iterator[Result]:
    """Against the pooled highlights. One in an answer that was set aside counts as missed."""
    everyone = Answers.of(group.annotated.group)
    gold = _places(everyone, pooled_spans(everyone, group.annotated.annotations))
    found = {"noun phrases": noun_phrases(group.answers)} | {
        name: tagged_phrases(model.parts[part], group.answers, TAGGER_FEATURES[part])
        for part, name in _TAGGER_NAMES.items()
        if part in model.parts
    }
    for name, phrases in found.items() if gold else ():
        yield "extraction", name, [Prf.of(_places(group.answers, phrases.spans), gold).values()]


def _places(answers: Answers, spans: Iterable[Span]) -> Counter[tuple[str, range]]:
    return Counter((answers.responses[span.answer].student, span.tokens) for span in spans)


def _similarity_and_clustering(group: Prepared, model: Model, systems: Sequence[str]) -> Iterator[Result]:
    """Both on the annotators' own phrases, which all have a colour."""
    samples, parts = group.coloured, model.parts
    tables = {}
    if "lsa" in parts:
        tables["LSA"] = [parts["lsa"].similarity(s.phrases) for s in samples]
    if "svm" in parts:
        tables["SVM"] = [parts["svm"].similarity(parts["lsa"], s.phrases, s.fixed) for s in samples]
    if "SVM" in tables:
        both = zip(samples, tables["LSA"], tables["SVM"], strict=True)
        scores = [np.stack([lsa[s.pairs], svm[s.pairs]]) for s, lsa, svm in both]
        yield "correlation", "SVM", [{"r": np.corrcoef(own)[0, 1]} for own in scores if np.ptp(own, 1).all()]
    stages = {(RECIPES[s].similarity, RECIPES[s].clustering) for s in systems if s in RECIPES}
    for name, similarities in tables.items():
        pairs = [
            (table[s.pairs] >= ALIKE, s.same_colour) for s, table in zip(samples, similarities, strict=True)
        ]
        counts = [Prf(*(int(f.sum()) for f in (alike & same, alike, same))) for alike, same in pairs]
        yield "similarity", name, [count.values() for count in counts if count.theirs]
        for clustering, cluster in _CLUSTERINGS.items():
            if (name, clustering) in stages:
                found = zip(map(cluster, similarities), samples, strict=True)
                rows = [{"purity": purity(c, s.colours), "clusters": len(c)} for c, s in found]
                yield "clustering", f"{name} + {clustering}", rows


def _summaries(group: Prepared, model: Model, systems: Sequence[str]) -> Iterator[Summary]:
    """Systems that start with the same stages share their work."""
    compared: dict[tuple[str, ...], Compared] = {}
    for name in systems:
        if name in RECIPES:
            system, stages = compose(name, model), RECIPES[name][:2]
            if stages not in compared:
                compared[stages] = system.score(system.find_phrases(group.answers))
            yield system.represent(system.cluster(compared[stages]))
        else:
            yield model.parts[name].summarize(group.annotated.group)


def _against_annotators(
    group: AnnotatedGroup, system: str, bullets: Sequence[ScoredBullet], has_counts: bool
) -> list[Result]:
    """Only topics are compared, so an annotation without one gives no figure."""
    bullets = [b for b in bullets if b.rank <= _MOST_BULLETS and not is_all_clear(b.phrase)]
    texts = {response.student: response.text for response in group.group.responses}
    rouges, colours = [], []
    for topics in (annotation.topics for annotation in group.annotations if annotation.topics):
        ours, theirs = [bullet.phrase for bullet in bullets], [topic.phrase for topic in topics]
        rouges.append(
            {m: v for kind in ROUGES for m, v in rouge(kind, ours, theirs).values(f"{kind} ").items()}
        )
        if has_counts and any(topic.highlights for topic in topics):
            colours.append(
                colour_matching([(b.phrase, b.supporters or 0) for b in bullets], topics, texts).values()
            )
    return [("rouge", system, rouges), ("colour", system, colours)]
