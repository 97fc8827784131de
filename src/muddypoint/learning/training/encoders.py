"""Training the default summarizer for each encoder that a corpus's languages need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.folders import Corpora
from muddypoint.learning.corpus.references import ConcernExample
from muddypoint.learning.training.examples import Example
from muddypoint.learning.training.lessons import Lesson
from muddypoint.learning.training.training import train_networks, untaught
from muddypoint.summarizer.encoding.adapter import write_adapter
from muddypoint.summarizer.encoding.encoder import load_encoder, load_transformer
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER, RELEASES, Release
from muddypoint.summarizer.learned import Learned, release_for
from muddypoint.summarizer.model.folder import ModelFolder

# The multilingual encoder carries what it learns in English over to other languages, but is slower.
_ENGLISH_FOR_OTHERS = 10
# A few stray groups in another language would make worse networks for it than the shipped ones.
_FEWEST_GROUPS = 20
_RANK = 32


@dataclass(frozen=True, slots=True)
class Training:
    """The model holds no word or word sequence that occurs in fewer than `min_courses` courses.

    With `tune_into`, the encoders are tuned too, and their adapters are written to that folder.
    """

    seed: int = 0
    min_courses: int = 3
    encoder: str | None = None
    tune_into: Path | None = None
    announce: Callable[[str], object] = lambda step: None
    warn: Callable[[str], object] = lambda message: None


def train_default(corpora: Corpora, training: Training) -> list[Learned]:
    lessons = [Lesson.of(group, reference) for group, reference in corpora.referenced]
    learned = []
    for release in RELEASES:
        own = [lesson for lesson in lessons if release_for(lesson.words.language) is release]
        if own and len(own) >= min(_FEWEST_GROUPS, len(lessons) / 2):
            concerns = [one for one in corpora.concerns if release_for(one.language) is release]
            if release is not ENGLISH_ENCODER:
                english = [
                    lesson for lesson in lessons if release_for(lesson.words.language) is ENGLISH_ENCODER
                ]
                own, concerns = own + english[::_ENGLISH_FOR_OTHERS], corpora.concerns
            learned.append(train_for(release, own, concerns, training))
    return learned


def train_for(
    release: Release, lessons: Sequence[Lesson], concerns: Sequence[ConcernExample], training: Training
) -> Learned:
    missing = untaught(lessons, concerns)
    if training.tune_into:
        if missing:
            raise MuddypointError(
                f"a tuned encoder needs every network trained anew, and the corpus has no examples of "
                f"{', '.join(missing)}; add the project's training_data folder as a second corpus"
            )
        adapter, shipped = _tune(release, lessons, concerns, training, training.tune_into), None
    else:
        given = Learned.read(ModelFolder.open(None), release)
        adapter, shipped = given.adapter, given.networks
    if missing:
        training.warn(
            f"The corpus has no examples of {', '.join(missing)}: those come from the shipped model."
        )
    training.announce(f"Encoding the answers with the {release.name} encoder")
    encoder = load_encoder(training.encoder, release, adapter)
    examples = [Example.of(lesson, encoder) for lesson in lessons]
    networks = train_networks(
        examples, concerns, encoder, shipped, training.seed, training.min_courses, training.announce
    )
    return Learned(release, adapter, networks)


def _tune(
    release: Release,
    lessons: Sequence[Lesson],
    concerns: Sequence[ConcernExample],
    training: Training,
    folder: Path,
) -> Path:
    try:
        from muddypoint.learning.adapting.fitting import fit_adapter
    except ModuleNotFoundError as error:
        raise MuddypointError('tuning the encoder needs JAX: pip install ".[tuning]"') from error
    transformer = load_transformer(training.encoder, release)
    rank = _RANK if release is ENGLISH_ENCODER else _RANK // 2  # The other has twice the layers.
    factors = fit_adapter(
        lessons, concerns, transformer, rank=rank, passes=2, seed=training.seed, announce=training.announce
    )
    write_adapter(path := folder / f"{release.name}.safetensors", factors)
    return path
