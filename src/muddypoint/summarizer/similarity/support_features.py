"""Lexical and embedding features of each pair of a shortlisted phrase and an answer."""

import numpy as np

from muddypoint.arrays import Floats, max_by, mean_by, sum_by, unit
from muddypoint.summarizer.phrases.shortlist import Shortlist

_PHRASE_FACTS = (
    "quality",
    "share",
    "students",
    "words",
    "central_mean",
    "vague_last",
    "everyday_min",
    "class_size",
)


def support_features(shortlist: Shortlist) -> dict[str, Floats]:
    """Columns that broadcast to phrases x answers."""
    content, quality = shortlist.content, shortlist.facts["quality"][:, None]
    contains = shortlist.contains
    lexical = _lexical(shortlist, contains)
    semantic = _semantic(shortlist, contains)
    strength = semantic["cosine"] + lexical["overlap"]
    # Each answer's best other issue: a good phrase that shares no word with this one.
    held = contains * quality
    rivals = np.stack(
        [held[apart].max(axis=0, initial=0) for apart in shortlist.members @ shortlist.members.T == 0]
    )
    return {
        **lexical,
        **semantic,
        **{f"phrase_{name}": shortlist.facts[name][:, None] for name in _PHRASE_FACTS},
        "contains": contains,
        "rival": rivals,
        "rival_lead": rivals - quality,
        "margin": strength - strength.max(axis=0),
        "weighted_margin": strength * quality - (strength * quality).max(axis=0),
        "answer_length": np.log1p(np.bincount(content.answer, minlength=contains.shape[1])),
        "answer_central": content.answer_vectors @ unit(content.answer_vectors.sum(axis=0)),
    }


def _lexical(shortlist: Shortlist, contains: Floats) -> dict[str, Floats]:
    content, weights = shortlist.content, shortlist.term_weights
    members, terms = shortlist.members, shortlist.terms
    answers = contains.shape[1]
    shared = np.flatnonzero(np.isin(content.term, terms))
    cells = np.searchsorted(terms, content.term[shared]), content.answer[shared]
    present, highlighted, early = np.zeros((3, len(terms), answers), np.float32)
    present[cells] = 1
    np.maximum.at(highlighted, cells, shortlist.highlighted[shared])
    np.maximum.at(early, cells, 1 / (1 + shared - np.searchsorted(content.answer, content.answer[shared])))
    users = content.term_students[terms]
    specific = members * weights[terms] * np.log(1 + content.answers.students / users)
    matched = members @ present
    keys = shortlist.candidates.keys
    return {
        "overlap": specific @ present / specific.sum(axis=1, keepdims=True),
        "has_all": matched == members.sum(axis=1, keepdims=True),
        "has_any": matched > 0,
        "has_first": present[np.searchsorted(terms, [key[0] for key in keys])],
        "has_last": present[np.searchsorted(terms, [key[-1] for key in keys])],
        "explains": (members * weights[terms])
        @ present
        / (sum_by(content.answer, weights[content.term], answers) + 1e-6),
        "highlighted": members @ highlighted / np.maximum(matched, 1),
        "early": members @ early / np.maximum(matched, 1),
    }


def _semantic(shortlist: Shortlist, contains: Floats) -> dict[str, Floats]:
    content, phrases = shortlist.content, shortlist.vectors
    vectors, count = content.answer_vectors, len(content.answer_vectors)
    cosine = phrases @ vectors.T
    by_word = content.word_vectors @ phrases.T
    others = np.maximum(contains.sum(axis=1, keepdims=True) - contains, 1)
    # Closeness to the classmates who wrote the phrase, the answer itself left out.
    peers = (contains @ vectors @ vectors.T - contains) / others
    centred = unit(vectors - vectors.sum(axis=0) / (count + 1))
    closest = max_by(content.answer, by_word, count).T
    return {
        "cosine": cosine,
        "cosine_above_mean": cosine - cosine.mean(axis=1, keepdims=True),
        "cosine_margin": cosine - cosine.max(axis=0),
        "closest_word": closest,
        "closest_margin": closest - closest.max(axis=0),
        "mean_word": mean_by(content.answer, by_word, count).T,
        "peers": peers,
        "peers_centred": (contains @ centred @ centred.T - contains) / others,
        "peers_margin": peers - peers.max(axis=0),
    }
