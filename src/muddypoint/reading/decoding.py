"""Name the encoding of a text file."""

import codecs
import re
from itertools import islice

from muddypoint.errors import MuddypointError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
    codecs.BOM_UTF8: "utf_8_sig",
}
# The encodings in which Excel saves CSV. Offered every code page, the detector picks obsolete ones.
_CODE_PAGES = (
    "utf-8 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 mac-roman "
    "cp932 gb18030 big5 cp949"
)
# A few curly quotes fit many code pages equally well, and nearly always come from this one.
_HEAD_START = {"Windows-1252": 0.05}
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z ]{0,12}[\x80-\xff][A-~\x80-\xff ]*")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


def find_encoding(data: bytes, given: str | None = None) -> str:
    """A byte-order mark decides, then what the user gave, then a detector."""
    marked = (encoding for mark, encoding in _MARKS.items() if data.startswith(mark))
    encoding = next(marked, None) or given or _detect(data)
    start = data[:4096].decode(encoding, errors="replace") if encoding else ""
    if not encoding or len(_CONTROL.findall(start)) > 10 + len(start) / 50:
        raise MuddypointError("binary, or not text in a known encoding; save it as CSV UTF-8")
    return encoding


def _detect(data: bytes) -> str | None:
    is_wide = data.count(0, 0, 4096) > min(len(data), 4096) / 8
    if not is_wide and (data.isascii() or _is_utf8(data)):
        return "utf_8"
    import chardet

    # Headers, ids and times are ASCII, and would drown the few words that tell code pages apart.
    words = (match.group() for match in islice(_WORD_BEYOND_ASCII.finditer(data), 2_000))
    evidence = data[:4096] if is_wide else b" ".join(words)
    guesses = chardet.detect_all(evidence, True, include_encodings=_CODE_PAGES.split(), prefer_superset=True)
    best = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0))
    return best["encoding"]


def _is_utf8(data: bytes) -> bool:
    try:
        # Unlike bytes.decode, this accepts a file that was cut inside its last character.
        codecs.getincrementaldecoder("utf_8")().decode(data)
    except UnicodeDecodeError:
        return False
    return True
