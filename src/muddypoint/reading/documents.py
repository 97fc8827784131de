"""Read the file that one student handed in as one answer."""

import io
import re
from itertools import pairwise

from muddypoint.errors import MuddypointError
from muddypoint.reading import workbooks
from muddypoint.reading.decoding import find_encoding
from muddypoint.reading.grid import Grid
from muddypoint.reading.markup import html_text
from muddypoint.reading.submissions import DOCUMENT_SUFFIXES, Submission
from muddypoint.reading.vocabulary import plain
from muddypoint.records import MAX_ANSWER_CHARACTERS

# Canvas heads a typed answer with the assignment's title and the student's name.
_AROUND_THE_ANSWER = re.compile(
    r"<(head|style|script|h1)\b.*?</\1>|<!doctype[^<>]*>|</?(?:html|body)\b[^<>]*>", re.I | re.S
)
# Blackboard writes a receipt for each attempt, with anything that was typed inside it.
_RECEIPT = re.compile(r"Name: .*\n(?:.*\n){1,8}?Submission Field:\n((?s:.*?))(?:\nComments:\n|\Z)")
_NOTHING_TYPED = "There is no student submission text data for this assignment."


def read_document(data: bytes, suffix: str, submission: Submission, encoding: str | None) -> Grid:
    suffix = suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        raise MuddypointError("a student's file that is not text, a web page or a Word document")
    if suffix == ".docx":
        text = _word_text(data)
    else:
        text = data.decode(find_encoding(data, encoding), errors="replace").replace("\r\n", "\n")
    # Anything this long is rejected as an answer, so it need not be taken apart first.
    if len(text) < 10 * MAX_ANSWER_CHARACTERS:
        if suffix in (".html", ".htm"):
            text = html_text(_AROUND_THE_ANSWER.sub("", text))
        elif receipt := _RECEIPT.match(text):
            text = receipt[1].replace(_NOTHING_TYPED, "")
    return Grid(
        [(submission.student, _as_written(submission.name, text), text.strip())],
        ("student", "name", "response"),
    )


def _as_written(name: str, text: str) -> str:
    """Canvas runs a name together, as "leeann". Where the text has "Ann Lee", that tells its parts."""
    words = re.findall(r"[^\W\d_]+", text[:MAX_ANSWER_CHARACTERS])
    pairs = (
        f"{a} {b}" for a, b in pairwise(words) if plain(name) in (plain(a) + plain(b), plain(b) + plain(a))
    )
    return name if " " in name else next(pairs, name)


def _word_text(data: bytes) -> str:
    import docx

    workbooks.check_unpacked_size(data)
    try:
        return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)
    # The library passes on the errors of the zip and XML readers under it.
    except Exception as error:
        raise MuddypointError("not a readable Word document") from error
