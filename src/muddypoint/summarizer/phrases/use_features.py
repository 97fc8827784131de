"""Where a candidate starts and ends in the answers that use it."""

import numpy as np

from muddypoint.arrays import Floats, Ints, mean_by
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.summarizer.phrases.crf import BEGIN, INSIDE

_PARTS_OF_SPEECH = {
    "noun": ("NN", "NNP"),
    "plural": ("NNS", "NNPS"),
    "gerund": ("VBG",),
    "modifier": ("JJ", "JJR", "JJS", "VBN", "VBD", "RB"),
    "number": ("CD",),
    "verb": ("VB", "VBP", "VBZ"),
}
_TAG_NUMBERS = {tag: number for number, tags in enumerate(_PARTS_OF_SPEECH.values()) for tag in tags}


def use_features(content: Content, candidates: Candidates, marginals: Floats) -> dict[str, Floats]:
    """Each is a mean over the candidate's uses."""
    uses = _per_use(content, candidates, marginals)
    means = mean_by(candidates.candidate, np.stack(list(uses.values()), axis=1), len(candidates))
    return dict(zip(uses, means.T, strict=True))


def _per_use(content: Content, candidates: Candidates, marginals: Floats) -> dict[str, Floats]:
    first, last = candidates.first, candidates.last
    tagged = content.answers.tagged
    places = list(zip(content.answer.tolist(), content.token.tolist(), strict=True))
    tags = np.array([_TAG_NUMBERS.get(tagged[a].tags[t], -1) for a, t in places])
    starts_chunk = np.array([tagged[a].chunks[t][0] != "I" for a, t in places])
    ends_chunk = np.array([not "".join(tagged[a].chunks[t + 1 : t + 2]).startswith("I") for a, t in places])
    capital = np.array([tagged[a].text[tagged[a].spans[t][0]].isupper() and t > 0 for a, t in places])
    after_cue = np.array(
        [t > 0 and tagged[a].words[t - 1] in ("the", "about", "on", "was") for a, t in places]
    )
    between = content.gaps
    joined = np.array([gap == () for gap in between] + [False])
    of_next = np.array([bool(gap and gap[0] == "of") for gap in between] + [False])
    article_next = np.array([bool(gap and gap[0] in ("the", "a", "an", "our", "my")) for gap in between])
    to_next = np.array([gap == ("to",) for gap in between] + [False])
    and_next = np.array([bool(gap and gap[0] in ("and", "or", "vs", "/", "&")) for gap in between] + [False])
    sizes = np.bincount(content.answer, minlength=len(tagged))
    position = np.arange(len(places)) - (np.cumsum(sizes) - sizes)[content.answer]
    tokens = content.flat_tokens
    following = np.append(marginals[:, INSIDE], 0)[tokens + 1] * np.array(
        [t + 1 < len(tagged[a].words) for a, t in places]
    )

    def within(values: Floats, stop: Ints) -> Floats:
        running = np.concatenate([[0], np.cumsum(values)])
        return running[stop] - running[first]

    words = last - first + 1
    return {
        "crf_inside": within(content.highlighted(marginals), last + 1) / words,
        "crf_begins": marginals[tokens[first], BEGIN],
        "crf_goes_on": following[last],
        "cut_before": joined[first - 1],
        "cut_after": joined[last],
        "whole_run": ~joined[first - 1] & ~joined[last],
        "of_before": of_next[first - 1],
        "of_after": of_next[last],
        "ends_on_infinitive": to_next[last - 1] & (last > first) & (tags[last] == _TAG_NUMBERS["VB"]),
        "before_article": article_next[last],
        "and_beside": and_next[first - 1] | and_next[last],
        "has_of": within(of_next, last),
        "has_and": within(and_next, last),
        "links": within(~joined, last),
        "tokens": content.token[last] - content.token[first] + 1,
        "starts_chunk": starts_chunk[first],
        "ends_chunk": ends_chunk[last],
        "capitals": within(capital, last + 1) / words,
        "after_cue": after_cue[first],
        "share_of_answer": words / sizes[content.answer[first]],
        "position": np.log1p(position[first]),
        "opens_answer": position[first] == 0,
        "nouns": within((tags == 0) | (tags == 1), last + 1) / words,
        **{f"first_{name}": tags[first] == number for number, name in enumerate(_PARTS_OF_SPEECH)},
        **{f"last_{name}": tags[last] == number for number, name in enumerate(_PARTS_OF_SPEECH)},
    }
