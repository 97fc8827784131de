"""The values that pass between reading, summarizing and the store."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, Self

import pydantic

from muddypoint.errors import describe

MAX_ANSWER_CHARACTERS = 20_000
# What people and platforms put in place of a student's id.
NOBODY = frozenset({"", "anonymous", "anon", "n/a", "null", "none", "-"})
# What `student` starts with when the row names nobody.
ANONYMOUS = "anonymous-"

# The first two are about the subject, and the others about the class.
Stance = Literal["unclear", "interest", "praise", "complaint", "logistics"]
# What an instructor may call a bullet, and an entry of a glossary.
Label = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Terms = Annotated[tuple[Label, ...], pydantic.Field(min_length=2, max_length=50)]


class GroupKey(NamedTuple):
    course: str
    lecture: str
    prompt: str


@pydantic.dataclasses.dataclass(frozen=True, slots=True)
class Response:
    """One non-blank answer. `student` is already a pseudonym; `response_id` is unique in its group.

    `term` is what the file's term column says, if it has one.
    """

    course: str
    lecture: str
    prompt: str
    response_id: str
    student: str
    text: Annotated[str, pydantic.Field(pattern=r"\S")] = field(repr=False)  # Beam logs reprs.
    submitted_at: pydantic.AwareDatetime | None = None
    source: str = ""
    term: str = ""

    @property
    def key(self) -> GroupKey:
        return GroupKey(self.course, self.lecture, self.prompt)


@dataclass(frozen=True, slots=True)
class Reject:
    """A row that could not be used. `row` counts from 1, and is None for a whole file."""

    source: str
    row: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class Group:
    """The answers to one prompt of one lecture."""

    key: GroupKey
    responses: tuple[Response, ...]

    @classmethod
    def of(cls, key: GroupKey, responses: Iterable[Response]) -> Self:
        """Sort by text, so that no stage can depend on the order of arrival."""
        return cls(key, tuple(sorted(responses, key=lambda response: (response.text, response.response_id))))

    @property
    def students(self) -> int:
        return len({response.student for response in self.responses})


@dataclass(frozen=True, slots=True)
class Mention:
    """The span of one response that supports a bullet: `text` is the response's `text[start:end]`."""

    response_id: str
    student: str
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Bullet:
    """`point` is the student's sentence that best says what the supporters meant, if one adds to `phrase`."""

    rank: int
    phrase: str
    mentions: tuple[Mention, ...]
    quotes: tuple[str, ...] = ()
    point: str | None = None
    stance: Stance | None = None
    # By an instructor's correction or glossary.
    edited: bool = False

    @property
    def supporters(self) -> int:
        return len({mention.student for mention in self.mentions})


class Usage(NamedTuple):
    """What a language model was asked. The tokens are as its server counts them."""

    llm_requests: int = 0
    llm_input_tokens: int = 0
    llm_output_tokens: int = 0

    @classmethod
    def total(cls, usages: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*usages, strict=True)))


@dataclass(frozen=True, slots=True)
class Summary:
    """A group's bullets.

    `nothing_ids` are the responses that say there was nothing to raise. `concern_ids` are those that a person
    should read: they are never among `nothing_ids`, and support no bullet.
    """

    group: Group
    bullets: tuple[Bullet, ...]
    nothing_ids: frozenset[str]
    system: str
    model: str
    concern_ids: frozenset[str] = field(default=frozenset(), kw_only=True)
    edited: bool = field(default=False, kw_only=True)
    usage: Usage = field(default=Usage(), kw_only=True, compare=False)

    @property
    def nothing(self) -> int:
        """Students none of whose answers raised anything."""
        raised = {r.student for r in self.group.responses if r.response_id not in self.nothing_ids}
        return self.group.students - len(raised)

    @property
    def covered(self) -> int:
        """Students who support at least one bullet."""
        return len({mention.student for bullet in self.bullets for mention in bullet.mentions})


@dataclass(frozen=True, slots=True)
class Failed(Summary):
    """Stands in for the summary of a group that the summarizer could not handle."""

    reason: str

    @classmethod
    def of(cls, group: Group, error: Exception) -> Self:
        return cls(group, (), frozenset(), "", "", describe(error))

    @classmethod
    def with_stand_in(cls, embedded: Summary, error: Exception, usage: Usage) -> Self:
        """For a group on which a language model failed."""
        values = embedded.group, embedded.bullets, embedded.nothing_ids, embedded.system, embedded.model
        reason = f"{describe(error)}; the embedded summarizer stood in"
        return cls(*values, reason, concern_ids=embedded.concern_ids, usage=usage)
