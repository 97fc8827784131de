"""From corpus folders to a model folder, for the default summarizer and the paper's systems alike."""

from collections.abc import Sequence
from pathlib import Path

import pydantic
from threadpoolctl import threadpool_limits

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.folders import Corpora
from muddypoint.learning.training.encoders import Training, train_default
from muddypoint.research.paper.similarity.wordnet import load_wordnet
from muddypoint.research.paper.training.parts import Prepared, train_parts
from muddypoint.summarizer.model.folder import Manifest, check_destination, write_model


def train(folders: Sequence[str | Path], out: str | Path, training: Training) -> Manifest:
    check_destination(Path(out))
    corpora = Corpora.read(folders)
    # One thread is faster on matrices this small, and gives the same sums on any number of cores.
    with threadpool_limits(1):
        learned = train_default(corpora, training)
        parts = {one.release.name: one.networks for one in learned} | _paper_parts(corpora, training)
        manifest = Manifest(
            seed=training.seed,
            min_courses=training.min_courses,
            courses=len({group.key.course for group, _ in corpora.referenced}),
            groups=len(corpora.referenced),
            responses=sum(len(group.responses) for group, _ in corpora.referenced),
        )
        write_model(Path(out), manifest, parts, {one.release.name: one.adapter for one in learned})
    return manifest


def _paper_parts(corpora: Corpora, training: Training) -> dict[str, pydantic.BaseModel]:
    if not corpora.annotated:
        training.warn("The paper's systems learn from annotations.jsonl, so this model cannot run them.")
        return {}
    names = {"tagger", "lsa"}
    try:
        load_wordnet()
        names.add("svm")
    except MuddypointError as error:
        training.warn(
            f"Leaving out the similarity SVM; the other systems will work. {error}. Then train again."
        )
    training.announce("Training the paper's systems")
    prepared = [Prepared.of(group, names, training.encoder) for group in corpora.annotated]
    return dict(train_parts(prepared, names, training.seed, training.min_courses))
