"""Rules against labels that a teacher would laugh at, however well they score."""

import numpy as np

from muddypoint.arrays import Flags, max_by, mean_by
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.summarizer.phrases.label_features import Table

_SEVERAL = 3


def well_formed(content: Content, candidates: Candidates, features: Table) -> Flags:
    def always(name: str) -> Flags:
        return features[name] == 1

    def in_every_use(flags: Flags) -> Flags:
        return mean_by(candidates.candidate, flags, len(candidates)) == 1

    typos = np.concatenate([[0], np.cumsum(content.misspelt)])
    is_past = np.array([word.endswith("ed") for word in content.words])
    is_letter = np.array([len(word) == 1 and word.isalpha() for word in content.words])
    is_one_verb = always("one_word") & (features["last_verb"] + features["last_gerund"] == 1)
    faults = {
        "porblem scope": in_every_use(typos[candidates.last + 1] > typos[candidates.first]),
        "magnetic": always("last_modifier") & always("cut_after"),
        "t distribution and the z": always("cut_after") & in_every_use(is_letter[candidates.last]),
        "algorithm ended": always("last_modifier")
        & ~always("one_word")
        & in_every_use(is_past[candidates.last]),
        "first search": always("vague_first") & always("cut_before"),
        "hat question": in_every_use(_never_starts(content)[candidates.first]),
        "choosing": is_one_verb & (always("cut_after") | always("before_article")),
        "office to take": always("ends_on_infinitive"),
    }
    return np.asarray(~np.any(list(faults.values()), axis=0))


def _never_starts(content: Content) -> Flags:
    """Words that several students use, and always straight after the same word."""
    joined = np.array([gap == () for gap in content.gaps])
    before = np.roll(np.where(joined, content.term, -1), 1)
    count = len(content.stems)
    highest, lowest = max_by(content.term, before, count), -max_by(content.term, -before, count)
    fixed = (highest == lowest) & (lowest >= 0) & (content.term_students >= _SEVERAL)
    return np.asarray(fixed[content.term])
