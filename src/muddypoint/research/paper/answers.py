"""A group's answers, tagged, without those that screening set aside."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from muddypoint.arrays import Ints
from muddypoint.records import Group, Mention, Response
from muddypoint.summarizer.screening import Screening
from muddypoint.text.tagging import Tagged, tag

_KEEP_ALL = Screening()


@dataclass(frozen=True, slots=True)
class Answers:
    """`responses`, `tagged` and `writers` are parallel. `writers` numbers the students from 0."""

    group: Group
    screening: Screening
    responses: list[Response]
    tagged: list[Tagged]
    writers: Ints

    @classmethod
    def of(cls, group: Group, screening: Screening = _KEEP_ALL) -> Self:
        aside = screening.nothing_ids | screening.concern_ids
        responses = [response for response in group.responses if response.response_id not in aside]
        tagged = {text: tag(text) for text in {response.text for response in responses}}
        numbers: dict[str, int] = {}
        return cls(
            group,
            screening,
            responses=responses,
            tagged=[tagged[response.text] for response in responses],
            writers=np.array([numbers.setdefault(r.student, len(numbers)) for r in responses], np.int64),
        )

    @property
    def students(self) -> int:
        return int(self.writers.max(initial=-1)) + 1

    @property
    def lengths(self) -> list[int]:
        return [len(answer.words) for answer in self.tagged]

    def mention(self, answer: int, tokens: range) -> Mention:
        response = self.responses[answer]
        start, end = self.tagged[answer].offsets(tokens)
        return Mention(response.response_id, response.student, start, end, response.text[start:end])
