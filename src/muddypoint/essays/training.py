"""From a source and essays to components and a scorer."""

import importlib.util
from collections.abc import Callable, Sequence
from functools import cached_property

from muddypoint.errors import MuddypointError
from muddypoint.essays.agreement import Scale, stratified
from muddypoint.essays.coattention import CoAttention
from muddypoint.essays.components import Components
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.feedback.guide import Guide, make_guide
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.finders.attention import AttentionFinder
from muddypoint.essays.finders.choosing import Finder, Found, tuned, untuned
from muddypoint.essays.finders.lda import LdaFinder
from muddypoint.essays.finders.positionrank import PositionRankFinder
from muddypoint.essays.forest import Forest
from muddypoint.essays.lexicon import Lexicon, WordVectors, build_lexicon
from muddypoint.essays.matching import Windows
from muddypoint.essays.material import Material, Scored
from muddypoint.essays.reading import Essay
from muddypoint.essays.ridge import Ridge
from muddypoint.essays.score_checks import scored, why_not_scored
from muddypoint.essays.scorer import KINDS, Scorer, ignore_source

FEWEST_FOR_LDA = 10
DEV_SHARE = 1 / 3

Announce = Callable[[str], None]


def check_extra() -> None:
    if not importlib.util.find_spec("jax"):
        raise MuddypointError(
            "the co-attention scorer needs the essays extra: run pip install 'muddypoint[essays]', or "
            "pip install '.[essays]' in a clone. Without it, give --method lda, --method positionrank or "
            "--topics, and for `train` also --scorer rubric."
        )


class Trainer:
    """Fits each part at most once, on two thirds of the essays. The other third makes the choices."""

    def __init__(
        self,
        index: SourceIndex,
        essays: Scored,
        vectors: WordVectors,
        manual: Components | None = None,
        seed: int = 0,
        announce: Announce = lambda _: None,
    ) -> None:
        source, self._index = index.source, index
        train, dev = map(essays.take, stratified(essays.scores, DEV_SHARE, seed))
        lexicon = build_lexicon(source, train.documents, manual.words() if manual else (), vectors)
        self.material = Material(source, train, dev, lexicon, vectors)
        self._all, self._seed, self._announce = essays, seed, announce
        self._found = {"manual": Found(manual, {})} if manual else {}

    @cached_property
    def network(self) -> CoAttention:
        check_extra()
        from muddypoint.essays.learning import train_network

        self._announce("Training the co-attention scorer")
        return train_network(self.material, self._seed)

    def found(self, method: str) -> Found:
        if method not in self._found:
            m = self.material
            finder: Finder = (
                AttentionFinder(m, self.network)
                if method == "attn"
                else _unsupervised(method, m.source, m.train.documents, m.lexicon, m.vectors, self._seed)
            )
            self._announce(f"Choosing the {method} components")
            self._found[method] = tuned(finder, m, self._seed)
        return self._found[method]

    def scorer(self, kind: str, method: str) -> Scorer:
        """Fitted to the training essays, and scaled on dev."""
        m, weights = self.material, KINDS[kind]
        off_topic = m.train.scores[ignore_source(m.train.documents, m.lexicon)]
        unscaled = Scorer(
            source_text=m.source.text,
            prompt=self._index.prompt,
            lexicon=m.lexicon,
            components=self.found(method).components,
            weights=weights,
            network=self.network if "coattention" in weights else None,
            scale=Scale(levels=tuple(m.levels), slope=1, intercept=0),
            ceiling=off_topic.mean() if len(off_topic) else m.levels[0],
        )
        scorer = self._fitted(unscaled, m.train)
        return scorer.replacing(scale=Scale.fit(scorer.estimate(m.dev.documents), m.dev.scores, m.levels))

    def refitted(self, scorer: Scorer) -> Scorer:
        """Once settings are chosen, refit the forest and the ridge on the dev essays too."""
        return self._fitted(scorer, self._all)

    def guide(self, method: str) -> Guide:
        components = self.found(method).components
        own = components.topics if method == "manual" else ()
        attention = (self.network, self.material.lexicon) if method == "attn" else None
        return make_guide(self._index, components, own, self._all.documents, self._all.scores, attention)

    def _fitted(self, scorer: Scorer, essays: Scored) -> Scorer:
        if "rubric" in scorer.weights:
            table = Windows(essays.documents, scorer.lexicon).features(scorer.components).table()
            scorer = scorer.replacing(forest=Forest.fit(table, essays.scores, self._seed))
        if "ridge" in scorer.weights:
            ridge = Ridge.fit(essays.documents, essays.scores, scorer.source, scorer.lexicon)
            scorer = scorer.replacing(ridge=ridge)
        return scorer


def find_components(
    index: SourceIndex,
    essays: Sequence[Essay],
    method: str,
    vectors: WordVectors,
    manual: Components | None = None,
    seed: int = 0,
    announce: Announce = lambda _: None,
) -> tuple[Components, Lexicon, Guide]:
    """Settings are chosen on dev if there are enough scores, and are the defaults otherwise."""
    if method == "attn" or (not manual and not why_not_scored(essays)):
        trainer = Trainer(index, scored(essays), vectors, None, seed, announce)
        return trainer.found(method).components, trainer.material.lexicon, trainer.guide(method)
    if method == "lda" and len(essays) < FEWEST_FOR_LDA:
        raise MuddypointError(
            f"too few essays: lda needs at least {FEWEST_FOR_LDA}, and there are {len(essays)}. "
            "--method positionrank needs only the source."
        )
    documents = [parse(text) for text in sorted(essay.text for essay in essays)]
    lexicon = build_lexicon(index.source, documents, manual.words() if manual else (), vectors)
    components = manual or untuned(_unsupervised(method, index.source, documents, lexicon, vectors, seed))[0]
    return components, lexicon, make_guide(index, components, manual.topics if manual else (), documents)


def _unsupervised(
    method: str,
    source: Document,
    essays: Sequence[Document],
    lexicon: Lexicon,
    vectors: WordVectors,
    seed: int,
) -> Finder:
    if method == "lda":
        return LdaFinder(source, essays, lexicon, seed)
    return PositionRankFinder(source, lexicon, vectors)
