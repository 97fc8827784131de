"""Reading phrases that are marked with BIO tags: a `.conll` file per lecture, a word and its tag per line."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.reading import RESPONSES, read_text
from muddypoint.learning.corpus.records import AnnotatedGroup, Annotation, Colour, Highlight
from muddypoint.records import Group, GroupKey, Response
from muddypoint.summarizer.phrases.crf import TAGS, tagged_spans


def is_bio(folder: str | Path) -> bool:
    return not (Path(folder) / RESPONSES).exists() and any(Path(folder).glob("*.conll"))


def read_bio(folder: str | Path) -> list[AnnotatedGroup]:
    """The folder is one course. The phrases have no colours, so they are in one bullet of kind `other`."""
    return [_lecture(path) for path in sorted(Path(folder).resolve().glob("*.conll"))]


def _lecture(path: Path) -> AnnotatedGroup:
    key = GroupKey(path.parent.name, path.stem, "")
    responses, highlights = [], []
    for number, tokens in enumerate(_answers(path)):
        student, words = str(number), [word for word, _ in tokens]
        responses.append(Response(*key, student, student, " ".join(words)))
        for span in tagged_spans([TAGS.index(tag) for _, tag in tokens]):
            start, end = len(" ".join([*words[: span.start], ""])), len(" ".join(words[: span.stop]))
            highlights.append(Highlight(student=student, start=start, end=end))
    colour = Colour(phrase="", supporters=0, kind="other", highlights=tuple(highlights))
    return AnnotatedGroup(
        Group.of(key, responses), (Annotation(**key._asdict(), annotator="", bullets=(colour,)),)
    )


def _answers(path: Path) -> Iterator[list[list[str]]]:
    rows = [line.split() for line in read_text(path).splitlines()]
    for number, row in enumerate(rows, 1):
        if row and (len(row) != 2 or row[1] not in TAGS):
            raise MuddypointError(f"{path}, line {number}: expected a word and then B, I or O")
    if not any(rows):
        raise MuddypointError(f"{path} holds no answers")
    return (list(answer) for has_words, answer in groupby(rows, bool) if has_words)
