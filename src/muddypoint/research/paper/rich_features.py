"""The paper's features for the CRF, and more: chiefly how classmates used the same run of words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from muddypoint.research.paper.token_features import token_features
from muddypoint.summarizer.phrases.crf import Columns
from muddypoint.text.tagging import Tagged
from muddypoint.text.words import FRAMING_WORDS, STOP_WORDS, VAGUE_WORDS

_LONGEST_RUN = 5
# Typos are mostly late in a word, so words that start alike count as one.
_KEY_LETTERS = 5

Run = tuple[str, ...]


def rich_features(answers: Sequence[Tagged], prompt: str) -> Columns:
    keys = [tuple(stem[:_KEY_LETTERS] for stem in answer.stems) for answer in answers]
    users = Counter(run for own in keys for run in {own[a:b] for a, b in _runs(len(own))})
    wholes = Counter(keys)
    columns = token_features(answers, prompt)
    for answer, own in zip(answers, keys, strict=True):
        for token in _answer_features(answer, own, users, wholes):
            for name, value in token.items():
                columns.setdefault(name, []).append(value)
    return columns


def _answer_features(
    answer: Tagged, keys: Run, users: Counter[Run], wholes: Counter[Run]
) -> Iterator[dict[str, str]]:
    size = len(keys)
    kinds = ["<", *map(_kind, answer.words), ">"]
    uses = [_bin(users[key,]) for key in keys]
    classes = ["<", *(u if k == "content" else k for u, k in zip(uses, kinds[1:], strict=False)), ">"]
    links = ["<", *(_bin(users[keys[i : i + 2]]) for i in range(size - 1)), ">"]
    echoes = _echoes(keys, wholes)
    topical = _bin(
        max((users[k,] for k, kind in zip(keys, kinds[1:], strict=False) if kind == "content"), default=0)
    )
    for i in range(size):
        place = "only" if size == 1 else "first" if i == 0 else "last" if i == size - 1 else "inside"
        yield {
            "class": classes[i + 1],
            "class-1": f"{classes[i]} {classes[i + 1]}",
            "class+1": f"{classes[i + 1]} {classes[i + 2]}",
            "kinds": " ".join(kinds[i : i + 3]),
            "link-1": f"{links[i]} {kinds[i + 1]}",
            "link+1": f"{links[i + 1]} {kinds[i + 1]}",
            "links": f"{links[i]} {links[i + 1]}",
            "echo": echoes[i],
            "place": f"{place} {_bin(size)}",
            "topical": topical,
            "topical_place": f"{topical} {place}",
            "repeated": _bin(wholes[keys]),
        }


def _echoes(keys: Run, wholes: Counter[Run]) -> list[str]:
    """Where each token is in the longest run that is a classmate's whole answer."""
    echoes = ["O"] * len(keys)
    for start, stop in sorted(_runs(len(keys)), key=lambda run: run[1] - run[0]):
        if wholes[keys[start:stop]] > (stop - start == len(keys)):
            echoes[start:stop] = ["B", *"I" * (stop - start - 1)]
    return echoes


def _runs(size: int) -> Iterator[tuple[int, int]]:
    return ((a, b) for a in range(size) for b in range(a + 1, min(a + _LONGEST_RUN, size) + 1))


def _kind(word: str) -> str:
    kinds = (("stop", STOP_WORDS), ("framing", FRAMING_WORDS), ("vague", VAGUE_WORDS))
    return next((kind for kind, words in kinds if word in words), "content" if word[0].isalnum() else "mark")


def _bin(count: int) -> str:
    return str(min(count, 3) if count < 5 else min(count.bit_length() + 1, 5))
