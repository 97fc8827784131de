"""The sentences that say what a short label leaves out."""

from collections.abc import Iterable, Set
from typing import NamedTuple

QUOTED_SUPPORTERS = 20
LONGEST_QUOTE = 300

_MOST = 3
_ENOUGH_DETAILS = 4


class Quotable(NamedTuple):
    """`merit` says how well the sentence speaks for the bullet, and `details` are its telling stems."""

    text: str
    merit: float
    details: Set[str]


def choose_quotes(sentences: Iterable[Quotable], label: Set[str]) -> tuple[str, ...]:
    """Each quote adds the most to the label and the quotes before it. None adds nothing."""
    options, said, quotes = list(sentences), set(label), list[str]()
    while options and len(quotes) < _MOST:
        gain, best = max(
            (one.merit * min(len(one.details - said), _ENOUGH_DETAILS), -n) for n, one in enumerate(options)
        )
        if gain <= 0:
            break
        quotes.append((quote := options[-best]).text)
        options = [one for one in options if one.text != quote.text]
        said |= quote.details
    return tuple(quotes)
