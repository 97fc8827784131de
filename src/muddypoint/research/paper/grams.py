"""The word sequences that ROUGE and BLEU count."""

from collections.abc import Sequence

Gram = tuple[str, ...]

_LONGEST_SKIP = 4


def ngrams(words: Sequence[str], n: int) -> list[Gram]:
    return [tuple(words[start : start + n]) for start in range(len(words) - n + 1)]


def su4_grams(words: Sequence[str]) -> list[Gram]:
    """Single words, and ordered pairs with at most four words between them."""
    pairs = [(word, later) for i, word in enumerate(words) for later in words[i + 1 : i + 2 + _LONGEST_SKIP]]
    return [*ngrams(words, 1), *pairs]
