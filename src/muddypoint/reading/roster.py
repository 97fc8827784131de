"""The names and ids in a file's identity columns, and where an answer holds one of them.

A full name or an id is masked wherever it stands. Half a name may also be Newton's or Hyde's, so a surname
is masked only where the words around it speak of a person, and a given name unless they speak of a subject.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from muddypoint.reading.cells import FAMOUS_NAMES, GIVEN_NAMES, ORDINARY_NAMES, could_be_a_name, names_nobody
from muddypoint.reading.vocabulary import words_of
from muddypoint.text.words import STOP_WORDS

NAME_MASK, ID_MASK = "[name]", "[id]"

_WORD = re.compile(r"[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)?")
_WITH_DIGITS = re.compile(r"(?<![^\W_])(?<!\d[.,])[A-Za-z.]*\d[A-Za-z\d]*(?![^\W_]|[.,]\d)")
_UNSPACED_NAME = re.compile("[\u3040-\u9fff\uac00-\ud7af]{2,5}")
_NAME_IN_ADDRESS = re.compile(r"([a-z]{2,})[._]([a-z]{2,})\d*@", re.IGNORECASE)
_WITHIN_A_NAME = re.compile(r"(?:, ?|[ _.-]|\. )")
_INTRODUCES_A_PERSON = re.compile(
    r"\b(?:(?:my|our) (?:\w+ )?(?:partner|friend|classmate|teammate|roommate|neighbou?r|name is),?"
    r"|mrs?\.?|ms\.?|i['’]?m|i am|(?:sat|sit\w*|paired|partnered) (?:with|next to|beside|behind)) $",
    re.IGNORECASE,
)
# These could also be said of a subject, as in "Bayes helped me", so they do not count for a famous name.
_BEFORE_A_PERSON = re.compile(
    r"\b(?:(?:worked|studied|group) with|me and|thanks(?: to)?,?|asked) $", re.IGNORECASE
)
_AFTER_A_PERSON = re.compile(
    r" (?:here[,.:!]|(?:really |also )?(?:helped|told|asked|showed|texted|ignored) (?:me|us)\b"
    r"|(?:explained|said|did) (?:\w+ ){1,2}to (?:me|us)\b|(?:was|is) (?:\w+ )?(?:rude|mean|absent|late)\b"
    r"|ke(?:pt|eps) \w+ing|(?:in|from) (?:my|our) (?:group|team|lab|table)|(?:is|was) my (?:\w+ )?partner)"
)
_AFTER_A_SUBJECT = re.compile(
    r"(?:['’]s?)?[ -](?:\w+ )?(?:laws?|theor\w+|rules?|principles?|equations?|series|methods?"
    r"|formulas?|tests?|lemma"
    r"|distributions?|constant|cycle|effect|model|algorithm|form"
    r"|curve|paradox|hypothesis|transform|diagram|case"
    r"|expansion|matrix|theory|criterion|inequality|process|era|dynasty|river|act|disease|syndrome)\b"
    r"| vs?\.? [A-Z]| [IVX]{2,4}\b| et al| \(\d{4}",
)
_BEFORE_A_SUBJECT = re.compile(
    r"(?:\b(?:vs?\.?|the|King|Queen|Saint|St\.?|Pope|Lord|Lady)|[a-z] [A-Z][a-z]+) $"
)


class Roster:
    def __init__(self) -> None:
        self.words: set[str] = set()
        self._given: set[str] = set()
        # Without spaces, which is also how a username or a download's name runs them together.
        self._full: set[str] = set()
        self._ids: set[str] = set()
        self._unspaced: set[str] = set()

    def add(self, cells: Iterable[str], are_logins: bool = False) -> None:
        """Add names ("Ann Lee", "Lee, Ann"), addresses and ids."""
        seen = set()
        for cell in cells:
            login, at, _ = cell.lower().partition("@")
            if login.isalnum() and not login.isalpha():
                self._ids.add(login)
                continue
            if cell in seen:
                continue
            seen.add(cell)
            if at and " " not in (login := login.strip()):
                self._ids.add(login)
                parts = _NAME_IN_ADDRESS.match(login + at)
                self._add_name(" ".join(parts.groups()) if parts else login, is_login=not parts)
            elif len(cell) < 100 and not names_nobody(cell):
                self._ids.update(_WITH_DIGITS.findall(login))
                self._add_name(re.sub(r"\S*[\d@]\S*|\(.*\)", "", cell).strip(" ,-"), are_logins)

    def _add_name(self, name: str, is_login: bool) -> None:
        if _UNSPACED_NAME.fullmatch(joined := name.replace(",", "").replace(" ", "")):
            self._unspaced.add(joined)
            self.words.add(joined)
            return
        surname, comma, given = name.partition(",")
        words = list(map(_key, _WORD.findall(f"{given} {surname}")))
        if not words or len(words) > 5 or not (could_be_a_name(name) or len(words) == 2):
            return
        self.words.update(word for word in words if len(word) > 1)
        if len(words) > 1:
            pairs = [(first, last) for i, first in enumerate(words[:2]) for last in words[i + 1 :]]
            names = ["".join(words), *(a + b for a, b in pairs), *(b + a for a, b in pairs)]
            self._full.update(names)
            self.words.update(names)
        elif is_login and len(words[0]) > 4:
            self._full.add(words[0])
        is_surname = comma and not given.strip()
        if not is_surname and (len(words) > 1 or not is_login or words[0] in GIVEN_NAMES):
            self._given.add(words[0])

    def without_ids(self, text: str) -> str:
        return _WITH_DIGITS.sub(self._id, text) if self._ids else text

    def _id(self, found: re.Match[str]) -> str:
        """A short or round number is likelier to be part of the answer than the id that it equals."""
        token = found[0].lower().lstrip(".")
        is_telling = len(token) >= 5 and not (token.isdigit() and token.endswith("00") and len(token) < 7)
        return found[0][: -len(token)] + ID_MASK if is_telling and token in self._ids else found[0]

    def without_names(self, text: str) -> str:
        if self._unspaced and not text.isascii():
            for name in sorted(self._unspaced.intersection(_runs(text)), key=lambda name: (-len(name), name)):
                text = text.replace(name, NAME_MASK)
        if self.words.isdisjoint(map(_key, _WORD.findall(text))):
            return text
        words, masked, done, index = list(_WORD.finditer(text)), "", 0, 0
        while index < len(words):
            count = self._name_at(words, index) if _key(words[index][0]) in self.words else 0
            if count:
                masked += text[done : words[index].start()] + NAME_MASK
                done = words[index + count - 1].end()
            index += count or 1
        return masked + text[done:]

    def _name_at(self, words: list[re.Match[str]], index: int) -> int:
        """How many words from here on are a student's name."""
        text, run = words[index].string, [words[index]]
        for word in words[index + 1 : index + 5]:
            if not _WITHIN_A_NAME.fullmatch(text, run[-1].end(), word.start()):
                break
            run.append(word)
        keys = [_key(word[0]) for word in run]
        for count in range(len(run), 1, -1):
            has_initial = count == 3 and len(keys[1]) == 1 and keys[0] + keys[2] in self._full
            is_full = has_initial or "".join(keys[:count]) in self._full
            is_phrase = all(map(_is_ordinary, keys[:count])) and run[count - 1][0].islower()
            if is_full and not is_phrase:
                return count
        key, before, end = keys[0], text[max(0, run[0].start() - 40) : run[0].start()], run[0].end()
        is_capitalised = run[0][0][0].isupper()
        # The next word is part of this name: an initial, or the surname of someone who is not in the class.
        next_word = (
            run[1][0]
            if len(run) > 1 and text[end] == " " and run[1][0][0].isupper() and keys[1] != "i"
            else ""
        )
        if before.endswith("[") or _AFTER_A_SUBJECT.match(text, end) or len(next_word) > 1:
            return 0
        is_doubtful = _is_ordinary(key) or key in FAMOUS_NAMES
        if _is_of_a_person(key, before, text[end : end + 60]) and (is_capitalised or not is_doubtful):
            return 1 + bool(next_word)
        if is_doubtful or _BEFORE_A_SUBJECT.search(before):
            return 0
        is_given = (
            key in self._given
            and len(key) > 2
            and (run[0][0].istitle() or (len(key) > 4 and key in GIVEN_NAMES))
        )
        return 1 + bool(next_word) if is_given else int(key in self._full and self._is_login(key))

    def _is_login(self, word: str) -> bool:
        """Whether a word is made of a name, as "adaquill" is. A screen name may be any word at all."""
        ends = [part for cut in range(1, len(word) - 2) for part in (word[cut:], word[: cut + 2])]
        return len(word) > 5 and any(
            part in self.words or part in GIVEN_NAMES for part in ends if len(part) > 2
        )


def _is_of_a_person(key: str, before: str, after: str) -> bool:
    is_signature = re.search(r"[.!?\n]\s*[-–—~]+ ?$", before) and not after.strip(" .!\n")
    is_companion = re.search(r"(?:^|[.!?,]\s)$", before) and re.match(r" and (?:I|me)\b", after)
    may_be = key not in FAMOUS_NAMES and (_BEFORE_A_PERSON.search(before) or _AFTER_A_PERSON.match(after))
    return bool(is_signature or is_companion or may_be or _INTRODUCES_A_PERSON.search(before))


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    return words_of(word).replace(" ", "")


def _is_ordinary(key: str) -> bool:
    return key in ORDINARY_NAMES or key in STOP_WORDS


def _runs(text: str) -> set[str]:
    return {text[start : start + size] for size in range(2, 6) for start in range(len(text))}
