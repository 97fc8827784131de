"""What a term is like, whoever wrote it."""

import numpy as np

from muddypoint.arrays import Floats, mean_by
from muddypoint.summarizer.phrases.content import Content
from muddypoint.text.languages import dictionary
from muddypoint.text.words import VAGUE_WORDS


def term_features(content: Content, probe: Floats) -> dict[str, Floats]:
    """`probe` points towards the vectors of words that end up in labels. It works for unseen words too."""
    english = dictionary("en")
    facts = {
        "probe": content.word_vectors @ probe,
        "everyday": np.log1p([english.get(word, 0) / 50 for word in content.words]),
        "vague": np.array([word in VAGUE_WORDS for word in content.words]),
    }
    return {name: mean_by(content.term, values, len(content.stems)) for name, values in facts.items()}
