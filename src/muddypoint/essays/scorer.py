"""The scorer that `essays train` gives, and its file."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import pydantic

from muddypoint.arrays import Flags, Floats
from muddypoint.errors import MuddypointError
from muddypoint.essays.agreement import Scale
from muddypoint.essays.coattention import CoAttention
from muddypoint.essays.components import Components
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.forest import Forest
from muddypoint.essays.lexicon import Lexicon
from muddypoint.essays.matching import Features, Windows
from muddypoint.essays.ridge import Ridge
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.model.parts import Part

FORMAT = 1
MODEL_FILE = "essays.json"
FEWEST_TERMS = 3
# Each kind of scorer is a weighted mean of these estimators.
KINDS = {
    "blend": {"ridge": 0.5, "coattention": 0.25, "rubric": 0.25},
    "rubric": {"rubric": 1.0},
    "coattention": {"coattention": 1.0},
}


class _Version(pydantic.BaseModel):
    muddypoint_essays: int


class Scorer(Part, frozen=True):
    """`components` give every scorer its evidence, whether or not a forest scores with them.

    `ceiling` is the highest estimate for an essay that ignores the source.
    """

    muddypoint_essays: int = FORMAT
    source_text: str
    lexicon: Lexicon
    components: Components
    weights: dict[str, float] = pydantic.Field(min_length=1)
    network: CoAttention | None = None
    forest: Forest | None = None
    ridge: Ridge | None = None
    scale: Scale
    ceiling: float

    @cached_property
    def source(self) -> Document:
        return parse(self.source_text)

    def features(self, essays: Sequence[Document]) -> Features:
        return Windows(essays, self.lexicon).features(self.components)

    def estimate(self, essays: Sequence[Document], features: Features | None = None) -> Floats:
        """Before the scale is applied."""
        estimates = {}
        if self.network:
            estimates["coattention"] = self.network.estimate(essays, self.lexicon)
        if self.forest:
            estimates["rubric"] = self.forest.estimate((features or self.features(essays)).table())
        if self.ridge:
            estimates["ridge"] = self.ridge.estimate(essays, self.source, self.lexicon)
        mean = np.sum([weight * estimates[name] for name, weight in self.weights.items()], axis=0)
        # Every estimator rewards length, and none has seen a long essay about something else.
        return np.where(ignore_source(essays, self.lexicon), np.minimum(mean, self.ceiling), mean)

    def scores(self, essays: Sequence[Document]) -> Floats:
        return self.scale.scores(self.estimate(essays))

    def replacing(self, **parts: object) -> Self:
        return self.model_copy(update=parts)


def ignore_source(essays: Sequence[Document], lexicon: Lexicon) -> Flags:
    return np.array([len(set(map(lexicon.term, essay.words)) - {None}) < FEWEST_TERMS for essay in essays])


def load_scorer(folder: str) -> Scorer:
    """Read once a process, and again if the file changes."""
    file = Path(folder) / MODEL_FILE
    if not file.is_file():
        raise MuddypointError(
            f"{folder} is not an essay model: it has no {MODEL_FILE}; make one with `muddypoint essays train`"
        )
    return _load(file.resolve(), file.stat().st_mtime_ns, file.stat().st_size)


@lru_cache(maxsize=2)
def _load(file: Path, *_stamp: int) -> Scorer:
    folder = ModelFolder(file.parent)
    if (version := folder.read(file.stem, _Version).muddypoint_essays) > FORMAT:
        raise MuddypointError(
            f"{file} has format {version}, and this muddypoint reads up to {FORMAT}; upgrade muddypoint"
        )
    scorer = folder.read(file.stem, Scorer)
    try:
        scorer.scores([parse(scorer.source_text[:500])])
    except (ValueError, LookupError) as error:
        raise MuddypointError(f"{file} is damaged (its parts do not fit); train the model again") from error
    return scorer
