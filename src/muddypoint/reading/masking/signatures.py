"""Mask the name with which students sign an answer or introduce themselves. This needs no roster."""

import re

from muddypoint.reading.people import FAMOUS_NAMES, GIVEN_NAMES, NOT_NAMES, ORDINARY_NAMES
from muddypoint.reading.roster import NAME_MASK
from muddypoint.reading.vocabulary import words_of

_CAPITALISED = r"[A-ZÀ-ÞĀ-ŽА-Я](?:[^\W\d_A-Z]|['’-][^\W\d_]|(?<=c)[A-Z])*"
_NAME = rf"{_CAPITALISED}(?:(?:(?<=\b\w)\.)? (?:(?:de|van|von|da|del|al|bin) )?{_CAPITALISED}){{0,2}}"
_CLOSINGS = "regards|sincerely|cheers|best|best wishes|yours|signed|from"
_CLOSINGS += "|saludos|atentamente|cordialement|gr[üu](?:ß|ss)e?|lg"
_OPENS_CLOSING = r"(?:(?<=\n)|(?<=[.!?] ))(?:kind |warm |best |all the |viele |liebe )?"
_THANKS = "thanks(?: again| so much| a lot)?|thank you(?: so much| very much)?|thx|gracias|merci|danke"
_SIGNATURE = re.compile(
    rf"(?:\b(?i:(?P<closing>{_OPENS_CLOSING}(?:{_CLOSINGS}))|(?P<thanks>{_THANKS}))(?P<gap>[,!.:]*\s+)"
    rf"|(?P<dash>(?P<stop>[.!?)]\s*|\n)?(?:--|[–—~]|(?<!\w)-)(?P<space> ?))|[.!?]\s+|\n\s*|(?<=\w )\()"
    rf"(?P<name>{_NAME}|(?<=[-–—~ ])[a-z]+)(?=[.!)]*(?:[\s,]*\(?\[(?:id|email|phone)\]\)?)*\s*$)"
)
_INTRODUCTION = re.compile(
    rf"(?P<sure>\b(?i:my name(?: is|'s|’s)|me llamo|mi nombre es|je m['’]appelle|mein name ist) |^Name: ?)"
    rf"(?P<name>{_NAME}|[a-z]+)"
    rf"|(?:\b(?i:i am|i['’]m|this is) |^(?=[^\n]{{3,40}} here[,.:!]))(?P<other>{_NAME})(?!['’\w])"
)
_INTRODUCING = ("name", "llamo", "nombre", "appelle", " here", "i am ", "i'm ", "i’m ", "this is ")


def without_own_name(text: str) -> str:
    # The patterns are slow, and these tests spare most answers from them.
    head, _, last = text.rstrip(".!? \n").rpartition(" ")
    ends_in_prose = last.islower() and last.isalpha() and head[-1:].isalnum()
    found = None if ends_in_prose else _SIGNATURE.search(text, max(0, len(text) - 90))
    if found and _signs(found):
        text = text[: found.start("name")] + NAME_MASK + text[found.end("name") :]
    may_introduce = any(map(text.lower().__contains__, _INTRODUCING))
    return _INTRODUCTION.sub(_introduction, text) if may_introduce else text


def _signs(found: re.Match[str]) -> bool:
    words = words_of(found["name"]).split()
    if words[0] in NOT_NAMES or not found.start():
        return False
    is_known = words[0] in GIVEN_NAMES or (
        len(words) > 1 and words[0] in ORDINARY_NAMES and found["dash"] is not None
    )
    is_known = is_known and (words[-1] not in FAMOUS_NAMES or (bool(found["stop"]) and not found["space"]))
    if found["name"].islower():
        return is_known and bool(found["dash"] or found["closing"])
    if found["closing"]:
        return is_known or found["gap"][0] in ",\n"
    if found["thanks"]:
        # "Thanks, Sarah!" may be to the teacher, but is masked all the same.
        return is_known or ("\n" in found["gap"]) or (found["gap"][0] == "," and len(words) > 1)
    if found["dash"]:
        is_list = re.search(r"(?:^|\n)\s*[-–—]", found.string[: found.start()])
        is_set_off = found["stop"] and not is_list and words[-1] not in FAMOUS_NAMES
        return is_known or bool(is_set_off and not found["space"] and len(words[0]) > 1)
    return is_known and (len(words) > 1 or "\n" in found[0] or "(" in found[0])


def _introduction(found: re.Match[str]) -> str:
    part = "name" if found["sure"] else "other"
    words = words_of(found[part]).split()
    is_known = words[0] in GIVEN_NAMES and (found["sure"] or words[-1] not in FAMOUS_NAMES)
    is_name = is_known or (found["sure"] and not found[part].islower())
    return found[0][: found.start(part) - found.start()] + NAME_MASK if is_name else found[0]
