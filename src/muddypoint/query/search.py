"""Ask a question of some texts: which documents answer it, how many writers match, and in what words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from natsort import natsort_keygen, ns

from muddypoint.arrays import Floats, Ints
from muddypoint.query.batches import Batch, Name
from muddypoint.query.evidence import UNRELATED, gather
from muddypoint.query.expanding import expand
from muddypoint.query.matching import Matcher
from muddypoint.query.rankings import RANKINGS, Ranking, matches, matches_in_part
from muddypoint.query.summary import Candidate, Sentence, choose_sentences
from muddypoint.text.sentences import sentences

lecture_order = natsort_keygen(alg=ns.IGNORECASE)

_TEXTS_CONSIDERED = 100
# A document where nobody matches in full is listed if it has this share of the best score.
_NEARLY = 0.5


@dataclass(frozen=True, slots=True)
class Hit:
    """Of the document's `size` writers, `matching` match, and `partly` more use a topical word."""

    name: Name
    score: float
    size: int
    matching: int
    partly: int
    sentences: list[Sentence]


class Search:
    """One question's scores, for every text and document."""

    def __init__(self, batches: Iterable[Batch], question: str, ranking: Ranking = RANKINGS["qtc"]) -> None:
        self._ranking = ranking
        self.query = query = ranking.parse(question)
        self.expansions, batches = expand(query, batches) if ranking.lenient else ({}, batches)
        self._matcher = Matcher(query, ranking.lenient, self.expansions)
        self._meaning = _encode([question])[0] if ranking.by_meaning else None
        self.evidence = found = gather(batches, self._matcher, self._meaning)
        self.text_scores = ranking.score_texts(query, found, found.counts, found.lengths, found.cosines)
        self.scores = ranking.score_documents(query, found, self.text_scores).round(5)
        self.text_matches = matches(query, found.counts, found.cosines)
        self._matching = found.writers_of(self.text_matches)
        self._matching_in_part = found.writers_of(matches_in_part(query, found.counts, found.cosines))
        is_near = (self._matching_in_part > 0) & (self.scores >= _NEARLY * self.scores.max())
        self.listed = np.flatnonzero((self._matching > 0) | is_near)

    @property
    def absent(self) -> list[str]:
        """The query's words that no text holds."""
        held = np.count_nonzero(self.evidence.counts, axis=0)
        terms = zip(self.query.terms, held, strict=True)
        return [term.text for term, is_held in terms if len(term.words) == 1 and not is_held]

    def best(self, limit: int | None = None) -> list[int]:
        """The numbers of the listed documents, best first. Ties are in lecture order."""
        listed, scores = self.listed, self.scores
        if limit is not None and len(listed) > limit:
            listed = listed[scores[listed] >= np.sort(scores[listed])[-limit]]
        names = self.evidence.names
        return sorted(listed.tolist(), key=lambda d: (-scores[d], lecture_order(names[d]), names[d]))[:limit]

    def hit(self, document: int, most_sentences: int = 3) -> Hit:
        matching = int(self._matching[document])
        return Hit(
            self.evidence.names[document],
            round(float(self.scores[document]), 5),
            int(self.evidence.sizes[document]),
            matching,
            int(self._matching_in_part[document]) - matching,
            choose_sentences(self._candidates(document), most_sentences, self._matcher),
        )

    def _candidates(self, document: int) -> list[Candidate]:
        """The sentences of the document's best texts: of those that match, if any do."""
        found, query = self.evidence, self.query
        rows = np.flatnonzero(found.documents == document)
        order = np.lexsort((-self.text_scores[rows], ~self.text_matches[rows]))
        pieces = [
            (sentence, row)
            for row in rows[order[:_TEXTS_CONSIDERED]].tolist()
            for sentence in sentences(found.texts[row].as_py())
        ]
        texts = [sentence for sentence, _ in pieces]
        counts = self._count(texts)
        cosines = np.zeros(len(texts)) if self._meaning is None else _encode(texts) @ self._meaning
        # Lengths are left out: they would favour a bare "standard error" over the sentence that says why.
        lengths = np.full(len(texts), round(found.usual_length))
        scores = self._ranking.score_texts(query, found, counts, lengths, cosines)
        from_match = self.text_matches[[row for _, row in pieces]]
        usable = matches_in_part(query, counts, cosines) | (from_match & (cosines > UNRELATED))
        usable &= from_match | ~from_match.any()
        return [
            Candidate(text, found.ids[row].as_py(), float(score))
            for (text, row), score, is_usable in zip(pieces, scores, usable, strict=True)
            if is_usable
        ]

    def _count(self, texts: list[str]) -> Ints:
        rows, held = self._matcher.count(pa.array(texts, pa.string()))
        counts = np.zeros((len(texts), held.shape[1]), held.dtype)
        counts[rows] = held
        return counts


def _encode(texts: list[str]) -> Floats:
    from muddypoint.summarizer.encoding.encoder import load_encoder

    return load_encoder().encode(texts)
