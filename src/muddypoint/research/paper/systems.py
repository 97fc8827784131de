"""The five systems of Luo, Liu and Litman (2016). From `phrasesum` on, each swaps one stage of the last."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

from muddypoint.arrays import Floats
from muddypoint.errors import MuddypointError
from muddypoint.research.paper.clusters import central_phrases, medoid_clusters, oslom_clusters
from muddypoint.research.paper.composed import ComposedSystem
from muddypoint.research.paper.phrases import Phrases, noun_phrases, tagged_phrases
from muddypoint.research.paper.similarity.ensemble import FixedMetrics, Svm
from muddypoint.research.paper.similarity.lsa import Lsa
from muddypoint.research.paper.similarity.overlap import tfidf_similarity
from muddypoint.research.paper.similarity.wordnet import find_wordnet
from muddypoint.settings import Settings
from muddypoint.summarizer.default import load as load_default
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.model.parts import Part
from muddypoint.summarizer.phrases.crf import Tagger
from muddypoint.summarizer.screening import screen


class Recipe(NamedTuple):
    """The names of three stages, and of the model's parts that they need."""

    extraction: str
    similarity: str
    clustering: str
    parts: tuple[str, ...]


RECIPES = {
    "lexrank": Recipe("noun phrases", "tf-idf", "none", ()),
    "phrasesum": Recipe("noun phrases", "LSA", "K-medoids", ("lsa",)),
    "sequencesum": Recipe("CRF", "LSA", "K-medoids", ("tagger", "lsa")),
    "simsum": Recipe("CRF", "SVM", "K-medoids", ("tagger", "lsa", "svm")),
    "cdsum": Recipe("CRF", "SVM", "OSLOM", ("tagger", "lsa", "svm")),
}
_PART_KINDS: dict[str, type[Part]] = {"tagger": Tagger, "lsa": Lsa, "svm": Svm}


@dataclass(frozen=True, slots=True)
class Model:
    """Learned parts by name, from a model folder or from one fold of a cross-validation."""

    parts: dict[str, Any]
    id: str
    encoder: str | None
    folder: str | None = None

    @classmethod
    def read(cls, folder: ModelFolder, names: Iterable[str], encoder: str | None) -> Self:
        names = sorted(names)
        if {"tagger", "lsa"}.intersection(names) and not folder.has("tagger"):
            raise MuddypointError(
                f"the model {folder.path} cannot run the paper's systems: "
                "train it on a corpus with annotations.jsonl"
            )
        if "svm" in names:
            find_wordnet()
            if not folder.has("svm"):
                raise MuddypointError(
                    f"the model {folder.path} was trained without WordNet, so it cannot run simsum or cdsum; "
                    "train it again"
                )
        parts: dict[str, Any] = {
            name: folder.read(name, _PART_KINDS[name]) for name in names if name != "default"
        }
        if "default" in names:
            parts["default"] = load_default(Settings(encoder=encoder), folder)
        return cls(parts, folder.fingerprint(), encoder, str(folder.path))


def compose(name: str, model: Model, bullets: int = 5) -> ComposedSystem:
    recipe, parts = RECIPES[name], model.parts
    extractions: dict[str, Callable] = {
        "noun phrases": noun_phrases,
        "CRF": lambda answers: tagged_phrases(parts["tagger"], answers),
    }
    similarities: dict[str, Callable] = {
        "tf-idf": tfidf_similarity,
        "LSA": lambda phrases: parts["lsa"].similarity(phrases),
        "SVM": partial(_learned_similarity, model),
    }
    clusterings: dict[str, Callable] = {
        "none": partial(central_phrases, bullets),
        "K-medoids": medoid_clusters,
        "OSLOM": oslom_clusters,
    }
    stages = extractions[recipe.extraction], similarities[recipe.similarity], clusterings[recipe.clustering]
    screening = partial(screen, settings=Settings(model=model.folder, encoder=model.encoder))
    return ComposedSystem(name, screening, *stages, model.id, bullets)


def _learned_similarity(model: Model, phrases: Phrases) -> Floats:
    fixed = FixedMetrics.load(model.encoder).measure(phrases.wordings)
    return model.parts["svm"].similarity(model.parts["lsa"], phrases, fixed)


def load(settings: Settings, model: ModelFolder) -> ComposedSystem:
    parts = RECIPES[settings.system].parts
    learned = Model.read(model, parts, settings.encoder)
    if "svm" in parts:
        FixedMetrics.load(settings.encoder)  # A missing encoder must stop a run before it starts.
    return compose(settings.system, learned, settings.bullets)
