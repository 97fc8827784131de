"""Preparing each group once, and training and scoring a fold."""

from collections.abc import Iterator, Sequence

from threadpoolctl import threadpool_limits

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.folders import Corpora
from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.learning.corpus.references import Reference
from muddypoint.learning.training.encoders import Training, train_default
from muddypoint.research.evaluation.experiments import score_group
from muddypoint.research.evaluation.plan import Plan
from muddypoint.research.evaluation.records import Score, ScoredBullet
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.systems import Model
from muddypoint.research.paper.training.parts import Prepared, train_parts
from muddypoint.summarizer.default import DefaultSystem
from muddypoint.summarizer.encoding.files import RELEASES
from muddypoint.summarizer.learned import Learned
from muddypoint.summarizer.model.folder import ModelFolder


def prepare_group(group: AnnotatedGroup, plan: Plan) -> Prepared:
    """BIO files may mark "nothing" as a phrase, so none of their answers is set aside."""
    answers = Answers.of(group.group) if plan.phrases_only else None
    return Prepared.of(group, plan.parts, plan.encoder, answers)


def run_fold(fold: int, groups: Sequence[Prepared], plan: Plan) -> Iterator[Score | ScoredBullet]:
    """Train on the other folds' groups, and score this fold's."""
    groups = sorted(groups, key=lambda group: group.annotated.group.key)
    others = [group for group in groups if plan.folds[group.annotated.group.key] != fold]
    try:
        with threadpool_limits(1):
            parts = train_parts(others, plan.parts, plan.seed, plan.min_courses)
            if "default" in plan.parts:
                parts["default"] = _train_default(others, plan, f"fold {fold}")
    except MuddypointError as error:
        held_out = min(key for key, number in plan.folds.items() if number == fold)
        raise MuddypointError(
            f"without the fold that holds {held_out.course} / {held_out.lecture}, {error}. "
            "Annotate more lectures, or try other --folds"
        ) from error
    model = Model(parts, f"fold {fold}", plan.encoder)
    for group in groups:
        if plan.folds[group.annotated.group.key] == fold:
            yield from score_group(group, model, plan.systems, fold)


def _train_default(groups: Sequence[Prepared], plan: Plan, name: str) -> DefaultSystem:
    """As `train` would. What annotations cannot teach, and the encoder's adapter, are the shipped model's."""
    referenced = [(one.annotated.group, Reference.of(one.annotated.annotations[0])) for one in groups]
    trained = train_default(
        Corpora(referenced=referenced), Training(plan.seed, plan.min_courses, plan.encoder)
    )
    shipped = {release: Learned.read(ModelFolder.open(None), release) for release in RELEASES}
    return DefaultSystem((shipped | {one.release: one for one in trained}).__getitem__, plan.encoder, name)
