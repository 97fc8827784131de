"""The CRF's features: Table 3 of Luo, Liu and Litman (2016). Label bigrams are the CRF's transitions."""

from collections import Counter
from collections.abc import Iterable, Sequence

from muddypoint.summarizer.phrases.crf import Columns
from muddypoint.text.tagging import Tagged, tag
from muddypoint.text.words import STOP_WORDS

# Counts are scaled to a class of this size, so that a large class looks like the training data.
_LARGEST_CLASS = 60


def token_features(answers: Sequence[Tagged], prompt: str) -> Columns:
    stems = [stem for answer in answers for stem in answer.stems]
    prompt_stems = set(tag(prompt).stems)
    counts = Counter(stems)
    scale = min(1.0, _LARGEST_CLASS / max(len(answers), 1))
    bins = {count: str(max(1, round(count * scale)).bit_length()) for count in set(counts.values())}
    ranks = _ranks(counts.values())
    return {
        **_window("word", [answer.words for answer in answers]),
        **_window("tag", [answer.tags for answer in answers]),
        **_window("chunk", [answer.chunks for answer in answers]),
        "in_prompt": ["yes" if stem in prompt_stems else "no" for stem in stems],
        "stop_word": ["yes" if word in STOP_WORDS else "no" for answer in answers for word in answer.words],
        "count": [bins[counts[stem]] for stem in stems],
        "rank": [ranks[counts[stem]] for stem in stems],
    }


def _ranks(counts: Iterable[int]) -> dict[int, str]:
    """Each count's rank, binned by powers of two. Equal counts share a rank."""
    ranks: dict[int, str] = {}
    for rank, count in enumerate(sorted(counts, reverse=True), 1):
        ranks.setdefault(count, str(min(rank.bit_length(), 8)))
    return ranks


def _window(name: str, sequences: Sequence[Sequence[str]]) -> Columns:
    """A token's value, its neighbours', and the three trigrams within the five tokens around it."""
    columns: Columns = {
        key: [] for key in (name, f"{name}-1", f"{name}+1", f"{name}s-2", f"{name}s-1", f"{name}s0")
    }
    for values in sequences:
        padded = ["<", "<", *values, ">", ">"]
        trigrams = list(map(" ".join, zip(padded, padded[1:], padded[2:], strict=False)))
        shifted = (values, padded[1:-3], padded[3:-1], trigrams[:-2], trigrams[1:-1], trigrams[2:])
        for column, part in zip(columns.values(), shifted, strict=True):
            column.extend(part)
    return columns
