"""From a corpus folder to a model folder."""

from collections.abc import Callable
from pathlib import Path

from threadpoolctl import threadpool_limits

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.research.paper.similarity.wordnet import load_wordnet
from muddypoint.research.paper.training.parts import Prepared, train_parts
from muddypoint.summarizer.model.folder import Manifest, check_destination, write_model


def train(
    corpus: str | Path,
    out: str | Path,
    *,
    seed: int = 0,
    min_courses: int = 3,
    encoder: str | None = None,
    announce: Callable[[str], object] = lambda step: None,
    warn: Callable[[str], object] = lambda message: None,
) -> Manifest:
    """The model holds no word or word sequence that occurs in fewer than `min_courses` courses.

    Without WordNet it has no SVM, and `warn` is told so.
    """
    check_destination(Path(out))
    groups = read_corpus(corpus)
    names = {"tagger", "default", "lsa"}
    try:
        load_wordnet()
        names.add("svm")
    except MuddypointError as error:
        warn(f"Leaving out the similarity SVM; the other systems will work. {error}. Then train again.")
    # One thread is faster on matrices this small, and gives the same sums on any number of cores.
    with threadpool_limits(1):
        announce("Encoding the answers")
        prepared = [Prepared.of(group, names, encoder) for group in groups]
        parts = train_parts(prepared, names, seed, min_courses, announce)
    manifest = Manifest(
        seed=seed,
        min_courses=min_courses,
        courses=len({group.group.key.course for group in groups}),
        groups=len(groups),
        responses=sum(len(group.group.responses) for group in groups),
    )
    write_model(Path(out), manifest, parts)
    if "svm" not in parts:
        # An earlier model's SVM does not fit the new LSA.
        (Path(out) / "svm.json").unlink(missing_ok=True)
    return manifest
