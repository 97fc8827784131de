"""Mask what tells who wrote an answer: ways to reach a student, ids, names and links to uploads."""

import re
from collections.abc import Iterable, Sequence

from muddypoint.reading.markup import without_links
from muddypoint.reading.masking.prefilter import rows_to_check
from muddypoint.reading.masking.signatures import without_own_name
from muddypoint.reading.roster import ID_MASK, Roster

EMAIL_MASK, PHONE_MASK = "[email]", "[phone]"

# Code such as x@W.transpose has the shape of an address, but ends in no top-level domain.
_DOMAINS = (
    "[a-z]{2}|com|org|net|edu|gov|mil|int|info|biz|name|app|dev|xyz|tech|online|email|cat|eus|example|test"
)
_DOMAINS += "|school|college|university|academy|education|institute|swiss|wales|scot|nyc|berlin"
_EMAIL = re.compile(
    rf"(?<![\w.+%-])(?!git@)[\w.+%-]{{1,64}}@(?!self\.|\w\.\w\w\b(?!\.\w))"
    rf"(?:[\w-]{{1,63}}\.){{1,8}}(?:{_DOMAINS})\b(?!\()",
    re.IGNORECASE,
)
_SPELLED_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64} ?[(\[]at[)\]] ?[\w-]{1,63}(?:(?:\.| ?[(\[]dot[)\]] ?)[a-z-]{2,63}){1,8}\b"
)
_GROUPED = re.compile(
    r"""(?<![\w.,+*/=^-])(?:
        \+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){6,12}    # international
      | (?:1[ .-])?(?:\([2-9]\d\d\)[ ]?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}   # North America
      | \(?0[1-9]\d{0,3}\)?[ -]\d{3,4}[ -]?\d{3,4}                        # with a trunk zero
      | 0[1-9](?:[ .]\d\d){4} | 0[2-9]\d{8,9}
    )(?![\w^]|[.,-]\d)""",
    re.VERBOSE,
)
_ANNOUNCED = re.compile(
    r"(\b(?:(?:call|text|reach|contact|ring) me|my (?:number|cell)|phone|mobile|whatsapp|tel)\b"
    r"[^\d\n]{0,16}?)\+?\(?\d(?:[ ().-]{0,2}\d){6,14}",
    re.IGNORECASE,
)
_NOT_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")
# Lists and binary are likelier than a phone number of round hundreds, or of ones and zeros.
_ARITHMETIC = re.compile(r"[01\W]+|(?:\d+00\W*)+|\+\d+\.\d+")
# A bare "id" may be a process's or a row's, so it needs "my" or "student", or else a long number.
_GIVEN_AS_ID = re.compile(
    r"""(\b(?:
        (?:my|student|school|university|campus)[ ](?:student[ ])?(?:id|number|no\b|\#|login|user[ ]?name)
      | my[ ](?:uid|sid|uin|ssn) | net[ ]?id | roll[ ]n(?:o|umber) | social[ ]security
      | (?:matric\w*|registration|enrol+ment|candidate|exam)[ ](?:no\b|number) | matr[ií]cula | matrikel\w+
      | (?:n[uú]m[eé]ro|c[oó]digo)[ ](?:d[e'’][ ]?)?(?:estudiante|alumno|[eé]tudiant)
      | student(?=[ ]\d{6}) | (?=[a-z](?![01]+\b)\d{7,9}\b)(?<![=*/+^-])
      | studentnummer | mi[ ](?:id|dni)
      | (?<!process[ ])(?<!thread[ ])(?<!the[ ])(?<!with[ ])(?-i:[SU]?ID|UIN)(?=\D{1,12}(?:\d-?){6})
    )(?:[ ](?:number|no\b))?
    (?:[\s:=\#.,(-]|\b(?:is|es|ist|est|lautet|le|el)\b|['’]s){0,6}|(?:学号|学籍番号|학번)[是は:：\s]{0,2})
    [a-z]{0,8}-?\d(?:[ /-]?\d){3,14}[a-z]{0,3}(?![a-z\d]|\.\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_GIVEN_AS_LOGIN = re.compile(r"(\bmy (?:net ?id|user ?name|login|student id) is )[a-z]+\d\w*", re.IGNORECASE)
# Below this many answers, masking them all is quicker than choosing among them.
_FEW = 50


def mask_again(texts: Iterable[str]) -> list[str]:
    """Mask stored answers by today's rules, as far as that needs no roster. Masked text stays as it is."""
    return mask_all(list(texts), Roster())


def mask_all(texts: Sequence[str], roster: Roster) -> list[str]:
    masked = list(texts)
    for row in rows_to_check(texts, roster) if len(texts) > _FEW else range(len(texts)):
        masked[row] = mask(texts[row], roster)
    return masked


def mask(text: str, roster: Roster) -> str:
    if "/" in text:
        text = without_links(text)
    if "@" in text:
        text = _EMAIL.sub(EMAIL_MASK, text)
    if "at]" in text or "at)" in text:
        text = _SPELLED_EMAIL.sub(EMAIL_MASK, text)
    if digits := len(text.encode().translate(None, _NOT_DIGITS)):
        text = roster.without_ids(_GIVEN_AS_LOGIN.sub(rf"\1{ID_MASK}", text))
    if digits >= 4:
        text = _GIVEN_AS_ID.sub(rf"\1{ID_MASK}", text)
    if digits >= 7:
        text = _GROUPED.sub(lambda found: found[0] if _ARITHMETIC.fullmatch(found[0]) else PHONE_MASK, text)
        text = _ANNOUNCED.sub(rf"\1{PHONE_MASK}", text)
    return without_own_name(roster.without_names(text) if roster.words else text)
