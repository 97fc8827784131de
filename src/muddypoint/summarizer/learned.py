"""Everything that the default summarizer has learned for one encoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from muddypoint.summarizer.encoding.encoder import Encoder, load_encoder
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Release
from muddypoint.summarizer.labels.choosing import Labeller
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.model.parts import Part
from muddypoint.summarizer.phrases.marking import Marker
from muddypoint.summarizer.phrases.triage import Detector, Stances
from muddypoint.summarizer.similarity.scoring import Similarity
from muddypoint.text.languages import ENGLISH


class Networks(Part, frozen=True):
    stances: Stances
    marker: Marker
    nothing: Detector
    concern: Detector
    similarity: Similarity
    issues: Network
    labeller: Labeller


@dataclass(frozen=True, slots=True)
class Learned:
    """The networks read the vectors of one encoder with one adapter, so the three stay together."""

    release: Release
    adapter: Path
    networks: Networks

    @classmethod
    def read(cls, model: ModelFolder, release: Release) -> Self:
        """From the shipped model, if this one has nothing for that encoder."""
        folder = model if model.has(release.name) else ModelFolder.open(None)
        return cls(release, folder.adapter(release.name), folder.read(release.name, Networks))

    def encoder(self, folder: str | None) -> Encoder:
        return load_encoder(folder, self.release, self.adapter)


def release_for(language: str) -> Release:
    return ENGLISH_ENCODER if language == ENGLISH else MULTILINGUAL_ENCODER
