"""What a column's header says about it."""

import re
from functools import lru_cache
from typing import NamedTuple

from muddypoint.reading.vocabulary import LONGEST_HEADER, any_of, load, plain, word_set, words_of

_HEADERS = load("headers")
_FILLER = word_set(_HEADERS["wordings"]["filler"])
_WORDINGS = {
    role: (word_set(words["keys"]), word_set(words["others"]))
    for role, words in _HEADERS["wordings"]["roles"].items()
}
_ASKS_OWN_NAME = (
    r"\bwho (?:are you|you are)$|\b(?:i|we) call you\b|^(?:please )?sign (?:here|in)\b"
    r"|^(?:full |student )?name (?:as (?:it|shown|listed|on|in)|(?:and )?(?:section|surname|group|class)$)"
)
_ASKS_WHO = re.compile(
    r"\byour (?:\w+ ){0,2}(?:names?|e ?mail|id|netid|username|phone|initials|(?:student|roll) number)\b"
    r"|^who (?:is|s) (?:this|here|there|present|writing|answering|in your)\b"
    r"|\b(?:which|who is your|name of your) (?:ta|tutor|instructor)\b"
    rf"|{_ASKS_OWN_NAME}|^(?:first |last |full |student )?(?:name|e ?mail|id) (?:if|so|for|to|as(?! many))\b"
    r"|\b(?:partner|teammate|member)s? (?:s )?names?\b|^names? of (?:your )?(?:group|team|partner)"
    r"|\bwho (?:did you work|is your|was your|are your)|^contact (?:info|details)"
)
_WHO = re.compile(any_of(_HEADERS["questions"]["who"]))
_WHAT = re.compile(any_of(_HEADERS["questions"]["what"]))
_OF_A_PERSON = re.compile(r"\b(?:na+m|nom|nimi|call|student|tas?\b)")
_ABOUT_GRADING = re.compile(
    r"\[(?:score|feedback)\]$|^(?:points|feedback) - | - other\b.* - text$|^custom data \d"
    r"|^(?:ta|grader|instructor|teacher|staff|marker)(?:'s)?[ _](?:notes?|comments?|feedback|reply)\b"
    r"|^(?:right|correct) answer\b",
    re.IGNORECASE,
)
_INVITES_WRITING = re.compile(
    r"\b(?:mudd|confus|unclear|learn|interest|explain|descri|why\b|comment|question|take ?away|reflect"
    r"|surpris|struggl|suggest|feedback|summar|wonder|anything|something|one thing|own words|important"
    r"|hardest|trick|improve|main (?:idea|point)|(?:not|didn t|don t) understand|more (?:detail|about))|"
    + any_of(_HEADERS["questions"]["inviting"], ending="")
)
_OFFERS_CHOICES = re.compile(
    r"^(?:how (?:was|is|were|well|much|many|often|long|would you rate|\w+ (?:are|were|do|did|was|is) )"
    r"|(?:do|did|are|were|was|is|have|would|will) (?:you|your|the|this|it|today|there|\w+thing)\b(?!.*\bany)"
    r"|the (?:teacher|instructor|lecturer|professor|course|workshop|lecture|class|material|slides)s? "
    r"|i |rate\b|which\b)"
    r"|\b(?:rating|scale|select|choose|tick|all that apply|pace|agree)\b"
)
ADDRESSES_STUDENTS = re.compile(r"\b(?:you|your|today|muddiest|lecture|class|course|workshop|session)\b")
_OPENS_A_QUESTION = re.compile(r"^(?:q ?\d|(?:what|which|how|where|when|name|list|tell|write|give|share) )")
_TRIMMINGS = re.compile(
    r"^\s*(?:Q?\d+[_:.)、．]|\(\w+\))?\s*(?:(?i:votre|ton|tus?|su|seu|dein|ihr|ваше) |[您你]的|お)?"
    r"|[(\[（].*?[)\]）]|\d+\s*$"
)


class Meaning(NamedTuple):
    """Among columns of one role, the lowest rank wins."""

    role: str
    rank: int


IDENTITY_ROLES = ("student", "name part", "identity")
EVENT = Meaning("lecture", 200)
SURNAME, _GIVEN_NAME = Meaning("name part", 0), Meaning("name part", 1)
_FIXED_MEANINGS = {"event": EVENT, "surname": SURNAME, "given_name": _GIVEN_NAME}
_MEANINGS = {
    plain(name): _FIXED_MEANINGS.get(role) or Meaning(role, rank)
    for role, names in reversed(_HEADERS["names"].items())
    for rank, name in reversed(list(enumerate(names.split())))
}
_TYPED_ID = _MEANINGS["participantid"].rank
_TYPED_NAME = _MEANINGS["name"].rank
WEAKEST_ID = _MEANINGS["respondentid"].rank


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning | None:
    """The role that a header names. None for a question, and for anything unknown."""
    if found := _MEANINGS.get(plain(name)):
        return None if found.role in ("prompt", "comment") and "?" in name else found
    if _ABOUT_GRADING.search(name[:LONGEST_HEADER].strip()):
        return Meaning("metadata", 0)
    # Platforms number their questions, and tell repeated headers apart by a number at the end.
    bare = _TRIMMINGS.sub(" ", name[:LONGEST_HEADER])
    if (found := _MEANINGS.get(plain(bare))) and found.role not in ("response", "comment", "prompt"):
        return None if found.role == "lecture" and re.search(r"\d\s*$", name) else found
    return _by_wording(words_of(bare), words_of(name))


def role_of(name: str) -> str | None:
    return found.role if (found := meaning(name)) else None


def has_header_word(name: str) -> bool:
    """So that "Group Leader" is no person."""
    words = set(words_of(name).split())
    return invites_writing(name) or "team" in words or any(words & keys for keys, _ in _WORDINGS.values())


def mentions_identity(name: str) -> bool:
    """As in "If you want feedback, leave your name", where only the cells tell what was answered."""
    words = words_of(name)
    return bool(_ASKS_WHO.search(words) or re.search(r"\b(?:author|(?:reach|contact) you)\b", words))


def asks_who(name: str) -> bool:
    return bool(_WHO.search(words_of(name)))


def asks_for_a_thing(name: str) -> bool:
    words = words_of(name)
    return bool(_WHAT.match(words)) and not (_OF_A_PERSON.search(words) or asks_who(name))


def is_a_name(header: str) -> bool:
    """Whether a column is just "Name", which beside "Surname" is only half of one."""
    found = meaning(header)
    return found is not None and found.role == "student" and _TYPED_NAME <= found.rank < WEAKEST_ID


def _by_wording(bare: str, whole: str) -> Meaning | None:
    if re.search(_ASKS_OWN_NAME, whole) and not _INVITES_WRITING.search(whole):
        return Meaning("student", _TYPED_NAME)
    words = set(bare.split()) - _FILLER
    for role, (keys, others) in _WORDINGS.items():
        if words & keys and words <= keys | others:
            fixed = _FIXED_MEANINGS.get(role) or Meaning(role, 100)
            return _typed_identity(words) if role == "student" else fixed
    who, writing = _ASKS_WHO.search(whole), _INVITES_WRITING.search(whole)
    if who and not (writing and writing.start() < who.start()):
        own = re.search(r"\byour (?:\w+ )?(?:name|e ?mail|id)\b", whole)
        is_own = own and not re.search("partner|group|team|member|\\bta\\b|instructor", whole)
        return _typed_identity(set(who.group().split())) if is_own else Meaning("identity", 0)
    return None


def _typed_identity(words: set[str]) -> Meaning:
    if len(words & {"first", "last"}) == 1 and not words & {"surname", "id", "email"}:
        return _GIVEN_NAME if "first" in words else SURNAME
    return Meaning("student", _TYPED_NAME if "name" in words else _TYPED_ID)


@lru_cache(maxsize=4096)
def invites_writing(name: str) -> bool:
    return bool(_INVITES_WRITING.search(words_of(name)))


@lru_cache(maxsize=4096)
def offers_choices(name: str) -> bool:
    words = words_of(name)
    asks_why = re.search(r"\b(?:why|explain|describe|if so)\b", words)
    return bool(_OFFERS_CHOICES.search(words) or "->" in name) and not asks_why


@lru_cache(maxsize=4096)
def is_question(name: str) -> bool:
    words = words_of(name)
    is_marked = any(mark in name for mark in "?？؟")
    return is_marked or bool(_OPENS_A_QUESTION.match(words)) or invites_writing(name) or words.count(" ") > 3


def is_prompt_line(line: str) -> bool:
    """Whether the first of a list of answers is the teacher's question, and not a student's."""
    words = words_of(line)
    if re.search(r"\b(?:i|me|my|we|can|could)\b|^no", words) or not invites_writing(line):
        return False
    is_label = words.count(" ") < 3 and re.search(r"\b(?:mudd|takeaway)|^(?:questions?|reflections?)$", words)
    # "What confused us in class was the proof" is an answer.
    is_asked = line.rstrip().endswith(("?", ":")) or not re.search(
        r"^\w+ \w+ .*\b(?:was|is|were|are) ", words
    )
    is_request = re.match(r"(?:what|which|describe|write|name|list) ", words) and is_asked
    return bool(is_label or (is_request and ADDRESSES_STUDENTS.search(words)))
