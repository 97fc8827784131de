"""The paper's learned similarity: an SVM over seven metrics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pydantic

from muddypoint.arrays import Floats, sigmoid
from muddypoint.research.paper.phrases import Phrases, Words
from muddypoint.research.paper.similarity.lin import lin
from muddypoint.research.paper.similarity.lsa import Lsa
from muddypoint.research.paper.similarity.overlap import bleu, cosine, lexical_overlap, simsum
from muddypoint.research.paper.similarity.wordnet import Taxonomy, load_wordnet
from muddypoint.summarizer.encoding.encoder import Encoder, load_encoder
from muddypoint.summarizer.model.parts import Part

METRICS = ("lexical_overlap", "cosine", "lin", "bleu", "simsum", "embedding", "lsa")
# Two phrases are alike from this similarity up.
ALIKE = 0.5

# Per metric, a table of wordings x wordings.
Tables = dict[str, Floats]


@dataclass(frozen=True, slots=True)
class FixedMetrics:
    """The six metrics that no training changes."""

    wordnet: Sequence[Taxonomy]
    encoder: Encoder

    @classmethod
    def load(cls, encoder: str | None) -> Self:
        return cls(load_wordnet(), load_encoder(encoder))

    def measure(self, wordings: Sequence[Words]) -> Tables:
        encoding = self.encoder.start(wordings)
        return {
            "lexical_overlap": lexical_overlap(wordings),
            "cosine": cosine(wordings),
            "lin": lin(self.wordnet, wordings),
            "bleu": bleu(wordings),
            "simsum": simsum(wordings),
            "embedding": encoding.vectors.texts @ encoding.vectors.texts.T,
        }


class Svm(Part, frozen=True):
    """A linear SVM. The weights are scaled so that the sigmoid of the margin reads as a probability."""

    weights: dict[str, pydantic.FiniteFloat]
    bias: pydantic.FiniteFloat

    @pydantic.model_validator(mode="after")
    def _check_metrics(self) -> Self:
        if set(self.weights) != set(METRICS):
            raise ValueError(f"needs a weight for each of {', '.join(METRICS)}")
        return self

    def similarity(self, lsa: Lsa, phrases: Phrases, fixed: Tables) -> Floats:
        tables = with_lsa(fixed, lsa, phrases)
        first, *others = (self.weights[name] * tables[name] for name in METRICS)
        return phrases.spread(sigmoid(sum(others, first) + self.bias))


def with_lsa(fixed: Tables, lsa: Lsa, phrases: Phrases) -> Tables:
    return fixed | {"lsa": lsa.compare(phrases.wordings)}
