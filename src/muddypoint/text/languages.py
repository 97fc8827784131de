"""Which language a class writes in, and that language's stop words, stems and dictionary."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import regex
import stopwordsiso
from spellchecker import SpellChecker

from muddypoint.text.words import STOP_WORDS, stems

ENGLISH = "en"

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+(?:'\p{L}+)?|[\p{Han}\p{Hangul}]")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}\p{Greek}\p{Common}]|\p{Greek}{4}")
# The jargon of law and medicine, not a language that a class writes in.
_LATIN = "la"
_FOREIGN_ANSWERS = 0.2
_WITH_SMALL_WORDS = 0.3
_ENGLISH_WORDS = 0.65
_SAMPLE_ANSWERS = 300
_SAMPLE_CHARACTERS = 300


def language_of(answers: Sequence[str], prompt: str = "") -> str:
    """An ISO 639-1 code: English, unless a fifth of the answers are in another language."""
    sample = [answer[:_SAMPLE_CHARACTERS] for answer in answers[:: len(answers) // _SAMPLE_ANSWERS + 1]]
    foreign = [answer for answer in sample if _looks_foreign(answer)]
    if not foreign or len(foreign) < _FOREIGN_ANSWERS * len(sample):
        return ENGLISH
    text = "\n".join([*foreign, prompt if _looks_foreign(prompt) else ""])
    has_other_script = bool(_OTHER_SCRIPT.search(text))
    # Jargon such as "matlab" or "mens rea" is not in the dictionary either, but has no small foreign words.
    asking, *writing = (_not_english(one) for one in (prompt, *foreign))
    possible = [
        code
        for code in stopwordsiso.langs() - {ENGLISH, _LATIN}
        if (_looks_foreign(prompt) and asking & stop_words(code))
        or sum(bool(words & stop_words(code)) for words in writing) >= _WITH_SMALL_WORDS * len(writing)
    ]
    if not (possible or has_other_script):
        return ENGLISH
    import py3langid  # It takes half a second to load.

    language: str = py3langid.classify(text)[0]
    return language if language in possible or has_other_script else ENGLISH


def _not_english(text: str) -> set[str]:
    return {word for word in _WORD.findall(text.lower()) if word not in dictionary(ENGLISH)}


def _looks_foreign(text: str) -> bool:
    words, english = _WORD.findall(text.lower().replace("’", "'")), dictionary(ENGLISH)
    return sum(word in english or word in STOP_WORDS for word in words) < _ENGLISH_WORDS * len(words)


@cache
def dictionary(language: str) -> Mapping[str, int]:
    """How often each correctly spelled word occurs in subtitles. Empty where we have no dictionary."""
    if language not in SpellChecker.languages():
        return {}
    return SpellChecker(language).word_frequency.dictionary


@cache
def dictionary_stems(language: str) -> frozenset[str]:
    distinct = set(stems(dictionary(language), language))
    return frozenset(without_accents("\n".join(distinct)).split())


@cache
def stop_words(language: str) -> frozenset[str]:
    # The library's English list has 1,300 words, "computer" and "test" among them.
    return STOP_WORDS if language == ENGLISH else frozenset(stopwordsiso.stopwords(language))


@lru_cache(maxsize=200_000)
def stem_in(language: str, word: str) -> str:
    """Without accents on Latin letters, which students often leave out."""
    (word,) = stems([word], language)
    return word if word.isascii() else without_accents(word)


def without_accents(text: str) -> str:
    letters = regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", letters)
