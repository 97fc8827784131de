"""Choose a finder's settings by how well the rubric scorer does with its components on dev."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple, Protocol

from muddypoint.errors import MuddypointError
from muddypoint.essays.agreement import correlation
from muddypoint.essays.components import Components
from muddypoint.essays.forest import Forest
from muddypoint.essays.matching import Windows
from muddypoint.essays.material import Material

_TRIAL_TREES = 40


class Finder(Protocol):
    @property
    def GRID(self) -> Mapping[str, tuple[int, ...]]: ...

    @property
    def __call__(self) -> Callable[..., Components]: ...


class Found(NamedTuple):
    components: Components
    settings: dict[str, int]


def untuned(finder: Finder) -> Found:
    return _found(finder, {name: values[0] for name, values in finder.GRID.items()})


def tuned(finder: Finder, material: Material, seed: int) -> Found:
    """Try each setting's values in turn, and keep the one whose forest follows the dev scores best."""
    train, dev = (Windows(part.documents, material.lexicon) for part in (material.train, material.dev))

    @cache
    def dev_correlation(*values: int) -> float:
        components = finder(**dict(zip(finder.GRID, values, strict=True)))
        if not components.topics and not components.categories:
            return -2
        forest = Forest.fit(train.features(components).table(), material.train.scores, seed, _TRIAL_TREES)
        # This equals the QWK of the stretched estimates before rounding, and is less noisy than after it.
        return float(correlation(forest.estimate(dev.features(components).table()), material.dev.scores))

    settings = {name: values[0] for name, values in finder.GRID.items()}
    for name, values in finder.GRID.items():
        settings = max(
            (settings | {name: value} for value in values), key=lambda s: dev_correlation(*s.values())
        )
    return _found(finder, settings)


def _found(finder: Finder, settings: dict[str, int]) -> Found:
    components = finder(**settings)
    if not components.topics and not components.categories:
        raise MuddypointError(
            "no topics were found; check that the essays are about this source, or list some with --topics"
        )
    return Found(components, settings)
