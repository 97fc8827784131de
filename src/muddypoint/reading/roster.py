"""The names and ids in a file's identity columns, and where an answer holds one of them.

A full name or an id is masked wherever it stands. Half a name may also be Newton's or Hyde's, so a surname
is masked only where the words around it speak of a person, and a given name unless they speak of a subject.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from muddypoint.reading.people import (
    FAMOUS_NAMES,
    GIVEN_NAMES,
    ORDINARY_NAMES,
    could_be_a_name,
    is_term,
    names_nobody,
)
from muddypoint.reading.vocabulary import load, words_of
from muddypoint.text.words import STOP_WORDS

NAME_MASK, ID_MASK = "[name]", "[id]"

_WORD = re.compile(r"[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)?")
_WITH_DIGITS = re.compile(r"(?<![^\W_])(?<!\d[.,])[A-Za-z.]*\d[A-Za-z\d]*(?![^\W_]|[.,]\d)")
_UNSPACED_NAME = re.compile("[\u3040-\u9fff\uac00-\ud7af]{2,5}")
_NAME_IN_ADDRESS = re.compile(r"([a-z]{2,})[._]([a-z]{2,})\d*")
_TWO_PLAIN_WORDS = re.compile(r"([a-z]+)(,)? ([a-z]+)")
_BESIDE_A_NAME = re.compile(r"\S*[\d@]\S*|\(.*\)")
_WITHIN_A_NAME = re.compile(r"(?:, ?|[ _.-]|\. )")
_INTRODUCES_A_PERSON = re.compile(
    r"\b(?:(?:my|our) (?:\w+ )?(?:partner|friend|classmate|teammate|roommate|neighbou?r|name is),?"
    r"|mrs?\.?|ms\.?|i['’]?m|i am|(?:sat|sit\w*|paired|partnered) (?:with|next to|beside|behind)) $",
    re.IGNORECASE,
)
# These words also fit a subject, as in "Bayes helped me", so they do not cause a famous name to be masked.
_BEFORE_A_PERSON = re.compile(
    r"\b(?:(?:worked|studied|group) with|me and|thanks(?: to)?,?|asked) $", re.IGNORECASE
)
_AFTER_A_PERSON = re.compile(
    r" (?:here[,.:!]|(?:really |also )?(?:helped|told|asked|showed|texted|ignored) (?:me|us)\b"
    r"|(?:explained|said|did) (?:\w+ ){1,2}to (?:me|us)\b|(?:was|is) (?:\w+ )?(?:rude|mean|absent|late)\b"
    r"|ke(?:pt|eps) \w+ing|(?:in|from) (?:my|our) (?:group|team|lab|table)|(?:is|was) my (?:\w+ )?partner)"
)
_AFTER_A_SUBJECT = re.compile(
    rf"(?:['’]s?)?[ -](?:\w+ )?(?:{'|'.join(load('people')['named_things'].split())})s?\b"
    r"| (?:vs?\.?|the) [A-Z][a-z]| [IVX]{2,4}\b| et al| \(\d{4}"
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
        others: dict[str, None] = {}
        for cell in cells:
            login = cell.partition("@")[0].lower()
            if login.isalnum() and not login.isalpha():
                self._ids.add(login)
            else:
                others[cell] = None
        for cell in others:
            login, at, _ = cell.lower().partition("@")
            if at and " " not in (login := login.strip()):
                self._ids.add(login)
                if parts := _NAME_IN_ADDRESS.fullmatch(login):
                    self._add_words(parts.groups())
                else:
                    self._add_name(login, is_login=True)
            elif len(cell) >= 100 or names_nobody(cell):
                continue
            elif parts := _TWO_PLAIN_WORDS.fullmatch(login):
                # Most names are this simple, and a large file has many.
                self._add_words(parts.group(3, 1) if parts[2] else parts.group(1, 3))
            else:
                self._ids.update(_WITH_DIGITS.findall(login))
                self._add_name(_BESIDE_A_NAME.sub("", cell).strip(" ,-"), are_logins)

    def _add_name(self, name: str, is_login: bool) -> None:
        surname, comma, given = name.partition(",")
        words = list(map(_key, _WORD.findall(f"{given} {surname}")))
        if _UNSPACED_NAME.fullmatch(joined := name.replace(",", "").replace(" ", "")):
            self._unspaced.add(joined)
            self.words.add(joined)
        elif len(words) == 2 or (2 < len(words) < 6 and could_be_a_name(name)):
            self._add_words(words)
        elif len(words) == 1 and could_be_a_name(name):
            self.words.update(words)
            if is_login and len(words[0]) > 4:
                self._full.update(words)
            # A screen name may be any word at all.
            is_name = not is_login or words[0] in GIVEN_NAMES or (name.istitle() and not is_term(name))
            if is_name and not comma:
                self._given.update(words)

    def _add_words(self, words: Sequence[str]) -> None:
        """A full name, given name first. An answer may reverse it, or leave out its middle."""
        names = ["".join(words)]
        for first, last in combinations(words, 2):
            names += first + last, last + first
        self._full.update(names)
        self._given.add(words[0])
        self.words.update(names, words)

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
            key = _key(words[index][0])
            count = self._name_at(words, index) if len(key) > 1 and key in self.words else 0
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
        # An initial belongs to the name, and a longer word with a capital to someone who is not in the class.
        is_followed = len(run) > 1 and text[run[0].end()] == " " and run[1][0][0].isupper() and keys[1] != "i"
        # As in "isaac newton" and "Adam and Eve".
        partner = keys[2:3] if keys[1:2] == ["and"] else keys[1:2] if text[run[0].end() :][:1] == " " else []
        is_of_the_subject = any(key in FAMOUS_NAMES and key not in self.words for key in partner)
        if is_of_the_subject or (is_followed and len(keys[1]) > 1) or not self._is_classmate(run[0]):
            return 0
        return 1 + is_followed

    def _is_classmate(self, word: re.Match[str]) -> bool:
        """Whether a given name or a surname alone refers to a student here, and not to a subject."""
        text, key = word.string, _key(word[0])
        before, after = text[max(0, word.start() - 40) : word.start()], text[word.end() : word.end() + 60]
        if before.endswith("[") or _AFTER_A_SUBJECT.match(after):
            return False
        is_doubtful = _is_ordinary(key) or key in FAMOUS_NAMES
        is_given = key in self._given
        if _is_of_a_person(key, before, after, is_given) and (word[0][0].isupper() or not is_doubtful):
            return True
        if is_doubtful or _BEFORE_A_SUBJECT.search(before):
            return False
        if is_given and len(key) > 2 and (word[0].istitle() or (len(key) > 3 and key in GIVEN_NAMES)):
            return True
        return key in self._full and self._is_login(key)

    def _is_login(self, word: str) -> bool:
        """Whether a word is made of a name, as "adaquill" is."""
        ends = [part for cut in range(1, len(word) - 2) for part in (word[cut:], word[: cut + 2])]
        return len(word) > 5 and any(
            part in self.words or part in GIVEN_NAMES for part in ends if len(part) > 2
        )


def _is_of_a_person(key: str, before: str, after: str, is_given: bool) -> bool:
    opener = r"[.!?\n ]" if is_given and key not in FAMOUS_NAMES else r"[.!?\n]"
    is_signature = re.search(opener + r"\s*[-–—~]+ ?$", before) and not after.strip(" .!\n")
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
