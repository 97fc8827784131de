"""Mask what tells who wrote an answer."""

import re
from collections.abc import Iterable

from muddypoint.reading.markup import without_links

EMAIL_MASK, PHONE_MASK = "[email]", "[phone]"

_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}\b(?!\()")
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


def mask_again(texts: Iterable[str]) -> list[str]:
    """Mask stored answers by today's rules, as far as that needs no roster. Masked text stays as it is."""
    return list(map(mask, texts))


def mask(text: str) -> str:
    if "/" in text:
        text = without_links(text)
    if "@" in text:
        text = _EMAIL.sub(EMAIL_MASK, text)
    if "at]" in text or "at)" in text:
        text = _SPELLED_EMAIL.sub(EMAIL_MASK, text)
    # Counting digits this way is several times quicker than any pattern.
    if len(text.encode().translate(None, _NOT_DIGITS)) >= 7:
        text = _GROUPED.sub(lambda found: found[0] if _ARITHMETIC.fullmatch(found[0]) else PHONE_MASK, text)
        text = _ANNOUNCED.sub(rf"\1{PHONE_MASK}", text)
    return text
