"""All that some corpus folders have to teach."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.reading import (
    ANNOTATIONS,
    RESPONSES,
    check_highlight,
    read_corpus,
    read_lines,
    read_responses,
)
from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.learning.corpus.references import ConcernExample, Reference
from muddypoint.records import Group

REFERENCES, CONCERNS = "references.jsonl", "concerns.jsonl"


@dataclass(frozen=True, slots=True, repr=False)
class Corpora:
    """`referenced` has every group once: with its reference, or else with its first annotation as one."""

    annotated: list[AnnotatedGroup] = field(default_factory=list)
    referenced: list[tuple[Group, Reference]] = field(default_factory=list)
    concerns: list[ConcernExample] = field(default_factory=list)

    @classmethod
    def read(cls, folders: Iterable[str | Path]) -> Self:
        corpora = cls()
        for folder in map(Path, folders):
            has_references = (folder / REFERENCES).exists()
            annotated = read_corpus(folder) if (folder / ANNOTATIONS).exists() or not has_references else []
            referenced = {one.group.key: (one.group, Reference.of(one.annotations[0])) for one in annotated}
            referenced |= {pair[0].key: pair for pair in (read_references(folder) if has_references else ())}
            corpora.annotated.extend(annotated)
            corpora.referenced.extend(referenced[key] for key in sorted(referenced))
            if (folder / CONCERNS).exists():
                corpora.concerns.extend(
                    example for example, _ in read_lines(folder / CONCERNS, ConcernExample)
                )
        return corpora


def read_references(folder: Path) -> Iterator[tuple[Group, Reference]]:
    _, answers = read_responses(folder / RESPONSES)
    seen = set()
    for reference, place in read_lines(folder / REFERENCES, Reference):
        if not (group := answers.get(reference.key)):
            raise MuddypointError(f"{place}: {RESPONSES} has no answers for this course, lecture and prompt")
        if reference.key in seen:
            raise MuddypointError(f"{place}: a second reference for one group; delete one")
        seen.add(reference.key)
        students = [
            *(student for issue in reference.bullets for student in issue.students),
            *(reference.nothing or ()),
        ]
        if unknown := [student for student in students if student not in group]:
            raise MuddypointError(f"{place}: unknown student {unknown[0]!r} in this group")
        for highlight in (one for issue in reference.bullets for one in issue.highlights):
            check_highlight(highlight, group, place)
        yield Group.of(reference.key, group.values()), reference
