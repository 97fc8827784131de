"""Write a passage as a line of topics.txt: a name, the words that point to it alone, and its sentence."""

import re
from collections.abc import Iterator

from muddypoint.essays.components import Line, as_entry
from muddypoint.essays.feedback.uses import UseFinder
from muddypoint.essays.lexicon import is_content
from muddypoint.text.languages import ENGLISH, dictionary
from muddypoint.text.tagging import tag

_LONGEST_NAME = 4
# Patterns over a letter for each word (see `_kind`), each with how well it reads as a name.
_SHAPES = {
    "[AN]+N|[AN]*N&[AN]*N": 1.0,
    "N+A": 0.7,
    "N": 0.62,
    "[AVN].*N": 0.55,
    "[AVN].*[AVN]": 0.4,
    "[AV]": 0.15,
}
# One word counts as a use of its passage if it nearly always means it, and is rare or in its name.
_SPECIFIC = 0.6
_RARE_WORD = 4000
_COMMON_WORD = 50_000
_FEWEST_ESSAYS = 3


def topic_line(finder: UseFinder, passage: int, taken: set[str]) -> Line:
    """`taken` collects the names in use."""
    index = finder.index
    places, text = index.passages[passage].words, index.passages[passage].text
    words = index.words[places.start : places.stop]
    spaced = " ".join(words)
    tags = tag(spaced, [word.span() for word in re.finditer(r"\S+", spaced)]).tags
    kinds = "".join(map(_kind, words, tags))
    names = [name for _, name in sorted(_names(finder, places, kinds), key=lambda named: -named[0])]
    name = next((name for name in names if name.lower() not in taken), f"passage {passage + 1}")
    taken.add(name.lower())
    named, counts = name.lower().split(), dictionary(ENGLISH)
    telling = [
        index.words[place]
        for place, kind in zip(places, kinds, strict=True)
        if kind == "N"
        and len(index.places[index.stems[place]]) == 1
        and counts.get(index.words[place], 0) < (_COMMON_WORD if index.words[place] in named else _RARE_WORD)
        and finder.cited(place) >= _FEWEST_ESSAYS
        and finder.specificity(place) >= _SPECIFIC
    ]
    return (name, *dict.fromkeys(telling), as_entry(text))


def _kind(word: str, part_of_speech: str) -> str:
    """Noun, Adjective, Verb or adverb, & for "of" and "and", and - for any other small word."""
    if not is_content(word):
        return "&" if word in ("of", "and") else "-"
    if part_of_speech.startswith("NN"):
        return "N"
    return "A" if part_of_speech.startswith(("JJ", "CD", "VBG", "VBN")) else "V"


def _names(finder: UseFinder, places: range, kinds: str) -> Iterator[tuple[float, str]]:
    """A good name has the words that students most often take from the passage, and from it alone."""
    index = finder.index
    for start in range(len(kinds)):
        for stop in range(start + 1, min(start + _LONGEST_NAME, len(kinds)) + 1):
            shape = next((w for pattern, w in _SHAPES.items() if re.fullmatch(pattern, kinds[start:stop])), 0)
            phrase = places[start:stop]
            text = " ".join(index.source.text[slice(*index.source.span(phrase))].split())
            # A hyphen that stands for a dash, as in "snake-it", leaves part of a token outside the phrase.
            if index.source.spans[phrase[-1]] in index.source.spans[phrase.stop : phrase.stop + 1]:
                text = text.rpartition("-")[0]
            if shape and text and kinds[stop : stop + 1] != "N" and not re.search(r'[,;:()#"“”—]', text):
                content = (place for place in phrase if is_content(index.words[place]))
                firsts = {index.places[index.stems[p]][index.passage_at[p]] for p in content}
                yield shape * sum(_worth(finder, p) for p in sorted(firsts)) / len(phrase) ** 0.4, text


def _worth(finder: UseFinder, place: int) -> float:
    passages = len(finder.index.places[finder.index.stems[place]])
    return (finder.cited(place) + 1) * finder.specificity(place) / passages**0.5
