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
from muddypoint.essays.components import Components, Line
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.feedback.copies import find_copy
from muddypoint.essays.feedback.guide import Guide, make_guide
from muddypoint.essays.feedback.marking import Marker
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.forest import Forest
from muddypoint.essays.lexicon import Lexicon
from muddypoint.essays.matching import Features, Windows
from muddypoint.essays.ridge import Ridge
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.model.parts import Part

FORMAT = 2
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
    """`ceiling` is the highest estimate for an essay that ignores the source. Format 1 has no `guide`."""

    muddypoint_essays: int = FORMAT
    source_text: str
    prompt: str = ""
    lexicon: Lexicon
    components: Components
    weights: dict[str, float] = pydantic.Field(min_length=1)
    network: CoAttention | None = None
    forest: Forest | None = None
    ridge: Ridge | None = None
    scale: Scale
    ceiling: float
    guide: Guide | None = None
    out_of: float | None = None

    @property
    def top_score(self) -> float:
        """The total that the training scores were written out of, or else the highest of them."""
        return self.out_of or self.scale.levels[-1]

    @cached_property
    def source(self) -> Document:
        return parse(self.source_text)

    @cached_property
    def index(self) -> SourceIndex:
        return SourceIndex(self.source, self.prompt)

    def marker(self, own_topics: tuple[Line, ...] | None = None) -> Marker:
        """`own_topics` replace those that the model was trained with. They change no score."""
        guide = self.guide or self._guide_from_components()
        return Marker(
            self.index, guide.model_copy(update={"own_topics": own_topics}) if own_topics else guide
        )

    def _guide_from_components(self) -> Guide:
        # Format 1 does not say whose its topics are, but automatic ones hold only single words of the source.
        topics = self.components.topics
        is_own = not set(self.source.words).issuperset(entry for topic in topics for entry in topic)
        return make_guide(self.index, self.components, topics if is_own else ())

    def features(self, essays: Sequence[Document]) -> Features:
        return Windows(essays, self.lexicon).features(self.components)

    def estimate(self, essays: Sequence[Document], features: Features | None = None) -> Floats:
        """Before the scale is applied. A copy with no word of its own gets the lowest score."""
        is_written = np.array([bool(essay.words) for essay in essays])
        if not is_written.all():
            written = [essay for essay in essays if essay.words]
            partial = np.full(len(essays), -np.inf)
            partial[is_written] = self.estimate(written) if written else ()
            return partial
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
        own = [copy.own if (copy := find_copy(self.index, essay)) else essay for essay in essays]
        return self.scale.scores(self.estimate(own))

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
        scorer.estimate([parse(scorer.source_text[:500])])
    except (ValueError, LookupError) as error:
        raise MuddypointError(f"{file} is damaged (its parts do not fit); train the model again") from error
    return scorer
