"""Find the few answers that masking could change. Arrow does it far quicker than Python's patterns would."""

from collections.abc import Iterator, Sequence

from muddypoint.reading.roster import Roster
from muddypoint.text.words import STOP_WORDS

_BATCH = 50_000
# For RE2. Joined into one, or with Unicode classes, they would outgrow the memory of its quick matcher.
_PATTERNS = (
    # A link, an address, a number of four digits or more, or five characters with a digit among them.
    r"/files/|/equation_images/|/media_objects|verifier=|@|[\[(]at[\])]|\d(?:[ ()./-]{0,2}\d){3}"
    r"|[A-Za-z.]{4}\d|[A-Za-z.]{3}\d\w|[A-Za-z.]{2}\d\w\w|\d\w{3}[A-Za-z]|[A-Za-z]\d\w{3}| is [A-Za-z]+\d",
    # A signature.
    r"(?:[-–—~\n(.!?,:]|(?i:thanks|you|again|much|lot|thx|gracias|merci|danke) )\s*"
    r"[A-ZÀ-ŽА-Я]\S*(?: (?:de|van|von|da|del|al|bin|[A-ZÀ-ŽА-Я]\S*))*\s*$"
    r"|(?:[-–—~] ?|[,!.:]\s+)[a-z]+[.!)]*\s*$|\][)\s]*$",
    # An introduction.
    r"(?i:my name|llamo|mi nombre|appelle|mein name)|Name:| here[,.:!]|(?i:i am|i['’]m|this is) [A-ZÀ-ŽА-Я]",
)
# The quick word match below would miss a name with an accent or an apostrophe.
_HIDES_A_NAME = r"[^\x00-\x7f‘’“”–—…]|\b[A-Za-z]['’][A-Za-z]{3}"
_TO_WORDS = bytes(ord(chr(byte).lower()) if chr(byte).isalpha() else 32 for byte in range(128)).ljust(256)


def rows_to_check(texts: Sequence[str], roster: Roster) -> Iterator[int]:
    import pyarrow as pa
    import pyarrow.compute as pc

    # "an" and "will" are names only with a capital, or beside another word of the name.
    capitalised = [rf"\b{word.title()}\b" for word in sorted(roster.words & STOP_WORDS) if word[1:]]
    patterns = [*_PATTERNS, "|".join([_HIDES_A_NAME, *capitalised])] if roster.words else _PATTERNS
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        array = pa.array(batch, pa.large_string())
        found = [pc.indices_nonzero(pc.match_substring_regex(array, pattern)) for pattern in patterns]
        if roster.words:
            letters = pa.array([text.encode().translate(_TO_WORDS) for text in batch], pa.large_string())
            words = pc.ascii_split_whitespace(letters)
            names = roster.words.intersection(pc.unique(words.flatten()).to_pylist()) - STOP_WORDS
            is_name = pc.is_in(words.flatten(), pa.array([name for name in names if name[1:]], pa.string()))
            found.append(pc.list_parent_indices(words).filter(is_name))
        yield from {start + row for rows in found for row in rows.to_pylist()}
